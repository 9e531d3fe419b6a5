"""Requests and replies on the standard streams."""

from __future__ import annotations

import contextlib
import io
import json
import os
import sys
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().decode


class Wire:
    """Takes the standard streams for the protocol, and leaves the game harmless ones."""

    def __init__(self) -> None:
        self._requests, self._replies = os.dup(0), os.dup(1)
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        os.dup2(2, 1)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
        self._unread = b""
        self._last: tuple[bytes | None, Json] = (None, {})
        self.id: int | None = None
        """The request that is to be answered."""

    def read(self) -> Json | None:
        """The next request without its `id`, or `None` when the input has ended."""
        while True:
            while b"\n" not in self._unread:
                more = os.read(self._requests, 1 << 16)
                if not more:
                    return None
                self._unread += more
            line, _, self._unread = self._unread.partition(b"\n")
            first, _, rest = line.partition(b",")
            if rest == self._last[0] and first.startswith(b'{"id":'):
                # Most steps are the one before over again.
                self.id = int(first[6:])
                return self._last[1]
            if line.strip():
                request: Json = _decode(line.decode())
                self.id, self._last = request.pop("id"), (rest, request)
                return request

    def reply(self, reply: Json) -> None:
        if self.id is not None:
            reply["id"], self.id = self.id, None
        unsent = (_encode(reply) + "\n").encode()
        # If Playproof has gone, the next read tells.
        try:
            while unsent:
                unsent = unsent[os.write(self._replies, unsent) :]
        except BrokenPipeError:
            pass

    def report(self, fault: str, message: str, **more: Json) -> None:
        cause = message.encode(errors="backslashreplace").decode()
        self.reply({"error": cause, "fault": fault, **more})


def mute() -> Callable[[], None]:
    """Drop what the game prints, until the function that this gives is called."""
    kept, nothing = os.dup(2), os.open(os.devnull, os.O_WRONLY)

    def send_to(file: int) -> None:
        for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
            with contextlib.suppress(OSError, ValueError):
                stream.flush()
        os.dup2(file, 1)
        os.dup2(file, 2)
        os.close(file)

    send_to(nothing)
    return lambda: send_to(kept)


def say(text: str) -> None:
    """Add a line to the game's output."""
    with contextlib.suppress(OSError):
        os.write(2, f"playproof: {text}\n".encode(errors="backslashreplace"))
