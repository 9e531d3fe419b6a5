import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
BINARY = os.environ.get("PLAYPROOF") or str(ROOT / "target/debug/playproof")
GAME = 'game lab(level = "office.csv")\n'
STORY = """Feature: f
Scenario: s
When it sees alarm
Then it eventually believes status is out
"""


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
    assert "2 failed, 1 passed" in ran.stdout and "good.play::run PASSED" in ran.stdout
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
