"""Requests and replies over the standard streams."""

import functools
import io
import os
import sys
from contextlib import suppress

Streams = tuple[io.BufferedIOBase, io.BufferedIOBase]


def _inherited() -> set[int]:
    found = set()
    for name in os.listdir("/dev/fd") if os.path.isdir("/dev/fd") else ():
        with suppress(OSError):
            if os.get_inheritable(int(name)):
                found.add(int(name))
    return found


# A shell or `make` may leave descriptors open that are nothing of the game's.
INHERITED = _inherited()


@functools.cache
def claim_standard_streams() -> Streams:
    """Keep the real streams for the protocol, and leave the game harmless ones.

    This swaps descriptors, so it covers C code, child processes and text that is still buffered.
    With no input, a debugger's prompt fails at once instead of waiting for ever.
    """
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    return streams
