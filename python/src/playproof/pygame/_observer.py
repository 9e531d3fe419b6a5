"""Makes frames and insights of what the game is doing."""

from __future__ import annotations

import unicodedata
from types import TracebackType
from typing import Any

import pygame

from .._watches import Watches
from ._census import Census, Sprite
from ._devices import Refusal
from ._entities import Entities
from ._labels import caption_of, is_button
from ._machine import Machine
from ._scopes import Scopes
from ._shapes import Box, box_of
from ._threads import SECOND
from ._values import Values
from ._wire import Json

AGENT = "player"
AGENT_FIELDS = {"present": "bool", "width": "float", "height": "float", "depth": "float"}

# A game that asks about more keys than these is going through all of them.
_MOST_POLLED = 40
_MOST_SPOTS = 64


class Observer:
    def __init__(self, machine: Machine, watches: Watches, kinds: dict[str, list[str]]) -> None:
        self.is_whole = True
        """Whether the next frame has to give everything."""
        self._machine, self._watches, self._facts = machine, watches, machine.sources.facts
        self._scopes = Scopes(machine.sources, machine.scheduler)
        self._census = Census(self._scopes, self._facts)
        self._entities = Entities(kinds)
        self._values = Values(self._scopes, self._facts, machine.scratch)
        self._has_watches = bool(watches.game_fields()) or any(
            it in watches for it in ("won", "over", "player")
        )
        self._body: Box | None = None
        self._named_keys: tuple[int, list[str]] = (-1, [])
        self._census.install()

    def follow(self, has_ended: bool, trace: TracebackType | None) -> None:
        """Keep up with the game. It is called at every step, skipped or not."""
        self._scopes.look(has_ended, trace)
        self._entities.update(*self._census.update())

    def frame(self, has_ended: bool) -> Json:
        entities, is_whole, body = self._entities, self.is_whole, None
        frame: Json = {"time": self._machine.scheduler.now // 1000 * 1000 / SECOND}
        seen: Json = {}
        if not is_whole:
            frame["changes"] = True
        if has_ended:
            frame["over"] = True
        if self._has_watches:
            reading = self._watches.read(self._scopes.for_watches())
            frame["fields"] = reading.fields
            if reading.won:
                frame["won"] = True
            if reading.over:
                frame["over"] = True
            if reading.player is not None:
                body = self._find_body(reading.player, reading.unread)
            if reading.unread:
                frame["unread"] = reading.unread
        if is_whole or body != self._body:
            x, y, width, height = body or (0, 0, 0, 0)
            sizes = (width, height, 0) if body else (None, None, None)
            seen["at"] = x, y, 0
            if is_whole or not (body and self._body and body[2:] == self._body[2:]):
                seen["fields"] = dict(zip(AGENT_FIELDS, (body is not None, *sizes)))
        if listed := entities.whole() if is_whole else entities.changes:
            seen["entities"] = listed
        if entities.destroyed:
            seen["destroyed"] = entities.destroyed
        if seen:
            frame["agents"] = {AGENT: seen}
        self.is_whole, self._body = False, body
        return frame

    def _find_body(self, player: Any, unread: dict[str, str]) -> Box | None:
        if isinstance(player, str):
            box, why = self._entities.body(player), f"there is no entity {player!a}"
        elif isinstance(player, Sprite) and self._census.is_killed(player):
            box, why = None, "the sprite has been killed"
        else:
            box, why = box_of(player), f"this {type(player).__name__} has no rect or position"
        if box is None:
            unread["player"] = why
        return box

    def insight(self) -> Json:
        machine, facts = self._machine, self._facts
        insight: Json = {"keys": self._keys(), "values": self._values.walk()}
        insight |= machine.code.news(self._scopes.frames)
        if facts.has("unicode", "TEXTINPUT"):
            insight["text"] = True
        if facts.reads_mouse and (screen := machine.display.surface()):
            buttons = self._buttons()
            spots = [*machine.labels.spots(), *(rect.center for _, rect in buttons)]
            inside = filter(screen.get_rect().collidepoint, dict.fromkeys(spots))
            insight["screen"] = screen.get_size()
            insight["buttons"] = list(dict(buttons))[:_MOST_SPOTS]
            insight["spots"] = list(inside)[:_MOST_SPOTS]
        return insight

    def _keys(self) -> list[str]:
        devices, facts = self._machine.devices, self._facts
        if self._named_keys[0] != len(facts.words):
            self._named_keys = len(facts.words), devices.keys.named_in(facts)
        keys, known = list(self._named_keys[1]), devices.keys.by_code
        if len(devices.polled) <= _MOST_POLLED:
            keys += sorted(known[code].name for code in devices.polled if code in known)
        if set(keys) <= {"escape"} and facts.has("KEYDOWN", "KEYUP", "on_key_down", "get_pressed"):
            keys += ["space", "return"]  # "Press any key."
        if facts.reads_mouse:
            keys += ["mouse_left", "mouse_right"] if facts.reads_right_button else ["mouse_left"]
        return list(dict.fromkeys(keys))

    def _buttons(self) -> list[tuple[str, Any]]:
        screen, labels = self._machine.display.surface(), self._machine.labels
        if not screen:
            return []
        shown = labels.on(screen)
        taken = [rect for _, rect in shown]
        captioned = [
            (caption_of(it), pygame.Rect(x - w / 2, y - h / 2, w, h))
            for it, (x, y, w, h) in self._entities.placed(is_button)
        ]
        return shown + [it for it in captioned if it[0] and it[1].collidelist(taken) < 0]

    def find_button(self, label: str) -> list[int]:
        """Where to click. Letter case and marks such as `> Start <` don't matter."""
        buttons = self._buttons()
        for spell in (str, _bare):
            for text, rect in buttons:
                if spell(text) == spell(label):
                    return list(rect.center)
        if not self._facts.reads_mouse:
            raise Refusal("the game doesn't read the mouse, so it has no buttons: tap a key")
        others = ", ".join(f"`{text}`" for text in list(dict(buttons))[:12]) or "none"
        raise Refusal(f"no button says {label!a} now; there is {others}")


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", text.casefold()))) or text
