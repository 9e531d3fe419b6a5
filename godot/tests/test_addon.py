"""What the addon promises, beyond what the example uses."""

import shutil
import subprocess

import pytest

LEVEL = "--set", "scene=res://level.tscn"


def test_it_does_nothing_unless_playproof_started_the_game(project):
    (project.folder / "addons/playproof/session.gd").write_text("this would not compile")
    command = ["godot", "--headless", "--quit-after", "5"]
    done = subprocess.run(
        command, cwd=project.folder, capture_output=True, text=True, timeout=120, check=True
    )
    assert done.stderr == ""


def test_menus_need_no_adapter(project):
    (project.folder / "playproof_adapter.gd").unlink()
    project.passes('do type("Name", "é"); do press("Rows/Start"); assert game.scene == "Level"')


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('do press("Strat")', "no control `Strat` is on screen. There is: `Name`, `Start`"),
        ('do press("Start")', "is disabled"),
        ('do type("Title", "x")', "takes no text"),
        ('do type("Name", "x"); do provoke("cover"); do press("Start")', "by /root/Curtain"),
        ('do tap("jmup")', "no action `jmup`"),
        ('do provoke("deferred")', "Nowhere"),
        ('do provoke("thread")', "a worker failed"),
    ],
)
def test_what_goes_wrong_in_the_last_step_fails(probe, body, words):
    result = probe.play("assert game.level == 1; " + body)
    assert result["verdict"] == "fail" and words in result["message"], result


@pytest.mark.parametrize("is_reusable", ["false", "true"])
def test_a_clean_quit_ends_the_game(probe, is_reusable):
    probe.passes('do provoke("quit"); assert game.over', "--set", f"is_reusable={is_reusable}")


def test_warnings_and_ignored_errors_pass(probe):
    probe.passes('do provoke("warning"); assert game.level == 1')


def test_typing_replaces_the_text(project):
    body = 'do type("Name", "Bob"); do type("Name", "Zoë 2"); do press("Start")'
    project.passes(body + '; assert me.player_name == "Zoë 2"')


def test_a_dialog_can_be_answered(probe):
    probe.passes('do provoke("dialog"); do press("OK"); assert game.confirmed')


def test_a_tap_is_just_pressed_once_in_both_kinds_of_frame(probe):
    probe.passes(
        """do tap("use"); assert game.taps == 1 and game.frames == 1
        do tap("use"); wait 2; assert game.taps == 2 and game.frames == 2"""
    )


def test_a_held_input_lasts_until_it_is_let_go(probe):
    probe.passes(
        """do hold("right"); wait 14; do let_go("right"); wait 5
        assert abs(me.x - 6) < 0.1""",
        *LEVEL,
    )


@pytest.mark.parametrize("how", ["pause", "slow"])
def test_a_step_is_four_ticks_at_any_time_scale(probe, how):
    probe.passes(
        f"""let before = game.ticks; do provoke("{how}"); wait 14
        assert game.ticks - before == 60 and abs(game.time - 1) < 0.001"""
    )


def test_a_step_is_four_ticks_without_a_fixed_frame_rate(probe):
    game = 'game exec("godot", "--headless", transport = "tcp", scene = "res://level.tscn")'
    body = 'assert game.scene == "Level"; let n = game.ticks; wait 5; assert game.ticks - n == 20'
    assert probe.play(body, game=game)["verdict"] == "pass"


def test_parameters_seeds_and_odd_values_arrive_whole(probe):
    probe.passes(
        f"""assert game.seed_text == "{2**63 + 1}" and game.level == 7 and game.words == "é"
        do provoke("odd values"); assert game.oddity < -1e300""",
        *("--seeds", str(2**63 + 1), "--set", "level=7", "--set", "words=é"),
    )


def test_a_whole_number_that_godot_would_round_is_refused(probe):
    result = probe.play("assert game.level > 0", "--set", f"level={2**53 + 1}")
    assert result["verdict"] == "error" and "`level` is past 2^53" in result["message"], result


def test_the_seed_decides_godots_random_numbers(probe):
    def die(seed):
        return probe.play("assert game.die < 0", "--seeds", seed)["message"]

    assert die("1") == die("1") != die("2")


def test_a_reusable_game_repeats_itself(probe):
    probe.edit("tower.play", 'assert me.player_name == "Ada"', "")
    probe.edit("tower.play", 'assert entity("Door").open', "")
    results = probe.results("doctor", "tower.play", "--set", "is_reusable=true", *LEVEL)
    assert {it["name"]: it["verdict"] for it in results}.get("reuse") == "pass", results


def test_walls_hide_entities_but_not_the_truth(project):
    project.passes(
        """assert known(entity("Door")) and not known(entity("Button"))
        assert not truth("Button").on and abs(truth("Flag").y - 3.8) < 0.001""",
        *LEVEL,
    )


def test_a_freed_node_is_destroyed_and_a_control_is_seen_without_a_ray(probe):
    probe.passes(
        """interact("Button"); assert entity("Button").destroyed and happened("removed")
        do provoke("expose"); assert entity("Banner").text != "" """,
        *LEVEL,
    )


def test_the_agent_crosses_a_seam_and_a_jump_and_goes_on_in_the_next_scene(project):
    project.passes(
        """reach("Gate"); assert me.y > 0; do tap("use"); wait until game.scene == "Level"
        assert entity("Gate").destroyed
        interact("Button"); reach("Flag"); assert game.won""",
        *("--set", "scene=res://islands.tscn"),
    )


@pytest.mark.parametrize(
    ("axes", "basis"),
    [("CAMERA", "get_viewport().get_camera_3d().rotation.y"), ("BODY", "rotation.y")],
)
def test_the_stick_may_follow_the_camera_or_the_body(project, axes, basis):
    project.edit("level.tscn", "Vector3(-1.13, 0, 0)", "Vector3(-1.13, 2, 0)")
    project.edit("level.tscn", "0.85, 8.5)", "0.85, 8.5)\nrotation = Vector3(0, -1, 0)")
    project.edit("player.gd", '"back") *', f'"back").rotated(-{basis}) *')
    project.edit("playproof_adapter.gd", "\tspeed", f"\tstick_axes = Axes.{axes}\n\tspeed")
    assert project.play_example()["verdict"] == "pass"


def test_without_a_mesh_the_agent_feels_its_way(project):
    project.edit("playproof_adapter.gd", "\tspeed", "\thas_mesh = false\n\tspeed")
    project.passes('interact("Button"); assert entity("Button").on', *LEVEL)


def test_two_agents_see_each_other_and_are_steered_apart(project):
    project.use_adapter("flat_adapter.gd")
    steer = "func steer(body: Node, way: Vector2) -> void:\n\tbody.position += way * 200.0 / 15.0"
    both = f'{{"coin": {{"moves": true}}}}\n\tagents = ["player", "coin"]\n{steer}'
    project.edit("playproof_adapter.gd", '{"coin": {}}', both)
    project.passes(
        """agent "coin" { reach(100, 0, 200) }
        agent "player" { wait until known(entity("coin")); assert me.x == 50 }
        """
    )


def test_the_editor_imports_the_project_and_puts_the_autoload_first(project):
    project.edit("project.godot", 'Playproof="*res://addons/playproof/playproof.gd"\n', "")
    project.edit("project.godot", "addons/playproof/plugin.cfg", "addons/enabler/plugin.cfg")
    shutil.copytree(project.folder / "enabler", project.folder / "addons/enabler")
    command = ["godot", "--headless", "--editor", "--quit-after", "30"]
    done = subprocess.run(
        command, cwd=project.folder, capture_output=True, text=True, timeout=300, check=True
    )
    assert "SCRIPT ERROR" not in done.stderr
    assert project.play_example()["verdict"] == "pass"


def test_a_2d_game_lies_on_the_ground_plane(project):
    project.use_adapter("flat_adapter.gd")
    project.passes(
        """assert not known(entity("Coin")); reach("Coin")
        assert abs(me.x - 500) < 15 and abs(me.z - 60) < 15"""
    )


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("tower.play", '"--headless"', '"--headless", "-d"', "leave out -d"),
        ("tower.play", ', transport = "tcp"', "", 'transport = "tcp"'),
        ("project.godot", "[autoload]\n", '[autoload]\nA="*res://profile.gd"', "above `A`"),
        ("playproof_adapter.gd", "speed = 4.0", "sped = 4.0", "sped"),
        ("playproof_adapter.gd", '"left"', '"lfet"', "`lfet`, which isn't in the input map"),
        ("playproof_adapter.gd", '"use"', '"sue"', "`operated_by` names `sue`"),
        ("playproof_adapter.gd", '"on": "bool"', '"no": "bool"', "has no property `no`"),
        ("playproof_adapter.gd", '"on": "bool"', '"on": "text"', "`on`"),
    ],
)
def test_a_mistake_in_setting_up_is_an_error_that_says_what_to_fix(project, file, old, new, words):
    project.edit(file, old, new)
    result = project.play_example()
    said = result["message"] + str(result.get("output"))
    assert result["verdict"] == "error" and words in said, result
