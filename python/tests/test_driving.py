"""Tests in Python give what the same statements give in a `.play` file."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest
from conftest import BINARY, ROOT

import playproof

LEVELS = ROOT / "examples/levels"
OFFICE = 'game lab(level = "office.csv")\n'
# It says who it is, crashes on `boom`, and takes its time over `dawdle`.
GAME = """
import math, os, pathlib, sys, time, playproof

class Counter(playproof.Game):
    def __init__(self, seed: int = 0):
        actions = {"add": [{"name": "n", "type": "int"}], "boom": [], "dawdle": [],
                   "say": [{"name": "text", "type": "text"}]}
        fields = {"count": "int", "said": "text", "unset": "int", "head.y": "float"}
        self.description = dict(name="c", agents=["p"], agent_fields=fields, actions=actions)
        self.extra = seed
        pathlib.Path("pids").write_text(f"{os.getpid()} {os.getppid()}")

    def reset(self, seed):
        self.count, self.said = self.extra, ""

    def step(self, commands):
        match commands.get("p"):
            case None: pass
            case it if it.action == "add": self.count += it.args[0]
            case it if it.action == "say": self.said = it.args[0]
            case it if it.action == "dawdle": pathlib.Path("dawdling").touch(); time.sleep(60)
            case _: raise KeyError("boom")

    def observe(self):
        fields = {"count": self.count, "said": self.said, "unset": None, "head.y": 1.6}
        return {"agents": {"p": {"fields": fields}}}

playproof.serve(Counter)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PLAYPROOF", BINARY)
    shutil.copy(LEVELS / "office.csv", tmp_path)
    (tmp_path / "counter.py").write_text(GAME)
    # These episodes fail on purpose, so they stay out of this run's report.
    monkeypatch.setattr("playproof._driving.starting.defaults.out", tmp_path / "playproof-out")
    monkeypatch.setattr("playproof._driving.starting.defaults.episodes", None)


def office(**options):
    return playproof.start("lab", level="office.csv", **options)


def counter(**options):
    return playproof.start("exec", sys.executable, "counter.py", **options)


def command(*arguments):
    done = subprocess.run([BINARY, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode != 2, done.stderr
    return done.stdout


def result_of(*arguments):
    return json.loads(command(*arguments, "--json"))["results"][0]


def outcome(result):
    return [result.get(key) for key in ("verdict", "reason", "step", "steps")]


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, check=False)
    return state.stdout.strip()[:1] not in (b"", b"Z")


def survivors():
    return [pid for pid in Path("pids").read_text().split() if is_alive(pid)]


def wait_for(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("statements", "formula", "budget"),
    [
        (['interact("b1")', 'look("d1")', 'assert entity("d1").open'], None, 999),
        (['solve entity("d3").open', 'reach("exit")'], "always me.health >= 0", 99999),
        (["explore()", "reach(3, 0, 2)", "wait 3"], "eventually game.won", 999),
        (['interact("b1")', "reach(9, 0, 2)"], "always me.health == 100", 999),
        (['reach("exit")'], None, 999),
        (['reach("b1")', "wait until game.won"], None, 40),
        (['interact("b1")', 'reach("b2")', 'assert entity("b1").on'], None, 999),
        (['do interact("b9")'], None, 999),
        (['for m in entities("monster") { assert m.x > 0 }'], None, 999),
        (["if false { assert true }"], None, 999),
        (['within 1 { reach("b1") }'], None, 999),
    ],
)
def test_statements_end_as_they_do_in_a_file(play, statements, formula, budget):
    checks = f'property "p": {formula}\n' if formula else ""
    body = "; ".join(statements)
    [expected] = play(f'{OFFICE}{checks}test "t" (seeds = 3, budget = {budget}) {{ {body} }}')
    agent = office(seed=3, budget=budget, properties={"p": formula} if formula else ())
    try:
        with agent:
            for statement in statements:
                agent.run(statement)
    except (playproof.Failure, playproof.Inconclusive) as error:
        assert (error.reason, error.step) == (expected["reason"], expected["step"])
        assert outcome(result_of("replay", error.recording)) == outcome(expected)
    else:
        assert expected["verdict"] == "pass"
    assert outcome(agent.result) == outcome(expected)


def test_values_are_plain_and_stay_as_they_were_read():
    with counter(settings={"seed": 5}) as agent:
        before = agent.me
        agent.do("add", 2)
        agent.do("say", 'a "b"\n\\ é }')
        assert (before.count, agent.me.count, agent.game.step) == (5, 7, 2)
        assert agent.me.said == 'a "b"\n\\ é }' and agent.game.over is False
        assert before != agent.me and vars(before)["count"] == before["count"] == 5
        assert agent.me.head.y == agent.me["head.y"] == 1.6
        with pytest.raises(AttributeError, match="did you mean `head`"):
            _ = agent.me.haed
        with pytest.raises(AttributeError, match="by playing"):
            agent.me.count = 0


def test_a_stale_or_missing_value_raises():
    with office() as agent:
        with pytest.raises(playproof.Inconclusive, match="never seen") as unseen:
            agent.entity("exit")
        with pytest.raises(playproof.Inconclusive) as none:
            agent.entities("monster")
        with pytest.raises(playproof.Inconclusive, match="checked nothing"):
            agent.value('all(m in entities("monster"): m.x > 0)')
        agent.interact("b1")
        with pytest.raises(playproof.Inconclusive, match="is a `button`"):
            _ = agent.entity("b1").open
        agent.reach("b2")
        assert agent.entity("b1").in_sight is False and agent.count("monster") == 0
        with pytest.raises(playproof.Inconclusive, match="out of sight") as stale:
            _ = agent.entity("b1").on
    reasons = [it.value.reason for it in (unseen, none, stale)]
    assert reasons == ["missing_value", "nothing_checked", "stale"]
    with pytest.raises(playproof.Inconclusive) as missing, counter() as agent:
        assert agent.me.unset != 3
    assert result_of("replay", missing.value.recording)["reason"] == "missing_value"


def test_a_message_or_an_alternative_hides_no_doubt():
    with office() as agent, pytest.raises(playproof.Inconclusive, match="`B1`"):
        agent.value('entity("B1").on or me.health > 0')
    level, agents = LEVELS / "two-players.csv", ["agent1", "agent2"]
    with playproof.start("lab", level=level, agents=agents) as one:
        one.interact("b1")
        one.other("agent2").interact("b2")
        one.reach("b3")
        assert not one.entity("b1").in_sight
        one.run('send "on"(entity("b1").on) to all; wait')
        with pytest.raises(playproof.Inconclusive, match="out of sight"):
            one.other("agent2").value('message("on")')


def test_a_misspelt_name_gets_the_nearest():
    with office() as agent:
        with pytest.raises(AttributeError, match="did you mean `health`"):
            _ = agent.me.helth
        with pytest.raises(AttributeError, match="`won`"):
            agent.solve("game.wom")
        with pytest.raises(playproof.UsageError, match="`interact`"):
            agent.do("interract", "b1")
        with pytest.raises(TypeError, match="in quotes"):
            agent.wait_until(agent.game.won)
        with pytest.raises(playproof.Failure, match="did you mean `b1`"):
            agent.reach("B1")
    with pytest.raises(playproof.UsageError, match="`level`"):
        playproof.start("lab", levle="office.csv")
    with pytest.raises(AttributeError, match="`health`"):
        office(properties=["always me.helth > 0"])


@pytest.mark.parametrize(
    ("formula", "kind", "reason"),
    [
        ("eventually game.won", playproof.Failure, "unfinished"),
        ("sometimes game.won", playproof.Failure, "violated"),
        ("always (game.won implies me.health > 0)", playproof.Inconclusive, "no_trigger"),
    ],
)
def test_what_is_owed_is_judged_when_the_block_ends(formula, kind, reason):
    with pytest.raises(kind) as caught, office(properties=[formula]) as agent:
        agent.wait(2)
        has_waited = True
    assert has_waited and caught.value.reason == reason
    assert pickle.loads(pickle.dumps(caught.value)).reason == reason


def test_a_block_that_checks_nothing_is_no_pass():
    with pytest.raises(playproof.Inconclusive, match="checked nothing"), office() as agent:
        assert "b1" in repr(agent) and "health=100" in str(agent)


def test_a_failed_goal_can_be_caught_and_each_has_its_recording():
    with office() as agent:
        with pytest.raises(playproof.Failure) as first:
            agent.reach("exit")
        with pytest.raises(playproof.Failure) as second:
            agent.solve('entity("d3").open', within=5)
        agent.solve('entity("d3").open')
    assert agent.result["verdict"] == "pass"
    for failure in first.value, second.value:
        expected = ["fail", failure.reason, failure.step]
        assert outcome(result_of("replay", failure.recording))[:3] == expected
        assert outcome(result_of("run", failure.recording.with_suffix(".play")))[:3] == expected


@pytest.mark.parametrize("action", [("boom",), ("add", -1)])
def test_an_except_doesnt_hide_a_crash_or_a_broken_property(action):
    with pytest.raises(playproof.Failure), counter(properties="always me.count >= 0") as agent:
        try:
            agent.do(*action)
        except playproof.Failure:
            was_caught = True
    assert was_caught and not survivors()


def test_a_game_that_never_starts_is_no_failure():
    with pytest.raises(playproof.GameError) as caught:
        playproof.start("exec", sys.executable, "-c", "raise SystemExit('no luck')")
    assert caught.value.reason == "no_start" and "no luck" in str(caught.value)


def test_a_broken_property_shrinks():
    with pytest.raises(playproof.Failure) as caught, counter(properties="always me.count < 9") as p:
        for amount in [0, 0, 1, 0, -1, 9, 0]:
            p.do("add", amount)
    assert caught.value.step == 6
    assert result_of("shrink", caught.value.recording)["shrunk_steps"] == 1


def test_a_plain_assert_leaves_a_recording_that_holds_its_check():
    with pytest.raises(AssertionError, match="3 == 4") as caught, counter() as agent:
        agent.do("add", 3)
        assert agent.me.count == 4 and not agent.game.over
    recording = agent.result["recording"]
    assert recording in "".join(caught.value.__notes__)
    assert result_of("replay", recording)["values"]["me.count"] == 3
    assert result_of("shrink", recording)["verdict"] == "fail"
    assert "Report" in command("report", recording)
    Path("counter.py").write_text(GAME.replace("+= it.args[0]", "+= it.args[0] + 1"))
    assert result_of("replay", recording, "--regression")["verdict"] == "pass"


def test_a_check_that_the_language_lacks_never_replays_as_mended():
    with pytest.raises(AssertionError), counter() as agent:
        agent.do("add", 3)
        assert agent.me.count in (4, 5)
    Path("counter.py").write_text(GAME.replace("+= it.args[0]", "+= it.args[0] + 1"))
    assert result_of("replay", agent.result["recording"], "--regression")["verdict"] == "fail"


def test_earlier_steps_and_truth_must_be_asked_for():
    with counter(follow=["max(me.count)"], properties="always prev(me.count) < 9") as agent:
        agent.do("add", 5)
        agent.do("add", -3)
        assert (agent.value("max(me.count)"), agent.value("prev(me.count)")) == (5, 5)
        with pytest.raises(playproof.UsageError, match="`follow`"):
            agent.value("min(me.count)")
    with office() as agent, pytest.raises(playproof.UsageError, match="`truth`"):
        agent.value('truth("d3").open')
    with office(truth=True) as agent:
        assert agent.value('truth("d3").open') is False


def test_a_files_goals_and_interrupts_apply():
    rules = "setup { do add(1) }\ninterrupt when me.count == 3 { do add(10) }"
    Path("shared.play").write_text(f"goal twice(n) {{ do add(n); do add(n) }}\n{rules}")
    with counter(imports="shared.play") as agent:
        agent.goal("twice", 2)
        assert agent.me.count == 1 + 2 + 10 + 2
        with agent.interrupt("me.count == 16", "do add(100)"):
            agent.achieve("me.count > 100", "do add(1)")
        assert agent.me.count == 116


def test_agents_play_together_as_their_blocks_do():
    expected = result_of("run", ROOT / "examples/teamwork.play", "--seeds=1..1")
    roles = {"agent1": "helper", "agent2": "runner"}
    with playproof.start("lab", level=LEVELS / "two-players.csv", agents=roles) as helper:
        runner = helper.other("agent2")
        with helper.together():
            helper.interact("b1")
            helper.wait_until('entity("d1").open')
            helper.interact("b3")
            helper.send("clear", "Finish", role="runner")
            runner.interact("b2")
            runner.wait_until('received("clear")')
            runner.run('reach(message("clear"))')
            with pytest.raises(playproof.UsageError, match="together"):
                _ = runner.game
        assert runner.game.won
    assert outcome(helper.result) == outcome(expected)


def test_agents_take_turns_and_a_message_waits_for_the_next_step():
    level, agents = LEVELS / "two-players.csv", ["agent1", "agent2"]
    with pytest.raises(AssertionError), playproof.start("lab", level=level, agents=agents) as one:
        two = one.other("agent2")
        one.interact("b1")
        one.send("go", 7, to="agent2")
        two.interact("b2")
        assert two.value('message("go")') != 7
    played = result_of("run", Path(one.result["recording"]).with_suffix(".play"))
    assert outcome(played) == outcome(one.result) and played["agent"] == "agent2"


@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt])
def test_an_exception_leaves_no_process(error):
    with pytest.raises(error), counter() as agent:
        agent.do("add", 1)
        assert len(survivors()) == 2
        raise error
    assert not survivors()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_in_the_midst_of_a_goal_leaves_no_process(stop):
    script = """
        import signal, sys, playproof
        signal.signal(signal.SIGINT, signal.default_int_handler)
        flags = ["--step-timeout=60"]
        with playproof.start("exec", sys.executable, "counter.py", flags=flags) as p:
            p.do("dawdle")
    """
    with subprocess.Popen([sys.executable, "-c", textwrap.dedent(script)]) as tester:
        wait_for(Path("dawdling").exists)
        os.kill(tester.pid, stop)
    wait_for(lambda: not survivors())
    assert not list(Path().glob("playproof-out/*.rec"))


def test_a_bad_request_is_refused_and_play_goes_on(tmp_path):
    start = {"version": 1, "name": "t", "seed": 1, "folder": ".", "game": OFFICE}
    requests = [start, {"play": [[4, "wait"]]}, "?", {"play": [[0, "wait"]]}, {"end": "done"}]
    lines = "".join(json.dumps(it) + "\n" for it in requests)
    done = subprocess.run(
        [BINARY, "drive"], input=lines, capture_output=True, text=True, check=True
    )
    replies = [next(iter(json.loads(line))) for line in done.stdout.splitlines()]
    assert replies == ["ok", "refused", "refused", "ok", "ended"]
