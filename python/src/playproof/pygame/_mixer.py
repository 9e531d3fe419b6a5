"""A mixer that plays nothing, and whose sounds last as long as they should in virtual time."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from typing import Any

import pygame

from ._events import Events
from ._pacing import Pacing
from ._patches import put, replace, replace_all
from ._threads import MILLISECOND, SECOND, Scheduler

_DEFAULT = (44_100, -16, 2)
_CHANNELS = 8
# For music that SDL can't measure, or can play only with a synthesiser that may not be there.
_USUAL_MUSIC = 120 * SECOND


def open_decoder() -> bool:
    """SDL's mixer still reads the files. Opened before the first fork, it has no thread in play."""
    try:
        pygame.mixer.init(*_DEFAULT, 32_768)
    except (pygame.error, NotImplementedError):
        return False
    return True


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
        self.decode = pygame.mixer.Sound
        self.format: tuple[int, int, int] | None = None
        self.tracks = [_Track() for _ in range(_CHANNELS)]
        self.music = _Music(self)
        self._preferred = _DEFAULT
        self._reserved = 0
        self._cache = cache

    def need_init(self) -> tuple[int, int, int]:
        if self.format is None:
            raise pygame.error("mixer not initialized")
        return self.format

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

    def settle(self, tracks: list[_Track] | None = None) -> None:
        """End what has played out, by default on the channels."""
        for number, track in enumerate(tracks or self.tracks):
            while track.sound and track.paused is None and track.end() <= self.scheduler.now:
                end, queued = int(track.end()), track.queued
                self.halt(track, number)
                if queued:
                    track.play(queued, 0, 0, end)

    def halt(self, track: _Track, number: int = 0) -> None:
        if track.sound and track.end_event:
            self.events.add(track.end_event, code=number)
        track.sound = track.queued = track.paused = None

    def _pump(self) -> None:
        if _Track.have_end_events:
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
        self.format, self.music.track = None, _Track()
        self.tracks = [_Track() for _ in range(_CHANNELS)]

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
        self.tracks = (self.tracks + [_Track() for _ in range(count)])[:count]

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


class _Track:
    """What one channel, or the music, is playing."""

    have_end_events = False

    def __init__(self) -> None:
        self.sound: Any = None
        self.queued: Any = None
        self.paused: int | None = None
        self.start = self.loops = self.end_event = 0
        self.limit = math.inf
        self.volume = 1.0

    def play(self, sound: Any, loops: int, most: int, now: int) -> None:
        self.sound, self.loops, self.start, self.queued, self.paused = sound, loops, now, None, None
        self.limit = most * MILLISECOND if most > 0 else math.inf

    def end(self) -> float:
        length = math.inf if self.loops < 0 else (self.loops + 1) * self.sound._length
        return self.start + min(length, self.limit)

    def pause(self, now: int) -> None:
        self.paused = now if self.paused is None else self.paused

    def unpause(self, now: int) -> None:
        self.start, self.paused = (
            self.start + (0 if self.paused is None else now - self.paused),
            None,
        )

    def fade(self, milliseconds: int, now: int) -> None:
        self.limit = min(self.limit, now - self.start + milliseconds * MILLISECOND)

    def set_end_event(self, kind: int) -> None:
        self.end_event, _Track.have_end_events = kind, True


def _volume(value: float) -> float:
    return int(min(max(value, 0), 1) * 128) / 128


class Sound:
    _mixer: Mixer

    def __init__(self, file: Any = None, *, buffer: Any = None, array: Any = None) -> None:
        rate, bits, channels = self._mixer.need_init()
        self._loudness, self._file = 1.0, None
        self._data = array if array is not None else buffer if buffer is not None else file
        if isinstance(self._data, Sound):
            vars(self).update(vars(self._data))
        elif isinstance(self._data, (str, os.PathLike)) or hasattr(self._data, "read"):
            self._file, self._length = self._data, self._mixer.length_of(self._data)
        elif array is not None:
            self._length = len(array) * SECOND // rate
        else:
            size = memoryview(self._data).nbytes
            self._length = size * 8 * SECOND // (rate * abs(bits) * channels)

    def _decoded(self) -> Any:
        if hasattr(self._file, "seek"):
            self._data.seek(0)
        return self._mixer.decode(self._mixer.locate(self._file))

    def _samples(self, samples: Any) -> Any:
        if self._file is None:
            is_array = hasattr(self._data, "shape")
            return self._data.copy() if is_array else samples(self._mixer.decode(buffer=self._data))
        stereo = samples(self._decoded())
        return stereo[:, 0].copy() if self._mixer.need_init()[2] == 1 else stereo

    def _channels(self) -> list[Channel]:
        return [it for it in self._mixer.channels() if it.get_sound() is self]

    def play(self, loops: int = 0, maxtime: int = 0, fade_ms: int = 0) -> Channel | None:
        channel = self._mixer.find_channel()
        if channel:
            channel.play(self, loops, maxtime)
        return channel

    def stop(self) -> None:
        for channel in self._channels():
            channel.stop()

    def fadeout(self, time: int) -> None:
        for channel in self._channels():
            channel.fadeout(time)

    def set_volume(self, value: float) -> None:
        self._loudness = _volume(value)

    def get_volume(self) -> float:
        return self._loudness

    def get_num_channels(self) -> int:
        self._mixer.pacing.ask(20)
        return len(self._channels())

    def get_length(self) -> float:
        return self._length / SECOND

    def get_raw(self) -> bytes:
        return bytes(self._data if self._file is None else self._decoded().get_raw())

    def copy(self) -> Sound:
        return Sound(self)


class Channel:
    _mixer: Mixer

    def __init__(self, id: int) -> None:
        self._mixer.need_init()
        if not 0 <= id < len(self._mixer.tracks):
            raise IndexError("invalid channel index")
        self.id = id

    def _track(self) -> _Track:
        self._mixer.settle()
        return self._mixer.tracks[self.id] if self.id < len(self._mixer.tracks) else _Track()

    def play(self, sound: Sound, loops: int = 0, maxtime: int = 0, fade_ms: int = 0) -> None:
        if not isinstance(sound, Sound):
            raise TypeError(f"argument 1 must be pygame.mixer.Sound, not {type(sound).__name__}")
        self.stop()
        self._track().play(sound, loops, maxtime, self._mixer.scheduler.now)

    def queue(self, sound: Sound) -> None:
        if self.get_sound():
            self._track().queued = sound
        else:
            self.play(sound)

    def stop(self) -> None:
        self._mixer.halt(self._track(), self.id)

    def pause(self) -> None:
        self._track().pause(self._mixer.scheduler.now)

    def unpause(self) -> None:
        self._track().unpause(self._mixer.scheduler.now)

    def fadeout(self, time: int) -> None:
        self._track().fade(time, self._mixer.scheduler.now)

    def set_volume(self, left: float, right: float | None = None) -> None:
        self._track().volume = _volume(left) if right is None else 1.0

    def get_volume(self) -> float:
        return self._track().volume

    def set_source_location(self, angle: float, distance: float) -> None:
        """Nobody listens."""

    def get_busy(self) -> bool:
        self._mixer.pacing.ask(20)
        return self.get_sound() is not None

    def get_sound(self) -> Any:
        return self._track().sound

    def get_queue(self) -> Any:
        return self._track().queued

    def set_endevent(self, type: int = 0) -> None:
        self._track().set_end_event(type)

    def get_endevent(self) -> int:
        return self._track().end_event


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


class _Music:
    def __init__(self, mixer: Mixer) -> None:
        self.track = _Track()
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
        self.track.volume = _volume(volume)

    def get_volume(self) -> float:
        return self.track.volume

    def set_endevent(self, kind: int = 0) -> None:
        self.track.set_end_event(kind)

    def get_endevent(self) -> int:
        return self.track.end_event
