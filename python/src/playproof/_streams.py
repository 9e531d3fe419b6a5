"""Where requests come from and replies go."""

import functools
import io
import ipaddress
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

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


def token() -> str:
    """The secret shared with Playproof, or the empty string."""
    return os.environ.get("PLAYPROOF_TOKEN", "")


def admit(address: str) -> tuple[str, int]:
    """Give the host and port of an address that may be used. It opens no socket."""
    host, colon, port = address.rpartition(":")
    if not (port.isascii() and port.isdigit() and int(port) < 65536) or (colon and not host):
        raise SystemExit(f"playproof: `{address}` is not an address: write PORT or HOST:PORT")
    host = "127.0.0.1" if host.lower() in ("", "localhost") else host.strip("[]")
    try:
        is_loopback = ipaddress.ip_address(host).is_loopback
    except ValueError:
        is_loopback = False
    if not is_loopback and not (os.environ.get("PLAYPROOF_ALLOW_REMOTE") == "1" and token()):
        raise SystemExit(
            f"playproof: `{address}` is not a loopback address: "
            "it needs PLAYPROOF_ALLOW_REMOTE=1 and a token in PLAYPROOF_TOKEN"
        )
    return host, int(port)


def listen(address: str) -> socket.socket:
    """Listen at an address, and say which port that came to."""
    host, port = admit(address)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family)
    shown = f"[{host}]" if ":" in host else host
    print(f"playproof: listening on {shown}:{listener.getsockname()[1]}", file=sys.stderr)
    return listener


def connect(address: str) -> Streams:
    """The streams of a new connection. It lasts as long as they do, to tell of a late error."""
    with socket.create_connection(admit(address)) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection.makefile("rb"), connection.makefile("wb")


@contextmanager
def over(connection: socket.socket) -> Iterator[Streams]:
    """The streams of a connection, which is closed with them."""
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with connection, connection.makefile("rb") as reader, connection.makefile("wb") as writer:
        yield reader, writer
