"""Whether a device may use the solver outside a round."""

from sqlalchemy import select

from core.contract.errors import InvalidInput
from core.contract.schema import Instance
from core.i18n import _
from core.puzzles.puzzle import Puzzle, stored_instance
from core.store.database import reading
from core.store.records import Host, Round, Seat
from core.store.settings import solo_solving


def check_solo_solving(device: str, *instances: Instance) -> None:
    if not solo_solving():
        raise InvalidInput(_("Solving is switched off on this server during class."))
    seated = select(Seat.room_code).filter_by(device=device)
    hosted = select(Host.room_code).filter_by(device=device)
    unrevealed = select(Round.instance_text).where(
        ~Round.revealed, Round.room_code.in_(seated), Round.room_code.not_in(hosted)
    )
    with reading() as session:
        in_play = {Puzzle(stored_instance(text)).deal_digest for text in session.scalars(unrevealed)}
    if in_play and any(Puzzle(instance).deal_digest in in_play for instance in instances):
        raise InvalidInput(
            _("Your class is playing this puzzle. The solver waits until the host reveals it.")
        )
