"""The `playproof drive` process of one episode."""

import contextlib
import subprocess
import weakref
from collections.abc import Sequence

from playproof._binary import find_binary

__tracebackhide__ = True

# How many seconds it may take to close its game.
_PATIENCE = 10


class Process:
    def __init__(self, flags: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        # In a session of its own it outlives a Ctrl-C at a REPL's prompt.
        self._child = subprocess.Popen(
            [find_binary(), "drive", *flags],
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        )
        assert self._child.stdin and self._child.stdout
        self._requests, self._replies = self._child.stdin, self._child.stdout
        self._finalizer = weakref.finalize(self, _let_go, self._child)

    def exchange(self, request: bytes) -> bytes:
        """The reply, which is empty if the process has ended."""
        try:
            self._requests.write(request)
            self._requests.flush()
        except BrokenPipeError:
            return b""
        return self._replies.readline()

    def wait(self) -> str:
        """Waits until it and its game are gone, and gives what it wrote to standard error."""
        return self._finalizer() or ""

    def kill(self) -> None:
        self._child.kill()
        self.wait()


def _let_go(child: subprocess.Popen[bytes]) -> str:
    """What ends the game shares standard error, so reading that to its end outwaits the game."""
    try:
        return child.communicate(timeout=_PATIENCE)[1].decode(errors="replace")
    except subprocess.TimeoutExpired:
        return ""
    finally:
        child.kill()
        with contextlib.suppress(OSError), child:
            pass
