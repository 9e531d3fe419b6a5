"""A mixer that plays nothing, and whose sounds last as long as they should in virtual time."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import pygame

from ._events import Events
from ._music import Music
from ._pacing import Pacing
from ._patches import put, replace, replace_all
from ._sounds import Channel, Sound, Track
from ._threads import SECOND, Scheduler

_DEFAULT = (44_100, -16, 2)
_CHANNELS = 8


class Mixer:
    def __init__(
        self,
        scheduler: Scheduler,
        pacing: Pacing,
        events: Events,
        locate: Callable[[Any], Any],
        cache: str,
    ) -> None:
        self.scheduler, self.pacing, self.events, self.locate = scheduler, pacing, events, locate
        real = pygame.mixer
        self._open, self._close, self._sound = real.init, real.quit, real.Sound
        self._is_decoding = False
        self.format: tuple[int, int, int] | None = None
        self.tracks = [Track() for _ in range(_CHANNELS)]
        self.music = Music(self)
        self._preferred = _DEFAULT
        self._reserved = 0
        self._cache = cache

    def need_init(self) -> tuple[int, int, int]:
        if self.format is None:
            raise pygame.error("mixer not initialized")
        return self.format

    def decode(self, *args: Any, **keywords: Any) -> Any:
        """A sound of SDL's own mixer, which is good until `stop_decoding`."""
        if not self._is_decoding:
            os.putenv("SDL_AUDIODRIVER", "dummy")
            self._open(*_DEFAULT, 256)
            self._is_decoding = True
        return self._sound(*args, **keywords)

    def stop_decoding(self) -> None:
        """SDL's mixer has a thread. A fork would lose it, perhaps while it holds a lock."""
        if self._is_decoding:
            self._close()
            self._is_decoding = False

    def length_of(self, file: Any) -> int:
        """Decoding is slow, so what it tells is kept for later episodes."""
        path = self.locate(file)
        if not (isinstance(path, (str, bytes, os.PathLike)) and os.path.isfile(path)):
            return round(float(self.decode(path).get_length()) * SECOND)
        status = os.stat(path)
        note = os.path.join(self._cache, f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}")
        if not os.path.exists(note):
            length = round(self.decode(os.fsdecode(path)).get_length() * SECOND)
            with open(note, "w") as kept:
                kept.write(str(length))
        with open(note) as kept:
            return int(kept.read())

    def settle(self, tracks: list[Track] | None = None) -> None:
        """End what has played out, by default on the channels."""
        for number, track in enumerate(tracks or self.tracks):
            while track.sound and track.paused is None and track.end() <= self.scheduler.now:
                end, queued = int(track.end()), track.queued
                self.halt(track, number)
                if queued:
                    track.play(queued, 0, 0, end)

    def halt(self, track: Track, number: int = 0) -> None:
        if track.sound and track.end_event:
            self.events.add(track.end_event, code=number)
        track.sound = track.queued = track.paused = None

    def _pump(self) -> None:
        self.stop_decoding()
        if Track.have_end_events:
            self.settle()
            if self.music.track.end_event:
                self.settle([self.music.track])

    def pre_init(
        self, frequency: int = 0, size: int = 0, channels: int = 0, *_: Any, **__: Any
    ) -> None:
        self._preferred = (frequency or _DEFAULT[0], size or _DEFAULT[1], channels or _DEFAULT[2])

    def init(
        self, frequency: int = 0, size: int = 0, channels: int = 0, *_: Any, **__: Any
    ) -> None:
        rate, bits, count = self._preferred
        self.format = self.format or (frequency or rate, size or bits, channels or count)

    def quit(self) -> None:
        self.format, self.music.track = None, Track()
        self.tracks = [Track() for _ in range(_CHANNELS)]

    def get_init(self) -> tuple[int, int, int] | None:
        return self.format

    def channels(self) -> list[Channel]:
        self.need_init()
        self.settle()
        return [Channel(number) for number in range(len(self.tracks))]

    def stop(self) -> None:
        for channel in self.channels():
            channel.stop()

    def pause(self) -> None:
        for channel in self.channels():
            channel.pause()

    def unpause(self) -> None:
        for channel in self.channels():
            channel.unpause()

    def fadeout(self, time: int) -> None:
        for channel in self.channels():
            channel.fadeout(time)

    def get_busy(self) -> bool:
        self.pacing.ask(20)
        self.settle()
        return any(track.sound for track in self.tracks)

    def set_num_channels(self, count: int) -> None:
        self.tracks = (self.tracks + [Track() for _ in range(count)])[:count]

    def get_num_channels(self) -> int:
        return len(self.tracks)

    def set_reserved(self, count: int) -> int:
        self._reserved = count
        return count

    def find_channel(self, force: bool = False) -> Channel | None:
        self.need_init()
        self.settle()
        numbers = range(self._reserved, len(self.tracks))
        free = next((it for it in numbers if not self.tracks[it].sound), None)
        if free is None and force:
            free = min(numbers, key=lambda it: self.tracks[it].start, default=None)
        return None if free is None else Channel(free)

    def install(self, has_arrays: bool) -> None:
        Sound._mixer = Channel._mixer = self
        self.events.sources.append(self._pump)
        mixer = pygame.mixer
        replace_all(mixer, self, "pre_init init quit get_init stop pause unpause fadeout get_busy")
        replace_all(mixer, self, "set_num_channels get_num_channels set_reserved find_channel")
        # pygame.init looks for these.
        for name in ("_internal_mod_init", "__PYGAMEinit__"):
            put(mixer, name, self.init)
        for kind in (Sound, Channel):
            replace(mixer, kind.__name__, kind)
            put(mixer, f"{kind.__name__}Type", kind)
        replace_all(mixer.music, self.music, "load unload play queue stop pause unpause rewind")
        replace_all(mixer.music, self.music, "fadeout get_busy get_pos set_pos")
        replace_all(mixer.music, self.music, "set_volume get_volume set_endevent get_endevent")
        if has_arrays and type(pygame.sndarray) is type(pygame):
            samples = pygame.sndarray.array
            replace(pygame.sndarray, "make_sound", lambda array: Sound(array=array))
            for name in ("array", "samples"):
                replace(pygame.sndarray, name, lambda sound: sound._samples(samples))
