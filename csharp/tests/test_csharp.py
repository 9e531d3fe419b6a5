"""The C# client under Mono, against the binary in $PLAYPROOF."""

import json
import os
import socket
import subprocess
import time
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs/protocol.schema.json").read_text())
REPLY = jsonschema.Draft202012Validator({"$defs": SCHEMA["$defs"], "$ref": "#/$defs/Reply"})
HELLO = {"id": 1, "op": "hello", "protocol": 1, "parameters": {}}
PROBE = 'game exec("mono", "Probe.exe")'
WAYS = [
    PROBE,
    'game exec("mono", "Probe.exe", transport = "tcp")',
    'game exec("mono", "Probe.exe", "poll")',
    'game exec("mono", "Probe.exe", "poll", transport = "tcp")',
    'game exec("mono", "Probe.exe", "lockstep", transport = "tcp")',
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("csharp")
    for game in ROOT / "examples/csharp/Counter.cs", ROOT / "csharp/tests/Probe.cs":
        flags = ["-langversion:7.2", "-warn:4", "-warnaserror", f"-out:{folder / game.stem}.exe"]
        subprocess.run(["mcs", *flags, game, ROOT / "csharp/Playproof.cs"], check=True)
    return folder


def playproof(folder, text, command="run", *flags, env=None):
    (folder / "test.play").write_text(text)
    return subprocess.run(
        [os.environ["PLAYPROOF"], command, "test.play", "--json", *flags],
        cwd=folder,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )


def play(folder, body, game=PROBE, *flags, env=None):
    done = playproof(folder, f'{game}\ntest "it" {{\n{body}\n}}', "run", *flags, env=env)
    assert done.stdout, done.stderr
    [result] = json.loads(done.stdout)["results"]
    return result


def talk(folder, *lines):
    done = subprocess.run(
        ["mono", folder / "Probe.exe"],
        input="".join((it if isinstance(it, str) else json.dumps(it)) + "\n" for it in lines),
        capture_output=True,
        encoding="utf-8",
        timeout=60,
        check=True,
    )
    replies = [json.loads(line) for line in done.stdout.split("\n") if line]
    for reply in replies:
        REPLY.validate(reply)
    return replies


def fields_after(folder, action, value):
    step = {"id": 3, "op": "step", "commands": {"p1": {"action": action, "args": [value]}}}
    last = talk(folder, HELLO, "", {"id": 2, "op": "reset", "seed": 1, "novel": [{}]}, step)[-1]
    return last["frame"]["agents"]["p1"]["fields"]


@pytest.fixture
def listening(folder, request):
    env = os.environ | {"PLAYPROOF_LISTEN": "0", "PLAYPROOF_TOKEN": "sesame"}
    with subprocess.Popen(
        ["mono", folder / "Probe.exe", *getattr(request, "param", ["poll"])],
        env=env,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as game:
        try:
            yield int(game.stderr.readline().rpartition(":")[2])
        finally:
            game.kill()


@pytest.mark.parametrize("command", ["run", "doctor"])
def test_the_example_passes(folder, command):
    done = playproof(folder, (ROOT / "examples/csharp/counter.play").read_text(), command)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("game", WAYS)
def test_numbers_survive_a_culture_with_commas(folder, game):
    body = "do set(-1.25); assert me.number == -2.5 * 0.75 and me.x == 0.1 and me.y == -2.5"
    result = play(folder, body + '; assert truth("r1").hard', game, "--set", "gain=1.5")
    assert result["verdict"] == "pass", result


def test_the_doctor_finds_saves_reuse_and_screenshots_sound(folder):
    done = playproof(folder, PROBE, "doctor")
    passed = [it["name"] for it in json.loads(done.stdout)["results"] if it["verdict"] == "pass"]
    assert done.returncode == 0, done.stdout
    assert {"truth", "determinism", "reuse", "save and restore", "screenshots"} <= set(passed)


def test_a_step_may_take_many_polls(folder):
    game = 'game exec("mono", "Probe.exe", "poll", lag = 5)'
    result = play(folder, "do set(1); assert game.waited == 5", game)
    assert result["verdict"] == "pass", result


def test_an_engine_keeps_running_while_nothing_is_asked(listening):
    with socket.create_connection(("127.0.0.1", listening)) as peer, peer.makefile("rw") as lines:

        def ask(request):
            print(json.dumps(request), file=lines, flush=True)
            return json.loads(lines.readline())

        def polls():
            return ask({"id": 2, "op": "reset", "seed": 1})["frame"]["fields"]["polls"]

        ask(HELLO | {"token": "sesame", "parameters": {"lag": 1}})
        before = polls()
        time.sleep(1)
        assert polls() > before + 1


@pytest.mark.parametrize("value", [0.1 + 0.2, 1e-300, -1.7e308, 3, "inf", "-inf"])
def test_a_float_comes_back_as_it_was_sent(folder, value):
    assert fields_after(folder, "set", value)["number"] == value


def test_large_whole_numbers_are_exact(folder):
    assert fields_after(folder, "halve", -(2**63) + 2)["whole"] == -(2**62) + 1
    frame = talk(folder, HELLO, {"id": 2, "op": "reset", "seed": 2**64 - 1})[-1]["frame"]
    assert frame["agents"]["p1"]["fields"]["seed"] == str(2**64 - 1)


def test_any_text_comes_back_as_it_was_sent(folder):
    words = ' "a\\b"\n\t\x00\x1f/é€😀\u2028 ' * 10_000
    assert fields_after(folder, "say", words)["words"] == words


def test_nan_is_missing(folder):
    assert fields_after(folder, "fault", "nan")["number"] is None


@pytest.mark.parametrize("game", [WAYS[0], WAYS[3]])
@pytest.mark.parametrize(
    ("fault", "verdict", "words"),
    [
        ("throw", "fail", "the lift jammed"),
        ("log", "fail", "a texture is missing"),
        ("refuse", "fail", "the lift is full"),
        ("dispose", "fail", "the save is lost"),
        ("object", "error", "a Random can't be sent"),
    ],
)
def test_a_fault_in_the_last_step_never_passes(folder, game, fault, verdict, words):
    result = play(folder, f'assert me.whole == 0; do fault("{fault}")', game)
    assert result["verdict"] == verdict and words in result["message"], result


@pytest.mark.parametrize(
    "line", ["{", '{"id":2,"op":"dance"}', "[" * 10_000, '{"id":2} x', '"\\u12', "7"]
)
def test_a_bad_request_gets_an_error_and_ends_the_session(folder, line):
    replies = talk(folder, HELLO, line, {"id": 3, "op": "reset", "seed": 1})
    assert [reply.get("fault") for reply in replies] == [None, "protocol"]


@pytest.mark.parametrize("setting", ["lag=soon", "lag=99999999999", "gian=2"])
def test_a_bad_parameter_is_bad_input(folder, setting):
    done = playproof(folder, PROBE + '\ntest "it" { do set(1) }', "run", "--set", setting)
    assert done.returncode == 2, done.stdout + done.stderr


def test_a_listening_game_serves_one_tester_after_another_if_they_have_the_token(folder, listening):
    def attach(token):
        game, body = f'game attach("{listening}")', "do set(2); assert me.number == 2"
        return play(folder, body, game, env={"PLAYPROOF_TOKEN": token})["verdict"]

    tokens = ["sesame", "sesam", "", "sesame"]
    assert [attach(token) for token in tokens] == ["pass", "error", "error", "pass"]


@pytest.mark.parametrize("game", [WAYS[0], WAYS[3]])
@pytest.mark.parametrize("fault", ["late", "thread", "task"])
def test_an_error_after_the_last_step_fails_its_own_seed_alone(folder, game, fault):
    text = f'{game}\ntest "it" (seeds = 1..2) {{ do fault("{fault}"); assert me.whole == 0 }}'
    first, second = json.loads(playproof(folder, text, "run", "--jobs=1").stdout)["results"]
    assert (first["verdict"], second["verdict"]) == ("fail", "pass") and fault in first["message"]


def test_a_refusal_is_no_error(folder):
    step = {"id": 3, "op": "step", "commands": {"p1": {"action": "fault", "args": ["refuse"]}}}
    frame = talk(folder, HELLO, {"id": 2, "op": "reset", "seed": 1}, step)[-1]["frame"]
    assert frame["refused"] == [{"agent": "p1", "why": "the lift is full"}] and not frame["errors"]


@pytest.mark.parametrize("listening", [["poll", "noisy"], ["lockstep", "poll"]], indirect=True)
def test_what_is_logged_between_two_testers_falls_on_neither(folder, listening):
    game, env = f'game attach("{listening}")', {"PLAYPROOF_TOKEN": "sesame"}
    for _ in range(2):
        assert play(folder, "do set(2); assert me.number == 2", game, env=env)["verdict"] == "pass"
        time.sleep(0.2)


def test_the_unity_driver_hears_awake_and_lets_an_idle_editor_run(folder):
    page = (ROOT / "docs/how-to/csharp.md").read_text()
    (folder / "Driver.cs").write_text(page.split("```csharp")[1].split("```")[0])
    sources = folder / "Driver.cs", ROOT / "csharp/tests/Unity.cs", ROOT / "csharp/Playproof.cs"
    subprocess.run(["mcs", "-langversion:7.2", f"-out:{folder}/Unity.exe", *sources], check=True)
    game, body = 'game exec("mono", "Unity.exe", "%s", transport = "tcp")', "wait 3; assert true"
    assert play(folder, body, game % "sound")["verdict"] == "pass"
    assert "thrown in Awake" in play(folder, body, game % "faulty")["message"]
    env = os.environ | {"PLAYPROOF_LISTEN": "0"}
    subprocess.run(["mono", folder / "Unity.exe", "idle"], env=env, timeout=60, check=True)
