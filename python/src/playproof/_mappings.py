"""Keeps forks of forks quick on Linux. It needs only the standard library of Python 3.9.

For each mapping that has been written to, a fork costs the kernel some work per living ancestor.
Most such mappings are the data of libraries, which is written once as they load. Backed by a file
in memory, they count as unwritten again.
"""

from __future__ import annotations

import contextlib
import ctypes
import gc
import mmap
import os
import re
import sys

_MAP_FIXED = 0x10
_LARGEST = 4 << 20
_MAPPING = re.compile(
    rb"^(\w+)-(\w+) r([-w])-p \S+ \S+ \S+ +(/.*\.so[.\d]*)\n(?:[A-Z].*\n)*?Anonymous: +(\d+)",
    re.MULTILINE,
)
# Their data may change while it is being copied.
_BUSY = re.compile(rb"/(ld-|libc[.-]|libdl|libpthread|libpython|libffi|_ctypes|mmap)|alloc|san\.")


def clean_library_data() -> None:
    """Call it where no other thread runs. Where the system won't have it, forks are just slower."""
    if sys.platform == "linux":
        was_collecting = gc.isenabled()
        gc.disable()
        with contextlib.suppress(OSError, AttributeError):
            copies = os.memfd_create("library data")
            try:
                _move_to(copies)
            finally:
                os.close(copies)
        if was_collecting:
            gc.enable()


def _move_to(copies: int) -> None:
    with open("/proc/self/smaps", "rb") as file:
        mappings = _MAPPING.findall(file.read())
    libc, offset = ctypes.CDLL(None), 0
    address, length, number = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
    libc.mmap.argtypes = address, length, number, number, number, ctypes.c_long
    libc.write.argtypes = number, address, length
    for first, end, mode, path, written in mappings:
        start, size, is_writable = int(first, 16), int(end, 16) - int(first, 16), mode == b"w"
        if int(written) and size <= _LARGEST and not (is_writable and _BUSY.search(path)):
            if libc.write(copies, start, size) != size:
                return
            access = mmap.PROT_READ | (mmap.PROT_WRITE if is_writable else 0)
            libc.mmap(start, size, access, mmap.MAP_PRIVATE | _MAP_FIXED, copies, offset)
            offset += size
