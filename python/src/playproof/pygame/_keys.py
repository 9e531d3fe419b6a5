"""The keyboard: an American one, with the protocol's names for its keys."""

from __future__ import annotations

from typing import NamedTuple

import pygame

from ._facts import Facts

MOUSE_BUTTONS = {"mouse_left": 1, "mouse_middle": 2, "mouse_right": 3}

_SIDES = {"SHIFT": "shift", "CTRL": "ctrl", "ALT": "alt", "GUI": "meta"}
_RENAMED = {
    f"{it[0].upper()}{a}": f"{it}_{b}" for it in ("left", "right") for a, b in _SIDES.items()
}
_RENAMED |= {"PAGEUP": "page_up", "PAGEDOWN": "page_down", "CAPSLOCK": "caps_lock"}
_ALIASES = {"enter": "return", "esc": "escape", "spacebar": "space", "del": "delete"}
_ALIASES |= {it: f"left_{it}" for it in ("shift", "ctrl", "alt")}
_SCANCODES = {"QUOTE": "APOSTROPHE", "BACKQUOTE": "GRAVE"}
_KEYPAD = {"PERIOD": ".", "DIVIDE": "/", "MULTIPLY": "*", "MINUS": "-", "PLUS": "+", "ENTER": "\r"}
SHIFTED = dict(zip("`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?'))


class Key(NamedTuple):
    name: str
    code: int
    scancode: int
    text: str
    modifier: int


class Keys:
    def __init__(self) -> None:
        self.by_code: dict[int, Key] = {}
        self._by_name: dict[str, Key] = {}
        constants = {name[2:]: code for name, code in vars(pygame).items() if name[:2] == "K_"}
        del constants["UNKNOWN"]
        # The name that a key keeps is its first.
        for name in sorted(constants, key=lambda it: (it not in _RENAMED, "_" not in it, it)):
            key = self.by_code.setdefault(constants[name], _key(name, constants[name]))
            self._by_name[key.name] = self._by_name[name.lower()] = key
            if key.code < 127:
                self._by_name[key.text] = key
        self._by_name |= {alias: self._by_name[name] for alias, name in _ALIASES.items()}

    def find(self, name: str) -> Key | None:
        name = name.lower()
        return self._by_name.get(name) or self._by_name.get(
            name.replace(" ", "_").removeprefix("k_")
        )

    def named_in(self, facts: Facts) -> list[str]:
        """The keys that the game's source mentions."""
        mentions = [*facts.keys, *(it for it in facts.texts if facts.names_keys or it[:2] == "K_")]
        for names in facts.key_ranges:
            first, last = map(self.find, names)
            if first and last and last.code - first.code < 30:
                mentions += range(first.code, last.code + 1)
        keys = (self.by_code.get(it) if isinstance(it, int) else self.find(it) for it in mentions)
        found = {key.name: None for key in keys if key}
        for name in ("SHIFT", "CTRL", "ALT"):
            if facts.has(f"KMOD_{name}", f"KMOD_L{name}"):
                found[f"left_{name.lower()}"] = None
        return list(found)


def _key(constant: str, code: int) -> Key:
    text = chr(code) if code < 128 else ""
    name = _RENAMED.get(constant, constant.lower())
    if constant.startswith("KP_"):
        text = _KEYPAD.get(constant[3:], constant[3:] if constant[3:].isdigit() else "")
        name = f"keypad_{name[3:]}"
    scancode = getattr(pygame, f"KSCAN_{_SCANCODES.get(constant, constant).upper()}", 0)
    is_modifier = name.startswith(("left_", "right_"))
    modifier = getattr(pygame, f"KMOD_{constant}", 0) if is_modifier else 0
    return Key(name, code, scancode, text, modifier)
