"""Exceptions that Python only prints, or keeps to itself, and that would let a test pass."""

import atexit
import contextlib
import functools
import gc
import logging
import os
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from types import FrameType
from typing import Any

_SECONDS_FOR_A_THREAD = 2.0
# Many daemons never end, and each new process would pay for them.
_SECONDS_FOR_A_DAEMON = 0.3


def describe(error: BaseException) -> str:
    """The cause on the first line, then the traceback from where it enters the game."""
    frames = error.__traceback__
    while frames and frames.tb_next and frames.tb_frame.f_code.co_filename.endswith("_session.py"):
        frames = frames.tb_next
    lines = traceback.format_exception(type(error), error, frames)
    text = f"{type(error).__name__}: {error}\n{''.join(lines)}"
    return text.encode(errors="backslashreplace").decode()


class Unseen:
    """Hears threads, finalisers, exit handlers, and tasks and futures that nobody asks about."""

    def __init__(self) -> None:
        self._errors: list[str] = []
        self._failed_futures: dict[Future[Any], BaseException] = {}
        self._endless: weakref.WeakSet[threading.Thread] = weakref.WeakSet()
        self._report: Callable[[str], None] | None = None
        self._has_failed = self._is_exiting = False
        threading.excepthook = self._hearing(threading.excepthook)
        sys.unraisablehook = self._hearing(sys.unraisablehook)
        self._hears_loops = False
        logging.getLogger("asyncio").addFilter(self._hear_asyncios_log)
        self._hear_futures()
        # Handlers run in reverse order, so this comes after those that the game adds.
        atexit.register(self._exit)

    def note(self, error: BaseException) -> None:
        self._errors.append(describe(error))
        self._pass_on()

    def take(self) -> list[str]:
        """The exceptions since the last call."""
        self._hear_loops()
        return [self._errors.pop(0) for _ in range(len(self._errors))]

    def settle(self) -> None:
        """Wait for the work that other threads have under way, and hear how it ended."""
        start = time.monotonic()
        while busy := [it for it in _busy_threads() if it not in self._endless]:
            waited = time.monotonic() - start
            for thread in busy:
                if waited > (_SECONDS_FOR_A_DAEMON if thread.daemon else _SECONDS_FOR_A_THREAD):
                    self._endless.add(thread)
            time.sleep(0.002)
        self._hear_forgotten_results()

    def report_from_now_on(self, report: Callable[[str], None]) -> None:
        """No frame will follow: give the first exception to `report`, and exit with status 1."""
        print_it = sys.excepthook

        def hear(kind: type[BaseException], error: BaseException, frames: Any) -> None:
            print_it(kind, error, frames)
            self.note(error)

        self._report, sys.excepthook = report, hear
        self._pass_on()

    def _pass_on(self) -> None:
        if self._report and self._errors and not self._has_failed:
            self._has_failed = True
            self._report(self._errors[0])
        if self._has_failed and self._is_exiting:
            for stream in sys.stdout, sys.stderr:
                with contextlib.suppress(AttributeError, OSError, ValueError):
                    stream.flush()
            # By now nothing else can change the status.
            os._exit(1)

    def _exit(self) -> None:
        if self._report:
            self._hear_forgotten_results()
            self._is_exiting = True
            self._pass_on()

    def _hearing(self, print_it: Callable[[Any], object]) -> Callable[[Any], None]:
        def hear(event: Any) -> None:
            print_it(event)
            if not issubclass(event.exc_type, SystemExit):
                self.note(event.exc_value or event.exc_type())

        return hear

    def _hear_asyncios_log(self, record: logging.LogRecord) -> bool:
        error = record.exc_info and record.exc_info[1]
        if error and record.levelno >= logging.ERROR and not self._hears_loops:
            self.note(error)
        return True

    def _hear_loops(self) -> None:
        """A game may turn logging off. But asyncio is slow to import, so this waits until it is."""
        loop = getattr(sys.modules.get("asyncio"), "BaseEventLoop", None)
        if self._hears_loops or loop is None:
            return
        log = loop.default_exception_handler

        def hear(it: Any, context: dict[str, Any]) -> None:
            log(it, context)
            if error := context.get("exception"):
                self.note(error)

        loop.default_exception_handler, self._hears_loops = hear, True

    def _hear_futures(self) -> None:
        """A pool keeps a job's exception in its future, and never prints it."""
        future: Any = Future
        set_exception = future.set_exception

        def fail(it: Future[Any], exception: BaseException) -> None:
            self._failed_futures[it] = exception
            set_exception(it, exception)

        def asking(method: Callable[..., Any]) -> Callable[..., Any]:
            def ask(it: Future[Any], timeout: float | None = None) -> Any:
                try:
                    return method(it, timeout)
                finally:
                    self._failed_futures.pop(it, None)

            return ask

        future.set_exception = fail
        future.result, future.exception = asking(future.result), asking(future.exception)

    def _hear_forgotten_results(self) -> None:
        while self._failed_futures:
            self.note(self._failed_futures.popitem()[1])
        # asyncio tells of a failed task only when it is freed, which may be episodes later.
        if asyncio := sys.modules.get("asyncio"):
            kinds = {asyncio.Task, asyncio.tasks.Task, asyncio.Future}
            for task in [it for it in gc.get_objects() if type(it) in kinds]:
                if task._log_traceback:
                    self.note(task.exception())


@functools.cache
def listen() -> Unseen:
    """Start to listen, for the rest of the process's life."""
    return Unseen()


def _busy_threads() -> list[threading.Thread]:
    frames = sys._current_frames()
    others = set(threading.enumerate()) - {threading.current_thread(), threading.main_thread()}
    return [it for it in others if it.ident in frames and not _is_idle(frames[it.ident])]


def _is_idle(frame: FrameType) -> bool:
    """Whether a thread that is at `frame` waits to be given work, as at an empty queue."""
    place = frame.f_globals.get("__name__"), frame.f_code.co_name
    if place == ("threading", "wait"):
        names = frame.f_locals
        waiters = getattr(names["self"], "_waiters", ())
        return names["timeout"] is None and names.get("waiter") in waiters
    if place == ("concurrent.futures.thread", "_worker"):
        return bool(frame.f_locals["work_queue"].empty()) and "work_item" not in frame.f_locals
    return place == ("playproof.pygame._threads", "_take_turn")
