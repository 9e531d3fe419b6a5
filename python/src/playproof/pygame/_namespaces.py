"""Which names of the game's modules, functions and classes are variables, and worth listing."""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterator, Sequence
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import pygame

from ._census import attributes
from ._facts import Facts
from ._scopes import Scopes

Members = tuple[str, Sequence[Any], Sequence[Any]]
"""What the names begin with, the rest of each, and the values."""

_SCALARS = {int, float, bool, str, type(None)}
_CODE = (FunctionType, BuiltinFunctionType, ModuleType, staticmethod, classmethod, property)


class Namespaces:
    def __init__(self, scopes: Scopes, facts: Facts, is_object: Callable[[type], bool]) -> None:
        self._scopes, self._facts, self._is_object = scopes, facts, is_object
        self._constants = {name for name in vars(pygame.locals) if name not in facts.assigned}
        self._chosen: dict[object, tuple[tuple[int, int], list[str]]] = {}
        """Modules and classes hold mostly constants and code, and seldom get another name."""

    def roots(self) -> list[Members]:
        """Outermost first, since those names last longest."""
        scopes, roots = self._scopes, []
        (_, script), *others = scopes.modules.items()
        for place, scope in enumerate(scopes.locals):
            names = [name for name, it in scope.items() if self._is_variable(name, type(it))]
            roots.append(dict(self._unshadowed(scope, names, scopes.locals[:place])))
        roots.append(dict(self._unshadowed(vars(script), self._names_in(script), scopes.locals)))
        listed: list[Members] = [("", list(it), list(it.values())) for it in reversed(roots)]
        for name, module in others:
            if (names := self._names_in(module)) and all(map(str.isidentifier, name.split("."))):
                listed.append((name + ".", names, list(map(vars(module).get, names))))
        return listed

    def of_class(self, name: str, kind: type) -> Members | None:
        names = self._names_in(kind) if self._has_variables(kind) else None
        return (name + ".", names, list(map(vars(kind).get, names))) if names else None

    def is_member(self, name: object, kind: type) -> bool:
        if type(name) is not str or name in self._constants or not name.isidentifier():
            return False
        is_hidden = name.startswith(("__", "_Sprite__"))
        return not is_hidden and not (name.isupper() and self._is_constant(name, kind))

    def _has_variables(self, kind: type) -> bool:
        return self._scopes.is_own_class(kind) and not issubclass(kind, (enum.Enum, tuple))

    def _is_constant(self, name: str, kind: type) -> bool:
        changed = self._facts.changed
        # A player that only moves sideways still has a y.
        is_partner = name.endswith("y") and f"{name[:-1]}x" in changed
        return not (name in changed or is_partner or self._is_object(kind))

    def _is_variable(self, name: str, kind: type) -> bool:
        facts = self._facts
        is_leftover = name in facts.loop_variables and name not in facts.assigned
        return self.is_member(name, kind) and not (is_leftover and kind not in _SCALARS)

    def _names_in(self, owner: Any) -> list[str]:
        members = vars(owner)
        stamp, chosen = (len(members), len(self._facts.words)), self._chosen.get(owner)
        if chosen is None or chosen[0] != stamp:
            is_module = isinstance(owner, ModuleType)
            names = [it for it, value in members.items() if self._may_vary(it, value, is_module)]
            chosen = self._chosen[owner] = stamp, names
        return chosen[1]

    def _may_vary(self, name: str, value: Any, is_module: bool) -> bool:
        facts, kind = self._facts, type(value)
        if not (self._is_variable if is_module else self.is_member)(name, kind):
            return False
        if name in facts.changed:
            return True
        if issubclass(kind, _CODE):
            return is_module and kind is FunctionType and bool(value.__closure__)
        if is_module and issubclass(kind, type):
            is_set = not facts.changed.isdisjoint((value.__name__, "cls"))
            return self._has_variables(value) and (is_set or bool(self._names_in(value)))
        is_plain = is_module and kind in _SCALARS and name not in facts.loop_variables
        return not (
            is_plain and not facts.has("globals", "setattr") and self._is_constant(name, kind)
        )

    def _unshadowed(
        self, scope: dict[str, Any], names: list[str], nearer: list[dict[str, Any]]
    ) -> Iterator[tuple[str, Any]]:
        for name in names:
            value, rivals = scope.get(name), [it[name] for it in nearer if name in it]
            if not rivals or rivals[0] is value:
                yield name, value
            elif scope.get("__name__") == "__main__":
                yield f"__main__.{name}", value
            elif self._scopes.is_own_class(type(value)):
                # A watch looks further out for an attribute that the nearer ones lack.
                for member, inner in attributes(value).items():
                    if self.is_member(member, type(inner)) and not any(
                        hasattr(it, member) for it in rivals
                    ):
                        yield f"{name}.{member}", inner
