"""Which searches the exact solver runs, and how large each may grow.

A schedule is a list of searches. They run in order, the cheap ones first, until the best score is proven.
These numbers trade time for the quality of a plan. No choice of them can make a bound or a proof wrong.
"""

from collections.abc import Sequence

from core.games.management.exact.a_star import AStarLimits
from core.games.management.exact.beam import BeamLimits

Schedule = Sequence[AStarLimits | BeamLimits]

# The best score is usually just below the bound. Looking only there avoids most of the work.
A_STAR_NEAR_BOUND = AStarLimits(gap_share=1 / 64, capacity=2**14, max_amounts=256)
A_STAR_WHOLE_GAP = AStarLimits(gap_share=1, capacity=2**15, max_amounts=256)
A_STAR_ONLY = (A_STAR_NEAR_BOUND, A_STAR_WHOLE_GAP)

# This beam sees only the plans that reach the proven score. They are few, so it can be narrow.
TIE_BREAKING_BEAM = BeamLimits(width=256, max_amounts=256, capacity=2**15)

# The schedules below mix two kinds of beam. One width for all levels, with a few amounts for each step,
# usually finds the better plans. When cash is short, a width for each level does better, because it keeps
# companies of every size.

# One very small beam, so that the player has a plan to look at while the real work is done.
PREVIEW = (BeamLimits(width=32, max_amounts=2, by_level=False, stock_in_trades=1),)

# A small beam of each kind. Their best plan lets A* prune more.
QUICK = (
    BeamLimits(width=64, max_amounts=3, by_level=False, stock_in_trades=2),
    BeamLimits(width=1, max_amounts=1),
    A_STAR_WHOLE_GAP,
)

THOROUGH = (
    # Wider beams of both kinds, with loose and tight limits on stock, since no one of them suits all rules.
    BeamLimits(width=512, max_amounts=3, by_level=False, stock_in_trades=4),
    BeamLimits(width=16, max_amounts=1),
    BeamLimits(width=512, max_amounts=3, by_level=False, stock_in_trades=1),
    BeamLimits(width=8192, max_amounts=2, by_level=False, stock_in_trades=4),
    BeamLimits(width=128, max_amounts=1),
    # The last two try nearly every amount and use the most memory, because they aim at a proof.
    AStarLimits(gap_share=1, capacity=2**19, max_amounts=4096),
    BeamLimits(width=2**17, max_amounts=4096),
)
