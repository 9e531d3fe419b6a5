"""Takes all that would differ from run to run from the seed."""

from __future__ import annotations

import builtins
import gc
import os
import random
import sys
import uuid
import weakref
from typing import Any

import pygame

from ._patches import put, replace
from ._sources import Sources


class Randomness:
    def __init__(self) -> None:
        self._entropy = random.Random(0)
        self._serials: dict[int, tuple[int, object]] = {}
        self._hashed = 0

    def seed(self, seed: int) -> None:
        self._entropy.seed(f"entropy {seed}")
        random.seed(seed)
        # If it is imported later, it seeds itself from `os.urandom`.
        if numpy := sys.modules.get("numpy.random"):
            numpy.seed(self._entropy.getrandbits(32))

    def install(self, sources: Sources) -> None:
        seed = random.Random.seed

        def seed_from_entropy(generator: random.Random, a: Any = None, version: int = 2) -> None:
            seed(generator, self._entropy.getrandbits(128) if a is None else a, version)

        put(random.Random, "seed", seed_from_entropy)
        replace(random, "seed", vars(random)["_inst"].seed)
        replace(os, "urandom", self._entropy.randbytes)
        replace(os, "getrandom", lambda size, flags=0: self._entropy.randbytes(size))
        replace(uuid, "uuid1", lambda *_, **__: uuid.UUID(bytes=os.urandom(16), version=1))
        self._order_sets(sources)
        # Observing allocates too, so left to itself the collector would run at other moments.
        gc.disable()

    def _order_sets(self, sources: Sources) -> None:
        """An object's usual hash is its address. Hashing in Python is slow, so it is rationed."""

        def serial(thing: object) -> int:
            known = self._serials.get(id(thing))
            return known[0] if known else self._number(thing)

        pygame.sprite.AbstractGroup.__hash__ = serial
        if not sources.facts.has_sets:
            return
        pygame.sprite.Sprite.__hash__ = serial
        build_class = builtins.__build_class__

        def build_ordered_class(body: Any, name: str, /, *bases: Any, **keywords: Any) -> Any:
            made = build_class(body, name, *bases, **keywords)
            is_by_address = getattr(made, "__hash__", None) is object.__hash__
            is_own = isinstance(made, type) and sources.is_own(body.__code__.co_filename)
            if is_by_address and is_own:
                put(made, "__hash__", serial)
            return made

        put(builtins, "__build_class__", build_ordered_class)

    def _number(self, thing: object) -> int:
        key, serials = id(thing), self._serials
        try:
            keeper: object = weakref.ref(thing, lambda _: serials.pop(key, None))
        except TypeError:
            keeper = thing  # Kept for ever, so that no other gets its address.
        self._hashed += 1
        serials[key] = self._hashed, keeper
        return self._hashed


def collect_garbage(frame: int) -> None:
    if frame % 32 == 0:
        gc.collect(0 if frame % 512 else 1 if frame % 8192 else 2)
