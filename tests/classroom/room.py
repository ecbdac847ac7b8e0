import secrets

from core.classroom import overview, rooms
from core.hosting.limits import Caller


def stranger():
    return Caller(secrets.token_hex(), secrets.token_hex())


class Classroom:
    """A room and its host. Each player's device is named after them."""

    def __init__(self, *nicknames):
        caller = stranger()
        self.code, self.secret = rooms.create(caller)
        self.host = rooms.Hosting(self.code, caller.device)
        for nickname in nicknames:
            rooms.join(nickname, self.code, nickname)

    def now(self):
        overview.forget(self.code)
        return overview.overview_of(self.code)

    def seat(self, device):
        return self.now().seat_of(device)

    def ranks(self):
        return [(place.rank, place.seat.nickname, place.score) for place in self.now().places]
