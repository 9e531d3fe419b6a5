"""The virtual mixer's music."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import pygame

from ._sounds import Track, loudness
from ._threads import MILLISECOND, SECOND

if TYPE_CHECKING:
    from ._mixer import Mixer

# For music that SDL can't measure, or can play only with a synthesiser that may not be there.
_USUAL_MUSIC = 120 * SECOND


class _Piece:
    """Measuring music is slow, and is put off until it has played for long enough to matter."""

    def __init__(self, mixer: Mixer, file: Any) -> None:
        self._mixer, self._file = mixer, file
        self._measured: int | None = None
        self._least = 0
        if not hasattr(file, "read"):
            path = mixer.locate(file)
            if not os.path.isfile(path):
                raise pygame.error(f"No such file or directory: '{os.fsdecode(file)}'.")
            # No format takes more than a megabyte for a second.
            self._file = os.path.abspath(file)
            self._least = os.path.getsize(path) * SECOND // 1_000_000
        self.skipped = 0

    @property
    def _length(self) -> int:
        if self._measured is None:
            if (
                self._mixer.scheduler.now - self._mixer.music.track.start
                < self._least - self.skipped
            ):
                return self._least - self.skipped
            try:
                self._measured = self._mixer.length_of(self._file)
            except (pygame.error, OSError, ValueError):
                self._measured = _USUAL_MUSIC
        return max(self._measured - self.skipped, MILLISECOND)


class Music:
    def __init__(self, mixer: Mixer) -> None:
        self.track = Track()
        self._mixer, self._scheduler = mixer, mixer.scheduler
        self._loaded: _Piece | None = None

    def load(self, filename: Any, namehint: str = "") -> None:
        self.unload()
        self._loaded = _Piece(self._mixer, filename)

    def unload(self) -> None:
        self._mixer.need_init()
        self._loaded = self.track.sound = self.track.queued = None

    def play(self, loops: int = 0, start: float = 0.0, fade_ms: int = 0) -> None:
        self._mixer.need_init()
        if self._loaded is None:
            raise pygame.error("music not loaded")
        self._loaded.skipped = round(start * SECOND)
        self.track.play(self._loaded, loops, 0, self._scheduler.now)

    def queue(self, filename: Any, namehint: str = "", loops: int = 0) -> None:
        self.track.queued = _Piece(self._mixer, filename)

    def stop(self) -> None:
        self._mixer.need_init()
        self._mixer.halt(self.track)

    def pause(self) -> None:
        self.track.pause(self._scheduler.now)

    def unpause(self) -> None:
        self.track.unpause(self._scheduler.now)

    def rewind(self) -> None:
        self.set_pos(0)

    def set_pos(self, position: float) -> None:
        self.track.start = self._scheduler.now - round(position * SECOND)

    def fadeout(self, time: int) -> None:
        self.track.fade(time, self._scheduler.now)

    def get_busy(self) -> bool:
        self._mixer.need_init()
        self._mixer.pacing.ask(20)
        self._mixer.settle([self.track])
        return self.track.sound is not None and self.track.paused is None

    def get_pos(self) -> int:
        self._mixer.settle([self.track])
        now = self._scheduler.now if self.track.paused is None else self.track.paused
        return (now - self.track.start) // MILLISECOND if self.track.sound else -1

    def set_volume(self, volume: float) -> None:
        self._mixer.need_init()
        self.track.volume = loudness(volume)

    def get_volume(self) -> float:
        return self.track.volume

    def set_endevent(self, kind: int = 0) -> None:
        self.track.set_end_event(kind)

    def get_endevent(self) -> int:
        return self.track.end_event
