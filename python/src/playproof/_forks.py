"""Snapshots of a whole process, by fork. It needs only the standard library of Python 3.9.

One process plays at a time, and only that one uses the protocol's streams. A snapshot is a copy
that waits at a named pipe. To restore it, it forks a new player, and the old one exits.

    forks = Forks(folder, report_death)
    forks.start()
    ...
    if (note := forks.save("7")) is not None:
        ...  # This is a later player, to which `forks.restore("7", note)` has handed over.
    ...
    forks.finish()

A request that was read ahead into a buffer is lost in a restore, so peers must take turns.
"""

from __future__ import annotations

import contextlib
import ctypes
import os
import random
import select
import shutil
import signal
import stat
import sys
import threading
import warnings
from collections.abc import Callable, Iterator

# These are bound now, since an engine may replace them for its game.
from os import _exit, fork, fstat, listdir, mkfifo, unlink
from os import open as open_descriptor
from typing import NoReturn

from ._mappings import clean_library_data

CAN_FORK = hasattr(os, "fork")

# Not 0, which a game that calls the C library's `exit` would give.
_HANDED_OVER = 113
_PR_SET_CHILD_SUBREAPER = 36
_EXIT_PATIENCE_MS = 1000


class LostSnapshot(Exception):
    """The snapshot was never saved, has been freed, or its process was killed."""


class Forks:
    """The snapshots of one game.

    `folder` is an empty folder, which is removed at the end. `report_death` is told how a player
    died, as in "was killed by SIGSEGV". It is called in another process, and then all of them end.
    """

    def __init__(self, folder: str, report_death: Callable[[str], None]) -> None:
        self._folder = folder
        self._report_death = report_death
        self._lifeline = self._finished = -1

    def start(self) -> None:
        """Return in a child. This process stays to stand for the game, and exits at `finish`."""
        self._lifeline, lifeline_holder = os.pipe()
        finish_heard, self._finished = os.pipe()
        if sys.platform == "linux":
            # A container's first process may never reap orphans.
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        with _surviving_fork():
            player = fork()
            if player:
                try:
                    os.close(self._finished)
                    self._supervise(player, finish_heard, lifeline_holder)
                finally:
                    shutil.rmtree(self._folder, ignore_errors=True)
                    _exit(0)
        os.close(lifeline_holder)
        os.close(finish_heard)
        clean_library_data()

    def save(self, name: str) -> bytes | None:
        """Return `None` now, and the note of each later `restore` in a new process."""
        path = self._path(name)
        mkfifo(path)
        mailbox = open_descriptor(path, os.O_RDWR)
        offsets = [(file, os.lseek(file, 0, os.SEEK_CUR)) for file, _ in open_files()]
        try:
            with _surviving_fork():
                if fork():
                    return None
                note = self._park(mailbox)
        finally:
            os.close(mailbox)
        # Forks share offsets, so other players have moved them.
        for file, offset in offsets:
            os.lseek(file, offset, os.SEEK_SET)
        return note

    def restore(self, name: str, note: bytes) -> NoReturn:
        """Hand over to a snapshot. `note` is one line, and not empty."""
        _flush()
        self._send(name, note)
        _exit(_HANDED_OVER)

    def free(self, name: str) -> None:
        """End a snapshot, if there is one of this name."""
        with contextlib.suppress(LostSnapshot):
            self._send(name, b"")
            unlink(self._path(name))

    def names(self) -> list[str]:
        """The snapshots that there are, on all branches."""
        return [it[: -len(".fork")] for it in listdir(self._folder) if it.endswith(".fork")]

    def finish(self) -> NoReturn:
        """End every process."""
        _flush()
        with contextlib.suppress(OSError):
            os.write(self._finished, b".")
        _exit(_HANDED_OVER)

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, f"{name}.fork")

    def _send(self, name: str, note: bytes) -> None:
        try:
            mailbox = open_descriptor(self._path(name), os.O_WRONLY | os.O_NONBLOCK)
        except OSError:
            raise LostSnapshot(f"there is no snapshot {name}") from None
        os.set_blocking(mailbox, True)
        unsent = note + b"\n"
        while unsent:
            unsent = unsent[os.write(mailbox, unsent) :]
        os.close(mailbox)

    def _park(self, mailbox: int) -> bytes:
        """Wait as a snapshot. It returns only in new players."""
        try:
            waiting = select.poll()
            waiting.register(mailbox, select.POLLIN)
            waiting.register(self._lifeline, select.POLLIN)
            unread = b""
            while True:
                while b"\n" not in unread:
                    if self._lifeline in dict(waiting.poll()):
                        _exit(0)
                    unread += os.read(mailbox, 1 << 16)
                note, _, unread = unread.partition(b"\n")
                if not note:
                    _exit(0)
                player = fork()
                if not player:
                    return note
                if self._has_died(os.waitpid(player, 0)[1]):
                    self.finish()
        except OSError as error:
            self._report_death(f"could not be restored: {error}")
            self.finish()

    def _supervise(self, player: int, finish_heard: int, lifeline_holder: int) -> None:
        child, status = os.wait()
        while child != player:
            child, status = os.wait()
        signal.signal(signal.SIGCHLD, _reap)
        _reap()
        if not self._has_died(status):
            os.read(finish_heard, 1)
        os.close(lifeline_holder)
        waiting = select.poll()
        waiting.register(finish_heard, select.POLLIN)
        while waiting.poll(_EXIT_PATIENCE_MS) and os.read(finish_heard, 64):
            pass
        # They have closed their files, and take a moment more to be gone.
        for _ in range(100):
            if not _reap():
                break
            select.poll().poll(1)

    def _has_died(self, status: int) -> bool:
        code = os.waitstatus_to_exitcode(status)
        if code == _HANDED_OVER:
            return False
        names = {it.value: it.name for it in signal.Signals}
        killed = f"was killed by {names.get(-code, f'signal {-code}')}"
        with contextlib.suppress(OSError):
            self._report_death(killed if code < 0 else f"exited with status {code}")
        return True


def is_sound() -> bool:
    """Whether a fork would be a whole copy. It has no thread but the one that made it."""
    return CAN_FORK and threading.active_count() == 1


def open_files() -> Iterator[tuple[int, os.stat_result]]:
    """The descriptors of plain files, but for those that the standard streams go to."""
    streams = set()
    for file in sorted(map(int, listdir("/dev/fd"))):
        try:
            status = fstat(file)
        except OSError:
            continue
        if file <= 2:
            streams.add((status.st_dev, status.st_ino))
        elif stat.S_ISREG(status.st_mode) and (status.st_dev, status.st_ino) not in streams:
            yield file, status


def _reap(*_: object) -> bool:
    """Whether children are left. Unlike ignoring SIGCHLD, it keeps their CPU time on the books."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _flush() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream is not None:
            with contextlib.suppress(OSError, ValueError, RuntimeError):
                stream.flush()


@contextlib.contextmanager
def _surviving_fork() -> Iterator[None]:
    """Put back what Python resets in a child. Meanwhile, leave it to the player to be stopped."""
    _flush()
    state = random.getstate()
    asyncio = sys.modules.get("asyncio.events")
    loop = asyncio and asyncio._get_running_loop()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        with warnings.catch_warnings():
            # Python warns of the idle threads of C libraries.
            warnings.simplefilter("ignore", DeprecationWarning)
            yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        random.setstate(state)
        if asyncio and loop:
            asyncio._set_running_loop(loop)
            asyncio.set_event_loop(loop)
