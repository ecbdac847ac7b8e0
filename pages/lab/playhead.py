"""Where a playback stands. It follows the clock, so a slow connection drops frames and keeps the pace."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from core.contract.search import Frame
from core.play.moves import Move

SPEEDS = (1, 2, 4, 0.5)
LONGEST_GAP_SECONDS = 1.5  # a tab that was hidden goes on from about where it was
SHORTEST_POLL_SECONDS = 0.04


@dataclass
class Playhead:
    frames: Sequence[Frame]
    pace: float  # frames a second
    speed: float = 1
    playing: bool = True
    position: float = 0
    moved: float = field(default_factory=time.monotonic)

    @property
    def index(self) -> int:
        return int(self.position)

    @property
    def last(self) -> int:
        return len(self.frames) - 1

    @property
    def frame(self) -> Frame:
        return self.frames[self.index]

    @property
    def poll_seconds(self) -> float | None:
        until_next = (self.index + 1 - self.position) / (self.pace * self.speed)
        return max(SHORTEST_POLL_SECONDS, until_next) if self.playing else None

    def follow(self, moves: Sequence[Move], now: float) -> None:
        for move in moves:
            self._obey(move)
        if self.playing and not moves:
            gap = min(max(0, now - self.moved), max(LONGEST_GAP_SECONDS, 1 / (self.pace * self.speed)))
            self.position = min(self.last, self.position + gap * self.pace * self.speed)
        self.playing &= self.index < self.last
        self.moved = now

    def _obey(self, move: Move) -> None:
        if move.kind == "play":
            self.position, self.playing = 0 if self.index == self.last else self.index, True
        elif move.kind == "pause":
            self.playing = False
        elif move.kind == "speed":
            self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]
        elif move.kind == "step" and move.value in (-1, 1):
            self._go_to(self.index + move.value)
        elif move.kind == "seek" and isinstance(move.value, int):
            self._go_to(move.value)

    def _go_to(self, index: int) -> None:
        self.position, self.playing = min(max(index, 0), self.last), False
