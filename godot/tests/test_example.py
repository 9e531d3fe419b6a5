"""The example's own test, as its level is redrawn and broken."""

import pytest

BUTTON = "position = Vector3(1.5, 1.2, 0.2)"
MENU = 'do type("Name", "Ada"); do press("Start"); wait until game.scene == "Level"'
WIRING = '[connection signal="pressed" from="Button" to="Door" method="unlock"]'


def test_the_agent_gets_from_the_menu_to_the_flag(project):
    assert project.play_example()["verdict"] == "pass"


@pytest.mark.parametrize("place", ["9.6, 1.2, 1", "0.2, 0.5, 11.5", "5, 1.5, 4.1"])
def test_it_still_does_after_the_button_is_moved(project, place):
    project.edit("level.tscn", BUTTON, f"position = Vector3({place})")
    result = project.play_example()
    assert result["verdict"] == "pass", result["message"]


def test_solve_finds_the_way_to_the_flag_unaided(project):
    project.passes(f'{MENU}; solve near("Flag")')


def test_solve_does_not_pass_when_the_wiring_is_cut(project):
    project.edit("level.tscn", WIRING, "")
    assert project.play(f'{MENU}; solve near("Flag")')["reason"] in {"budget", "no_way_found"}


def test_it_fails_when_the_button_is_moved_behind_its_own_door(project):
    project.edit("level.tscn", BUTTON, "position = Vector3(14, 1.2, 11.8)")
    assert project.play_example().get("reason") == "no_way_found"


def test_it_fails_when_the_wiring_is_cut(project):
    project.edit("level.tscn", WIRING, "")
    result = project.play_example()
    assert (result["verdict"], result["reason"]) == ("fail", "violated")
    assert 'entity("Door").open' in result["check"]


def test_a_door_that_only_claims_to_be_open_keeps_the_agent_from_the_flag(project):
    project.edit("door.gd", '\t$Shape.set_deferred("disabled", true)\n', "")
    result = project.play_example()
    assert (result["verdict"], result["reason"]) == ("fail", "no_way_found")


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        # The door still opens, so nothing but the error can fail these.
        ("door.gd", '"disabled", true)', '"disabled", true)\n\t$Shape.squeak()', "door.gd:10"),
        ("door.gd", "\thide()", '\thide()\n\tpush_error("rusty")', "rusty (res://door.gd:9"),
        ("level.gd", "Profile.player_name", "Profile.get('x').y", "level.gd:12"),
        ("profile.gd", "false", 'false\nfunc _init(): push_error("early")', "profile.gd:6"),
        ("door.gd", "var open := false", "var open := ", "Parse Error"),
        ("menu.gd", "extends Control", "extends Contrl", "Parse Error"),
    ],
)
def test_it_fails_on_a_script_error(project, file, old, new, words):
    project.edit(file, old, new)
    result = project.play_example()
    assert result["verdict"] == "fail" and words in result["message"], result["message"]


@pytest.mark.parametrize("flags", [[], ["--set", "scene=res://level.tscn"]])
def test_the_doctor_finds_nothing_to_fix(project, flags):
    results = project.results("doctor", "tower.play", *flags)
    assert {it["verdict"] for it in results} == {"pass"}, results
    assert {"play", "truth", "determinism"} <= {it["name"] for it in results}


def test_with_a_renderer_there_are_screenshots(project):
    project.edit("tower.play", '"--headless"', '"--audio-driver", "Dummy"')
    flags = "--set", "scene=res://level.tscn", "--steps", "5", "--seeds", "1"
    results = project.results("doctor", "tower.play", *flags, wrapper=["xvfb-run", "-a"])
    assert {it["name"]: it["verdict"] for it in results}.get("screenshots") == "pass", results
