import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BINARY = os.environ.get("PLAYPROOF") or str(ROOT / "target/debug/playproof")
GAME = 'game lab(level = "office.csv")\n'
STORY = """Feature: f
Scenario: s
When it sees alarm
Then it eventually believes status is out
"""
TESTS = """
import pytest, playproof

@pytest.fixture
def agent():
    with playproof.start("lab", level="office.csv") as agent:
        yield agent

@pytest.mark.playproof_seeds("2..3")
def test_seeded(agent, seed):
    agent.interact("b1")

def test_goal(agent):
    agent.reach("exit")

def test_plain(agent):
    agent.wait(3)
    assert agent.me.health < 0

def test_left_open():
    playproof.start("lab", level="office.csv", properties="eventually game.won").wait()

def test_after_the_block():
    with playproof.start("lab", level="office.csv") as agent:
        health = agent.me.health
    assert health < 0
"""
ACROSS = """property "p": always (game.step == 2 implies me.health > 0)
test "long" { wait 3 }
test "long ago" { wait }
"""


def results_in(folder):
    return json.loads((folder / "playproof-out/results.json").read_text())["results"]


def run_pytest(folder, files, *arguments):
    shutil.copy(ROOT / "examples/levels/office.csv", folder)
    for name, text in ({"pytest.ini": "[pytest]"} | files).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-v", *arguments],
        cwd=folder,
        env=os.environ | {"PLAYPROOF": BINARY},
        capture_output=True,
        text=True,
        check=False,
    )


def test_only_a_file_that_passes_is_green(tmp_path):
    files = {
        "good.play": GAME + 'test "t" { interact("b1") }',
        "bad.play": GAME + 'test "t" { assert me.health < 0 }',
        "untriggered.play": GAME + 'property "p": always (false implies true)\ntest "t" { wait }',
        "shared.play": "goal rest() { wait }",
        "another_plugins.feature": STORY,
    }
    ran = run_pytest(tmp_path, files)
    assert "2 failed, 1 passed" in ran.stdout and "good.play::t PASSED" in ran.stdout
    assert "replay: playproof replay" in ran.stdout


def test_a_misspelt_file_is_an_error(tmp_path):
    ran = run_pytest(tmp_path, {"t.play": GAME + 'tset "t" { wait }'})
    assert ran.returncode == 2 and "t.play:2" in ran.stdout


def test_stories_are_checked_on_the_logs(tmp_path):
    files = {
        "pytest.ini": "[pytest]\nplayproof_logs = *.log",
        "run.log": "1|0:00|Person|a|saw alarm\n2|0:01|Person|a|believes status=out\n",
        "good.feature": STORY,
        "bad.feature": STORY.replace("eventually", "never"),
    }
    ran = run_pytest(tmp_path, files)
    assert "1 failed, 1 passed" in ran.stdout and "good.feature::check PASSED" in ran.stdout


def test_no_file_drops_out_unseen(tmp_path):
    files = {
        "pytest.ini": "[pytest]\nplayproof_run_args = --filter kept",
        "kept.play": GAME + 'test "kept" { wait }',
        "other.play": GAME + 'test "other" { wait }',
        "empty.play": "",
        "playproof-out/shrunk.play": GAME + 'test "kept" { fail }',
    }
    assert " 1 passed, 1 skipped in" in run_pytest(tmp_path, files).stdout
    assert "1 failed, 1 passed" in run_pytest(tmp_path, {}, "empty.play", "kept.play").stdout


def test_a_shard_is_refused_since_nothing_would_merge_it(tmp_path):
    ran = run_pytest(tmp_path, {"pytest.ini": "[pytest]\nplayproof_run_args = --shard=1/2"})
    assert ran.returncode == 4 and "can't have --shard" in ran.stderr


def test_a_filter_that_lets_no_test_through_fails(tmp_path):
    files = {
        "pytest.ini": "[pytest]\nplayproof_run_args = --filter kpet",
        "kept.play": GAME + 'test "kept" { wait }',
        "test_other.py": "def test_it(): pass",
    }
    ran = run_pytest(tmp_path, files)
    assert ran.returncode == 1 and "1 failed, 1 passed" in ran.stdout and "kpet" in ran.stdout


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_the_whole_run_has_one_report(tmp_path, workers):
    ran = run_pytest(tmp_path, {"test_it.py": TESTS, "a.play": GAME + ACROSS}, workers)
    assert " 4 failed, 4 passed in" in ran.stdout, ran.stdout
    results = results_in(tmp_path)
    assert {(it["name"].split("::")[-1], it["subject"], it["reason"]) for it in results} == {
        ("long", "seed 1", None),
        ("long ago", "seed 1", None),
        ("test_seeded[seed2]", "seed 2", None),
        ("test_seeded[seed3]", "seed 3", None),
        ("test_goal", "seed 1", "unreachable"),
        ("test_plain", "seed 1", "violated"),
        ("test_left_open", "seed 1", "unfinished"),
        ("test_after_the_block", "seed 1", "violated"),
    }
    assert len(results) == 8 and len(list(tmp_path.rglob("report.html"))) == 1
    assert ran.stdout.count("replay: playproof replay") >= 3 and "Report: " in ran.stdout
    # Each failure ends at the user's line.
    assert "test_it.py:14: Failure" in ran.stdout and "_driving" not in ran.stdout


def test_pytests_flags_choose_among_the_tests(tmp_path):
    files = {"a.play": GAME + 'test "a" { fail }\ntest "ab" { wait }\ntest "abc" { fail }'}
    assert (
        " 1 passed, 2 deselected in" in run_pytest(tmp_path, files, "-k", "ab and not abc").stdout
    )
    assert " 1 failed in" in run_pytest(tmp_path, {}, "-x").stdout
    assert " 1 failed" in run_pytest(tmp_path, {}, "--lf").stdout
    assert [it["name"] for it in results_in(tmp_path)] == ["a"]
    run_pytest(tmp_path, {"test_it.py": TESTS}, "-k", "seeded or abc", "--playproof-seeds=7..8")
    assert [it["subject"] for it in results_in(tmp_path)] == ["seed 7", "seed 8"] * 2


def test_a_trigger_is_judged_over_the_file_whichever_tests_are_chosen(tmp_path):
    assert run_pytest(tmp_path, {"a.play": GAME + ACROSS}, "-k", "ago").returncode == 0
    never = {"a.play": GAME + ACROSS.replace("wait 3", "wait")}
    assert " 1 failed, 1 passed in" in run_pytest(tmp_path, never).stdout
    assert results_in(tmp_path)[-1]["reason"] == "no_trigger"
    assert run_pytest(tmp_path, {}, "-k", "not ago").returncode == 1


@pytest.mark.parametrize("original", ["office.play", "pygame/lantern.play"])
def test_the_twins_take_the_same_steps(tmp_path, original):
    for name in "pytest", "pygame", "levels":
        shutil.copytree(ROOT / "examples" / name, tmp_path / name)
    shutil.copy(ROOT / "examples/office.play", tmp_path)
    ran = run_pytest(tmp_path, {}, original, f"pytest/test_{Path(original).stem}.py")
    assert ran.returncode == 0, ran.stdout
    outcomes = {".play": [], ".py": []}
    for it in results_in(tmp_path):
        outcomes[Path(it["file"]).suffix].append((it["subject"], it["verdict"], it["steps"]))
    assert outcomes[".py"] == outcomes[".play"] != []


def test_a_failure_of_a_pygame_game_is_filmed(tmp_path):
    test = """import playproof
def test_a_coin_scores():
    watch = {"score": "game.score", "player": "game.hero"}
    with playproof.start("pygame", "main.py", watch=watch) as p:
        p.do("press", "Start")
        p.do("hold", "right")
        p.wait_until('count(entities("Coin")) == 3')
        assert p.game.score == 1
"""
    game = (ROOT / "examples/pygame/main.py").read_text().replace("self.score +=", "self.score -=")
    ran = run_pytest(tmp_path, {"main.py": game, "test_it.py": test})
    assert "assert -1 == 1" in ran.stdout
    assert '"film":' in (tmp_path / "playproof-out/report.html").read_text()
