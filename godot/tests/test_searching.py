"""The pilot in projects with no adapter, and going back."""

import shutil

import pytest
from conftest import ROOT

LEVEL = "--set", "scene=res://level.tscn"

LOCK = """
var code := ""
var thread := Thread.new()
var is_ending := false
func _ready():
    if {has_thread}:
        thread.start(func(): while not is_ending: OS.delay_msec(50))
func _exit_tree():
    is_ending = true
    if thread.is_started():
        thread.wait_to_finish()
func _input(event):
    if FileAccess.get_file_as_string("user://code") != code:
        push_error("the file is from another branch")
    if event is InputEventKey and event.pressed and event.keycode in [KEY_A, KEY_B, KEY_C]:
        code += char(event.keycode)
        FileAccess.open("user://code", FileAccess.WRITE).store_string(code)
        if not "CAB".begins_with(code):
            get_tree().quit()
"""


@pytest.mark.parametrize("folder", ["godot-platformer", "godot-platformer-3d"])
def test_the_examples_pass(game, folder):
    shutil.copytree(ROOT / "examples" / folder, game.folder / folder)
    results = game.results("run", folder)
    assert {it["verdict"] for it in results} == {"pass"}, results


def test_a_gap_that_is_too_wide_fails(platformer):
    platformer.edit("game/level.gd", "########   ######", "#####            ")
    platformer.edit("game/level.gd", " P          ##", " P            ")
    result = platformer.play('reach("Flag")', *LEVEL)
    assert result["reason"] in {"budget", "no_way_found"}, result


def test_exploring_finds_an_error_on_the_third_coin_and_it_replays(platformer):
    fault = 'Game.coins += 1\n\t\tif Game.coins == 3:\n\t\t\tget_node("Chime").play()'
    platformer.edit("game/coin.gd", "Game.coins += 1", fault)
    results = platformer.results("explore", "game", "--budget=15000", "--shrink-time=0")
    failure = next(it for it in results if it["verdict"] == "fail")
    assert "coin.gd:8" in failure["message"]
    [again] = platformer.results("replay", failure["recording"], "--trust")
    assert "coin.gd:8" in again["message"]


def test_exploring_counts_lines(game):
    game.script("""
        var jumps := 0
        func _process(_delta):
            if Input.is_action_just_pressed("jump"):
                jumps += 1
            elif jumps < 0:
                print("never")
    """)
    [result] = game.results("explore", "game", "--budget=300")
    assert (result["verdict"], result["coverage"]["code"]) == ("pass", {"lines": 2, "of": 3})


def test_the_line_that_failed_counts_as_run(game):
    game.script("""
        func _process(_delta):
            if Engine.get_process_frames() == 12:
                get_node_or_null("nothing").free()
    """)
    [result] = game.results("explore", "game", "--budget=12")
    assert (result["verdict"], result["coverage"]["code"]) == ("fail", {"lines": 2, "of": 2})


def test_a_game_that_ignores_all_input_is_inconclusive(game):
    [result] = game.results("explore", "game", "--budget=300")
    assert result["reason"] == "no_response", result


def test_a_game_whose_state_is_all_in_its_controls_responds(game):
    game.script("""
        func _ready():
            var label := Label.new()
            var button := Button.new()
            button.text = "More"
            button.position.y = 100
            button.pressed.connect(func(): label.text += "!")
            [label, button].map(add_child)
    """)
    [result] = game.results("explore", "game", "--budget=300")
    assert result["verdict"] == "pass", result


@pytest.mark.parametrize("has_thread", ["false", "true"])
def test_going_back_takes_saved_files_back_too(game, has_thread):
    game.script(LOCK.format(has_thread=has_thread))
    game.passes('solve game.code == "CAB"', code="scene.code")


def test_the_doctor_finds_nothing_to_fix(platformer):
    results = platformer.results("doctor", "game/ridge.play", *LEVEL, "--seeds=1")
    assert {it["verdict"] for it in results} == {"pass"}, results
