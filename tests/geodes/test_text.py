import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.contract.errors import InvalidInput
from core.games.geodes.game import GAME
from core.games.geodes.instance import MAX_BLUEPRINTS, Blueprint, Geodes
from core.solving.solve import solve
from tests.geodes.oracle import EXAMPLE

FIRST = (
    "Blueprint 1: Each ore robot costs 4 ore. Each clay robot costs 2 ore. "
    "Each obsidian robot costs 3 ore and 14 clay. Each geode robot costs 2 ore and 7 obsidian.\n"
)
SECOND = """Blueprint 2:
  Each ore robot costs 2 ore.
  Each clay robot costs 3 ore.
  Each obsidian robot costs 3 ore and 8 clay.
  Each geode robot costs 3 ore and 12 obsidian.
"""
TEXT = FIRST + SECOND
BOTH = [Geodes.of(EXAMPLE, 24, "Blueprint 1"), Geodes.of(Blueprint(2, 3, 3, 8, 3, 12), 24, "Blueprint 2")]


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        f"\n\n{FIRST}\n\n\ufeff{SECOND}\n\n",
        TEXT.upper(),
        TEXT.replace(" ", "\u00a0"),
        TEXT.replace(" ", "\n"),
        TEXT.replace(" ", " \t\u3000").replace(":", " :").replace(".", " ."),
        TEXT.replace("\n", "").replace(". ", "."),
        TEXT.rstrip(".\n"),
    ],
)
def test_untidy_text_reads_the_same(text):
    assert GAME.read_text(text, None) == BOTH


@pytest.mark.parametrize("text", ["", "hello", '{"name": "Blueprint 1"}', '\ufeff ["blueprint"]'])
def test_other_text_is_left_to_other_readers(text):
    assert GAME.read_text(text, None) is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Blueprint 1:", "My input\nBlueprint 1:", "Line 1: Expected words like 'Blueprint 1:'"),
        ("Blueprint 2:", "Bluprint 2:", "Line 2: Expected"),
        ("12 obsidian.", "12 obsidian.\n\nThe end", "Line 8: Expected .* found 'The end'"),
        ("8 clay", "8 obsidian", "Blueprint 2, line 5: Expected .* found 'Each obsidian .* 8 obsidian.'"),
        (" and 8 clay", "", "Blueprint 2, line 5: Expected"),
        ("8 clay", "8 clay and 1 geode", "Blueprint 2, line 5: Expected"),
        ("8 clay", "-8 clay", "Blueprint 2, line 5: Expected"),
        ("8 clay", "8.5 clay", "Blueprint 2, line 5: Expected"),
        ("8 clay", "8 000 clay", "Blueprint 2, line 5: Expected"),
        ("8 clay", "8² clay", "Blueprint 2, line 5: Expected"),
        ("  Each clay robot costs 3 ore.\n", "", "Blueprint 2, line 2: The clay robot is missing"),
        (" Each clay robot costs 2 ore.", "", "Blueprint 1, line 1: The clay robot is missing"),
        ("clay robot costs 3", "ore robot costs 3", "Blueprint 2, line 4: The ore robot is given twice"),
        ("Blueprint 2", "Blueprint 01", "Blueprint 1, line 2: An earlier blueprint has the same id"),
        ("8 clay", "0 clay", "Blueprint 2, line 5: A cost must be from 1 to 1000000, not '0'"),
        ("8 clay", "1000001 clay", "Blueprint 2, line 5: A cost must be"),
        pytest.param("8 clay", "9" * 10**5 + " clay", "Blueprint 2, line 5: A cost must be", id="huge cost"),
        pytest.param("Blueprint 2", "Blueprint " + "9" * 10**5, "Line 2: An id can be at most", id="huge id"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_fault_is_named_with_its_line(old, new, message, line_end):
    with pytest.raises(InvalidInput, match=message) as fault:
        GAME.read_text(TEXT.replace(old, new).replace("\n", line_end), None)
    assert len(str(fault.value)) < 200


@given(
    st.integers(0, len(TEXT)), st.integers(0, 40), st.text(st.characters(exclude_characters="0123456789{["))
)
def test_damaged_text_is_refused_or_gives_the_numbers_in_it(start, length, insert):
    text = TEXT[:start] + insert + TEXT[start + length :]
    try:
        instances = GAME.read_text(text, None)
    except InvalidInput:
        return
    read = "".join(instance.name.split()[1] + "".join(map(str, instance.blueprint)) for instance in instances)
    assert read == "".join(filter(str.isdigit, text))


def test_the_limits():
    lines = [FIRST.replace("1:", f"{number}:") for number in range(1, MAX_BLUEPRINTS + 2)]
    assert len(GAME.read_text("".join(lines[:-1]), 64)) == MAX_BLUEPRINTS
    with pytest.raises(InvalidInput, match="at most 20000 blueprints"):
        GAME.read_text("".join(lines), None)
    for minutes in (0, 65):
        with pytest.raises(InvalidInput, match="minutes: must be from 1 to 64"):
            GAME.read_text(TEXT, minutes)


@pytest.mark.parametrize(
    ("minutes", "total", "value"), [(24, "quality_sum", 33), (32, "first_three_product", 3472)]
)
def test_the_published_totals(minutes, total, value):
    instances = GAME.read_text(TEXT, minutes)
    assert GAME.totals(instances, [solve(instance).score for instance in instances])[total] == value


def test_totals_use_the_ids_and_the_order_of_the_text():
    instances = GAME.read_text("".join(FIRST.replace("1:", f"{number}:") for number in (10, 3, 7, 1)), None)
    assert GAME.totals(instances, [2, 3, 4, 5]) == {"quality_sum": 62, "first_three_product": 24}
    assert GAME.totals([Geodes.of(EXAMPLE, 24)], [9]) == {}
