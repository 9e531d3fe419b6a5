"""The virtual mixer's sounds and channels."""

from __future__ import annotations

import io
import math
import os
from typing import TYPE_CHECKING, Any

from ._threads import MILLISECOND, SECOND

if TYPE_CHECKING:
    from ._mixer import Mixer


class Track:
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
        self.end_event, Track.have_end_events = kind, True


def loudness(value: float) -> float:
    return int(min(max(value, 0), 1) * 128) / 128


class Sound:
    _mixer: Mixer

    def __init__(self, file: Any = None, *, buffer: Any = None, array: Any = None) -> None:
        rate, bits, channels = self._mixer.need_init()
        self._loudness = 1.0
        self._file: Any = None
        self._data = array if array is not None else buffer if buffer is not None else file
        if isinstance(self._data, Sound):
            vars(self).update(vars(self._data))
        elif isinstance(self._data, (str, os.PathLike)):
            self._file, self._length = self._data, self._mixer.length_of(self._data)
        elif hasattr(self._data, "read"):
            # SDL closes the file that it is given.
            self._file = self._data.read()
            self._length = self._mixer.length_of(io.BytesIO(self._file))
        elif array is not None:
            self._length = len(array) * SECOND // rate
        else:
            size = memoryview(self._data).nbytes
            self._length = size * 8 * SECOND // (rate * abs(bits) * channels)

    def _decoded(self) -> Any:
        file = io.BytesIO(self._file) if isinstance(self._file, bytes) else self._file
        return self._mixer.decode(self._mixer.locate(file))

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
        self._loudness = loudness(value)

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

    def _track(self) -> Track:
        self._mixer.settle()
        return self._mixer.tracks[self.id] if self.id < len(self._mixer.tracks) else Track()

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
        self._track().volume = loudness(left) if right is None else 1.0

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
