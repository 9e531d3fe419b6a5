"""Has Linux refuse writes outside the scratch folder, for C libraries that no wrapper covers."""

from __future__ import annotations

import ctypes
import os
import struct
import sys

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_PR_SET_NO_NEW_PRIVS = 38
_WRITE_FILE, _REMOVE_AND_MAKE, _REFER, _TRUNCATE = 1 << 1, 0x1FF << 4, 1 << 13, 1 << 14


def confine_writes(scratch: str) -> None:
    """It does nothing where the system has no Landlock."""
    if sys.platform == "linux":
        libc = ctypes.CDLL(None)

        def call(*args: object) -> int:
            return int(
                libc.syscall(*[ctypes.c_long(it) if isinstance(it, int) else it for it in args])
            )

        # The first version forbids moving a file to another folder, even where writes are allowed.
        version = call(_CREATE_RULESET, None, 0, _ASK_VERSION)
        if version < 2:
            return
        writes = _WRITE_FILE | _REMOVE_AND_MAKE | _REFER | (_TRUNCATE if version > 2 else 0)
        rules = call(_CREATE_RULESET, struct.pack("Q", writes), 8, 0)
        if rules < 0:
            return
        for path, access in ((scratch, writes), ("/dev/shm", writes), ("/dev/null", _WRITE_FILE)):
            if os.path.exists(path):
                place = os.open(path, os.O_PATH)
                call(_ADD_RULE, rules, _PATH_BENEATH, struct.pack("=Qi", access, place), 0)
                os.close(place)
        libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        call(_RESTRICT_SELF, rules, 0)
        os.close(rules)
