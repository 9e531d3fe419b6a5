"""What one episode leaves in a model's modules and classes, and the next must not find."""

import collections
import copy
import functools
import itertools
import random
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np


class Leftovers:
    """Notes the variables of the modules and their classes as they are now, to put them back."""

    def __init__(self, model_module: str) -> None:
        modules = {name: it for name, it in sys.modules.items() if _is_own(name, it, model_module)}
        classes = [
            it
            for module in modules.values()
            for it in vars(module).values()
            if isinstance(it, type) and it.__module__ in modules
        ]
        self._modules = set(modules)
        self._undoings: list[Callable[[], object]] = []
        held = [it for owner in [*modules.values(), *classes] for it in self._note(owner)]
        # A counter can't be turned back, so it is replaced.
        self._counters = {
            id(it): itertools.tee(it)[0] for it in held if isinstance(it, itertools.count)
        }
        self._fresh: dict[int, Any] = {}
        seen = set()
        for value in held:
            if id(value) not in seen:
                seen.add(id(value))
                held += self._note_contents(value)

    def remove(self) -> None:
        self._fresh = {key: copy.copy(it) for key, it in self._counters.items()}
        for undo in self._undoings:
            undo()

    def _note(self, owner: Any) -> list[Any]:
        """Note the variables of a module or class, and give their values."""
        variables = _data_of(owner)

        def undo() -> None:
            now = _data_of(owner)
            for name in now.keys() - variables.keys():
                delattr(owner, name)
            for name, value in variables.items():
                if name not in now or now[name] is not value or id(value) in self._fresh:
                    setattr(owner, name, self._fresh.get(id(value), value))

        self._undoings.append(undo)
        return list(variables.values())

    def _note_contents(self, value: Any) -> list[Any]:
        """Note what a value holds, and give it. It goes back in place, as others may share it."""
        if isinstance(value, list | dict | set | collections.deque):
            self._undoings.append(functools.partial(_refill, value, copy.copy(value)))
        elif isinstance(value, np.ndarray) and value.flags.writeable:
            self._undoings.append(functools.partial(np.copyto, value, value.copy()))
        elif type(value) is random.Random:
            self._undoings.append(functools.partial(value.setstate, value.getstate()))
        elif isinstance(value, np.random.Generator):
            bits = value.bit_generator
            self._undoings.append(functools.partial(setattr, bits, "state", bits.state))
        elif type(value).__module__ in self._modules and hasattr(value, "__dict__"):
            return [vars(value)]
        if isinstance(value, dict):
            return list(value.values())
        return list(value) if isinstance(value, list | tuple) else []


def _is_own(name: str, module: ModuleType, model_module: str) -> bool:
    """Whether it is of the model's package, or of the current folder and not a library."""
    package = name.partition(".")[0]
    if package in ("mesa", "playproof", "__main__"):
        return False
    if package == model_module.partition(".")[0]:
        return True
    file = Path(getattr(module, "__dict__", {}).get("__file__") or "")
    is_library = "site-packages" in file.parts or file.is_relative_to(sysconfig.get_path("stdlib"))
    return file.is_relative_to(Path.cwd()) and not is_library


def _data_of(owner: Any) -> dict[str, Any]:
    return {
        name: it
        for name, it in vars(owner).items()
        if not (name.startswith("__") or callable(it) or isinstance(it, ModuleType))
    }


def _refill(container: Any, contents: Any) -> None:
    container.clear()
    (container.update if isinstance(container, dict | set) else container.extend)(contents)
