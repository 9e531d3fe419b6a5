"""Which files are the game's. A folder may hold several games, so imports are followed."""

from __future__ import annotations

import ast
import glob
import hashlib
import os
import site
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from importlib.machinery import PathFinder

from ._facts import Facts
from ._walk import statements

_NOT_SOURCE = {"__pycache__", "node_modules", "site-packages", "build", "dist", "tests", "test"}
_IMPORTS_BY_NAME = ("__import__", "import_module", "spec_from_file_location", "iter_modules")
_MOST_FOLDERS = 500
_MOST_FILES = 1000


class Sources:
    """The files that the script is seen to import. It raises the script's own `SyntaxError`."""

    def __init__(self, script: str) -> None:
        self.script = os.path.realpath(script)
        self.folder = os.path.dirname(self.script)
        self.facts = Facts()
        self.files: dict[str, tuple[bytes, ast.Module]] = {}
        self.guessed: set[str] = set()
        """Those of them that are only suspected of being imported."""
        paths = sysconfig.get_paths()
        libraries = [paths[it] for it in ("stdlib", "platstdlib", "purelib", "platlib")]
        libraries += [*site.getsitepackages(), site.getusersitepackages()]
        self._libraries = tuple(os.path.join(os.path.realpath(it), "") for it in libraries)
        self._installed = tuple(os.path.join(it, "") for it in _installed_elsewhere(self.folder))
        self._ours = os.path.dirname(os.path.dirname(os.path.realpath(__file__))) + os.sep
        self._verdicts: dict[str, bool] = {}
        self._roots = [self.folder]
        self._index: list[str] | None = None
        self._read(self.script)
        self.import_root, self.package = self._find_package()
        self._add_roots()
        self._follow([self.script])
        if self.facts.has(*_IMPORTS_BY_NAME):
            certain = set(self.files)
            self._follow([it for it in self._all() if self._may_be_named(it) and self._try(it)])
            self.guessed = set(self.files) - certain

    def is_own(self, path: str) -> bool:
        """Whether a file is the game's, and not a library's."""
        if path not in self._verdicts:
            real = os.path.realpath(path)
            inside = real[len(self.folder) :] if real.startswith(self.folder + os.sep) else None
            parts = (inside or real).split(os.sep)
            is_library = not {"site-packages", "dist-packages"}.isdisjoint(parts) or any(
                real.startswith(it) and not (inside and self.script.startswith(it))
                for it in self._libraries
            )
            is_library |= not inside and real.startswith(self._installed)
            is_ours = real.startswith(self._ours) or path.startswith("<")
            is_pygame = not inside and not {"pygame", "numpy"}.isdisjoint(parts[:-1])
            self._verdicts[path] = not (is_library or is_ours or is_pygame)
        return self._verdicts[path]

    def shown(self, path: str) -> str:
        return os.path.relpath(os.path.realpath(path), self.folder).replace(os.sep, "/")

    def version(self) -> str:
        digest = hashlib.sha256()
        for path in sorted(self.files):
            digest.update(f"{self.shown(path)}\0".encode() + self.files[path][0] + b"\0")
        return digest.hexdigest()[:16]

    def working_folder(self, arguments: list[str]) -> str:
        """The script's folder, unless more of the paths that the game names start elsewhere."""
        texts = [*arguments, *self.facts.texts]
        paths = [it for it in texts if it.strip("./\\ ") and it.isprintable()]

        def found(folder: str) -> int:
            return sum(os.path.exists(os.path.join(folder, it)) for it in paths)

        return max([self.folder, os.getcwd(), os.path.dirname(self.folder)], key=found)

    def _read(self, path: str) -> None:
        with open(path, "rb") as file:
            source = file.read()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source, path)
        self.files[path] = source, tree
        self.facts.add(tree)

    def _try(self, path: str) -> bool:
        """Read a new file. A bad one is for the game to trip over, if it does import it."""
        if path in self.files or len(self.files) >= _MOST_FILES or not self.is_own(path):
            return False
        try:
            self._read(path)
        except (OSError, SyntaxError, ValueError, RecursionError):
            return False
        return True

    def _find_package(self) -> tuple[str, str | None]:
        """A script that imports the package that it is in is meant for `python -m`."""
        root, package = os.path.split(self.folder)
        while os.path.isfile(os.path.join(root, "__init__.py")) and os.path.dirname(root) != root:
            root, outer = os.path.split(root)
            package = f"{outer}.{package}"
        top, names = package.partition(".")[0], []
        for node in statements(self.files[self.script][1]):
            if isinstance(node, ast.ImportFrom):
                if node.level:
                    return root, package
                names.append(node.module or "")
            elif isinstance(node, ast.Import):
                names += [it.name for it in node.names]
        is_imported = any(it.partition(".")[0] == top for it in names)
        is_elsewhere = os.path.isdir(os.path.join(self.folder, top)) or _modules(self.folder, [top])
        if is_imported and not is_elsewhere and not PathFinder.find_spec(top):
            return root, package
        return self.folder, None

    def _add_roots(self) -> None:
        """A launcher may put a folder on `sys.path`."""
        if self.facts.has("sys") and self.facts.has("path"):
            named = [it for it in self.facts.texts if os.path.isabs(it) and it.count("/") > 2]
            self._roots += [os.path.realpath(it) for it in named if os.path.isdir(it)]

    def _follow(self, unread: list[str]) -> None:
        for path in unread:
            for node in statements(self.files[path][1]):
                if isinstance(node, ast.Import):
                    wanted = [(it.name, 0) for it in node.names]
                elif isinstance(node, ast.ImportFrom):
                    wanted = [(f"{node.module or ''}.{it.name}", node.level) for it in node.names]
                else:
                    continue
                for name, level in wanted:
                    found = self._find(name.strip(".").split("."), level, os.path.dirname(path))
                    unread += filter(self._try, map(os.path.realpath, found))

    def _find(self, parts: list[str], level: int, beside: str) -> list[str]:
        if level:
            return _modules(os.path.normpath(os.path.join(beside, *[".."] * (level - 1))), parts)
        if found := _modules(self.folder, parts):
            return found
        if parts[0] in sys.modules or parts[0] in sys.builtin_module_names:
            return []
        if spec := PathFinder.find_spec(parts[0]):
            place = next(iter(spec.submodule_search_locations or []), spec.origin or "")
            if not self.is_own(place + os.sep + "_"):
                return _modules(os.path.dirname(place), parts) if place == self.folder else []
            return _modules(os.path.dirname(place), parts)
        for folder in self._places(beside):
            if found := _modules(folder, parts):
                return found
        return []

    def _places(self, beside: str) -> Iterator[str]:
        yield from (beside, self.import_root, *self._roots, os.path.dirname(self.folder))
        for path in self._all():
            yield from (os.path.dirname(path), os.path.dirname(os.path.dirname(path)))

    def _all(self) -> list[str]:
        if self._index is None:
            self._index, folders = [], list(self._roots)
            for folder in folders:
                names = sorted(os.listdir(folder)) if os.access(folder, os.R_OK) else []
                if "pyvenv.cfg" in names:
                    continue
                for name in names:
                    path = os.path.join(folder, name)
                    if name.endswith(".py"):
                        self._index.append(path)
                    elif name[0] != "." and name not in _NOT_SOURCE and os.path.isdir(path):
                        folders += [path] if len(folders) < _MOST_FOLDERS else []
        return self._index

    def _may_be_named(self, path: str) -> bool:
        """Whether a text names the file or its folder."""
        folder, name = os.path.split(path[: -len(".py")])
        names = {name} if folder == self.folder else {name, os.path.basename(folder)}
        return any(not names.isdisjoint(it.replace("/", ".").split(".")) for it in self.facts.texts)


def _installed_elsewhere(game: str) -> Iterator[str]:
    """The folders on PYTHONPATH that pip has installed into."""
    for folder in map(
        os.path.realpath, filter(None, os.getenv("PYTHONPATH", "").split(os.pathsep))
    ):
        if not game.startswith(folder) and glob.glob(f"{glob.escape(folder)}/*.dist-info"):
            yield folder


def _modules(folder: str, parts: list[str]) -> list[str]:
    """The files that importing a dotted name from this folder runs."""
    found: list[str] = []
    for part in parts:
        folder = os.path.join(folder, part)
        found += filter(os.path.isfile, [os.path.join(folder, "__init__.py"), folder + ".py"])
    return found
