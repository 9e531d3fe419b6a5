"""The game's side of the protocol."""

import base64
import faulthandler
import hmac
import json
import math
import os
import signal
import socket
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from playproof import _streams
from playproof._game import AdapterError, Command, Game, Json
from playproof._parameters import build

_VERSION = 1
_LONGEST_LINE = 32 << 20
# A listening game serves one peer at a time, so a silent one must not keep the others out.
_HELLO_TIMEOUT = 10.0


def serve(make: Callable[..., Game]) -> None:
    """Let Playproof play the game that `make`, usually its class, builds from the parameters.

    It uses TCP if PLAYPROOF_CONNECT or PLAYPROOF_LISTEN holds an address, and else the standard
    streams. An exception in the game, in any thread, fails the test.
    """
    if address := os.environ.get("PLAYPROOF_CONNECT"):
        _show_the_stack_when_stopped()
        with _streams.over(socket.create_connection(_streams.admit(address))) as streams:
            _Session(make, token_to_give=_streams.token()).run(streams)
    elif address := os.environ.get("PLAYPROOF_LISTEN"):
        with _streams.listen(address) as listener:
            while True:
                _serve_peer(make, listener.accept()[0])
    else:
        _show_the_stack_when_stopped()
        _Session(make).run(_streams.claim_standard_streams())


def _serve_peer(make: Callable[..., Game], peer: socket.socket) -> None:
    peer.settimeout(_HELLO_TIMEOUT)
    try:
        with _streams.over(peer) as streams:
            session = _Session(make, token_to_get=_streams.token())
            session.run(streams, greeted=lambda: peer.settimeout(None))
    except OSError as error:
        print(f"playproof: lost the connection: {error}", file=sys.stderr)


def _show_the_stack_when_stopped() -> None:
    """Playproof sends SIGTERM to a game that hangs, and shows what it then prints."""
    faulthandler.enable(2)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGTERM, 2, chain=True)


class _Session:
    def __init__(
        self, make: Callable[..., Game], token_to_get: str = "", token_to_give: str = ""
    ) -> None:
        self.make = make
        self.token_to_get = token_to_get
        self.token_to_give = token_to_give
        self.game: Game | None = None
        self.snapshots: dict[int, Any] = {}
        self.errors: list[str] = []

    def run(self, streams: _streams.Streams, greeted: Callable[[], None] = lambda: None) -> None:
        reader, writer = streams
        with _catching_unseen_exceptions(self.errors):
            while line := reader.readline(_LONGEST_LINE):
                if line.isspace():
                    continue
                was_greeted = self.game is not None
                reply, is_well = self._reply(line)
                writer.write(reply.encode() + b"\n")
                writer.flush()
                if not is_well:
                    return
                if not was_greeted:
                    greeted()

    def _reply(self, line: bytes) -> tuple[str, bool]:
        reply: Json = {}
        try:
            request = json.loads(line)
            reply["id"] = request["id"]
            return _encode(reply | self._answer(request)), True
        except AdapterError as error:
            reply |= {"error": str(error), "fault": "protocol"}
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # noqa: BLE001 - `sys.exit(0)` in play is a crash too.
            reply["error"] = _describe(error)
        return _encode(reply), False

    def _answer(self, request: Json) -> Json:
        operation, game = request["op"], self.game
        if game is None:
            if operation != "hello":
                raise AdapterError("the first request has to be `hello`")
            return self._greet(request)
        match operation:
            case "step":
                if arriving := request.get("deliver"):
                    game.deliver(arriving)
                commands = request["commands"].items()
                game.step({who: Command(it["action"], tuple(it["args"])) for who, it in commands})
                return self._frame(game, request)
            case "reset":
                self.snapshots.clear()
                game.reset(request["seed"])
                return self._frame(game, request)
            case "configure":
                return {"description": self._build(request)}
            case "save":
                self.snapshots[request["snapshot"]] = game.save()
            case "restore":
                game.restore(self.snapshots[request["snapshot"]])
            case "free":
                for number in request["snapshots"]:
                    self.snapshots.pop(number, None)
            case "screenshot":
                png = game.screenshot()
                return {"png": base64.b64encode(png).decode()} if png else {}
            case _:
                raise AdapterError(f"unknown operation `{operation}`")
        return {}

    def _greet(self, request: Json) -> Json:
        presented = str(request.get("token", "")).encode()
        if self.token_to_get and not hmac.compare_digest(presented, self.token_to_get.encode()):
            raise AdapterError("the token is wrong or missing")
        token = {"token": self.token_to_give} if self.token_to_give else {}
        return {"protocol": _VERSION, "description": self._build(request)} | token

    def _build(self, request: Json) -> Json:
        """Make the game for the request's parameters, and give its description."""
        game, parameters = build(self.make, request.get("parameters", {}))
        self.game = game
        methods = {"truth": "truth", "saves": "save", "screenshots": "screenshot"}
        abilities = {
            key: getattr(type(game), name) is not getattr(Game, name)
            for key, name in methods.items()
        }
        return abilities | game.description | {"parameters": parameters}

    def _frame(self, game: Game, request: Json) -> Json:
        frame: object = game.observe()
        if not isinstance(frame, dict):
            raise AdapterError(f"`observe` has to return a dict, not {type(frame).__name__}")
        if request.get("truth"):
            frame = frame | {"truth": game.truth()}
        if self.errors:
            frame = frame | {"errors": [*frame.get("errors", []), *self.errors]}
        return {"frame": frame}


def _describe(error: BaseException) -> str:
    """The cause on the first line, then the traceback from where it enters the game."""
    frames = error.__traceback__
    while frames and frames.tb_next and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    lines = traceback.format_exception(type(error), error, frames)
    text = f"{type(error).__name__}: {error}\n{''.join(lines)}"
    return text.encode(errors="backslashreplace").decode()


@contextmanager
def _catching_unseen_exceptions(errors: list[str]) -> Iterator[None]:
    """Python only prints an exception in a thread or a finaliser, and the test would pass."""

    def note(event: Any) -> None:
        if not isinstance(event.exc_value, SystemExit):
            errors.append(_describe(event.exc_value or event.exc_type()))

    hooks = threading.excepthook, sys.unraisablehook
    threading.excepthook = sys.unraisablehook = note
    try:
        yield
    finally:
        threading.excepthook, sys.unraisablehook = hooks


def _from_numpy(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    raise AdapterError(f"a {type(value).__name__} can't be sent as JSON: {value!r:.80}")


def _finite(value: Any) -> Any:
    """`value` with NaN and the infinities spelt as the protocol has them."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=_from_numpy)


def _encode(reply: Json) -> str:
    try:
        return _ENCODER.encode(reply)
    except ValueError:
        return _ENCODER.encode(_finite(reply))
