"""A keyboard and a mouse. As with real ones, the game learns of a press when it next pumps."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Union

import pygame

from ._events import Events
from ._keys import MOUSE_BUTTONS, SHIFTED, Key, Keys
from ._patches import replace, replace_all
from ._threads import MILLISECOND, Scheduler

Control = Union[Key, int]
"""A key, or the number of a mouse button."""

_SCANCODES = 512
_UNSHIFTED = {shifted: plain for plain, shifted in SHIFTED.items()}


class Refusal(Exception):
    """A command that no player could give."""


class Devices:
    def __init__(self, scheduler: Scheduler, events: Events) -> None:
        self.keys = Keys()
        self.polled: set[int] = set()
        """The codes of the keys that the game has asked about."""
        self.pointer = (0, 0)
        self._scheduler, self._events = scheduler, events
        # What the player's hands do.
        self._command: tuple[str | None, list[Any]] = (None, [])
        self._held: list[Control] = []
        self._for_step: list[Control] = []
        self._tapped: list[Control] = []
        self._unseen: list[Callable[[], None]] = []
        # What the game knows of it.
        self._down: dict[Control, None] = {}
        self._just: dict[bool, list[Control]] = {True: [], False: []}
        self._pressed: Any = None
        self._mods = 0
        self._last_pointer = (0, 0)
        self._repeat = (0, 0)
        self._repeating: tuple[Key, int] | None = None
        self._takes_text = True

    def begin_step(self, action: str | None, args: list[Any]) -> None:
        """Carry out a command. It raises `Refusal` before it has done anything."""
        if (action, args) == self._command and action in (None, "keys"):
            return
        if action == "type" and not all(it.isprintable() or it in "\n\r\t\b" for it in args[0]):
            raise Refusal("no keyboard can type this text")
        names = args[0].split() if action == "keys" else args if action in _TAKE_A_KEY else []
        controls = [self._control(name) for name in names]
        self._command = action, args
        before = dict.fromkeys(self._held + self._for_step)
        for control in self._tapped:
            self._unseen.append(partial(self._change, control, False))
        self._for_step, self._tapped = (controls if action == "keys" else []), []
        if action in ("point", "click"):
            self.set_pos(args)
        if action in ("tap", "click"):
            self._tapped = controls or [MOUSE_BUTTONS["mouse_left"]]
        if action in ("tap", "click", "hold", "let_go"):
            self._held = [it for it in self._held if it not in controls + self._tapped]
            self._held += controls if action == "hold" else []
        after = dict.fromkeys(self._held + self._for_step)
        self._unseen += [partial(self._change, it, False) for it in before if it not in after]
        pressed = [it for it in after if it not in before] + self._tapped
        self._unseen += [partial(self._change, it, True) for it in pressed]
        if action == "type":
            self._unseen += [partial(self._type, character) for character in args[0]]

    def _control(self, name: str) -> Control:
        control = self.keys.find(name) or MOUSE_BUTTONS.get(name.lower())
        if control is None:
            raise Refusal(f"there is no key `{name}`; keys have names such as left, a and return")
        return control

    def _pump(self) -> None:
        if self._just[True] or self._just[False]:
            self._just = {True: [], False: []}
        if self._unseen:
            unseen, self._unseen = self._unseen, []
            for happen in unseen:
                happen()
        while self._repeating and self._repeat[0] and self._repeating[1] <= self._scheduler.now:
            key, due = self._repeating
            self._repeating = key, due + self._repeat[1] * MILLISECOND
            self._post_key(key, True, self._text_of(key), self._mods)

    def _change(self, control: Control, is_down: bool) -> None:
        if is_down:
            self._down[control] = None
        else:
            self._down.pop(control, None)
        self._just[is_down].append(control)
        if isinstance(control, int):
            kind = pygame.MOUSEBUTTONDOWN if is_down else pygame.MOUSEBUTTONUP
            self._events.add(kind, pos=self.pointer, button=control, clicks=1, **_OF_MOUSE)
            return
        self._pressed = None
        self._mods = self._mods | control.modifier if is_down else self._mods & ~control.modifier
        self._post_key(control, is_down, self._text_of(control), self._mods)
        if is_down:
            self._repeating = control, self._scheduler.now + self._repeat[0] * MILLISECOND
        elif self._repeating and self._repeating[0] == control:
            self._repeating = None

    def _text_of(self, key: Key) -> str:
        if self._mods & pygame.KMOD_CTRL and key.text.isalpha():
            return chr(key.code & 31)
        is_shifted = self._mods & pygame.KMOD_SHIFT
        return SHIFTED.get(key.text, key.text.upper()) if is_shifted else key.text

    def _type(self, character: str) -> None:
        character = "\r" if character == "\n" else character
        plain = _UNSHIFTED.get(character, character.lower())
        key = self.keys.find(plain) or Key(plain, ord(plain[0]), 0, plain, 0)
        mods = self._mods | (pygame.KMOD_LSHIFT if plain != character else 0)
        for is_down in (True, False):
            self._post_key(key, is_down, character, mods)

    def _post_key(self, key: Key, is_down: bool, text: str, mods: int) -> None:
        kind, add = pygame.KEYDOWN if is_down else pygame.KEYUP, self._events.add
        add(kind, unicode=text, key=key.code, mod=mods, scancode=key.scancode, window=None)
        if is_down and self._takes_text and text and text.isprintable():
            add(pygame.TEXTINPUT, text=text, window=None)

    def _key_states(self, controls: Any) -> Any:
        keys = [it for it in controls if isinstance(it, Key)]
        flags = [False] * _SCANCODES
        for key in keys:
            flags[key.scancode] = True
        states = _KeyStates(flags)
        states.codes, states.polled = {key.code for key in keys}, self.polled
        return states

    def _get_pressed(self) -> Any:
        if not pygame.display.get_init():
            raise pygame.error("video system not initialized")
        if self._pressed is None:
            self._pressed = self._key_states(self._down)
        return self._pressed

    def get_mods(self) -> int:
        return self._mods

    def set_mods(self, mods: int) -> None:
        self._mods = mods

    def set_repeat(self, delay: int = 0, interval: int = 0) -> None:
        self._repeat, self._repeating = (int(delay), int(interval or delay)), None

    def get_repeat(self) -> tuple[int, int]:
        return self._repeat

    def start_text_input(self) -> None:
        self._takes_text = True

    def stop_text_input(self) -> None:
        self._takes_text = False

    def get_pos(self, desktop: bool = False) -> tuple[int, int]:
        return self.pointer

    def set_pos(self, *place: Any) -> None:
        """The mouse is there at once: a hand would have come before the frame of the click."""
        x, y = place[0] if len(place) == 1 else place
        screen = pygame.display.get_surface()
        width, height = screen.get_size() if screen else (1, 1)
        new = int(min(max(float(x), 0), width - 1)), int(min(max(float(y), 0), height - 1))
        if new != self.pointer:
            moved = new[0] - self.pointer[0], new[1] - self.pointer[1]
            self.pointer, buttons = new, tuple(map(int, _buttons(self._down, 3)))
            motion = {"pos": new, "rel": moved, "buttons": buttons, **_OF_MOUSE}
            self._unseen.append(partial(self._events.add, pygame.MOUSEMOTION, **motion))

    def get_rel(self) -> tuple[int, int]:
        (x, y), self._last_pointer = self._last_pointer, self.pointer
        return self.pointer[0] - x, self.pointer[1] - y

    def install(self) -> None:
        self._events.sources.append(self._pump)
        key, mouse = pygame.key, pygame.mouse
        replace_all(key, self, "get_mods set_mods set_repeat get_repeat")
        replace_all(key, self, "start_text_input stop_text_input")
        replace_all(mouse, self, "get_pos set_pos get_rel")
        replace(key, "get_pressed", self._get_pressed)
        replace(key, "get_just_pressed", lambda: self._key_states(self._just[True]))
        replace(key, "get_just_released", lambda: self._key_states(self._just[False]))
        replace(mouse, "get_pressed", lambda num_buttons=3, **_: _buttons(self._down, num_buttons))
        replace(mouse, "get_just_pressed", lambda: _buttons(self._just[True], 5))
        replace(mouse, "get_just_released", lambda: _buttons(self._just[False], 5))
        for module in (key, mouse):
            replace(module, "get_focused", lambda: True)
        # A pad that is plugged into this machine is no part of the test.
        replace(pygame.joystick, "get_count", lambda: 0)


_TAKE_A_KEY = ("tap", "hold", "let_go")
_OF_MOUSE = {"touch": False, "window": None}


def _buttons(controls: Any, count: int) -> tuple[bool, ...]:
    return tuple([number in controls for number in range(1, count + 1)])


class _KeyStates(tuple[bool, ...]):
    """Like pygame's own, it holds scancodes and is indexed by key codes."""

    codes: set[int]
    polled: set[int]

    def __getitem__(self, code: Any) -> Any:
        if isinstance(code, slice):
            return tuple(self)[code]
        self.polled.add(code)
        return code in self.codes
