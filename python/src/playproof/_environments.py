"""Making a Gymnasium environment from its id, whichever installed package registers it."""

import importlib
import importlib.metadata
import importlib.util
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gymnasium
from gymnasium.envs.registration import get_env_id, parse_env_id

from playproof._game import Json
from playproof._seeds import seed_globals


def make(env_id: str, settings: Json) -> gymnasium.Env[Any, Any]:
    """Like `gymnasium.make`, which knows only the ids of packages that have been imported."""
    if ":" not in env_id and not _is_registered(env_id):
        for module in _likely_modules(env_id):
            try:
                importlib.import_module(module)
            except Exception as error:  # noqa: BLE001 - it may have nothing to do with this id.
                print(f"playproof: can't look for {env_id} in {module}: {error}", file=sys.stderr)
            if _is_registered(env_id):
                break
    seed_globals(0)
    return gymnasium.make(env_id, **settings)


def layers(env: Any) -> list[Any]:
    """The wrappers from the outside in, and last the environment itself."""
    return [env, *layers(env.env)] if isinstance(env, gymnasium.Wrapper) else [env]


def _is_registered(env_id: str) -> bool:
    """Whether any version is, since Gymnasium has the best words for a wrong one."""
    wanted = get_env_id(*parse_env_id(env_id)[:2], None)
    specs = gymnasium.registry.values()
    return any(wanted == get_env_id(it.namespace, it.name, None) for it in specs)


def _likely_modules(env_id: str) -> Iterator[str]:
    """Packages that register environments, first those whose source has the id's first word."""
    namespace, name, _ = parse_env_id(env_id)
    if namespace and namespace.isidentifier() and _registers(_source(namespace)):
        yield namespace
    word = f"{namespace}/" if namespace else name.partition("-")[0]
    later = []
    for module in _modules_that_use_gymnasium():
        if _registers(source := _source(module)):
            if word in source:
                yield module
            else:
                later.append(module)
    yield from later


def _modules_that_use_gymnasium() -> list[str]:
    modules = set()
    for package in importlib.metadata.distributions():
        if any(re.match(r"(?i)gymnasium\b", it) for it in package.requires or ()):
            modules.update((package.read_text("top_level.txt") or "").split())
            modules.update(it.parts[0] for it in package.files or () if it.name == "__init__.py")
            modules.add(package.name.lower().replace("-", "_"))
    return sorted(it for it in modules - {"gymnasium", "playproof", "tests"} if it.isidentifier())


def _source(module: str) -> str:
    """All of a package's Python code, read without running any."""
    spec = importlib.util.find_spec(module)
    if spec is None:
        return ""
    folders = spec.submodule_search_locations or ()
    files = [it for folder in folders for it in Path(folder).rglob("*.py")]
    files = files or [Path(it) for it in [spec.origin] if it and it.endswith(".py")]
    return "\n".join(it.read_text("utf-8", "replace") for it in files)


def _registers(source: str) -> bool:
    return "gymnasium" in source and re.search(r"\bregister\(", source) is not None
