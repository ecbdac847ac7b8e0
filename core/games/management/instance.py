"""A management puzzle, the steps that play it, and its cards added up turn by turn."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, Self

from pydantic import Field, StrictBool, TypeAdapter, model_validator, with_config
from typing_extensions import TypedDict

from core.contract.errors import InvalidInput
from core.contract.schema import CLOSED, Instance, Model, Name, Whole, quoted
from core.i18n import _, names

# A turn moves at most MAX_UNITS at up to 2 × MAX_MONEY each, so no game's cash passes 2**60.
MAX_TURNS = 500
MAX_MONEY = 10**9
MAX_UNITS = 10**6  # also the most staff of a kind, and the most power of a whole staff
MAX_AIDS = 1000  # research chips, or flyers in one sale
MAX_PRODUCTS = 10
MAX_MARKETS = 50
MAX_CARDS = 20_000

Money = Annotated[Whole, Field(ge=0, le=MAX_MONEY)]
SignedMoney = Annotated[Whole, Field(ge=-MAX_MONEY, le=MAX_MONEY)]
Count = Annotated[Whole, Field(ge=0, le=MAX_UNITS)]
TurnNumber = Annotated[Whole, Field(ge=1, le=MAX_TURNS)]


class Role(Model):
    cost: Money
    settlement: Money
    power: Count
    max: Count
    per_turn: Count


class Product(Model):
    name: Name
    cost: Money
    supply: Count | None = None


class Market(Model):
    region: Name
    product: Name
    price: Money
    volume: Count | None = None


class Aid(Model):
    """Research or flyers: each one takes `edge` off the competing price."""

    cost: Money
    max: Annotated[Whole, Field(ge=0, le=MAX_AIDS)]
    edge: Money


NO_AID = Aid.model_construct(cost=0, max=0, edge=0)


class ClosedCard(Model):
    turn: TurnNumber
    kind: Literal["closed"]


class FeeCard(Model):
    turn: TurnNumber
    kind: Literal["fee"]
    amount: SignedMoney


class SpoilCard(Model):
    turn: TurnNumber
    kind: Literal["spoil"]
    product: Name
    units: Count


class PriceCard(Model):
    turn: TurnNumber
    kind: Literal["price"]
    product: Name
    change: SignedMoney


class RivalCard(Model):
    turn: TurnNumber
    kind: Literal["rival"]
    region: Name
    product: Name
    bid: SignedMoney
    units: Count


Card = Annotated[ClosedCard | FeeCard | SpoilCard | PriceCard | RivalCard, Field(discriminator="kind")]


class Rival(NamedTuple):
    bid: int
    units: int


class Demand(NamedTuple):
    """One market on one turn."""

    price: int  # may be below 1, and then nothing can be offered
    volume: int | None
    rivals: tuple[Rival, ...]  # the lowest bid first


class Day(NamedTuple):
    """All the cards of one turn, added up."""

    closed: bool
    fee: int
    spoil: tuple[int, ...]  # by product
    demand: tuple[Demand, ...]  # by market


class Management(Instance):
    game: Literal["management"]
    turns: TurnNumber
    funds: Money
    part_time: Role
    full_time: Role
    products: Annotated[tuple[Product, ...], Field(min_length=1, max_length=MAX_PRODUCTS)]
    markets: Annotated[tuple[Market, ...], Field(min_length=1, max_length=MAX_MARKETS)]
    storage: Count | None = None
    research: Aid | None = None
    flyers: Aid | None = None
    cards: Annotated[tuple[Card, ...], Field(max_length=MAX_CARDS)] = ()
    face_down: StrictBool = False

    @cached_property
    def product_index(self) -> Mapping[str, int]:
        return {product.name: index for index, product in enumerate(self.products)}

    @cached_property
    def market_index(self) -> Mapping[tuple[str, str], int]:
        """By (region, product)."""
        return {(market.region, market.product): index for index, market in enumerate(self.markets)}

    def region_name(self, region: str) -> str:
        """As a player reads it."""
        is_built_in = names.are_built_in([region, *(market.region for market in self.markets)], names.REGIONS)
        return names.translated(region) if is_built_in else region

    @cached_property
    def calendar(self) -> tuple[Day, ...]:
        """One Day a turn; the first turn's is at 0."""
        by_turn: list[list[Card]] = [[] for _turn in range(self.turns)]
        for card in self.cards:
            by_turn[card.turn - 1].append(card)
        usual_demand = tuple(Demand(market.price, market.volume, ()) for market in self.markets)
        without_cards = self._add_up((), usual_demand)
        return tuple([self._add_up(cards, usual_demand) if cards else without_cards for cards in by_turn])

    @cached_property
    def margin_bound(self) -> int:
        """An upper bound on what any plan's sales earn above their cost.

        It supposes a sale in the best market, with no rivals, on every turn from the third. A company must
        hire and buy before it can sell.
        """
        most, costs = self.most_units, [self.cost_of(market.product) for market in self.markets]
        return sum(
            count
            * max(
                max(0, price - cost) * (most if volume is None else min(most, volume))
                for (price, volume, _rivals), cost in zip(day.demand, costs, strict=True)
            )
            for day, count in Counter(self.calendar[2:]).items()
            if not day.closed
        )

    @property
    def roles(self) -> tuple[Role, Role]:
        return self.part_time, self.full_time

    @property
    def full_power(self) -> int:
        return sum(role.max * role.power for role in self.roles)

    @property
    def most_units(self) -> int:
        """The most that any one step can buy or sell."""
        return self.full_power if self.storage is None else min(self.full_power, self.storage)

    def cost_of(self, product: str) -> int:
        return self.products[self.product_index[product]].cost

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """pydantic copies the cached properties too. An update can make them wrong, so they are removed."""
        copy = super().model_copy(update=update, deep=deep)
        for cached in copy.__dict__.keys() - type(self).model_fields.keys():
            del copy.__dict__[cached]
        return copy

    def _add_up(self, cards: Iterable[Card], usual_demand: tuple[Demand, ...]) -> Day:
        closed, fee, spoil, demand = False, 0, [0] * len(self.products), list(usual_demand)
        changes: dict[str, int] = {}
        rivals: dict[int, list[Rival]] = {}
        for card in cards:
            if card.kind == "rival":
                index = self.market_index[card.region, card.product]
                rivals.setdefault(index, []).append(Rival(card.bid, card.units))
            elif card.kind == "price":
                changes[card.product] = changes.get(card.product, 0) + card.change
            elif card.kind == "spoil":
                spoil[self.product_index[card.product]] += card.units
            elif card.kind == "fee":
                fee += card.amount
            else:
                closed = True
        for index, market in enumerate(self.markets):
            if index in rivals or market.product in changes:
                price = market.price + changes.get(market.product, 0)
                demand[index] = Demand(price, market.volume, tuple(sorted(rivals.get(index, ()))))
        return Day(closed, fee, tuple(spoil), tuple(demand))

    @model_validator(mode="after")
    def _parts_fit_together(self) -> Self:
        _refuse_repeats("products", [product.name for product in self.products])
        _refuse_repeats("markets", [(market.region, market.product) for market in self.markets])
        if self.full_power > MAX_UNITS:
            cause = _(
                "a full staff's power must be at most {limit}, not {power}",
                limit=MAX_UNITS,
                power=self.full_power,
            )
            raise InvalidInput(f"part_time, full_time: {cause}")
        for index, market in enumerate(self.markets):
            self._check_product(f"markets[{index}]", market.product)
        for index, card in enumerate(self.cards):
            self._check_card(f"cards[{index}]", card)
        self._check_price_changes()
        return self

    def _check_product(self, path: str, name: str) -> None:
        if name not in self.product_index:
            raise InvalidInput(f"{path}.product: " + _("there is no product {name}", name=quoted(name)))

    def _check_card(self, path: str, card: Card) -> None:
        if card.turn > self.turns:
            cause = _("the last turn is {last}, so there is no turn {turn}", last=self.turns, turn=card.turn)
            raise InvalidInput(f"{path}.turn: {cause}")
        if card.kind != "closed" and card.kind != "fee":
            self._check_product(path, card.product)
        if card.kind == "rival" and (card.region, card.product) not in self.market_index:
            cause = _(
                "there is no market for {product} in {region}",
                product=quoted(card.product),
                region=quoted(card.region),
            )
            raise InvalidInput(f"{path}.region: {cause}")

    def _check_price_changes(self) -> None:
        totals: dict[tuple[int, str], int] = {}
        for card in self.cards:
            if card.kind == "price":
                totals[card.turn, card.product] = totals.get((card.turn, card.product), 0) + card.change
        for (turn, product), total in totals.items():
            if abs(total) > MAX_MONEY:
                cause = _(
                    "the price changes of {product} on turn {turn} must add up to at most {limit} either way",
                    product=quoted(product),
                    turn=turn,
                    limit=MAX_MONEY,
                )
                raise InvalidInput(f"cards: {cause}")


def _refuse_repeats(field: str, keys: list[Hashable]) -> None:
    for index, key in enumerate(keys):
        if key in keys[:index]:
            raise InvalidInput(f"{field}[{index}]: " + _("{name} is listed twice", name=quoted(key)))


# The referee judges a step's amounts. The schema only keeps them short enough to print.
Amount = Annotated[Whole, Field(ge=-(10**18), le=10**18)]


@with_config(CLOSED)
class Hire(TypedDict):
    do: Literal["hire"]
    part_time: NotRequired[Amount | None]
    full_time: NotRequired[Amount | None]


@with_config(CLOSED)
class Buy(TypedDict):
    do: Literal["buy"]
    units: Amount
    product: Name


@with_config(CLOSED)
class Sell(TypedDict):
    do: Literal["sell"]
    units: Amount
    product: Name
    region: Name
    flyers: NotRequired[Amount | None]
    ask: NotRequired[Amount | None]


@with_config(CLOSED)
class Research(TypedDict):
    do: Literal["research"]


@with_config(CLOSED)
class Wait(TypedDict):
    do: Literal["wait"]


Step = Annotated[Hire | Buy | Sell | Research | Wait, Field(discriminator="do")]

STEP_TYPE: TypeAdapter[Step] = TypeAdapter(Step)
WAIT: Wait = {"do": "wait"}
