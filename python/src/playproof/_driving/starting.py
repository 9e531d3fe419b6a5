"""From the arguments of `start` to a running episode."""

import importlib.util
import os
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from playproof._driving.agent import Agent
from playproof._driving.episode import Episode
from playproof._driving.spelling import Literal, literal, name, source

__tracebackhide__ = True

OUT = "playproof-out"


@dataclass
class Defaults:
    """What a test runner tells `start` about the test that is running."""

    name: str | None = None
    seed: int = 1
    out: Path = Path(OUT)
    episodes: list[Episode] | None = None
    """Where to list each episode that starts."""
    started: Counter[tuple[str, int]] = field(default_factory=Counter)


defaults = Defaults()


def start(
    game: str,
    /,
    *arguments: Literal,
    seed: int | None = None,
    properties: str | Iterable[str] | Mapping[str, str] = (),
    watch: Mapping[str, str] | None = None,
    agent: str | None = None,
    agents: Sequence[str] | Mapping[str, str] = (),
    budget: int | None = None,
    patience: int | None = None,
    imports: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
    definitions: str = "",
    follow: str | Iterable[str] = (),
    truth: bool = False,
    out: str | os.PathLike[str] | None = None,
    flags: Sequence[str] = (),
    settings: Mapping[str, Literal] | None = None,
    **parameters: Literal,
) -> Agent:
    """Starts a game as a `game` line does, and gives its agent, for use in a `with` block.

    `properties` are formulas that must hold, or a mapping from their names to them. `watch` maps
    names to expressions in the game's own language. `settings` takes the game's parameters whose
    names clash with these. `docs/how-to/pytest.md` has the other options.
    """
    parameters = {**parameters, **(settings or {})}
    if game == "pygame" and importlib.util.find_spec("pygame"):
        parameters.setdefault("python", sys.executable)
    imports = [imports] if isinstance(imports, str | os.PathLike) else list(imports)
    caller = sys._getframe(1).f_code
    folder = _folder(Path(caller.co_filename), [*arguments, *parameters.values(), *imports])
    items = [f"import {literal(folder / path)}" for path in imports]
    items += [definitions, *_property_lines(properties)]
    seed = defaults.seed if seed is None else seed
    request = {
        "name": _distinct(defaults.name or f"{caller.co_filename}::{caller.co_name}", seed),
        "seed": _count("seed", seed),
        "folder": str(folder),
        "game": _game_lines(game, arguments, parameters, watch or {}),
        "items": "\n".join(items),
        "agents": _players(agent, agents),
        "budget": None if budget is None else _count("budget", budget),
        "patience": None if patience is None else _count("patience", patience),
        "follow": [follow] if isinstance(follow, str) else list(follow),
        "truth": truth,
    }
    episode = Episode([f"--out={os.path.abspath(out or defaults.out)}", *flags])
    if defaults.episodes is not None:
        defaults.episodes.append(episode)
    episode.begin(request)
    return Agent(episode, 0)


def _folder(test_file: Path, values: Sequence[object]) -> Path:
    """The test file's, unless the working folder has more of the files that are named."""
    paths = [it for it in values if isinstance(it, str | os.PathLike)]
    folders = [test_file.absolute().parent] if os.path.isfile(test_file) else []
    return max([*folders, Path.cwd()], key=lambda it: sum(os.path.exists(it / p) for p in paths))


def _game_lines(
    game: str,
    arguments: Sequence[Literal],
    parameters: Mapping[str, Literal],
    watch: Mapping[str, str],
) -> str:
    named = (f"{name(key)} = {literal(value)}" for key, value in parameters.items())
    lines = [f"game {name(game)}({', '.join([*map(literal, arguments), *named])})"]
    lines += [f"watch {name(key)} = {literal(text)}" for key, text in watch.items()]
    return "\n".join(lines)


def _property_lines(properties: str | Iterable[str] | Mapping[str, str]) -> list[str]:
    if not isinstance(properties, Mapping):
        formulas = [properties] if isinstance(properties, str) else properties
        properties = {source(formula): formula for formula in formulas}
    return [f"property {literal(key)}: {source(formula)}" for key, formula in properties.items()]


def _players(
    agent: str | None, agents: Sequence[str] | Mapping[str, str]
) -> list[tuple[str, str | None]]:
    if isinstance(agents, str) or not isinstance(agents, Iterable):
        raise TypeError("`agents` is a list of ids; a game's own parameter goes in `settings`")
    if agent is not None and agents:
        raise TypeError("give `agent` or `agents`, not both")
    if isinstance(agents, Mapping):
        return list(agents.items())
    return [(id, None) for id in (agents if agent is None else [agent])]


def _count(option: str, value: int) -> int:
    if not literal(value).isdigit() or value >= 2**64:
        raise ValueError(f"`{option}` is a whole number from 0 to 2^64 - 1, not {value!r}")
    return int(value)


def _distinct(test: str, seed: int) -> str:
    """A test's second episode with a seed must not replace the recording of its first."""
    defaults.started[test, seed] += 1
    count = defaults.started[test, seed]
    return test if count == 1 else f"{test} ({count})"
