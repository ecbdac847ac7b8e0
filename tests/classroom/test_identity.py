"""A private link brings back a person's games, seats and rooms, and the browser keeps its own."""

import re

import pytest

from core.classroom import rooms
from core.classroom.identity import link_secret
from core.commands.identity import OpenPrivateLink, ReplacePrivateLink, ShowPrivateLink
from core.commands.rooms import BecomeHost, Join, SetLocked
from core.commands.rounds import RoundMove
from core.commands.solo import SoloMove, StartAttempt
from core.play.moves import Play
from tests.classroom.room import Classroom
from tests.wire import Refused, Tab, actions, text_of

WAIT = Play(wish="wait")
pytestmark = pytest.mark.usefixtures("any_database")


def link_of(tab):
    secret = link_secret(tab.token)
    tab.do(ShowPrivateLink(secret=secret))
    return re.search('readonly value="([^"]*)"', tab.open("my-games", shown_secret=secret))[1]


def play(tab, attempt):
    tab.do(StartAttempt(attempt=attempt, game="geodes"), SoloMove(attempt=attempt, position=0, move=WAIT))


def games_of(tab):
    return sorted(re.findall(r'attempt=(\w+)"', tab.open("my-games")))


def test_both_browsers_have_all_that_either_had():
    first, second = Classroom("Ann"), Classroom("Annie")
    phone, laptop = first.tabs["Ann"], second.tabs["Annie"]
    play(phone, "one")
    play(laptop, "two")
    phone.do(BecomeHost(room=first.code, secret=first.secret))
    laptop.do(*(BecomeHost(room=room.code, secret=room.secret) for room in (first, second)))
    round_, laptop_s_link = first.start("geodes"), link_of(laptop)
    first.as_host(SetLocked, to=True)

    laptop.do(OpenPrivateLink(link=link_of(phone).replace("127.0.0.1", "an.earlier.address")))
    tablet = Tab()
    tablet.do(OpenPrivateLink(link=laptop_s_link), RoundMove(round=round_.id, position=0, move=WAIT))
    assert first.attempt("Ann").plan == ["wait"]
    assert [set(codes) for codes in rooms.rooms_of(phone.device)] == [{first.code, second.code}] * 2
    for tab in (phone, laptop, tablet):
        assert games_of(tab) == ["one", "two"]
        assert "Annie You are in" in text_of(tab.open(f"class?room={second.code}"))
    assert link_of(laptop) == laptop_s_link


def test_of_two_seats_in_a_room_the_link_s_is_kept_and_the_other_s_results_stay():
    room = Classroom("Ann", "Ann again")
    room.start("geodes")
    room.move("Ann again", WAIT)
    new, link = room.tabs["Ann again"], link_of(room.tabs["Ann"])
    assert "will play as Ann. The results of Ann again stay" in text_of(
        new.open("my-games", opened_link=link)
    )
    new.do(OpenPrivateLink(link=link), Join(room=room.code, nickname="A third"))
    found = {place.seat.nickname: (place.seat.device, place.started) for place in room.now().places}
    assert found == {"Ann": (room.tabs["Ann"].device, False), "Ann again": (None, True)}


def test_a_link_does_nothing_until_it_is_confirmed():
    stranger, visitor = Tab(), Tab()
    play(visitor, "mine")
    page = visitor.open("my-games", opened_link=link_of(stranger))
    assert "Is this your own link?" in page and actions(page, "arrival") == []
    assert games_of(stranger) == []


def test_replacing_the_link_locks_out_every_other_browser_and_link():
    owner, thief = Tab(), Tab()
    play(owner, "mine")
    links = [link_of(owner), link_of(thief)]
    thief.do(OpenPrivateLink(link=links[0]))
    owner.do(ReplacePrivateLink())
    assert (games_of(owner), games_of(thief)) == (["mine"], [])
    new = link_of(owner)
    for link in (*links, "no link at all"):
        with pytest.raises(Refused, match="wrong, has been replaced"):
            thief.do(OpenPrivateLink(link=link))
    thief.do(OpenPrivateLink(link=new))
    assert games_of(thief) == ["mine"]
