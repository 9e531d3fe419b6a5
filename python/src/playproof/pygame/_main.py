"""Answers `hello`, and gets a process ready from which each episode is forked."""

from __future__ import annotations

import gc
import importlib
import os
import shutil
import sys
import tempfile
import traceback
from typing import Any

from .._forks import CAN_FORK, Forks
from .._watches import BadWatch, Watches
from . import _failures
from ._code import Code
from ._facts import Facts
from ._home import Home
from ._sources import Sources
from ._wire import Json, Wire

_ACTIONS = {
    "keys": {"names": "text"},
    "tap": {"key": "text"},
    "hold": {"key": "text"},
    "let_go": {"key": "text"},
    "point": {"x": "float", "y": "float"},
    "click": {"x": "float", "y": "float"},
    "press": {"label": "text"},
    "type": {"text": "text"},
}
_PERMISSIONS = ("allow_network", "allow_programs", "allow_browser")
_HEADLESS = {
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    "SDL_NO_SIGNAL_HANDLERS": "1",
    "SDL_FRAMEBUFFER_ACCELERATION": "0",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    # A fork keeps none of a library's threads.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
}
# Our own report of a hang has to come before Playproof's time limit.
_SHARE_OF_TIME_LIMIT = 0.9


class _CannotStart(Exception):
    pass


def serve(command: list[str], at_start: set[str]) -> None:
    """`at_start` names the modules that any script finds imported."""
    wire = Wire()
    hello = wire.read()
    if hello is None:
        return
    place = os.environ.pop("PLAYPROOF_SCRATCH", None)
    scratch = os.path.realpath(tempfile.mkdtemp(prefix="playproof-", dir=place))
    try:
        session = _prepare(wire, hello, command, at_start, scratch)
    except Exception as error:  # noqa: BLE001 - whatever it is, the game has not started.
        is_expected = isinstance(error, (_CannotStart, BadWatch))
        wire.report("start", str(error) if is_expected else traceback.format_exc())
        shutil.rmtree(scratch, ignore_errors=True)
        return
    session.serve()


def _prepare(wire: Wire, hello: Json, command: list[str], at_start: set[str], scratch: str) -> Any:
    start_limit, step_limit, script, *arguments = command
    settings = hello.get("parameters", {})
    watches = Watches(hello.get("watch", {}))
    try:
        sources = Sources(script)
        code = Code(sources)
    except (SyntaxError, ValueError) as error:
        raise _CannotStart(_failures.describe(error.with_traceback(None), None)) from None
    except OSError as error:
        raise _CannotStart(f"can't read {script}: {error.strerror}") from None
    for expression in hello.get("watch", {}).values():
        sources.facts.add_watch(expression)
    version, sources.files = sources.version(), {}
    os.chdir(sources.working_folder(arguments))
    patience = float(start_limit) * _SHARE_OF_TIME_LIMIT, float(step_limit) * _SHARE_OF_TIME_LIMIT
    home = Home(os.path.join(scratch, "files"))
    home.install()
    _import_pygame(sources.facts, keeps_desktop=any(map(settings.get, _PERMISSIONS[1:])))

    # These import pygame.
    from ._entities import declare_kinds
    from ._machine import Machine
    from ._observer import AGENT, AGENT_FIELDS, Observer
    from ._program import Program
    from ._session import Session

    def report_death(how: str) -> None:
        wire.id = None
        wire.report("crash", f"the game {how}")

    forks = Forks(scratch, report_death)
    if CAN_FORK:
        forks.start()
    machine, kinds = Machine(sources, code, scratch, home), declare_kinds(sources.facts)
    observer, program = (
        Observer(machine, watches, kinds),
        Program(sources, code, arguments, at_start),
    )
    session = Session(wire, forks, machine, observer, program, patience)
    machine.install(settings, session.on_thread_failure, session.on_exit)
    description = {
        "name": os.path.basename(script).removesuffix(".py"),
        "version": version,
        "agents": [AGENT],
        "agent_fields": AGENT_FIELDS,
        "game_fields": watches.game_fields(),
        "kinds": {
            name: {"fields": dict.fromkeys(fields, "any"), "moves": True}
            for name, fields in kinds.items()
        },
        "actions": {
            action: [{"name": name, "type": kind} for name, kind in takes.items()]
            for action, takes in _ACTIONS.items()
        },
        "parameters": [{"name": it, "type": "bool", "default": False} for it in _PERMISSIONS],
        "controls": {"view": "2d", "wins": "won" in watches},
        "saves": CAN_FORK,
        "reusable": CAN_FORK,
        **dict.fromkeys(("body", "skips", "screenshots"), True),
    }
    wire.reply({"protocol": 1, "description": description})
    # The collector would otherwise write to these pages in every fork.
    gc.collect()
    gc.freeze()
    return session


def _import_pygame(facts: Facts, keeps_desktop: bool) -> None:
    os.environ.update(_HEADLESS)
    os.environ.pop("PLAYPROOF_STDIO", None)
    for name in () if keeps_desktop else ("DISPLAY", "WAYLAND_DISPLAY"):
        os.environ.pop(name, None)
    # pygame would import these, which slow the start and every fork.
    needs_arrays = facts.has("numpy", "surfarray", "sndarray", "pgzrun", "pgzero")
    put_off = {"pkg_resources", *(() if needs_arrays else ["numpy"])} - set(sys.modules)
    sys.modules.update(dict.fromkeys(put_off))  # type: ignore[arg-type]
    try:
        pygame = importlib.import_module("pygame")
        importlib.import_module("pygame.locals")
    except ModuleNotFoundError as error:
        raise _CannotStart(_failures.missing_module(error)) from None
    finally:
        for name in put_off:
            del sys.modules[name]
    if pygame.version.vernum < (2, 0, 1):
        raise _CannotStart(f"it takes pygame 2.0.1 or later, and this is {pygame.version.ver}")
    if "numpy" in put_off:
        _import_arrays_on_demand(pygame)
    if facts.has("asyncio"):
        importlib.import_module("asyncio")


def _import_arrays_on_demand(pygame: Any) -> None:
    names = ("surfarray", "sndarray")

    def find(name: str) -> Any:
        if name not in names:
            raise AttributeError(f"module 'pygame' has no attribute '{name}'")
        return importlib.import_module(f"pygame.{name}")

    for name in names:
        vars(pygame).pop(name, None)
    pygame.__getattr__ = find
