"""pygame's event queue and timers, without SDL's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pygame

from ._pacing import FRAME, Pacing
from ._patches import replace, replace_all
from ._threads import MILLISECOND, Scheduler

_MOST_QUEUED = 65_535
# A loop that a timer drives makes one step of each beat, unless they are further apart than this.
_LONGEST_BEAT = 250 * MILLISECOND

Event = pygame.event.Event


class _Timer:
    def __init__(self, event: Any, period: int, due: int, loops: int) -> None:
        self.event, self.period, self.due, self.loops = event, period, due, loops


class Events:
    def __init__(self, scheduler: Scheduler, pacing: Pacing) -> None:
        self.sources: list[Callable[[], None]] = []
        """Each is called when the game pumps, and posts what has happened."""
        self._scheduler, self._pacing = scheduler, pacing
        self._queue: list[Any] = []
        self._timers: dict[int, _Timer] = {}
        self._blocks_all = False
        self._exceptions: set[int] = set()
        self._is_grabbed = False

    def install(self) -> None:
        replace_all(pygame.event, self, "pump get poll wait peek clear post set_grab get_grab")
        replace_all(pygame.event, self, "set_blocked set_allowed get_blocked")
        replace(pygame.time, "set_timer", self.set_timer)
        replace_all(getattr(pygame, "fastevent", None), self, "pump get poll wait post")

    def quit(self) -> None:
        self._queue.clear()
        self._timers.clear()

    def add(self, kind: int, **attributes: Any) -> None:
        self._add(Event(kind, attributes))

    def _add(self, event: Any) -> bool:
        is_blocked = (event.type in self._exceptions) != self._blocks_all
        if not is_blocked and len(self._queue) < _MOST_QUEUED:
            self._queue.append(event)
        return not is_blocked

    def pump(self) -> None:
        _need_video()
        self._pacing.read_input()
        for source in self.sources:
            source()
        while self._timers:
            timer = min(self._timers.values(), key=lambda it: it.due)
            if timer.due > self._scheduler.now:
                break
            self._add(timer.event)
            timer.due, timer.loops = timer.due + timer.period, timer.loops - 1
            if timer.loops == 0:
                del self._timers[timer.event.type]

    def get(self, eventtype: Any = None, pump: bool = True, exclude: Any = None) -> list[Any]:
        if pump:
            self.pump()
        events, self._queue = self._queue, []
        if eventtype is None and exclude is None:
            return events
        kinds, is_wanted = _kinds(eventtype if exclude is None else exclude), exclude is None
        self._queue = [it for it in events if (it.type in kinds) != is_wanted]
        return [it for it in events if (it.type in kinds) == is_wanted]

    def poll(self) -> Any:
        self.pump()
        return self._queue.pop(0) if self._queue else Event(pygame.NOEVENT)

    def wait(self, timeout: int = 0) -> Any:
        end = [self._scheduler.now + timeout * MILLISECOND] if timeout > 0 else []
        while True:
            self.pump()
            now = self._scheduler.now
            if self._queue:
                self._pacing.has_backlog = len(self._queue) > 1
                return self._queue.pop(0)
            if end and now >= end[0]:
                return Event(pygame.NOEVENT)
            if not self._pacing.end_if_idle():
                due = min([it.due for it in self._timers.values()] + end, default=now + FRAME)
                self._pacing.wait(due if due - now <= _LONGEST_BEAT else now + FRAME)

    def peek(self, eventtype: Any = None, pump: bool = True) -> Any:
        if pump:
            self.pump()
        if eventtype is None:
            return self._queue[0] if self._queue else Event(pygame.NOEVENT)
        kinds = _kinds(eventtype)
        return any(it.type in kinds for it in self._queue)

    def clear(self, eventtype: Any = None, pump: bool = True) -> None:
        self.get(eventtype, pump)

    def post(self, event: Any) -> bool:
        _need_video()
        if not isinstance(event, pygame.event.EventType):
            raise TypeError(f"argument 1 must be Event, not {type(event).__name__}")
        return self._add(event)

    def set_blocked(self, kinds: Any) -> None:
        self._block(kinds, True)
        self._queue = [it for it in self._queue if not self.get_blocked(it.type)]

    def set_allowed(self, kinds: Any) -> None:
        self._block(kinds, False)

    def _block(self, kinds: Any, is_blocked: bool) -> None:
        if kinds is None:
            self._blocks_all, self._exceptions = is_blocked, set()
        elif is_blocked == self._blocks_all:
            self._exceptions -= _kinds(kinds)
        else:
            self._exceptions |= _kinds(kinds)

    def get_blocked(self, kinds: Any) -> bool:
        return any((it in self._exceptions) != self._blocks_all for it in _kinds(kinds))

    def set_grab(self, is_grabbed: object) -> None:
        self._is_grabbed = bool(is_grabbed)

    def get_grab(self) -> bool:
        return self._is_grabbed

    def set_timer(self, event: Any, millis: int, loops: int = 0) -> None:
        event = Event(event) if isinstance(event, int) else event
        self._timers.pop(event.type, None)
        if int(millis) > 0:
            period = int(millis) * MILLISECOND
            self._timers[event.type] = _Timer(event, period, self._scheduler.now + period, loops)


def _kinds(kinds: Any) -> set[int]:
    return {kinds} if isinstance(kinds, int) else set(kinds)


def _need_video() -> None:
    if not pygame.display.get_init():
        raise pygame.error("video system not initialized")
