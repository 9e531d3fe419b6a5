"""The folder that holds all that the game writes, and the copy of it that a snapshot keeps."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import sys
import tempfile
from typing import Any, NamedTuple

from .._forks import open_files
from ._patches import put

_XDG = {"CONFIG": ".config", "DATA": ".local/share", "STATE": ".local/state", "CACHE": ".cache"}
_USUAL_FOLDERS = (".config", ".local/share", "Desktop", "Documents")
# Timestamps are too coarse to tell quick changes apart, so a smaller file is always read.
_LARGE = 1 << 16


class _Entry(NamedTuple):
    mode: int
    stamp: tuple[int, int, int]
    content: bytes


class Home:
    """Only one branch plays at a time, so they all use the same paths.

    `remember` and `put_back` need the real file system, with no overlay.
    """

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._entries: dict[str, _Entry] = {}
        self._open: list[tuple[int, int, str]] = []
        self._working_folder = ""

    def install(self) -> None:
        home, temporary = (os.path.join(self.folder, it) for it in ("home", "tmp"))
        for path in [temporary, *(os.path.join(home, it) for it in _USUAL_FOLDERS)]:
            os.makedirs(path)
        os.environ.update({f"XDG_{name}_HOME": os.path.join(home, it) for name, it in _XDG.items()})
        os.environ.update(HOME=home, TMPDIR=temporary)
        os.environ.update(
            {it: home for it in ("USERPROFILE", "APPDATA", "LOCALAPPDATA") if it in os.environ}
        )
        os.environ.update({it: temporary for it in ("TEMP", "TMP") if it in os.environ})
        tempfile.tempdir = temporary
        if sys.platform != "win32":
            import pwd

            def moved(find: Any) -> Any:
                def find_moved(user: Any) -> Any:
                    try:
                        entry = tuple(find(user))
                    except KeyError:
                        if user != os.getuid():
                            raise
                        entry = ("player", "x", user, os.getgid(), "", "", "/bin/sh")
                    return pwd.struct_passwd((*entry[:5], home, entry[6]))

                return find_moved

            put(pwd, "getpwuid", moved(pwd.getpwuid))
            put(pwd, "getpwnam", moved(pwd.getpwnam))

    def remember(self) -> None:
        """Read the files into memory, where a fork keeps them."""
        self._entries = self._read()
        paths = {it.stamp[0]: path for path, it in self._entries.items() if stat.S_ISREG(it.mode)}
        held = open_files() if paths else ()
        self._open = [
            (file, it.st_ino, paths[it.st_ino]) for file, it in held if it.st_ino in paths
        ]
        with contextlib.suppress(OSError):
            self._working_folder = os.getcwd()

    def put_back(self) -> None:
        """Undo what other branches have written."""
        found = self._read()
        for path, entry in found.items():
            wanted = self._entries.get(path)
            if wanted is None or wanted.mode != entry.mode or stat.S_ISLNK(entry.mode):
                with contextlib.suppress(FileNotFoundError):
                    (shutil.rmtree if stat.S_ISDIR(entry.mode) else os.unlink)(path)
                found[path] = _Entry(0, entry.stamp, b"")
        for path, entry in self._entries.items():
            there = found.get(path)
            if there is None or there.mode != entry.mode or there.content != entry.content:
                _write(path, entry)
        for file, inode, path in self._open:
            if os.stat(path).st_ino != inode:
                _reopen(file, path)
        if self._working_folder.startswith(self.folder):
            os.chdir(self._working_folder)

    def _read(self) -> dict[str, _Entry]:
        entries, folders = {}, [self.folder]
        for folder in folders:
            for item in os.scandir(folder):
                if item.is_dir(follow_symlinks=False):
                    entries[item.path] = _FOLDER
                    folders.append(item.path)
                elif item.is_symlink() or item.is_file():
                    entries[item.path] = self._read_file(
                        item.path, item.stat(follow_symlinks=False)
                    )
        return entries

    def _read_file(self, path: str, status: os.stat_result) -> _Entry:
        stamp, known = (status.st_ino, status.st_size, status.st_mtime_ns), self._entries.get(path)
        if stat.S_ISLNK(status.st_mode):
            return _Entry(status.st_mode, stamp, os.fsencode(os.readlink(path)))
        if known and known.stamp == stamp and status.st_size > _LARGE:
            return _Entry(status.st_mode, stamp, known.content)
        with open(path, "rb", buffering=0) as file:
            return _Entry(status.st_mode, stamp, file.read())


_FOLDER = _Entry(stat.S_IFDIR, (0, 0, 0), b"")


def _write(path: str, entry: _Entry) -> None:
    if stat.S_ISDIR(entry.mode):
        os.makedirs(path, exist_ok=True)
    elif stat.S_ISLNK(entry.mode):
        os.symlink(entry.content, os.fsencode(path))
    else:
        # In place, since the game may have it open or mapped.
        if os.path.exists(path):
            os.chmod(path, 0o600)
        with open(path, "r+b" if os.path.exists(path) else "wb") as file:
            file.write(entry.content)
            file.truncate()
        os.chmod(path, stat.S_IMODE(entry.mode))


def _reopen(file: int, path: str) -> None:
    import fcntl

    new = os.open(path, fcntl.fcntl(file, fcntl.F_GETFL) & (os.O_ACCMODE | os.O_APPEND))
    os.lseek(new, os.lseek(file, 0, os.SEEK_CUR), os.SEEK_SET)
    os.dup2(new, file, inheritable=False)
    os.close(new)
