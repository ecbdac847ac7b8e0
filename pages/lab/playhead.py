"""Where a playback stands. It follows the clock, so a slow connection drops frames and keeps the pace."""

from typing import Annotated

from pydantic import Field, FiniteFloat

from pages.web.visit import TabState

LONGEST_GAP_SECONDS = 1.5  # a tab that was hidden goes on from about where it was
SHORTEST_POLL_SECONDS = 0.04


class Playhead(TabState):
    position: Annotated[FiniteFloat, Field(ge=0)] = 0  # in frames
    playing: bool = True
    speed: Annotated[float, Field(ge=0.5, le=4)] = 1
    moved_at: FiniteFloat | None = None  # None when it has just been started

    def advance(self, now: float, pace: float, last: int) -> float | None:
        """Returns the seconds until the next frame, if it is still playing."""
        rate = pace * self.speed
        if self.playing and self.moved_at is not None:
            self.position += rate * min(max(0, now - self.moved_at), max(LONGEST_GAP_SECONDS, 1 / rate))
        self.position, self.moved_at = min(self.position, last), now
        self.playing &= self.position < last
        return max(SHORTEST_POLL_SECONDS, (1 - self.position % 1) / rate) if self.playing else None
