import json
import os
import socket
import subprocess
import sys

import pytest

from playproof._sockets import admit

RESET = {"op": "reset", "seed": 1}
STEP = {"op": "step", "commands": {}}


def game(step="pass", before="", after="", methods=""):
    source = f"""
import ctypes, os, sys, threading
{before}
import playproof
{after}
class Game(playproof.Game):
    description = dict(name="g", agents=["p"], game_fields=dict(n="float"))
    def __init__(self, size: int = 3, speed: float = 1, level: "str | None" = None):
        self.size = size
    def reset(self, seed):
        self.n = self.size
    def step(self, commands):
        {step}
    def observe(self):
        return dict(fields=dict(n=self.n))
    {methods}
playproof.serve(Game)
"""
    return ["-c", source]


def test_printing_from_python_c_or_a_child_leaves_the_stream_whole(talk):
    step = "print('python'); ctypes.CDLL(None).puts(b'from c'); os.system('echo child')"
    replies = talk(game(step, "print('early')", "os.write(1, b'import')"), RESET, STEP)
    assert replies[2] == {"id": 3, "frame": {"fields": {"n": 3}}}
    assert all(word in talk.output for word in ["early", "import", "python", "from c", "child"])


def test_the_launcher_covers_a_script_that_flushes_before_the_import(talk, tmp_path):
    (tmp_path / "game.py").write_text(game(before="print('banner', flush=True)")[1])
    assert "frame" in talk(["-m", "playproof", tmp_path / "game.py"], RESET)[1]


@pytest.mark.parametrize(
    ("step", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("sys.exit(0)", "SystemExit"), ("input()", "EOFError")],
)
def test_an_exception_is_a_crash_with_its_traceback(talk, step, cause):
    replies = talk(game(step), RESET, STEP, STEP)
    assert len(replies) == 3 and "fault" not in replies[2]
    assert replies[2]["error"].startswith(cause) and "in step" in replies[2]["error"]


def test_an_exception_in_a_thread_is_an_engine_error(talk):
    step = "t = threading.Thread(target=lambda: 1 / 0); t.start(); t.join()"
    assert "ZeroDivisionError" in talk(game(step), RESET, STEP)[2]["frame"]["errors"][0]


@pytest.mark.parametrize(
    ("value", "sent"),
    [("float('nan')", None), ("-float('inf')", "-inf"), ("numpy.float32('inf')", "inf")],
)
def test_numbers_that_json_lacks_are_spelt_as_the_protocol_says(talk, value, sent):
    replies = talk(game(f"import numpy; self.n = {value}"), RESET, STEP)
    assert replies[2]["frame"]["fields"] == {"n": sent}


def test_a_value_that_cannot_be_sent_is_the_adapters_fault(talk):
    assert talk(game("self.n = {1}"), RESET, STEP)[2]["fault"] == "protocol"


def test_a_value_that_holds_itself_is_an_error(talk):
    reply = talk(game("self.n = []; self.n.append(self.n)"), RESET, STEP)[2]
    assert reply["error"].startswith("RecursionError")


def test_the_constructors_arguments_are_the_only_parameters(talk):
    hello, first = talk(game(), RESET, parameters={"size": 7, "sise": 8})
    assert hello["description"]["parameters"] == [
        {"name": "size", "type": "int", "default": 3},
        {"name": "speed", "type": "float", "default": 1},
        {"name": "level", "type": "text", "default": None},
    ]
    assert first["frame"]["fields"] == {"n": 7}


def test_overriding_save_declares_it_and_a_snapshot_lasts_until_freed(talk):
    methods = "save = lambda self: self.n; restore = lambda self, n: setattr(self, 'n', n)"
    save, restore = ({"op": op, "snapshot": 5} for op in ("save", "restore"))
    free = {"op": "free", "snapshots": [5]}
    replies = talk(
        game("self.n += 1", methods=methods), RESET, save, STEP, restore, STEP, free, restore
    )
    assert replies[0]["description"]["saves"] and not replies[0]["description"]["truth"]
    assert replies[5]["frame"] == {"fields": {"n": 4}}
    assert "error" in replies[7]


def test_an_address_beyond_loopback_needs_the_flag_and_a_token(monkeypatch):
    for allow, token in [("", ""), ("1", ""), ("", "secret")]:
        monkeypatch.setenv("PLAYPROOF_ALLOW_REMOTE", allow)
        monkeypatch.setenv("PLAYPROOF_TOKEN", token)
        assert admit("7777") == admit("localhost:7777") == ("127.0.0.1", 7777)
        for address in ["0.0.0.0:1", "[::]:1", "game.invalid:1", ":1"]:
            with pytest.raises(SystemExit):
                admit(address)
    monkeypatch.setenv("PLAYPROOF_ALLOW_REMOTE", "1")
    assert admit("game.invalid:1") == ("game.invalid", 1)


def test_a_listening_game_refuses_a_wrong_token_and_then_serves_the_right_one():
    environment = os.environ | {"PLAYPROOF_LISTEN": "0", "PLAYPROOF_TOKEN": "secret"}
    with subprocess.Popen([sys.executable, *game()], env=environment, stderr=subprocess.PIPE) as it:
        try:
            port = int(it.stderr.readline().split(b":")[-1])
            for token, key in [("guess", "error"), ("secret", "description")]:
                with socket.create_connection(("127.0.0.1", port), timeout=60) as peer:
                    peer.sendall(
                        json.dumps({"id": 1, "op": "hello", "token": token}).encode() + b"\n"
                    )
                    with peer.makefile() as replies:
                        assert key in json.loads(replies.readline())
        finally:
            it.kill()


def test_messages_are_delivered_before_the_step_that_they_arrive_in(talk):
    methods = "def deliver(self, messages): self.n = messages[0]['content']['n']"
    message = {"sender": "a", "receiver": "b", "performative": "inform", "content": {"n": 10}}
    replies = talk(game("self.n += 1", methods=methods), RESET, STEP | {"deliver": [message]})
    assert replies[2]["frame"] == {"fields": {"n": 11}}


def test_configure_makes_the_game_anew_with_other_parameters(talk):
    replies = talk(game(), {"op": "configure", "parameters": {"size": 7}}, RESET)
    assert replies[1]["description"] == replies[0]["description"]
    assert replies[2]["frame"] == {"fields": {"n": 7}}
