"""The fields of an agent, the game or an entity at one step."""

import difflib
from typing import Any, NoReturn

from playproof._driving import spelling
from playproof._driving.episode import Episode

__tracebackhide__ = True

# A field's value, or the reason why there is none to rely on.
Reading = dict[str, Any]


def value_of(reading: Reading) -> Any:
    """JSON has no infinity, and no whole number past 64 bits."""
    if "number" in reading:
        return float(reading["number"]) if "inf" in reading["number"] else int(reading["number"])
    return reading["value"]


class State:
    """Fields as they were when it was asked for. `state["odd name"]` reads any of them."""

    __module__ = "playproof"
    __slots__ = ("__dict__", "__doubts", "__source", "__view")

    def __init__(self, episode: Episode, part: int, view: dict[str, Any]) -> None:
        fields: dict[str, Reading] = dict(view["fields"])
        self.__source, self.__view = (episode, part), view
        self.__doubts = {name: it for name, it in fields.items() if "reason" in it}
        vars(self).update((name, value_of(it)) for name, it in fields.items() if "reason" not in it)

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__", "_State__")):
            raise AttributeError(name)
        return self[name]

    def __getitem__(self, name: str) -> Any:
        if not isinstance(name, str):
            raise TypeError("a state is no sequence: `vars(state)` gives its fields")
        if name in vars(self):
            return vars(self)[name]
        # A pose, such as `me.head`, is the fields `head.x`, `head.y` and so on.
        prefix, view = f"{name}.", self.__view
        own = [
            (key.removeprefix(prefix), it) for key, it in view["fields"] if key.startswith(prefix)
        ]
        if not own or name in self.__doubts:
            self.__refuse(name)
        return State(*self.__source, view | {"owner": f"{view['owner']}.{name}", "fields": own})

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_State__"):
            raise AttributeError(f"`{name}` can't be set: a test changes the game by playing it")
        super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return [*vars(self), *self.__doubts]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        for state in self, other:
            for name, doubt in state.__doubts.items():
                if doubt["reason"] == "stale":
                    state.__refuse(name)
        return vars(self) == vars(other)

    def __repr__(self) -> str:
        values = [f"{name}={value!r}" for name, value in vars(self).items()]
        stale = [f"{name}=?" for name, it in self.__doubts.items() if it["reason"] == "stale"]
        return f"<{self.__view['owner']} {' '.join(values + stale)}>"

    def __refuse(self, name: str) -> NoReturn:
        (episode, part), owner, step = self.__source, self.__view["owner"], self.__view["step"]
        doubt = self.__doubts.get(name)
        others = episode.entity_fields if owner.endswith(")") else []
        if doubt is None and name in others:
            message = f"`{owner}` is a `{vars(self)['kind']}`, which has no `{name}`"
            doubt = {"reason": "missing_value", "message": message, "step": step}
        if doubt is not None:
            raise episode.doubt(part, doubt, f"assert known({owner}.{spelling.name(name)})")
        names = {*dir(self), *(it.partition(".")[0] for it in dir(self)), *others}
        nearest = difflib.get_close_matches(name.lower(), names, n=1)
        hint = f"did you mean `{nearest[0]}`?" if nearest else f"it has {', '.join(dir(self))}"
        raise AttributeError(f"`{owner}` has no field `{name}`; {hint}")
