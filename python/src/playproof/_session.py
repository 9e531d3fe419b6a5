"""The game's side of the protocol."""

import base64
import faulthandler
import inspect
import json
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from playproof import _streams, _unseen
from playproof._encoding import encode, from_numpy
from playproof._game import AdapterError, Command, Game, Json, Refused
from playproof._parameters import build
from playproof._snapshots import Snapshots
from playproof._watches import BadWatch, Watches

if TYPE_CHECKING:
    import socket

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
        from playproof import _sockets

        _serve_once(_Session(make, token_to_give=_sockets.token()), _sockets.connect(address))
    elif address := os.environ.get("PLAYPROOF_LISTEN"):
        from playproof import _sockets

        with _sockets.listen(address) as listener:
            while True:
                _serve_peer(make, listener.accept()[0])
    else:
        _serve_once(_Session(make), _streams.claim_standard_streams())


def _serve_once(session: "_Session", streams: _streams.Streams) -> None:
    _show_the_stack_when_stopped()
    is_well = False
    try:
        is_well = session.run(streams)
    finally:
        # After an error Playproof reads no more.
        session.unseen.report_from_now_on(
            lambda error: _tell_unasked(streams, error) if is_well else None
        )
        session.close()
    if is_well:
        session.unseen.settle()


def _serve_peer(make: Callable[..., Game], peer: "socket.socket") -> None:
    from playproof import _sockets

    peer.settimeout(_HELLO_TIMEOUT)
    session = _Session(make, token_to_get=_sockets.token())
    session.is_attached = True
    try:
        with _sockets.over(peer) as streams:
            try:
                session.run(streams, greeted=lambda: peer.settimeout(None))
            finally:
                session.close()
                session.unseen.settle()
                # What is left over is this peer's, and must not fall on the next.
                for error in session.unseen.take()[:1]:
                    _tell_unasked(streams, error)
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
        self.snapshots = Snapshots()
        self.turn_back: Callable[[Json], Json] | None = None
        self.watches = Watches({})
        self.streams: _streams.Streams | None = None
        self.unseen = _unseen.listen()
        self.seed = 0
        self.has_ended = self.has_watches = self.is_attached = False

    def run(self, streams: _streams.Streams, greeted: Callable[[], None] = lambda: None) -> bool:
        """Answer until the input ends, which gives true, or until an answer is an error."""
        reader, writer = self.streams = streams
        while line := reader.readline(_LONGEST_LINE):
            if line.isspace():
                continue
            was_greeted = self.game is not None
            reply, is_well = self._reply(line)
            writer.write(reply.encode() + b"\n")
            writer.flush()
            if not is_well:
                return False
            if not was_greeted:
                greeted()
        return True

    def close(self) -> None:
        try:
            self._close_game()
        except BaseException as error:  # noqa: BLE001 - whatever it is, it fails the test.
            if not (isinstance(error, SystemExit) and error.code in (0, None)):
                print(_unseen.describe(error), file=sys.stderr)
                self.unseen.note(error)

    def _close_game(self) -> None:
        game, self.game = self.game, None
        # A `close(door)` is one of the game's own methods.
        if game is not None and not inspect.signature(game.close).parameters:
            game.close()

    def _reply(self, line: bytes) -> tuple[str, bool]:
        reply: Json = {}
        try:
            request = json.loads(line)
            reply["id"] = request["id"]
            answer = self._answer(request)
            return encode(reply | answer), "error" not in answer
        except (AdapterError, BadWatch) as error:
            failure = {"error": str(error), "fault": "protocol"}
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # noqa: BLE001 - `sys.exit(0)` in play is a crash too.
            failure = {"error": _unseen.describe(error)}
        return encode(reply | failure), False

    def _answer(self, request: Json) -> Json:
        operation, game = request["op"], self.game
        if game is None:
            if operation != "hello":
                raise AdapterError("the first request has to be `hello`")
            return self._greet(request)
        match operation:
            case "step" | "reset":
                self._disown_late_errors()
                if operation == "reset" and self.turn_back:
                    request = self.turn_back(request)
                self.snapshots.note(request)
                return {"id": request["id"]} | self._play(game, request)
            case "end":
                return self._end(game)
            case "configure":
                self._disown_late_errors()
                self._close_game()
                return {"description": self._build(request)}
            case "save":
                return self.snapshots.save(game, request)
            case "restore":
                return self.snapshots.restore(game, request)
            case "free":
                return self.snapshots.free(request)
            case "screenshot":
                png = game.screenshot()
                return {"png": base64.b64encode(png).decode()} if png else {}
            case _:
                raise AdapterError(f"unknown operation `{operation}`")

    def _play(self, game: Game, request: Json) -> Json:
        if request["op"] == "reset":
            self.seed = request["seed"]
            game.reset(self.seed)
            return self._frame(game, request, {})
        if arriving := request.get("deliver"):
            game.deliver(arriving)
        refused = _step(game, request["commands"])
        return self._frame(game, request, {"refused": refused} if refused else {})

    def _end(self, game: Game) -> Json:
        # Any other game is closed next, which may be what stops its threads.
        if game.description.get("reusable") or self.is_attached:
            self.unseen.settle()
        self.has_ended = True
        errors = self.unseen.take()
        return {"error": errors[0]} if errors else {}

    def _disown_late_errors(self) -> None:
        """What went wrong between two episodes is not the second one's fault."""
        had_ended, self.has_ended = self.has_ended, False
        if had_ended and (errors := self.unseen.take()):
            raise AdapterError(
                f"the game failed after its episode of seed {self.seed}: {errors[0]}"
            )

    def _greet(self, request: Json) -> Json:
        if self.token_to_get:
            from playproof._sockets import is_same_token

            if not is_same_token(str(request.get("token", "")), self.token_to_get):
                raise AdapterError("the token is wrong or missing")
        self.watches = Watches(request.get("watch", {}))
        self.has_watches = bool(request.get("watch"))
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
        description: Json = abilities | game.description | {"parameters": parameters, "ends": True}
        self.snapshots = Snapshots()
        if not description["saves"] and (forked := self._forked_snapshots(game)):
            self.snapshots, description["saves"] = forked, True
        if game._plays_once and (streams := self.streams) and hasattr(os, "fork"):
            from playproof._forked_snapshots import FreshStarts

            self.turn_back = FreshStarts(lambda error: _tell_unasked(streams, error)).turn_back
            description["reusable"] = True
        if watched := self.watches.game_fields():
            fields = description.get("game_fields", {})
            if taken := watched.keys() & fields.keys():
                raise AdapterError(f"the watch `{min(taken)}` has the name of a field of the game")
            description["game_fields"] = fields | watched
        if "player" in self.watches and "movement" not in description:
            # A body and no way to walk is the pilot's job.
            description = {"controls": {"view": "2d", "wins": True}} | description
        return description

    def _forked_snapshots(self, game: Game) -> Snapshots | None:
        streams = self.streams
        # A game that listens has to outlive its tester as the process that it was.
        if self.is_attached or not (game._may_be_forked and streams and hasattr(os, "fork")):
            return None
        from playproof._forked_snapshots import ForkedSnapshots

        snapshots = ForkedSnapshots(
            {stream.fileno() for stream in streams} | _streams.INHERITED,
            lambda request: self._play(game, request),
            lambda error: _tell_unasked(streams, error),
        )
        return snapshots if snapshots.is_sound() else None

    def _frame(self, game: Game, request: Json, more: Json) -> Json:
        frame: object = game.observe()
        if not isinstance(frame, dict):
            raise AdapterError(f"`observe` has to return a dict, not {type(frame).__name__}")
        if request.get("truth"):
            frame = frame | {"truth": game.truth()}
        if self.has_watches:
            frame = _with_watches(frame, self.watches, game)
        if errors := self.unseen.take():
            frame = frame | {"errors": [*frame.get("errors", []), *errors]}
        return {"frame": frame | more}


def _with_watches(frame: Json, watches: Watches, game: Game) -> Json:
    reading = watches.read(game._scopes_of_watches())
    frame = frame | {"fields": frame.get("fields", {}) | reading.fields}
    if "won" in watches:
        frame["won"] = reading.won
    if reading.over:
        frame["over"] = True
    if "player" in watches and "player" not in reading.unread:
        agent, agents = game.description["agents"][0], frame.get("agents", {})
        frame["agents"] = agents | {
            agent: agents.get(agent, {}) | {"at": _position(reading.player)}
        }
    return frame | ({"unread": reading.unread} if reading.unread else {})


def _position(player: object) -> list[float]:
    axes = from_numpy(player)
    if not isinstance(axes, list | tuple) or len(axes) not in (2, 3):
        raise AdapterError(f"the watch `player` has to give two or three numbers, not {axes!r:.80}")
    return [*axes, 0][:3]


def _step(game: Game, given: Json) -> list[Json]:
    """Play one step, in which an agent whose command is refused waits. Give the refusals."""
    commands = {who: Command(it["action"], tuple(it["args"])) for who, it in given.items()}
    refused: list[Json] = []
    while True:
        try:
            game.step(dict(commands))
            return refused
        except Refused as refusal:
            agents = [it for it in commands if refusal.agent in (it, None)]
            if not agents:
                raise AdapterError(f"`Refused` is raised, but for no command: {refusal}") from None
            for agent in agents:
                del commands[agent]
                refused.append({"agent": agent, "why": str(refusal)})


def _tell_unasked(streams: _streams.Streams, error: str) -> None:
    with suppress(OSError, ValueError):
        streams[1].write(encode({"error": error}).encode() + b"\n")
        streams[1].flush()
