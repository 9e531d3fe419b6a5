"""Plays copies of the example project in the `godot` on PATH, with the binary in $PLAYPROOF."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GAME = 'game exec("godot", "--headless", "--fixed-fps", "60", transport = "tcp")'


class Project:
    def __init__(self, folder):
        self.folder = folder

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert text.count(old) == 1, f"{name} has {old!r} {text.count(old)} times"
        (self.folder / name).write_text(text.replace(old, new))

    def use_adapter(self, name):
        shutil.copy(self.folder / name, self.folder / "playproof_adapter.gd")

    def results(self, command, file, *flags, wrapper=()):
        done = subprocess.run(
            [*wrapper, os.environ["PLAYPROOF"], command, file, "--json", *flags],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
        assert done.stdout, done.stderr
        return json.loads(done.stdout)["results"]

    def play_example(self):
        [result] = self.results("run", "tower.play")
        return result

    def play(self, body, *flags, game=GAME):
        (self.folder / "test.play").write_text(f'{game}\ntest "it" (budget = 5000) {{\n{body}\n}}')
        [result] = self.results("run", "test.play", *flags)
        return result

    def passes(self, body, *flags):
        result = self.play(body, *flags)
        assert result["verdict"] == "pass", result["message"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    folder = tmp_path / "game"
    shutil.copytree(ROOT / "examples/godot", folder)
    shutil.copytree(ROOT / "godot/tests/scenes", folder, dirs_exist_ok=True)
    return Project(folder)


@pytest.fixture
def probe(project):
    project.use_adapter("probe_adapter.gd")
    return project
