"""A view of the file system in which every change goes to a copy in the scratch folder."""

from __future__ import annotations

import errno
import os
import shutil
from typing import Any

from ._blocked import Blocked

_HARMLESS = ("/dev/null", "/dev/zero", "/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


def error(code: int, path: str) -> OSError:
    return OSError(code, os.strerror(code), path)


class Overlay:
    """Its methods use the real file system. They take and give absolute paths."""

    def __init__(self, scratch: str, copies: str, blocked: Blocked) -> None:
        self.is_touched = False
        self._scratch = scratch + os.sep
        self._copies = copies
        self._blocked = blocked
        self._deleted: set[str] = set()

    def is_free(self, path: str) -> bool:
        """Whether the game may do as it likes with the real thing."""
        return path.startswith((self._scratch, *_HARMLESS)) or path == os.devnull

    def name(self, path: Any, follows: bool = True, folder: int | None = None) -> str:
        """The one name of what `path` leads to."""
        text = os.fsdecode(path)
        if not text:
            raise error(errno.ENOENT, text)
        if text.startswith(_HARMLESS):
            return text
        if folder is not None and not os.path.isabs(text):
            text = os.path.join(os.readlink(f"/proc/self/fd/{folder}"), text)
        text = self.original(text if os.path.isabs(text) else os.path.join(os.getcwd(), text))
        parent, last = os.path.split(text.rstrip(os.sep) or text)
        if last in ("", ".", ".."):
            return self.original(os.path.realpath(text))
        text = os.path.join(self.original(os.path.realpath(parent)), last)
        if follows and os.path.islink(link := self.to_read(text)):
            return self.original(os.path.realpath(os.path.join(parent, os.readlink(link))))
        return text

    def original(self, path: str) -> str:
        is_copy = (path + os.sep).startswith(self._copies + os.sep)
        return path[len(self._copies) :] or os.sep if is_copy else path

    def _copy(self, name: str) -> str:
        return self._copies + os.path.splitdrive(name)[1]

    def _has_original(self, name: str) -> bool:
        is_deleted = any((name + os.sep).startswith(it + os.sep) for it in self._deleted)
        return not is_deleted and os.path.lexists(name)

    def to_read(self, name: str) -> str:
        if self.is_free(name):
            return name
        copy = self._copy(name)
        is_changed = os.path.lexists(copy) and not (os.path.isdir(copy) and os.path.isdir(name))
        return name if not is_changed and self._has_original(name) else copy

    def to_write(self, name: str) -> str:
        if self.is_free(name):
            return name
        if not os.path.isdir(self.to_read(os.path.dirname(name))):
            raise error(errno.ENOENT, name)
        self.is_touched = True
        copy = self._copy(name)
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        if not os.path.lexists(copy):
            self._blocked.note(f"kept the game's change to {name} in its scratch folder")
            if self._has_original(name):
                if os.path.islink(name) or os.path.isfile(name):
                    shutil.copy2(name, copy, follow_symlinks=False)
                elif os.path.isdir(name):
                    os.mkdir(copy)
        return copy

    def to_move(self, name: str) -> str:
        """`to_write`, with all that is inside."""
        copy = self.to_write(name)
        if copy != name and os.path.isdir(copy) and not os.path.islink(copy):
            for inner in self.list(name):
                self.to_move(os.path.join(name, inner))
        return copy

    def hide(self, name: str) -> None:
        """The original is not to show through any more."""
        if not self.is_free(name) and os.path.lexists(name):
            self._deleted.add(name)

    def list(self, name: str) -> list[str]:
        place = self.to_read(name)
        names = set(os.listdir(place))
        if place == name and not self.is_free(name):
            names = {it for it in names if os.path.join(name, it) not in self._deleted}
            if os.path.isdir(self._copy(name)):
                names.update(os.listdir(self._copy(name)))
        return sorted(names)
