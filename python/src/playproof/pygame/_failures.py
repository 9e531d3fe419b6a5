"""An exception or a standstill, as the game's author would want to read it."""

from __future__ import annotations

import errno
import os
import sys
import traceback
from types import FrameType
from typing import Any

from ._blocked import comes_from_blocking
from ._patches import put
from ._sources import Sources

_OURS = os.path.dirname(os.path.dirname(os.path.abspath(__file__))) + os.sep
# Playproof keeps the last 60 lines, and the cause is on the first.
_MOST_LINES = 50


class Logged:
    """Many games catch everything, print the traceback, and then quit or show a dialog."""

    def __init__(self) -> None:
        self.error: BaseException | None = None
        """The last one that was printed in this step."""

    def install(self) -> None:
        def noting(show: Any) -> Any:
            def show_and_note(*args: Any, **keywords: Any) -> Any:
                if isinstance(error := sys.exc_info()[1], Exception):
                    self.error = error
                return show(*args, **keywords)

            return show_and_note

        for name in ("print_exception", "format_exception", "print_tb", "format_tb"):
            put(traceback, name, noting(getattr(traceback, name)))

    def take_if_fatal(self, has_ended: bool) -> BaseException | None:
        """It is, if the game has ended with it or is drawing frames inside its handler."""
        error, self.error = self.error, None
        return error if error and (has_ended or sys.exc_info()[1] is error) else None


def describe(error: BaseException, sources: Sources | None) -> str:
    """The cause with its file and line, and then the traceback without our frames."""
    report = traceback.TracebackException.from_exception(error)
    parts = [report]
    for part in parts:
        part.stack[:] = [it for it in part.stack if _is_shown(it.filename)]
        parts += filter(None, [part.__cause__, part.__context__])
        parts += getattr(part, "exceptions", None) or []
    cause, place = f"{type(error).__name__}: {error}", _place(report.stack, sources)
    if isinstance(error, SyntaxError) and error.filename:
        file = sources.shown(error.filename) if sources else os.path.basename(error.filename)
        cause, place = f"{type(error).__name__}: {error.msg}", f" ({file}:{error.lineno})"
    return _joined(cause.splitlines()[0].rstrip(": ") + place, "".join(report.format()))


def describe_standstill(cause: str, frame: FrameType | None, sources: Sources) -> str:
    stack = traceback.extract_stack(frame) if frame else traceback.StackSummary()
    stack[:] = [it for it in stack if _is_shown(it.filename)]
    return _joined(cause + _place(stack, sources), "It was at:\n" + "".join(stack.format()))


def is_caused_by_us(error: BaseException, sources: Sources) -> bool:
    """Whether it is only the game's being offline, or having no desktop."""
    if type(error).__name__ == "TclError" and "display" in str(error):
        return True
    frames = [it for it in traceback.extract_tb(error.__traceback__) if _is_shown(it.filename)]
    is_passed_on = not frames or not sources.is_own(frames[-1].filename)
    # A fault in the game's own handling of the error is the game's.
    is_deliberate = isinstance(error, (OSError, SystemExit)) or error.__cause__ is not None
    return comes_from_blocking(error) and (is_passed_on or is_deliberate)


def is_refused_write(error: BaseException) -> bool:
    """Whether Landlock may have stopped a C library."""
    return (
        isinstance(error, PermissionError)
        and error.errno == errno.EACCES
        and (
            isinstance(error.filename, str)
            and os.access(os.path.dirname(error.filename) or ".", os.W_OK)
            and (not os.path.exists(error.filename) or os.access(error.filename, os.W_OK))
        )
    )


def missing_module(error: BaseException) -> str:
    return (
        f"{sys.executable} has no module {getattr(error, 'name', None)}. Install it there, or name "
        'the game\'s own interpreter, as in `python = "venv/bin/python"` or `--set python=PATH`'
    )


def _is_shown(file: str) -> bool:
    return not file.startswith((_OURS, "<frozen importlib"))


def _place(stack: traceback.StackSummary, sources: Sources | None) -> str:
    for frame in reversed(stack):
        if sources and sources.is_own(frame.filename):
            return f" ({sources.shown(frame.filename)}:{frame.lineno})"
    return ""


def _joined(first: str, rest: str) -> str:
    lines = rest.splitlines()
    if len(lines) > _MOST_LINES:
        lines = [*lines[:5], "  ...", *lines[6 - _MOST_LINES :]]
    return "\n".join([first, *lines])
