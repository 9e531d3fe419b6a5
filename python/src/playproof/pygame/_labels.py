"""Where to click: on rendered text, and on rects that the mouse is tested against."""

from __future__ import annotations

import builtins
import contextlib
import functools
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import pygame

from ._instrument import BLIT, HIT, PAINT
from ._patches import put, replace
from ._shade import Shade

_MOST_PARTS = 100
_DEEPEST = 4
_LONGEST_LABEL = 60
_COLOUR_TOLERANCE = 120
_CAPTIONS = ("text", "label", "caption", "title", "text_input")


class _Sheet:
    """What is known of a surface: its text, or which other sheets were drawn on it."""

    __slots__ = ("colour", "parts", "reference", "size", "text")

    def __init__(self, size: tuple[int, int], reference: object) -> None:
        self.size, self.reference = size, reference
        self.text = ""
        self.colour: Any = None
        self.parts: dict[object, tuple[_Sheet, Any, int]] = {}


class Labels:
    def __init__(self, pointer: Callable[[], tuple[int, int]], shade: Shade) -> None:
        self.frame = 0
        self._pointer, self._shade = pointer, shade
        shade.on_wipe = self._forget
        self._sheets: dict[int, _Sheet] = {}
        self._tested: dict[tuple[int, ...], None] = {}
        self._tested_in = -1

    def on(self, screen: Any) -> list[tuple[str, Any]]:
        """The texts that can be seen, each with its rect."""
        sheet = self._sheets.get(id(screen))
        found: list[tuple[str, Any]] = []
        placed = _placed(sheet, screen.get_rect(), self.frame, 0) if sheet else []
        newer: dict[int, list[Any]] = {}
        for label, rect, frame in sorted(placed, key=lambda it: -it[2]):
            rect = rect.clip(screen.get_rect())
            is_covered = any(rect.collidelist(it) >= 0 for at, it in newer.items() if at > frame)
            if rect and not is_covered and (frame == self.frame or _shows(screen, rect, label)):
                found.append((label.text, rect))
                newer.setdefault(frame, []).append(rect)
        # Text that is tested against the mouse is a button. The same words elsewhere are a title.
        tested = [pygame.Rect(it) for it in self._tested]
        return sorted(found, key=lambda it: (it[1].collidelist(tested) < 0, it[1].y, it[1].x))

    def spots(self) -> list[tuple[int, int]]:
        return [pygame.Rect(it).center for it in self._tested]

    def _sheet(self, surface: Any) -> _Sheet:
        key, sheets = id(surface), self._sheets
        if key not in sheets:
            reference = weakref.ref(surface, lambda _: sheets.pop(key, None))
            sheets[key] = _Sheet(surface.get_size(), reference)
        return sheets[key]

    def _label(self, surface: Any, text: Any, colour: Any) -> None:
        text = " ".join(text.split()) if isinstance(text, str) else ""
        if 0 < len(text) <= _LONGEST_LABEL and text.isprintable():
            sheet = self._sheet(surface)
            sheet.text, sheet.colour = text, colour

    def _place(self, target: Any, source: Any, at: Any, size: Any = None) -> None:
        if isinstance(target, pygame.Surface) and target is not source:
            sheet, parts = self._sheets[id(source)], self._sheet(target).parts
            corner = tuple(at[0] if hasattr(at[0], "__len__") else (at[0], at[1]))
            key = sheet.text or id(sheet), corner
            parts.pop(key, None)
            parts[key] = sheet, (*corner, *(size or sheet.size)), self.frame
            if len(parts) > _MOST_PARTS:
                del parts[next(iter(parts))]

    def _forget(self, surface: Any) -> None:
        if sheet := self._sheets.get(id(surface)):
            sheet.parts.clear()

    def _make_way(self, screen: Any, source: Any, at: Any) -> None:
        """Text is really drawn, and stands out from the pixels that were left as they were."""
        self._shade.lift()
        sheet = self._sheets[id(source)]
        if self._shade.has_hidden and sheet.text:
            with contextlib.suppress(ValueError, TypeError, IndexError):
                opposite = [255 * (it < 128) for it in pygame.Color(sheet.colour)[:3]]
                screen.fill(opposite, (at[0], at[1], *sheet.size))

    def _hit(self, shape: Any, *point: Any) -> Any:
        is_hit = shape.collidepoint(*point)
        place = point if len(point) == 2 else point[0]
        if type(place) in (tuple, list, pygame.Vector2) and tuple(place) == self._pointer():
            if self._tested_in != self.frame:
                self._tested, self._tested_in = {}, self.frame
            if hasattr(shape, "topleft") and hasattr(shape, "size"):
                self._tested[(*shape.topleft, *shape.size)] = None
        return is_hit

    def install(self, follows_text: bool) -> None:
        sheets, shade = self._sheets, self._shade

        def blit(target: Any, source: Any, at: Any, *rest: Any) -> Any:
            if id(source) not in sheets:
                return target.blit(source, at, *rest)
            if target is shade.screen:
                self._make_way(target, source, at)
            drawn = target.blit(source, at, *rest)
            self._place(target, source, at)
            return drawn

        def paint(target: Any, source: Any, at: Any, *rest: Any) -> None:
            if id(source) in sheets:
                blit(target, source, at, *rest)
            elif target is shade.hidden and not rest:
                # Nearly all calls end here, where even unpacking nothing shows.
                shade.stand_in.blit(source, at)
            elif target is shade.screen and not shade.is_down and _covers(target, source, at, rest):
                shade.wiped(target).blit(source, at, *rest)
            else:
                shade.target(target).blit(source, at, *rest)

        draw = pygame.sprite.AbstractGroup.draw

        def draw_group(group: Any, surface: Any, *rest: Any, **keywords: Any) -> Any:
            with_text = [it for it in group.sprites() if id(getattr(it, "image", 0)) in sheets]
            for sprite in with_text if surface is shade.screen else ():
                self._make_way(surface, sprite.image, sprite.rect)
            drawn = draw(group, surface, *rest, **keywords)
            for sprite in with_text:
                self._place(surface, sprite.image, sprite.rect)
            return drawn

        setattr(builtins, BLIT, blit)
        setattr(builtins, PAINT, paint)
        setattr(builtins, HIT, self._hit)
        if not follows_text:
            return
        put(pygame.sprite.AbstractGroup, "draw", draw_group)
        for name in ("scale", "smoothscale", "scale_by", "smoothscale_by", "scale2x", "rotozoom"):
            replace(pygame.transform, name, self._scaling(getattr(pygame.transform, name, None)))
        self._install_fonts()

    def _scaling(self, scale: Any) -> Any:
        def scaled(surface: Any, *rest: Any, **keywords: Any) -> Any:
            result = scale(surface, *rest, **keywords)
            if id(surface) in self._sheets:
                self._place(result, surface, (0, 0), result.get_size())
            return result

        return scaled

    def _install_fonts(self) -> None:
        font: Any = pygame.font.Font

        def render(face: Any, *args: Any, **keywords: Any) -> Any:
            surface = font.render(face, *args, **keywords)
            named = dict(zip(("text", "antialias", "color"), args), **keywords)
            self._label(surface, named.get("text"), named.get("color"))
            return surface

        replace(pygame.font, "Font", type("Font", (font,), {"render": render}))
        if freetype := getattr(pygame, "freetype", None):
            self._install_freetype(freetype, freetype.Font)

    def _install_freetype(self, freetype: Any, font: Any) -> None:
        def render(face: Any, text: Any, fgcolor: Any = None, *rest: Any, **keywords: Any) -> Any:
            result = font.render(face, text, fgcolor, *rest, **keywords)
            self._label(result[0], text, fgcolor or face.fgcolor)
            return result

        def render_to(face: Any, surf: Any, dest: Any, *rest: Any, **keywords: Any) -> Any:
            surface, _ = render(face, *rest, **keywords)
            if id(surface) in self._sheets and surf is self._shade.screen:
                self._make_way(surf, surface, dest)
            rect = font.render_to(face, surf, dest, *rest, **keywords)
            if id(surface) in self._sheets:
                self._place(surf, surface, dest)
            return rect

        replace(freetype, "Font", type("Font", (font,), {"render": render, "render_to": render_to}))


@functools.lru_cache(maxsize=1024)
def is_button(kind: type) -> bool:
    return any("button" in it.__name__.lower() for it in kind.__mro__)


def caption_of(button: Any) -> str:
    """A button whose text was lost on its way to the screen may still hold it."""
    is_shown = hasattr(button, "__dict__") and getattr(button, "visible", True)
    texts = (getattr(button, name, None) for name in _CAPTIONS if is_shown)
    return " ".join(next((it for it in texts if isinstance(it, str)), "").split())


def _covers(screen: Any, source: Any, at: Any, rest: tuple[Any, ...]) -> bool:
    """Whether a blit leaves nothing of what was on the screen."""
    if rest or type(source) is not pygame.Surface or source.get_width() < screen.get_width():
        return False
    is_opaque = source.get_alpha() in (None, 255) and source.get_colorkey() is None
    try:
        rect = source.get_rect(topleft=(at[0], at[1]))
    except (TypeError, IndexError):
        return False
    if not (is_opaque and rect.contains(screen.get_rect())):
        return False
    if not source.get_masks()[3]:
        return True
    # Pictures without holes often have a channel for them.
    width, height = source.get_size()
    samples = [(width * x // 6, height * y // 6) for x in (1, 3, 5) for y in (1, 3, 5)]
    return all(source.get_at(it).a == 255 for it in samples)


def _placed(sheet: _Sheet, rect: Any, frame: int, depth: int) -> Iterator[tuple[_Sheet, Any, int]]:
    """The labels of a sheet that fills `rect`, each with the frame in which it was put there."""
    if sheet.text:
        yield sheet, rect, frame
    if depth < _DEEPEST and all(sheet.size):
        wide, high = rect.width / sheet.size[0], rect.height / sheet.size[1]
        for part, (x, y, width, height), drawn in sheet.parts.values():
            inner = pygame.Rect(rect.x + x * wide, rect.y + y * high, width * wide, height * high)
            yield from _placed(part, inner, min(frame, drawn), depth + 1)


def _shows(screen: Any, rect: Any, label: _Sheet) -> bool:
    """Whether text that was drawn in an earlier frame has not been painted over."""
    try:
        red, green, blue, _ = pygame.Color(label.colour)
    except (ValueError, TypeError):
        return False
    points = [(x, rect.centery) for x in range(rect.left, min(rect.right, rect.left + 120))]
    gaps = (
        abs(r - red) + abs(g - green) + abs(b - blue) for r, g, b, _ in map(screen.get_at, points)
    )
    return len({gap < _COLOUR_TOLERANCE for gap in gaps}) == 2
