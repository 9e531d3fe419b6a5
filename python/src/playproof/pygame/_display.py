"""A window with no screen behind it. What SDL's dummy driver would refuse is granted here."""

from __future__ import annotations

import base64
import io
import os
from typing import Any

import pygame

from ._blocked import Unsupported
from ._events import Events
from ._pacing import Pacing
from ._patches import put, replace, replace_all

_DESKTOP = (1920, 1080)
_MODES = [_DESKTOP, (1600, 900), (1280, 1024), (1280, 720), (1024, 768), (800, 600), (640, 480)]
_NEED_A_SCREEN = pygame.FULLSCREEN | pygame.SCALED | pygame.HWSURFACE | pygame.DOUBLEBUF


def keep_headless() -> None:
    """Some games ask for a driver by name."""
    os.putenv("SDL_VIDEODRIVER", "dummy")


class Display:
    def __init__(self, pacing: Pacing, events: Events) -> None:
        self._pacing, self._events = pacing, events
        self._set_mode = pygame.display.set_mode
        self._save = pygame.image.save
        self._is_fullscreen = False
        self._window: Any = None
        self._cursor: Any = None
        self._clipboard = ""

    def surface(self) -> Any:
        if not pygame.display.get_init():
            return None
        return pygame.display.get_surface() or (self._window and self._window.get_surface())

    def png(self) -> str | None:
        surface, file = self.surface(), io.BytesIO()
        if not surface:
            return None
        self._save(surface, file, "png")
        return base64.b64encode(file.getvalue()).decode()

    def set_mode(
        self, size: Any = (0, 0), flags: int = 0, depth: int = 0, display: int = 0, vsync: int = 0
    ) -> Any:
        if flags & pygame.OPENGL:
            raise Unsupported("it draws with OpenGL, which needs a real screen")
        self._is_fullscreen = bool(flags & pygame.FULLSCREEN)
        size = _DESKTOP if tuple(size) == (0, 0) else size
        keep_headless()
        is_new = pygame.display.get_surface() is None
        surface = self._set_mode(size, flags & ~_NEED_A_SCREEN, depth)
        if is_new:
            self._events.add(pygame.ACTIVEEVENT, gain=1, state=1)
            self._events.add(pygame.WINDOWSHOWN, window=None)
            self._events.add(pygame.WINDOWFOCUSGAINED, window=None)
            self._events.add(pygame.VIDEOEXPOSE)
            self._events.add(pygame.WINDOWEXPOSED, window=None)
        return surface

    def toggle_fullscreen(self) -> int:
        self._is_fullscreen = not self._is_fullscreen
        return 1

    def is_fullscreen(self) -> bool:
        return self._is_fullscreen

    def set_cursor(self, *cursor: Any, **_: Any) -> None:
        self._cursor = pygame.cursors.Cursor(*cursor)

    def get_cursor(self) -> Any:
        return self._cursor or pygame.cursors.Cursor(pygame.SYSTEM_CURSOR_ARROW)

    def get_text(self) -> str:
        return self._clipboard

    def put_text(self, text: str) -> None:
        self._clipboard = text

    def install(self) -> None:
        display = pygame.display
        init = display.init

        def init_headless() -> None:
            keep_headless()
            init()

        replace(display, "init", init_headless)
        for name in ("flip", "update"):
            replace(display, name, self._drawing(getattr(display, name)))
        replace_all(display, self, "set_mode toggle_fullscreen is_fullscreen")
        replace_all(pygame.mouse, self, "set_cursor get_cursor")
        for name in ("iconify", "set_gamma", "set_gamma_ramp", "get_active"):
            replace(display, name, lambda *_: True)
        replace(display, "list_modes", lambda *_, **__: list(_MODES))
        replace(display, "get_desktop_sizes", lambda: [_DESKTOP])
        replace(display, "mode_ok", lambda *_, **__: 32)
        replace(display, "get_wm_info", lambda: {"window": 0})
        replace(display, "message_box", lambda *_, **__: 0)
        for name in ("get_current_refresh_rate", "get_desktop_refresh_rates"):
            replace(display, name, lambda name=name: [60] if name.endswith("s") else 60)
        replace(pygame.mouse, "set_relative_mode", lambda _: None)
        replace(pygame.mouse, "set_system_cursor", self.set_cursor)
        self._install_clipboard()
        self._install_window()

    def _drawing(self, show: Any) -> Any:
        def draw(*args: Any, **keywords: Any) -> None:
            show(*args, **keywords)
            self._pacing.draw()

        return draw

    def _install_clipboard(self) -> None:
        scrap = pygame.scrap
        if type(scrap) is type(pygame):
            replace_all(scrap, self, "get_text put_text")
            replace(scrap, "put", lambda _, data: self.put_text(data.decode(errors="replace")))
            replace(scrap, "get", lambda _: self._clipboard.encode() or None)
            for name in ("init", "get_init", "set_mode"):
                replace(scrap, name, lambda *_: True)
            for name in ("contains", "has_text"):
                replace(scrap, name, lambda *_: bool(self._clipboard))

    def _install_window(self) -> None:
        """pygame-ce's other way to have a window."""
        window: Any = getattr(pygame, "Window", None)
        if isinstance(window, type):
            base: Any = window

            def flip(shown: Any) -> None:
                base.flip(shown)
                self._window = shown
                self._pacing.draw()

            put(pygame, "Window", type("Window", (base,), {"flip": flip}))
