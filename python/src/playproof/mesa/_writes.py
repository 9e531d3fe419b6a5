"""What watched methods write to other agents."""

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

Method = Callable[..., Any]


class Write(NamedTuple):
    writer: Any
    method: str
    agent: Any
    attribute: str


class _Writes:
    def __init__(self) -> None:
        self._writes: list[Write] = []
        self._running: list[tuple[Any, str]] = []
        # What is under way, so that a method that calls its parent's counts once.
        self._setting: set[tuple[int, str]] = set()
        self._being_made: list[int] = []
        self._wrapped: set[tuple[type, str]] = set()

    def watch(self, kinds: Iterable[type], methods: Iterable[str]) -> None:
        """Wrap each method in the class that defines it, however many inherit it."""
        wrappers: dict[str, Callable[[Method, str], Method]]
        wrappers = dict.fromkeys(methods, self._noting_the_caller)
        wrappers |= {"__init__": self._noting_the_birth, "__setattr__": self._noting_writes}
        for kind in kinds:
            for owner in kind.__mro__:
                for name, wrap in wrappers.items():
                    method = vars(owner).get(name)
                    if name == "__setattr__" and owner is kind and method is None:
                        method = _inherited_setter(kind)
                    if inspect.isfunction(method) and (owner, name) not in self._wrapped:
                        self._wrapped.add((owner, name))
                        setattr(owner, name, functools.wraps(method)(wrap(method, name)))

    def take(self) -> list[Write]:
        taken, self._writes = self._writes, []
        return taken

    def _noting_the_caller(self, method: Method, name: str) -> Method:
        def call(agent: Any, /, *args: Any, **options: Any) -> Any:
            self._running.append((agent, name))
            try:
                return method(agent, *args, **options)
            finally:
                self._running.pop()

        return call

    def _noting_the_birth(self, method: Method, _: str) -> Method:
        def make(agent: Any, /, *args: Any, **options: Any) -> None:
            self._being_made.append(id(agent))
            try:
                method(agent, *args, **options)
            finally:
                self._being_made.pop()

        return make

    def _noting_writes(self, setter: Method, _: str) -> Method:
        def write(agent: Any, name: str, value: Any) -> None:
            key = id(agent), name
            is_by_another = self._running and self._running[-1][0] is not agent
            is_unseen = name.startswith("_") or id(agent) in self._being_made
            if not is_by_another or is_unseen or key in self._setting:
                setter(agent, name, value)
                return
            self._setting.add(key)
            try:
                setter(agent, name, value)
            finally:
                self._setting.remove(key)
            self._writes.append(Write(*self._running[-1], agent, name))

        return write


def _inherited_setter(kind: Any) -> Method:
    def __setattr__(agent: Any, name: str, value: Any) -> None:
        super(kind, agent).__setattr__(name, value)

    return __setattr__


WRITES = _Writes()
