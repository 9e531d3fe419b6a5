"""pygame games, played by the real program: $PLAYPROOF, or else the debug build."""

import json
import os
import shutil
import subprocess
import time
import venv
from pathlib import Path

import pytest
from conftest import BINARY, ROOT
from pygame_games import START, loop

EXAMPLE = ROOT / "examples/pygame"


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def playproof(tmp_path, temporary):
    def run(*arguments):
        command = [BINARY, *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert list(temporary.iterdir()) == []
        results = json.loads(done.stdout)["results"] if done.stdout.startswith("{") else None
        return done.returncode, results or done.stdout + done.stderr

    return run


def test_the_example_passes_its_scripted_test(playproof):
    status, results = playproof("run", EXAMPLE / "lantern.play", "--filter=first coin", "--json")
    assert status == 0, results


def test_exploring_a_script_finds_a_crash_that_replays(playproof, tmp_path):
    (tmp_path / "my game.py").write_text(loop("count = 9", frame="count -= 1\n1 / count"))
    status, results = playproof("explore", "my game.py", "--budget=100", "--json")
    assert (status, results[0]["reason"]) == (1, "crash")
    assert "my game.py:10" in results[0]["message"]
    status, replayed = playproof("replay", results[0]["recording"], "--json")
    assert (status, replayed[0]["reason"]) == (1, "crash")


def test_the_line_that_crashed_counts_as_run(playproof, tmp_path):
    frame = "count -= 1\nif count == 0:\n    1 / count"
    (tmp_path / "main.py").write_text(loop("count = 9", frame=frame))
    _, [result] = playproof("explore", "main.py", "--budget=30", "--json")
    assert "main.py:11" in result["message"]
    assert result["coverage"]["files"][0]["unreached"] == []


def test_init_writes_a_test_of_the_game_that_is_there(playproof, tmp_path):
    shutil.copy(EXAMPLE / "main.py", tmp_path / "lantern.py")
    assert playproof("init")[0] == 0
    assert (tmp_path / "game.play").read_text().startswith('game pygame("lantern.py")\n')
    status, said = playproof("run", "game.play")
    assert status == 0, said


def test_an_interpreter_without_pygame_is_named(playproof, tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    (tmp_path / "main.py").write_text(loop())
    status, results = playproof("explore", "main.py", "--set=python=bare/bin/python", "--json")
    assert status == 3
    assert "bare/bin/python has no module pygame" in results[0]["message"]


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="looks for processes in /proc")
def test_nothing_is_left_when_playproof_is_killed(tmp_path, temporary):
    (tmp_path / "main.py").write_text(f"{START}open('started', 'w').close()\nwhile True: pass")
    command = [BINARY, "explore", "main.py"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        while not list(temporary.rglob("started")):
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
        # Those that clean up hold standard error open.
        process.communicate()
    assert list(temporary.iterdir()) == []
    deadline = time.monotonic() + 10
    while str(tmp_path) in working_folders():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def working_folders():
    for process in filter(str.isdigit, os.listdir("/proc")):
        try:
            yield os.readlink(f"/proc/{process}/cwd")
        except OSError:
            continue
