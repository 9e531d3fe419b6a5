"""Virtual time, and threads that take turns in it.

One thread runs at a time, until it sleeps, waits or ends. Time passes only when all of them wait.
So a thread that loads, or one that ticks, does the same in every run.
"""

from __future__ import annotations

import _thread
import builtins
import queue
import select
import selectors
import sys
import threading
from _thread import allocate_lock, get_ident
from collections.abc import Callable
from time import sleep as sleep_really
from typing import Any

from ._instrument import TURN
from ._patches import put, replace

MILLISECOND = 1_000_000
SECOND = 1_000_000_000

# A `while` loop that spins gives way after this many rounds.
_TURN_LENGTH = 1000

_start, _join = threading.Thread.start, threading.Thread.join


class Task:
    """A thread, and what it waits for."""

    def __init__(self, thread: threading.Thread) -> None:
        self.thread = thread
        self.gate = allocate_lock()
        self.gate.acquire()
        self.is_ready: Callable[[], object] | None = None
        self.deadline: int | None = 0


class Scheduler:
    def __init__(self) -> None:
        self.now = 0
        """Nanoseconds since the game's start."""
        self.current = Task(threading.main_thread())
        self.tasks = [self.current]
        self._ended: Task | None = None
        self._is_starting = False
        self._rounds = 0

    def after(self, seconds: float | None) -> int | None:
        return None if seconds is None else self.now + round(min(max(seconds, 0), 1e9) * SECOND)

    def wait(self, is_ready: Callable[[], object] | None, deadline: int | None) -> bool:
        """Let the others run until the condition holds or the time comes. It tells which."""
        task = self.current
        if len(self.tasks) == 1 and is_ready is None and deadline is not None:
            self.now = max(self.now, deadline)
        elif task.thread.ident != get_ident():
            # A thread of a C library is not ours to schedule.
            while is_ready is not None and not is_ready():
                sleep_really(0.001)
        else:
            task.is_ready, task.deadline = is_ready, deadline
            self._switch(task, self._next(self.tasks.index(task) + 1))
        return is_ready is not None and bool(is_ready())

    def _next(self, first: int) -> Task:
        self._rounds = 0
        order = self.tasks[first:] + self.tasks[:first]
        while True:
            for task in order:
                is_due = task.deadline is not None and task.deadline <= self.now
                if is_due or (task.is_ready is not None and task.is_ready()):
                    return task
            if deadlines := [it.deadline for it in order if it.deadline is not None]:
                self.now = min(deadlines)
            else:
                sleep_really(0.001)

    def _switch(self, task: Task, successor: Task) -> None:
        if successor is not task:
            self.current = successor
            successor.gate.release()
            self._take_turn(task)

    def _take_turn(self, task: Task) -> None:
        task.gate.acquire()
        if self._ended is not None:
            ended, self._ended = self._ended, None
            _join(ended.thread)

    def _turn(self) -> None:
        self._rounds += 1
        if self._rounds > _TURN_LENGTH and len(self.tasks) > 1:
            self.wait(None, self.now + MILLISECOND)

    def _start(self, thread: Any, on_failure: Callable[[BaseException], None]) -> None:
        if thread.ident is not None:
            raise RuntimeError("threads can only be started once")
        task, run = Task(thread), thread.run

        def run_in_turn() -> None:
            self._take_turn(task)
            try:
                run()
            except SystemExit:
                pass
            except BaseException as error:  # noqa: BLE001 - it is the game's crash.
                on_failure(error)
            place = self.tasks.index(task)
            del self.tasks[place]
            self._ended, self.current = task, self._next(place)
            self.current.gate.release()

        thread.run = run_in_turn
        # Python's own handshake with the new thread needs real locks.
        self._is_starting = True
        try:
            thread._started = threading.Event()
            _start(thread)
        finally:
            self._is_starting = False
        starter = self.current
        starter.is_ready, starter.deadline = None, 0
        self.tasks.append(task)
        self._switch(starter, task)

    def _join(self, thread: threading.Thread, timeout: float | None) -> None:
        def has_ended() -> bool:
            return all(it.thread is not thread for it in self.tasks)

        if thread is self.current.thread or has_ended():
            _join(thread)
        else:
            self.wait(has_ended, self.after(timeout))

    def install(self, on_failure: Callable[[BaseException], None]) -> None:
        def new_lock() -> Any:
            return allocate_lock() if self._is_starting else _Lock(self)

        def start_new_thread(run: Any, args: Any, kwargs: Any = None) -> int | None:
            thread = threading.Thread(target=run, args=args, kwargs=kwargs, daemon=True)
            thread.start()
            return thread.ident

        class Lock:
            def __new__(cls) -> Any:
                return new_lock()

        setattr(builtins, TURN, self._turn)
        put(threading.Thread, "start", lambda thread: self._start(thread, on_failure))
        put(threading.Thread, "join", lambda thread, timeout=None: self._join(thread, timeout))
        put(threading, "Lock", Lock)
        put(threading, "_allocate_lock", new_lock)
        put(threading, "_CRLock", None)
        put(queue, "SimpleQueue", vars(queue)["_PySimpleQueue"])
        put(_thread, "start_new_thread", start_new_thread)


class _Lock:
    """Conditions, events, semaphores and queues are all built on it."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._is_held = False

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._is_held:
            deadline = self._scheduler.after(None if timeout < 0 else timeout)
            if not (blocking and self._scheduler.wait(lambda: not self._is_held, deadline)):
                return False
        self._is_held = True
        return True

    def release(self, *_: object) -> None:
        if not self._is_held:
            raise RuntimeError("release unlocked lock")
        self._is_held = False

    def locked(self) -> bool:
        return self._is_held

    def _at_fork_reinit(self) -> None:
        self._is_held = False

    __enter__, __exit__ = acquire, release


def install_select(wait: Callable[[Callable[[], object], float | None], None], lag: float) -> None:
    """Make `select`, and so asyncio, wait in virtual time. Real peers get `lag` real seconds."""
    select_really = select.select

    def select_virtually(read: Any, write: Any, odd: Any, timeout: float | None = None) -> Any:
        patience = lag if timeout is None else max(0, min(lag, timeout))
        ready = select_really(read, write, odd, patience)
        if any(ready):
            return ready
        wait(lambda: any(select_really(read, write, odd, 0)), timeout)
        return select_really(read, write, odd, 0)

    replace(select, "select", select_virtually)
    if sys.platform != "win32":
        put(selectors.SelectSelector, "_select", staticmethod(select_virtually))
    # Forks would share the state of the others.
    for name in ("DefaultSelector", "PollSelector"):
        put(selectors, name, selectors.SelectSelector)
