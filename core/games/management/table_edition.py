"""The Table edition: a sealed-bid auction for two to six seats, in which the other seats are the rivals.

The whole state of a game is its Deal and the steps of the resolved turns. Both are plain JSON. `replay`
turns them into an AuctionGame. That object never changes: resolving a turn gives a new one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from core.contract.errors import InvalidInput
from core.contract.schema import Model
from core.games.management import offers, rules, shifting
from core.games.management.instance import MAX_TURNS, Management, RivalCard, Step
from core.games.management.rules import Sale, State, Turn
from core.i18n import _

MIN_SEATS = 2
MAX_SEATS = 6


class Deal(Model):
    """Each seat's game before anyone has bid: the common price cards, and its own other cards."""

    companies: Annotated[tuple[Management, ...], Field(min_length=MIN_SEATS, max_length=MAX_SEATS)]

    @model_validator(mode="after")
    def _markets_are_common(self) -> Self:
        markets_by_seat = {
            (company.markets, *(day.demand for day in company.calendar)) for company in self.companies
        }
        if len(markets_by_seat) > 1 or any(card.kind == "rival" for card in self.companies[0].cards):
            raise InvalidInput(
                _("A table's seats share their turns, markets and prices, and have no rival cards.")
            )
        return self

    @property
    def seats(self) -> int:
        return len(self.companies)

    @property
    def turns(self) -> int:
        return self.companies[0].turns

    def to_json(self) -> dict[str, Any]:
        return {"companies": [company.to_json() for company in self.companies]}


class Bid(NamedTuple):
    seat: int
    sale: Sale


def deal_table(seed: int, seats: int, turns: int = 35, face_down: bool = False) -> Deal:
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise InvalidInput(_("A table has from {least} to {most} seats.", least=MIN_SEATS, most=MAX_SEATS))
    if not 1 <= turns <= MAX_TURNS:
        raise InvalidInput(_("A game has from 1 to {most} turns.", most=MAX_TURNS))
    random = Random(seed)
    markets = shifting.deal_markets(random, turns, rivals=False).model_copy(update={"face_down": face_down})
    return Deal(companies=tuple(shifting.with_company_cards(markets, random) for _seat in range(seats)))


@dataclass(frozen=True)
class AuctionGame:
    deal: Deal
    resolved: tuple[tuple[Turn, ...], ...] = ()  # by turn, then by seat

    @property
    def turn(self) -> int:
        """The number of the turn being chosen, from 1."""
        return len(self.resolved) + 1

    @property
    def finished(self) -> bool:
        return len(self.resolved) == self.deal.turns

    @property
    def steps(self) -> list[list[Step]]:
        """What to store beside the deal."""
        return [[turn.step for turn in turns] for turns in self.resolved]

    def plan(self, seat: int) -> list[Step]:
        return [turns[seat].step for turns in self.resolved]

    def state(self, seat: int) -> State:
        return self.resolved[-1][seat].after if self.resolved else rules.start(self.deal.companies[seat])

    def score(self, seat: int) -> int:
        """The seat's score if the game ended now."""
        state = self.state(seat)
        return state.cash - rules.settlement(self.deal.companies[seat], state.staff)

    def step_for(self, seat: int, wish: Any) -> Step:
        """The legal step that a tap stands for. A sale that states no ask gets the full price."""
        turn = offers.preview(self.deal.companies[seat], self.state(seat), wish)
        if turn.sale and turn.step["do"] == "sell":
            return {**turn.step, "ask": turn.sale.ask}
        return turn.step

    def check(self, seat: int, step: Step) -> Turn:
        """What the step would do with no other bids; they cannot make it illegal. Raises IllegalStep."""
        state = self.state(seat)
        if step["do"] == "sell" and step.get("ask") is None:
            raise rules.refusal(state, _("At a table, every sale states its ask."))
        return rules.play(self.deal.companies[seat], state, step)

    def resolve(self, steps: Sequence[Step]) -> "AuctionGame":
        """The game after one more turn. `steps` has one step for each seat, in seat order."""
        if len(steps) != self.deal.seats:
            raise InvalidInput(
                _("A turn needs one step from each of the {seats} seats.", seats=self.deal.seats)
            )
        turns = [self.check(seat, step) for seat, step in enumerate(steps)]
        left = [market.volume for market in self.deal.companies[0].markets]
        for seat, sale in self._bids_in_order(turns, self.turn):
            if (room := left[sale.market]) is not None:
                sold = min(sale.offered, room)
                left[sale.market] = room - sold
                turns[seat] = _selling_only(self.deal.companies[seat], turns[seat], sale, sold)
        return AuctionGame(self.deal, (*self.resolved, tuple(turns)))

    def bids(self, turn: int) -> list[Bid]:
        """Who bid what and who sold on a resolved turn (from 1), by market and in the order served."""
        return self._bids_in_order(self.resolved[turn - 1], turn)

    def instance(self, seat: int) -> Management:
        """The seat's game as an ordinary instance, with the others' offers so far as rival cards.

        It holds all the seat's own cards, so pass it through `GAME.visible` before showing it.
        """
        company = self.deal.companies[seat]
        rivals = [
            RivalCard(
                turn=turn,
                kind="rival",
                region=company.markets[sale.market].region,
                product=company.markets[sale.market].product,
                bid=sale.competing - (self._tie_rank(other, turn) < self._tie_rank(seat, turn)),
                units=sale.offered,
            )
            for turn in range(1, self.turn)
            for other, sale in self.bids(turn)
            if other != seat
        ]
        cards = sorted([*company.cards, *rivals], key=lambda card: card.turn)
        return company.model_copy(update={"cards": tuple(cards)})

    def _tie_rank(self, seat: int, turn: int) -> int:
        return (seat - turn) % self.deal.seats

    def _bids_in_order(self, turns: Sequence[Turn], number: int) -> list[Bid]:
        bids = [Bid(seat, turn.sale) for seat, turn in enumerate(turns) if turn.sale]
        return sorted(
            bids, key=lambda bid: (bid.sale.market, bid.sale.competing, self._tie_rank(bid.seat, number))
        )


def replay(deal: Deal, steps: Sequence[Sequence[Step]] = ()) -> AuctionGame:
    game = AuctionGame(deal)
    for chosen in steps:
        game = game.resolve(chosen)
    return game


def _selling_only(company: Management, unopposed: Turn, sale: Sale, sold: int) -> Turn:
    """The same turn with only `sold` units sold. The rest, which lost to other seats, stay in stock."""
    product, kept = company.product_index[company.markets[sale.market].product], sale.sold - sold
    after = unopposed.after._replace(
        cash=unopposed.after.cash - kept * sale.ask,
        stock=rules.restocked(unopposed.after.stock, product, kept),
    )
    sale = sale._replace(sold=sold)
    return unopposed._replace(money=sale.money, sale=sale, after=after)
