"""What the game is kept from doing, and what can't be done here. Neither is its fault."""

from __future__ import annotations

import hashlib
import os

from ._wire import say


class Unsupported(BaseException):
    """The game needs what a headless run can't give. Its own handlers are not to hide that."""


class Blocked:
    """Lists each attempt once, on whatever branch it is made."""

    def __init__(self, folder: str) -> None:
        self.has_withheld_output = False
        """Whether, in this step, the game has read what a program that never ran has printed."""
        self._folder = folder
        self._said: set[str] = set()

    def note(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            name = hashlib.sha256(text.encode(errors="replace")).hexdigest()
            if not os.path.exists(mark := os.path.join(self._folder, name)):
                os.close(os.open(mark, os.O_CREAT | os.O_WRONLY))
                say(text)

    def attempt(self, what: str, setting: str) -> None:
        self.note(f"blocked {what} (`{setting} = true` allows it)")


def ours(error: OSError) -> OSError:
    """Mark an error that stands for being offline."""
    vars(error)["is_blocked"] = True
    return error


def comes_from_blocking(error: BaseException | None) -> bool:
    seen = set()
    while error is not None and id(error) not in seen:
        if "is_blocked" in vars(error):
            return True
        seen.add(id(error))
        reasons = [it for it in error.args if isinstance(it, BaseException)]
        error = error.__cause__ or error.__context__ or next(iter(reasons), None)
    return False
