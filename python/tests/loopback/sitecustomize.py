"""Keeps Dask on loopback. It would find its own address by aiming at a public one."""

import os
import sys

from distributed.comm.inproc import global_manager


def refuse_other_hosts(event, arguments):
    is_aimed = event in ("socket.connect", "socket.bind") and isinstance(arguments[1], tuple)
    if is_aimed and arguments[1][0] not in ("127.0.0.1", "::1"):
        raise SystemExit(f"{event} to {arguments[1]} was stopped: tests stay on loopback")


global_manager._ip = "127.0.0.1"
sys.addaudithook(refuse_other_hosts)

# A cluster's machines have the program, but not the Python package.
if os.environ.pop("WITHOUT_PLAYPROOF", ""):
    sys.modules["playproof"] = None
