"""Where one step ends and the next begins, whatever the shape of the game's loop."""

from __future__ import annotations

from collections.abc import Callable

from ._threads import MILLISECOND, SECOND, Scheduler

FRAME = SECOND // 60

# A frame that is shorter than this is as good as uncapped, and is given the usual length.
_SHORTEST_FRAME = 4 * MILLISECOND
# How long a loop that has been drawing may go without, before its rounds count as steps.
_LONGEST_PAUSE = 50 * MILLISECOND
_LONGEST_DEAF_PAUSE = 250 * MILLISECOND
_MOST_DRAWS = 256
# A loop that asks this much with no wait is waiting for time to pass.
_SPIN = 10_000
_PUMP_COST = 300


class Pacing:
    """A step ends when the game shows a frame, or goes round its loop without showing one."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.end_step: Callable[[], None] = lambda: None
        self.has_drawn = False
        self.has_backlog = False
        """Whether a loop that draws once for each event has more of them to take."""
        self.is_observing = False
        """While it is set, code of the game that a watch calls finds time standing still."""
        self._scheduler = scheduler
        self._drawer = scheduler.current
        self._start = self._draws = self._waits = self._asked = 0
        self._has_read = self._was_reading = self._was_drawing = self._is_capped = False

    def draw(self) -> None:
        """A second draw with no reading of input in between is part of the same frame."""
        self.has_drawn, self._drawer, self._asked = True, self._scheduler.current, 0
        self._draws += 1
        is_new = self._has_read or not self._was_reading or self._waits >= 2
        if (
            is_new and not self.has_backlog and not self._is_in_a_wipe()
        ) or self._draws >= _MOST_DRAWS:
            scheduler = self._scheduler
            if not self._is_capped and scheduler.now - self._start < _SHORTEST_FRAME:
                scheduler.wait(None, self._start + FRAME)
            self._end(is_drawn=True)

    def _is_in_a_wipe(self) -> bool:
        """Whether it draws hundreds of times a second by its own clock, and reads no input."""
        elapsed = self._scheduler.now - self._start
        is_brisk = 0 < elapsed < min(FRAME, self._draws * _SHORTEST_FRAME)
        return is_brisk and not self._has_read

    def read_input(self) -> None:
        self._has_read, self.has_backlog = True, False
        self.ask(_PUMP_COST)

    def ask(self, cost: int) -> None:
        """The game has asked for something that only time can change."""
        if not self.is_observing:
            self._asked += cost
            if self._asked > _SPIN + 10:
                self.wait(self._scheduler.now + MILLISECOND)
                self._asked = _SPIN

    def cap(self, deadline: int, period: int) -> None:
        self.wait(deadline)
        self._is_capped |= period >= _SHORTEST_FRAME

    def wait(self, deadline: int | None, is_ready: Callable[[], object] | None = None) -> None:
        if not self.is_observing:
            self.end_if_idle()
            if self._is_drawer():
                self._waits, self._asked = self._waits + 1, 0
            self._scheduler.wait(is_ready, deadline)

    def end_if_idle(self) -> bool:
        """End the step if the loop has come round to waiting again."""
        if not (self._waits and self._is_drawer()):
            return False
        if not self._has_read:
            pause = _LONGEST_DEAF_PAUSE
        else:
            pause = _LONGEST_PAUSE if self._was_drawing else FRAME - MILLISECOND
        is_idle = self._scheduler.now - self._start >= pause and (self._has_read or self._waits > 3)
        if is_idle:
            self._end(is_drawn=False)
        return is_idle

    def _is_drawer(self) -> bool:
        return self._scheduler.current is self._drawer or self._drawer not in self._scheduler.tasks

    def _end(self, is_drawn: bool) -> None:
        self._was_reading, self._was_drawing = self._has_read, is_drawn
        self._start = self._scheduler.now
        self._draws = self._waits = 0
        self._has_read = self._is_capped = False
        self.end_step()
