"""Sends the calls of Python and pygame that take a path through the overlay."""

from __future__ import annotations

import builtins
import contextlib
import errno
import importlib.util
import io
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any
from urllib.parse import quote, unquote

import pygame

from ._overlay import Overlay, error
from ._patches import put, replace

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_READERS = "stat lstat access readlink listxattr getxattr statvfs chdir"
_WRITERS = "chmod chown lchown lchmod utime truncate mkdir mkfifo mknod setxattr removexattr"
_NOT_FOLLOWING = ("lstat", "readlink", "lchown", "lchmod", "mkdir")
_PATHS = (str, bytes, os.PathLike)


class FileCalls:
    def __init__(self, overlay: Overlay) -> None:
        self._overlay = overlay
        self._is_inside = False

    @contextlib.contextmanager
    def really(self, path: Any) -> Iterator[None]:
        """Within it, the wrappers stand aside. An error names the path that the game gave."""
        self._is_inside = True
        try:
            yield
        except OSError as failure:
            if failure.filename is not None:
                failure.filename = os.fspath(path)
            raise
        finally:
            self._is_inside = False

    def locate(self, path: Any, writes: bool = False) -> Any:
        """Where a C library is to find a file."""
        if (
            self._is_inside
            or not isinstance(path, _PATHS)
            or not (writes or self._overlay.is_touched)
        ):
            return path
        with self.really(path):
            name = self._overlay.name(path)
            return self._overlay.to_write(name) if writes else self._overlay.to_read(name)

    def _redirecting(self, real: Any, writes: Callable[..., Any], follows: bool = True) -> Any:
        overlay = self._overlay

        def call(*args: Any, **keywords: Any) -> Any:
            if not args:
                key = next((it for it in ("file", "path") if it in keywords), None)
                return call(keywords.pop(key), **keywords) if key else real(**keywords)
            path, *rest = args
            if self._is_inside or not isinstance(path, _PATHS) or keywords.get("opener"):
                return real(*args, **keywords)
            is_write = writes(*rest, **keywords)
            if not (is_write or overlay.is_touched):
                return real(*args, **keywords)
            with self.really(path):
                is_following = follows and keywords.get("follow_symlinks", True)
                name = overlay.name(path, is_following, keywords.pop("dir_fd", None))
                result = real(
                    (overlay.to_write if is_write else overlay.to_read)(name), *rest, **keywords
                )
            file = getattr(getattr(result, "buffer", result), "raw", result)
            if isinstance(file, io.FileIO):
                file.name = os.fspath(path)
            return result

        return call

    def _removing(self, real: Any, is_folder: bool) -> Any:
        def remove(path: Any, *, dir_fd: int | None = None) -> None:
            if self._is_inside:
                real(path, dir_fd=dir_fd)
                return
            with self.really(path):
                name = self._overlay.name(path, False, dir_fd)
                os.lstat(self._overlay.to_read(name))
                if is_folder and self._overlay.list(name):
                    raise error(errno.ENOTEMPTY, name)
                real(self._overlay.to_write(name))
                self._overlay.hide(name)

        return remove

    def _rename(
        self, src: Any, dst: Any, *, src_dir_fd: Any = None, dst_dir_fd: Any = None
    ) -> None:
        overlay = self._overlay
        with self.really(src):
            old, new = overlay.name(src, False, src_dir_fd), overlay.name(dst, False, dst_dir_fd)
            _replace(overlay.to_move(old), overlay.to_move(new))
            overlay.hide(old)
            overlay.hide(new)

    def _link(self, src: Any, dst: Any, **_: Any) -> None:
        _link(self.locate(src, writes=True), self.locate(dst, writes=True))

    def _symlink(self, src: Any, dst: Any, *_: Any, dir_fd: Any = None, **__: Any) -> None:
        if self._is_inside:
            _symlink(src, dst)
            return
        with self.really(dst):
            _symlink(src, self._overlay.to_write(self._overlay.name(dst, False, dir_fd)))

    def _listdir(self, path: Any = ".") -> list[Any]:
        """Sorted, since a disk's own order differs from machine to machine."""
        if self._is_inside or not (self._overlay.is_touched and isinstance(path, _PATHS)):
            return sorted(_listdir(path))
        with self.really(path):
            names = self._overlay.list(self._overlay.name(path))
        return list(map(os.fsencode, names)) if isinstance(path, bytes) else names

    def _scandir(self, path: Any = ".") -> Any:
        if self._is_inside or path is None or type(path) is int:
            return _scandir(path)
        if self._overlay.is_touched:
            return _Listing([_Entry(path, name) for name in self._listdir(path)])
        with _scandir(path) as entries:
            return _Listing(sorted(entries, key=lambda it: it.name))

    def _getcwd(self) -> str:
        return _getcwd() if self._is_inside else self._overlay.original(_getcwd())

    def install(self, has_databases: bool) -> None:
        def opens_to_write(mode: str = "r", *_: Any, **__: Any) -> bool:
            return bool(set(mode) & set("wax+"))

        replace(builtins, "open", self._redirecting(open, opens_to_write))
        replace(os, "open", self._redirecting(os.open, lambda flags, *_, **__: flags & _WRITING))
        for names, writes in (
            (_READERS, lambda *_, **__: False),
            (_WRITERS, lambda *_, **__: True),
        ):
            for name in names.split():
                real = getattr(os, name, None)
                replace(os, name, self._redirecting(real, writes, name not in _NOT_FOLLOWING))
                for able in (os.supports_follow_symlinks, os.supports_fd):
                    able.update([getattr(os, name)] if real in able else [])
        for name in ("remove", "unlink", "rmdir"):
            replace(os, name, self._removing(getattr(os, name), name == "rmdir"))
        replace(os, "replace", self._rename)
        for name in ("rename", "link", "symlink", "listdir", "scandir", "getcwd"):
            replace(os, name, getattr(self, f"_{name}"))
        put(shutil, "_use_fd_functions", False)
        put(shutil, "_rmtree_impl", vars(shutil)["_rmtree_unsafe"])
        self._install_c_libraries(has_databases)
        finder: Any = SimpleNamespace(find_spec=self._find_written_module)
        sys.meta_path.append(finder)

    def _find_written_module(self, name: str, folders: Any, target: Any = None) -> Any:
        """Some games keep their settings in a Python file."""
        for folder in (folders or sys.path) if self._overlay.is_touched else ():
            if os.path.isfile(path := os.path.join(folder, name.rpartition(".")[2] + ".py")):
                return importlib.util.spec_from_file_location(name, path)
        return None

    def _install_c_libraries(self, has_databases: bool) -> None:
        def loading(load: Any) -> Any:
            return lambda file, *rest, **keywords: load(self.locate(file), *rest, **keywords)

        def saving(save: Any) -> Any:
            return lambda surface, file, *rest, **keywords: save(
                surface, self.locate(file, writes=True), *rest, **keywords
            )

        for name in ("load", "load_basic", "load_extended"):
            replace(pygame.image, name, loading(getattr(pygame.image, name, None)))
        for name in ("save", "save_extended"):
            replace(pygame.image, name, saving(getattr(pygame.image, name, None)))
        for name in ("sqlite3", "dbm.gnu", "dbm.ndbm") if has_databases else ():
            with contextlib.suppress(ImportError):
                module = importlib.import_module(name)
                if name == "sqlite3":
                    replace(module, "connect", self._connecting(module.connect))
                else:
                    replace(module, "open", self._opening_dbm(module.open))

    def _connecting(self, connect: Any) -> Any:
        def connect_to_copy(database: Any, *rest: Any, **keywords: Any) -> Any:
            name, form = os.fsdecode(database), "{}"
            is_uri = keywords.get("uri") and name.startswith("file:")
            if is_uri:
                path, mark, query = name[len("file:") :].partition("?")
                name, form = unquote(path.removeprefix("//")), "file:{}" + mark + query
            if name not in ("", ":memory:") and "mode=memory" not in form:
                with contextlib.suppress(FileNotFoundError):
                    copy = self._with_siblings(name, ("-wal", "-journal"))
                    database = form.replace("{}", quote(copy) if is_uri else copy, 1)
            return connect(database, *rest, **keywords)

        return connect_to_copy

    def _opening_dbm(self, real: Any) -> Any:
        return lambda path, *rest: real(self._with_siblings(path, (".db", ".dir", ".pag")), *rest)

    def _with_siblings(self, path: Any, endings: tuple[str, ...]) -> Any:
        for ending in endings:
            if os.path.exists(sibling := os.fsdecode(path) + ending):
                self.locate(sibling, writes=True)
        return self.locate(path, writes=True)


_replace, _link, _symlink = os.replace, os.link, os.symlink
_listdir, _scandir, _getcwd = os.listdir, os.scandir, os.getcwd


class _Listing(contextlib.AbstractContextManager["_Listing"]):
    """What `os.scandir` gives."""

    def __init__(self, entries: list[Any]) -> None:
        self._entries = iter(entries)

    def __iter__(self) -> _Listing:
        return self

    def __next__(self) -> Any:
        return next(self._entries)

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = iter([])


class _Entry:
    """An `os.DirEntry` of the overlay."""

    def __init__(self, folder: Any, name: Any) -> None:
        self.name, self.path = name, os.path.join(folder, name)

    def __fspath__(self) -> Any:
        return self.path

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path, follow_symlinks=follow_symlinks)

    def inode(self) -> int:
        return os.lstat(self.path).st_ino

    def is_symlink(self) -> bool:
        return stat.S_ISLNK(os.lstat(self.path).st_mode)

    def is_junction(self) -> bool:
        return False

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isdir(self.path) and (follow_symlinks or not self.is_symlink())

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isfile(self.path) and (follow_symlinks or not self.is_symlink())
