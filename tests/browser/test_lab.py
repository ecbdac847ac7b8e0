from playwright.sync_api import expect

from core.games import game_named
from core.puzzles import links
from tests.browser.driver import PHONE, SMALL_PHONE
from tests.server import Server


def slider(visitor):
    return visitor.page.get_by_role("slider", name="Position in the run")


def scrub(visitor, position=None):
    """To that frame, or to the last."""
    slider(visitor).fill("1")
    visitor.settle()
    slider(visitor).fill(slider(visitor).get_attribute("max") if position is None else str(position))
    return visitor.settle()


def figure(visitor, name):
    return visitor.page.locator(f'.stage dt:text-is("{name}") + dd').first


def lab_for(visit, address, **options):
    visitor = visit(address, **options)
    return visitor.press("More help").press("Solver lab").sees("The lab shows solutions")


def fits_the_screen(visitor):
    return visitor.page.locator(".stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_annealing_plays_pauses_and_scrubs(visit):
    visitor = visit("lab")
    visitor.page.locator("summary", has_text="Puzzles").click()
    visitor.press("Classic").settle().press("Run")
    scrub(visitor, 4)
    expect(figure(visitor, "Tries")).to_have_text("5")
    visitor.press("Play")
    expect(slider(visitor)).not_to_have_value("4")
    visitor.press("Pause").settle()
    scrub(visitor)
    expect(figure(visitor, "Best so far")).to_have_text("2256")
    visitor.sees("not proven").press("Lay it over mine").sees("Turns that differ")


def test_the_genetic_algorithms_shops_slide_into_place(visit):
    visitor = visit("lab", PHONE).press("Ramen hall").sees("Genetic algorithm").press("Run")
    scrub(visitor, 2)
    expect(figure(visitor, "Generation")).to_have_text("3")
    visitor.press("Watch these shops slide into place").sees("Back to the generations")
    shops = scrub(visitor, 0).page.locator(".stage .shop")
    expect(shops).to_have_count(1)
    entry = shops.get_attribute("style")
    visitor.press("Step forward")
    expect(shops).not_to_have_attribute("style", entry)
    assert fits_the_screen(visitor)


def test_tabu_search_shows_its_moves_and_its_log(visit):
    visitor = lab_for(visit, "queens?preset=empty-8").press("Run")
    scrub(visitor, 9).sees("column 2 -> row 7, score -2, accepted 49 of 56")
    expect(visitor.page.locator(".candidates text")).to_have_count(56)
    expect(visitor.page.locator(".candidates .rejected")).to_have_count(7)
    expect(visitor.page.locator(".candidates .lock")).to_have_count(1)
    visitor.press("trace").sees("Move 56").press("info")
    expect(visitor.page.locator(".log")).not_to_contain_text("step 1")
    visitor.press("Back to my game").place_queen(0, 0).sees("Assisted")


def test_switching_a_pruning_rule_runs_again(visit):
    visitor = lab_for(visit, "geodes?preset=classic", device=PHONE).press("Run").sees("proven optimal")
    visitor.page.get_by_text("5. Bound").click()
    scrub(visitor.sees("Earlier runs"))
    expect(figure(visitor, "Surviving plans")).to_have_text("991,089")
    visitor.press("Race").sees("Race against Optimize").press("Watch").sees("Earlier runs")
    expect(visitor.page.get_by_label("1. No delay")).to_be_checked()
    expect(visitor.page.get_by_label("5. Bound")).not_to_be_checked()
    visitor.press("All five, with the shortcut").sees("this run proves nothing").sees("not proven")
    assert fits_the_screen(visitor)


def test_a_race_and_its_overlay(visit):
    visitor = visit("queens?preset=lesson")
    for column in range(1, 4):
        visitor.place_queen(column, 1)
    visitor.press("More help").press("Solver lab")
    visitor.press("Race").press("Start the race").sees("Proven optimum: 0").sees("You: −6")
    expect(visitor.page.locator(".entrants button")).to_have_count(9)
    visitor.tap(".entrants li:nth-child(2) button").sees("Queens to move")
    expect(visitor.page.locator(".overlay .switch")).to_be_in_viewport()


def test_face_down_cards_stay_down(visit):
    deal = game_named("management").new("gentle").model_copy(update={"face_down": True})
    visitor = lab_for(visit, f"management?p={links.pack(deal)}").sees("still face down are left out")
    visitor.press("Run").sees("This run scored").press("Back to my game").sees("Assisted")
    visitor.press("Optimize").sees("Optimize turns the cards over")


def test_the_solo_switch_closes_the_lab(visit, tmp_path):
    with Server(f"sqlite:///{tmp_path}/parlour.db", PARLOUR_SOLO="off") as closed:
        visitor = visit("lab", at=closed).press("Run").sees("Solving is switched off")
        visitor.press("Race").sees("Race against Optimize")
        expect(visitor.page.get_by_text("Solving is switched off")).to_have_count(0)
        visitor.press("Start the race").sees("Solving is switched off")
        visitor.page.close()


def test_a_race_and_its_form_outlive_other_tabs(visit):
    visitor = visit("lab?game=management&preset=classic")
    visitor.fill("Tries", "100000000").press("Race")
    visitor.page.get_by_label("The original's settings").uncheck()
    visitor.page.get_by_label("Seconds a run").select_option("10")
    visitor.sees("This race could take 90 s").page.get_by_label("Seeds").select_option("2")
    visitor.press("Start the race").sees("Run 3 of 6").press("Watch").press("Queens").sees("Tabu search")
    visitor.press("Management").press("Race").sees("Run 3 of 6").reload().sees("Run 3 of 6")
    expect(visitor.page.get_by_label("Seeds")).to_have_value("2")
    expect(visitor.page.get_by_label("The original's settings")).not_to_be_checked()
    visitor.press("Stop").sees("Runs finished: 2 of 6").sees("Proven optimum: 2256")


def test_the_lab_is_as_it_was_after_a_restart(visit, tmp_path):
    with Server(f"sqlite:///{tmp_path}/parlour.db") as server:
        visitor = visit("lab?game=queens&preset=empty-8", at=server).press("Run").sees("This run scored")
        visitor.press("Nothing is tabu").sees("Earlier runs")
        scrub(visitor, 9).press("Race").press("Start the race").sees("Proven optimum: 0")
        server.kill()
        server.start()
        visitor.reload().sees("Proven optimum: 0").press("Watch").sees("Earlier runs")
        expect(figure(visitor, "Step")).to_have_text("10")
        expect(visitor.page.get_by_label("Tabu length")).to_have_value("0")
        visitor.page.close()


def test_on_a_small_phone_what_opens_comes_into_view(visit):
    visitor = visit("lab?game=ramen", SMALL_PHONE).press("Run")
    expect(visitor.page.locator(".stage .lot")).to_be_in_viewport(ratio=0.9)
    scrub(visitor, 2).press("Watch these shops slide into place")
    expect(visitor.page.locator(".stage .lot")).to_be_in_viewport(ratio=0.9)
    slider(visitor).press("Enter")
    visitor.settle().press("Lay it over mine")
    expect(visitor.page.locator(".overlay .switch")).to_be_in_viewport(ratio=1)
