"""The clocks of Python and pygame, on virtual time."""

from __future__ import annotations

import datetime
import time
from collections import deque
from typing import Any

import pygame

from ._pacing import Pacing
from ._patches import put, replace, replace_all
from ._threads import MILLISECOND, SECOND, Scheduler

_FIRST_DAY = 1_750_000_000
_UPTIME = 1000 * SECOND
_FPS_FRAMES = 10


class Clocks:
    def __init__(self, scheduler: Scheduler, pacing: Pacing) -> None:
        self._scheduler, self._pacing = scheduler, pacing
        self._epoch = _FIRST_DAY * SECOND

    def seed(self, seed: int) -> None:
        """Games seed their generators with the time of day, so it differs from seed to seed."""
        self._epoch = _FIRST_DAY * SECOND + seed * 7_919_123 % 86_400_000 * MILLISECOND

    def _read(self) -> int:
        # No two readings of a real clock are equal, and games divide by their difference.
        if not self._pacing.is_observing:
            self._scheduler.now += 1000
            self._pacing.ask(1)
        return self._scheduler.now

    def time_ns(self) -> int:
        return self._epoch + self._read()

    def time(self) -> float:
        return (self._epoch + self._read()) / SECOND

    def monotonic_ns(self) -> int:
        return _UPTIME + self._read()

    def monotonic(self) -> float:
        return (_UPTIME + self._read()) / SECOND

    def sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self._pacing.wait(self._scheduler.after(max(seconds, 1e-4)))

    def get_ticks(self) -> int:
        self._pacing.ask(1)
        return self._scheduler.now // MILLISECOND

    def wait(self, milliseconds: int) -> int:
        if not isinstance(milliseconds, int):
            raise TypeError("wait and delay require one integer argument")
        self.sleep(max(milliseconds, 0) / 1000)
        return max(milliseconds, 0)

    def install(self) -> None:
        replace_all(time, self, "time time_ns monotonic monotonic_ns sleep")
        for name in ("perf_counter", "process_time", "thread_time"):
            replace(time, name, self.monotonic)
            replace(time, f"{name}_ns", self.monotonic_ns)
        replace(time, "clock_gettime", lambda _: self.time())
        self._install_calendar()
        replace_all(pygame.time, self, "get_ticks wait")
        replace(pygame.time, "delay", self.wait)
        _Clock.scheduler, _Clock.pacing = self._scheduler, self._pacing
        replace(pygame.time, "Clock", _Clock)

    def _install_calendar(self) -> None:
        def of_now(convert: Any) -> Any:
            return lambda seconds=None: convert(self.time() if seconds is None else seconds)

        for name in ("localtime", "gmtime", "ctime"):
            replace(time, name, of_now(getattr(time, name)))
        strftime, asctime = time.strftime, time.asctime
        replace(time, "strftime", lambda form, when=None: strftime(form, when or time.localtime()))
        replace(time, "asctime", lambda when=None: asctime(when or time.localtime()))

        def now(kind: Any, tz: Any = None) -> Any:
            return kind.fromtimestamp(self.time(), tz)

        def utcnow(kind: Any) -> Any:
            return now(kind, datetime.timezone.utc).replace(tzinfo=None)

        real = datetime.datetime

        class Admitting(type):
            def __instancecheck__(cls, thing: object) -> bool:
                is_real = cls is datetime.datetime and isinstance(thing, real)
                return is_real or super().__instancecheck__(thing)

        members = {"now": classmethod(now), "utcnow": classmethod(utcnow), "__slots__": ()}
        put(datetime, "datetime", Admitting("datetime", (real,), members))
        datetime.datetime.__module__ = "datetime"


class _Clock:
    scheduler: Scheduler
    pacing: Pacing

    def __init__(self) -> None:
        self.__ticks = deque([self.scheduler.now], maxlen=_FPS_FRAMES + 1)
        self.__passed = 0

    def tick(self, framerate: float = 0) -> int:
        last = self.__ticks[-1]
        if framerate > 0:
            period = -int(-SECOND // framerate)
            self.pacing.cap(last + period, period)
        else:
            self.pacing.ask(20)
        now = self.scheduler.now
        self.__ticks.append(now)
        self.__passed = now // MILLISECOND - last // MILLISECOND
        return self.__passed

    tick_busy_loop = tick

    def get_time(self) -> int:
        return self.__passed

    def get_rawtime(self) -> int:
        return min(self.__passed, 1)

    def get_fps(self) -> float:
        span = self.__ticks[-1] - self.__ticks[0]
        return (
            round(_FPS_FRAMES * SECOND / span, 3)
            if len(self.__ticks) > _FPS_FRAMES and span
            else 0.0
        )
