"""Leaves out drawing that nobody will see.

A drawing call whose result is dropped goes to a stand-in for the screen, which checks its arguments
as the screen does and then clips it away. A picture takes a replay with the shade lifted.
"""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import Any

import pygame

from ._facts import Facts
from ._instrument import SHADED, WIPED
from ._patches import put, replace


class Shade:
    def __init__(self, facts: Facts) -> None:
        self.is_allowed = self.is_down = False
        self.has_hidden = False
        """Whether the screen may lack something that the game drew."""
        self.screen: Any = None
        self.on_wipe: Callable[[Any], None] = lambda _: None
        self._facts = facts
        self.hidden: Any = self
        """The screen, while drawing on it is left out."""
        self.stand_in: Any = None

    def begin_step(self) -> None:
        """Text that can be pressed is checked against the pixels, unless all is drawn anew."""
        self.screen = pygame.display.get_surface()
        self.lift()
        if not self._facts.reads_mouse:
            self._lower()

    def lift(self) -> None:
        self.hidden, self.is_down = self, False

    def target(self, surface: Any) -> Any:
        return self.stand_in if surface is self.hidden else surface

    def wiped(self, surface: Any) -> Any:
        """The target of a call that covers all of a surface."""
        screen = self.screen
        if surface is screen and screen is not None and screen.get_clip() == screen.get_rect():
            self.on_wipe(screen)
            self._lower()
        return self.target(surface)

    def _lower(self) -> None:
        if self.is_allowed and self.screen is not None and not self._facts.reads_pixels:
            if self.stand_in is None:
                self.stand_in = pygame.Surface((1, 1), 0, 32)
                self.stand_in.set_clip(0, 0, 0, 0)
            self.hidden, self.is_down, self.has_hidden = self.screen, True, True

    def install(self) -> None:
        setattr(builtins, SHADED, self.target)
        setattr(builtins, WIPED, self.wiped)
        draw = pygame.sprite.AbstractGroup.draw

        def draw_group(group: Any, surface: Any, *rest: Any, **keywords: Any) -> Any:
            return draw(group, self.target(surface), *rest, **keywords)

        put(pygame.sprite.AbstractGroup, "draw", draw_group)
        for name in ("quit", "set_mode"):
            replace(pygame.display, name, self._ending_screen(getattr(pygame.display, name)))

    def _ending_screen(self, call: Any) -> Any:
        """Drawing on a screen that has gone must still raise."""

        def end_screen(*args: Any, **keywords: Any) -> Any:
            self.screen = None
            self.lift()
            return call(*args, **keywords)

        return end_screen
