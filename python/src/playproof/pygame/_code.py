"""Compiles the game's files with probes, and tells which lines have run."""

from __future__ import annotations

import ast
import builtins
import contextlib
import os
import warnings
import zlib
from importlib.machinery import SourceFileLoader
from itertools import compress, count
from types import CodeType, FrameType

from ._instrument import RAN, instrument
from ._sources import Sources
from ._wire import Json


class Code:
    """The known files are compiled once, for all episodes. Others are when they are imported."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._compiled: dict[str, tuple[bytes, CodeType]] = {}
        self._blocks: list[tuple[str, list[int]]] = []
        self._ran: list[bool] = []
        self._earlier: set[int] = set()
        """The blocks that ran before this step, since the last insight."""
        self._listed: set[int] = set()
        self._lines: dict[str, list[int]] = {}
        self._unlisted: dict[str, None] = {}
        setattr(builtins, RAN, self._ran)
        for path, (source, tree) in sources.files.items():
            excused = () if path == sources.script else (SyntaxError, RecursionError)
            with contextlib.suppress(*excused):
                self._compile(path, source, tree)
                if path not in sources.guessed:
                    self._unlisted[sources.shown(path)] = None
        self._known = set(self._unlisted)

    def install(self) -> None:
        get_code = SourceFileLoader.get_code

        def get_own_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            is_own = self._sources.is_own(loader.path)
            return self.of(loader.path) if is_own else get_code(loader, name)

        SourceFileLoader.get_code = get_own_code  # type: ignore[assignment, method-assign]

    def of(self, path: str) -> CodeType:
        path = os.path.realpath(path)
        with open(path, "rb") as file:
            source = file.read()
        if path not in self._compiled or self._compiled[path][0] != source:
            tree = compile(source, path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
            assert isinstance(tree, ast.Module)
            self._sources.facts.add(tree)
            self._compile(path, source, tree)
        shown = self._sources.shown(path)
        if shown not in self._known:
            self._known.add(shown)
            self._unlisted[shown] = None
        return self._compiled[path][1]

    def begin_step(self) -> None:
        """Call it before a step that will give insight."""
        self._earlier.update(compress(count(), self._ran))
        self._ran[:] = [False] * len(self._ran)

    def news(self, stack: list[FrameType]) -> Json:
        """An insight's `running`, and the `code` and `lines` that this branch has not listed."""
        running = list(compress(count(), self._ran))
        # One function often shows all the menus, so its callers tell which this is.
        callers = zlib.crc32(" ".join(it.f_code.co_name for it in stack[:3]).encode())
        news: Json = {"running": [it ^ callers for it in running]}
        if self._unlisted:
            news["code"] = {file: self._lines[file] for file in self._unlisted}
            self._unlisted = {}
        new, self._earlier = self._earlier.union(running) - self._listed, set()
        if new:
            lines: dict[str, set[int]] = {}
            for file, block in map(self._blocks.__getitem__, sorted(new)):
                lines.setdefault(file, set()).update(block)
            news["lines"] = {file: sorted(numbers) for file, numbers in lines.items()}
            self._listed |= new
        return news

    def _compile(self, path: str, source: bytes, tree: ast.Module) -> None:
        blocks = instrument(tree, self._sources.facts, len(self._ran))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self._compiled[path] = source, compile(tree, path, "exec", dont_inherit=True)
        file = self._sources.shown(path)
        self._blocks += [(file, block) for block in blocks]
        self._ran += [False] * len(blocks)
        self._lines[file] = sorted({line for block in blocks for line in block})
