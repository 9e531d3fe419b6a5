"""Runs the game's script as `python SCRIPT ARGUMENT...` would."""

from __future__ import annotations

import builtins
import os
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType

from ._code import Code
from ._sources import Sources


class Program:
    def __init__(
        self, sources: Sources, code: Code, arguments: list[str], at_start: set[str]
    ) -> None:
        self._sources, self._code, self._arguments = sources, code, arguments
        self._at_start = at_start
        self._hidden: dict[str, ModuleType] = {}

    def run(self) -> None:
        sources, main = self._sources, ModuleType("__main__")
        loader = SourceFileLoader("__main__", sources.script)
        vars(main).update(__file__=sources.script, __builtins__=builtins, __loader__=loader)
        self._hide_namesakes()
        self._hidden["__main__"], sys.modules["__main__"] = sys.modules["__main__"], main
        sys.argv = [sources.script, *self._arguments]
        # The script's folder stays too, for a script that makes its package importable itself.
        sys.path[:0] = dict.fromkeys([sources.import_root, sources.folder])
        main.__package__ = sources.package
        code = self._code.of(sources.script)
        facts = sources.facts
        is_bare_pgzero = (
            "draw" in facts.functions
            and facts.has("screen")
            and not (facts.has("pygame", "pgzrun") or "screen" in facts.assigned)
        )
        if is_bare_pgzero:
            runner = __import__("pgzero.runner", fromlist=["run_mod"])
            runner.prepare_mod(main)
        exec(code, vars(main))  # noqa: S102 - running it is the job.
        if is_bare_pgzero:
            runner.run_mod(main)

    def _hide_namesakes(self) -> None:
        """A `queue.py` of the game comes before the module that only we have imported."""
        folder = self._sources.folder
        names = {it[: -len(".py")] for it in os.listdir(folder) if it.endswith(".py")}
        names |= {it for it in os.listdir(folder) if os.path.isfile(f"{folder}/{it}/__init__.py")}
        names -= {*self._at_start, *sys.builtin_module_names, "pygame", "_playproof"}
        for name in [it for it in sys.modules if it.partition(".")[0] in names]:
            self._hidden[name] = sys.modules.pop(name)

    def step_aside(self) -> None:
        """Let the standard library find its own modules again, since it imports some late."""
        sys.modules.update({name: it for name, it in self._hidden.items() if name != "__main__"})
        sys.path[:] = [it for it in sys.path if it != self._sources.folder]
