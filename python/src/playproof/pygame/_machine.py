"""The virtual machine that the game runs on: all its parts, and the order in which they go in."""

from __future__ import annotations

import builtins
import contextlib
import os
import sys
from collections.abc import Callable
from functools import partialmethod
from typing import NoReturn

import pygame

from .._forks import CAN_FORK
from ._blocked import Blocked, Unsupported
from ._clocks import Clocks
from ._code import Code
from ._devices import Devices
from ._display import Display, keep_headless
from ._events import Events
from ._file_calls import FileCalls
from ._home import Home
from ._labels import Labels
from ._landlock import confine_writes
from ._mixer import Mixer
from ._network import Network
from ._overlay import Overlay
from ._pacing import Pacing
from ._patches import put, replace, spread
from ._programs import Programs, keep_process_id
from ._randomness import Randomness
from ._shade import Shade
from ._sources import Sources
from ._threads import Scheduler, install_select
from ._wire import Json

# The real seconds that a host gets to answer, each time the game waits for it.
_NETWORK_LAG = 0.05


class Machine:
    def __init__(self, sources: Sources, code: Code, scratch: str, home: Home) -> None:
        self.sources, self.code, self.scratch, self.home = sources, code, scratch, home
        self.blocked = Blocked(self._folder("said"))
        self.files = FileCalls(Overlay(scratch, os.path.join(home.folder, "changed"), self.blocked))
        self.scheduler = Scheduler()
        self.pacing = Pacing(self.scheduler)
        self.events = Events(self.scheduler, self.pacing)
        self.devices = Devices(self.scheduler, self.events)
        self.display = Display(self.pacing, self.events)
        self.shade = Shade(sources.facts)
        self.labels = Labels(self.devices.get_pos, self.shade)
        self.network = Network(self.blocked, self.scheduler)
        self.mixer: Mixer | None = None
        if type(pygame.mixer) is type(pygame):
            parts = self.scheduler, self.pacing, self.events
            self.mixer = Mixer(*parts, self.files.locate, self._folder("sounds"))
        self._clocks = Clocks(self.scheduler, self.pacing)
        self._randomness = Randomness()

    def _folder(self, name: str) -> str:
        os.mkdir(path := os.path.join(self.scratch, name))
        return path

    def without_scratch(self, text: str) -> str:
        """With the paths that the game would have had, which are the same in every run."""
        for folder, usual in [("changed", ""), ("home", "~"), ("tmp", "/tmp")]:
            text = text.replace(os.path.join(self.home.folder, folder), usual)
        return text

    def seed(self, seed: int) -> None:
        self._clocks.seed(seed)
        self._randomness.seed(seed)

    def install(
        self,
        settings: Json,
        on_failure: Callable[[BaseException], None],
        on_exit: Callable[[int], None],
    ) -> None:
        facts, scheduler, pacing = self.sources.facts, self.scheduler, self.pacing
        is_online = bool(settings.get("allow_network"))
        programs, browser = (bool(settings.get(it)) for it in ("allow_programs", "allow_browser"))
        # A replay would do once more what the game has been allowed to do outside.
        self.shade.is_allowed = CAN_FORK and not (is_online or programs or browser)
        if not (programs or browser):
            confine_writes(self.scratch)
        if facts.has("SysFont", "match_font", "get_fonts"):
            # Once, rather than in each episode.
            with contextlib.suppress(Exception):
                pygame.sysfont.initsysfonts()
        if facts.has("freetype"):
            with contextlib.suppress(ImportError):
                __import__("pygame.freetype")
        # Before sqlite3 is imported, which keeps the class of dates.
        self._clocks.install()
        files = self.files
        if self.mixer:
            self.mixer.install(has_arrays="sndarray" in vars(pygame))
        files.install(has_databases=facts.has("sqlite3", "shelve", "dbm", "sqlalchemy", "peewee"))
        Programs(self.blocked, on_exit).install(programs, browser)
        keep_process_id(self.blocked)
        self.network.install(is_online)
        scheduler.install(on_failure)
        install_select(
            lambda is_ready, timeout: (
                pacing.wait(scheduler.after(timeout), is_ready) if timeout != 0 else pacing.ask(300)
            ),
            _NETWORK_LAG if is_online else 0,
        )
        self._randomness.install(self.sources)
        for part in (self.events, self.devices, self.display, self.shade, self.code):
            part.install()
        self.labels.install(follows_text=facts.reads_mouse)
        self._install_init_and_quit()
        if loops := sys.modules.get("asyncio.base_events"):
            put(
                loops.BaseEventLoop,
                "default_exception_handler",
                partialmethod(_on_lost_task, on_failure),
            )
        replace(builtins, "input", _no_console)
        put(os, "_exit", on_exit)
        spread()

    def _install_init_and_quit(self) -> None:
        """pygame's own `quit` would wait for SDL's threads, which are in another process."""
        init, is_on = pygame.init, False

        def init_all() -> tuple[int, int]:
            nonlocal is_on
            is_on = True
            keep_headless()
            counts: tuple[int, int] = init()
            return counts

        def quit_all() -> None:
            nonlocal is_on
            is_on = False
            self.events.quit()
            for name in ("display", "font", "freetype", "joystick", "mixer"):
                if module := sys.modules.get(f"pygame.{name}"):
                    module.quit()

        replace(pygame, "init", init_all)
        replace(pygame, "quit", quit_all)
        replace(pygame, "get_init", lambda: is_on)


def _on_lost_task(_: object, on_failure: Callable[[BaseException], None], context: Json) -> None:
    """asyncio only logs the exception of a task that nothing awaits."""
    if isinstance(error := context.get("exception"), Exception):
        on_failure(error)


def _no_console(prompt: object = "") -> NoReturn:
    raise Unsupported("it asks for input at the console, and only its window is played")
