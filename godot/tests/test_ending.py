"""How an episode ends, and what it leaves behind."""

import pytest
from conftest import GAME

REUSED = "--set", "is_reusable=true"

SAVER = """extends Node

func _ready() -> void:
	if FileAccess.file_exists("user://save.txt"):
		push_error("an earlier save is there")

func _exit_tree() -> void:
	FileAccess.open("user://save.txt", FileAccess.WRITE).store_string("level 1")
"""

CLUMSY = """extends Node

func _exit_tree() -> void:
	if Engine.get_meta("is_clumsy", false):
		push_error("can't save on exit")
"""


def start_with(project, script):
    (project.folder / "own.gd").write_text(script)
    (project.folder / "own.tscn").write_text(
        '[gd_scene format=3]\n[ext_resource type="Script" path="res://own.gd" id="1"]\n'
        '[node name="Own" type="Node"]\nscript = ExtResource("1")\n'
    )
    return "--set", "scene=res://own.tscn"


def three_seeds(project, *flags):
    (project.folder / "test.play").write_text(f'{GAME}\ntest "it" (seeds = 1..3) {{ wait 2 }}')
    return project.results("run", "test.play", "--jobs=1", *flags)


def be_clumsy_if(probe, condition):
    line = "\tdie = randi()\n"
    probe.edit(
        "playproof_adapter.gd", line, line + f'\tEngine.set_meta("is_clumsy", {condition})\n'
    )


@pytest.mark.parametrize("flags", [(), REUSED])
def test_each_episode_has_an_empty_user_folder_and_the_real_one_is_left_alone(
    probe, tmp_path, flags
):
    results = three_seeds(probe, *start_with(probe, SAVER), *flags)
    assert [it["verdict"] for it in results] == ["pass"] * 3, results
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("flags", [(), REUSED])
def test_an_error_as_the_scene_leaves_fails_its_own_seed_and_replays(probe, flags):
    be_clumsy_if(probe, "episode_seed == 2")
    results = three_seeds(probe, *start_with(probe, CLUMSY), *flags)
    assert [it["verdict"] for it in results] == ["pass", "fail", "pass"], results
    assert "can't save on exit (res://own.gd:5" in results[1]["message"]
    [again] = probe.results("replay", results[1]["recording"], "--trust")
    assert again["reason"] == "crash"


@pytest.mark.parametrize("flags", [(), REUSED])
def test_an_error_as_an_autoload_leaves_fails_the_seed_that_caused_it(probe, flags):
    be_clumsy_if(probe, "true")
    (probe.folder / "clumsy.gd").write_text(CLUMSY)
    own = 'Playproof="*res://addons/playproof/playproof.gd"\n'
    probe.edit("project.godot", own, own + 'Clumsy="*res://clumsy.gd"\n')
    assert [it["reason"] for it in three_seeds(probe, *flags)] == ["crash"] * 3


def test_exploring_passes_over_controls_that_are_not_there(project):
    (project.folder / "test.play").write_text(GAME)
    results = project.results("explore", "test.play", "--budget", "100")
    assert {it["verdict"] for it in results} == {"pass"}, results
