"""Plays projects in the `godot` on PATH, with the binary in $PLAYPROOF."""

import json
import os
import shutil
import subprocess
import textwrap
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
        flags += ("--no-film",) if command in ("run", "explore") else ()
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


SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node2D"]
script = ExtResource("1")
"""

SETTINGS = """config_version=5
[application]
run/main_scene="res://main.tscn"
[input]
jump={"deadzone": 0.2, "events": [Object(InputEventKey,"physical_keycode":32)]}
fire={"deadzone": 0.2, "events": [Object(InputEventMouseButton,"button_index":1,"device":-1)]}
lean={"deadzone": 0.2, "events": [Object(InputEventJoypadMotion,"axis":0,"axis_value":-1.0)]}
"""


class Unmodified(Project):
    """A project that has never heard of Playproof. Tests and their results are beside it."""

    def write(self, name, text):
        (self.folder / "game" / name).write_text(text)

    def script(self, code):
        self.write("main.gd", "extends Node2D\n" + textwrap.dedent(code).replace("    ", "\t"))

    def files(self):
        paths = (self.folder / "game").rglob("*")
        return {path: path.is_file() and path.read_bytes() for path in paths}

    def play(self, body, *flags, game='game godot("game")', **watches):
        lines = [f"watch {name} = {json.dumps(code)}" for name, code in watches.items()]
        return super().play(body, *flags, game="\n".join([game, *lines]))

    def passes(self, body, *flags, **watches):
        result = self.play(body, *flags, **{"player": "[0, 0]"} | watches)
        assert result["verdict"] == "pass", result

    def fails(self, body, words, *flags, **watches):
        result = self.play(body, *flags, **{"player": "[0, 0]"} | watches)
        assert result["verdict"] != "pass" and words in result["message"], result
        return result


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"]:
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "game").mkdir()
    game = Unmodified(tmp_path)
    game.write("project.godot", SETTINGS)
    game.write("main.tscn", SCENE)
    game.script("")
    return game


@pytest.fixture
def platformer(game):
    shutil.copytree(ROOT / "examples/godot-platformer", game.folder / "game", dirs_exist_ok=True)
    return game
