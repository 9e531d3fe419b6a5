"""The examples, played by the real program: $PLAYPROOF, or else the debug build."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples/python"


@pytest.fixture
def playproof(tmp_path):
    def run(*arguments):
        program = os.environ.get("PLAYPROOF", ROOT / "target/debug/playproof")
        command = [program, *arguments, "--json", "--out", tmp_path / "out"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
        return done.returncode, json.loads(done.stdout)["results"] if done.stdout else done.stderr

    return run


def verdicts(results):
    return [result["verdict"] for result in results]


def test_scripted_goals_win_doorkey_on_a_hundred_seeds(playproof):
    status, results = playproof("run", EXAMPLES / "doorkey.play")
    assert (status, verdicts(results)) == (0, ["pass"] * 100)


def test_two_agents_play_a_pettingzoo_game_under_one_property(playproof):
    status, results = playproof("run", EXAMPLES / "spread.play")
    assert (status, verdicts(results)) == (0, ["pass"] * 3)


@pytest.mark.parametrize("transport", ["stdio", "tcp"])
def test_the_counter_passes_over_either_transport(playproof, monkeypatch, transport):
    monkeypatch.setenv("PLAYPROOF_TOKEN", "secret")
    status, results = playproof("run", EXAMPLES / "counter.play", f"--set=transport={transport}")
    assert (status, verdicts(results)) == (0, ["pass"] * 3)


def test_a_misspelt_parameter_is_bad_input(playproof):
    status, message = playproof("run", EXAMPLES / "counter.play", "--set=targt=3")
    assert status == 2 and "did you mean `target`?" in message


def test_the_doctor_finds_nothing_wrong_with_minigrid(playproof):
    status, results = playproof("doctor", EXAMPLES / "doorkey.play", "--seeds=1", "--steps=60")
    assert status == 0 and not any("warning" in result for result in results)
    assert {"determinism", "reuse", "save and restore"} <= {result["name"] for result in results}


def flawed_counter(folder, statement):
    source = (EXAMPLES / "counter.py").read_text()
    step = '        if "player" in commands:'
    (folder / "counter.py").write_text(source.replace(step, f"        {statement}\n{step}"))
    (folder / "counter.play").write_text((EXAMPLES / "counter.play").read_text())
    return folder / "counter.play"


def test_an_exception_fails_its_own_seed_with_the_traceback(playproof, tmp_path):
    status, results = playproof("run", flawed_counter(tmp_path, "1 / (self.count - 3)"))
    assert (status, [result["reason"] for result in results]) == (1, ["crash", None, None])
    assert "ZeroDivisionError" in results[0]["message"] and "in step" in results[0]["message"]


def test_a_hang_shows_where_the_game_was_stuck(playproof, tmp_path):
    file = flawed_counter(tmp_path, "import time; time.sleep(60)")
    status, (result,) = playproof("run", file, "--seeds=1", "--step-timeout=0.5")
    assert (status, result["reason"]) == (1, "hang") and "in step" in result["output"]


def test_the_doctor_names_the_step_and_field_that_unseeded_randomness_changes(playproof, tmp_path):
    file = flawed_counter(tmp_path, "import random; self.count -= random.getrandbits(40)")
    status, results = playproof("doctor", file)
    assert (status, results[-1]["name"], results[-1]["step"]) == (1, "determinism", 1)
    assert "`me.count`" in results[-1]["message"]


def test_explore_finds_the_wasted_key_and_nothing_once_the_level_is_fixed(playproof):
    explore = ["explore", EXAMPLES / "keys.play", "--goal=game.won", "--budget=1000"]
    status, (result,) = playproof(*explore)
    # Two steps to the key, two to the closet, and one to unlock it.
    assert (status, result["reason"], result["step"], result["proven"]) == (1, "softlock", 5, True)
    assert result["witness"][-1] == 'do unlock("door_2_3")'
    status, (again,) = playproof("replay", result["recording"], "--trust")
    assert (status, again["reason"], again["step"]) == (1, "softlock", 5)
    status, (result,) = playproof(*explore, "--set=fixed=true")
    assert (status, result["goal"]["proven"]) == (0, True)
