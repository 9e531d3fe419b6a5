"""Keeps the game offline. It may still talk to a server of its own, on loopback."""

from __future__ import annotations

import errno
import ipaddress
import os
import select
import socket
import weakref
from typing import Any

from ._blocked import Blocked, ours
from ._patches import put, replace
from ._threads import Scheduler

_select = select.select
_LOOPBACK = {socket.AF_INET: "127.0.0.1", socket.AF_INET6: "::1"}


class Network:
    def __init__(self, blocked: Blocked, scheduler: Scheduler) -> None:
        self._blocked, self._scheduler = blocked, scheduler
        self._own: dict[Any, tuple[weakref.ref[Any], Any]] = {}
        """By the port or path that the game knows: its socket, and where that really is."""
        self._used: weakref.WeakSet[Any] = weakref.WeakSet()

    def is_in_use(self) -> bool:
        """Whether a socket is open, which forks would share."""
        return any(it.fileno() >= 0 for it in self._used)

    def install(self, is_allowed: bool) -> None:
        for name in ("accept", "recv", "recv_into", "recvfrom"):
            put(socket.socket, name, self._giving_way(getattr(socket.socket, name)))
        for name, place in (("connect", 0), ("connect_ex", 0), ("sendto", -1), ("sendmsg", 3)):
            method = getattr(socket.socket, name, None)
            put(socket.socket, name, self._addressing(method, place, is_allowed))
        if is_allowed:
            return
        put(socket.socket, "bind", self._binding(socket.socket.bind))
        for name in ("getaddrinfo", "gethostbyname", "gethostbyname_ex"):
            replace(socket, name, self._resolving(getattr(socket, name)))
        replace(socket, "gethostbyaddr", lambda host: ("localhost", [], [host]))
        replace(socket, "getnameinfo", lambda address, _: (address[0], str(address[1])))

    def _giving_way(self, receive: Any) -> Any:
        def receive_in_turn(channel: Any, *args: Any) -> Any:
            timeout, scheduler = channel.gettimeout(), self._scheduler

            def is_ready() -> bool:
                return channel.fileno() < 0 or any(_select([channel], [], [], 0))

            if timeout != 0 and (len(scheduler.tasks) > 1 or self._own) and not is_ready():
                # Only a peer of the game's own answers in virtual time.
                deadline = scheduler.after(timeout) if self._own else None
                if not scheduler.wait(is_ready, deadline):
                    raise ours(socket.timeout("timed out"))
            return receive(channel, *args)

        return receive_in_turn

    def _addressing(self, method: Any, place: int, is_allowed: bool) -> Any:
        def send(channel: Any, *given: Any) -> Any:
            args = list(given)
            if not is_allowed and place < len(args):
                address = self._find_own(args[place])
                if address is None:
                    return self._refuse(method.__name__, args[place])
                args[place] = address
            self._used.add(channel)
            return method(channel, *args)

        return send

    def _refuse(self, method: str, address: Any) -> int:
        is_host = isinstance(address, tuple)
        shown = f"{address[0]}:{address[1]}" if is_host else os.fsdecode(address)
        self._blocked.attempt(f"a connection to {shown}", "allow_network")
        code = errno.ENETUNREACH if is_host and not _is_local(address[0]) else errno.ECONNREFUSED
        if method == "connect_ex":
            return code
        raise ours(OSError(code, os.strerror(code)))

    def _find_own(self, address: Any) -> Any:
        is_host = isinstance(address, tuple)
        if is_host and not _is_local(address[0]):
            return None
        reference, real = self._own.get(address[1] if is_host else address, (None, None))
        server = reference() if reference else None
        return real if server and server.fileno() >= 0 else None

    def _binding(self, bind: Any) -> Any:
        def bind_apart(channel: Any, address: Any) -> None:
            """A free port, since other episodes may be playing at the same time."""
            is_host = channel.family in _LOOPBACK
            bind(channel, (_LOOPBACK[channel.family], 0) if is_host else address)
            real = channel.getsockname()
            self._used.add(channel)
            for key in (address[1], real[1]) if is_host else (address,):
                self._own[key] = weakref.ref(channel), real

        return bind_apart

    def _resolving(self, resolve: Any) -> Any:
        def resolve_here(host: Any, *rest: Any, **keywords: Any) -> Any:
            if host and _address(host) is None:
                if not _is_local(host):
                    self._blocked.attempt(f"looking up {os.fsdecode(host)}", "allow_network")
                    raise ours(socket.gaierror(socket.EAI_NONAME, "Name or service not known"))
                host = "127.0.0.1"
            return resolve(host, *rest, **keywords)

        return resolve_here


def _address(host: Any) -> Any:
    try:
        return ipaddress.ip_address(os.fsdecode(host))
    except ValueError:
        return None


def _is_local(host: Any) -> bool:
    if address := _address(host):
        return bool(address.is_loopback or address.is_unspecified)
    return os.fsdecode(host).lower() in ("", "localhost", socket.gethostname().lower())
