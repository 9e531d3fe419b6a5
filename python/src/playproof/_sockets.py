"""Requests and replies over TCP. It is slow to import, so other games don't load it."""

import hmac
import ipaddress
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from playproof._streams import Streams


def token() -> str:
    """The secret shared with Playproof, or the empty string."""
    return os.environ.get("PLAYPROOF_TOKEN", "")


def is_same_token(presented: str, wanted: str) -> bool:
    """Compare in a time that gives nothing away."""
    return hmac.compare_digest(presented.encode(), wanted.encode())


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
