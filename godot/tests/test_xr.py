"""An XR project that has never heard of Playproof. The browser's tests plant the same faults."""

import shutil

import pytest
from conftest import ROOT

GAME = 'game godot("game", xr = true)'
TESTS = (ROOT / "examples/xr/workshop.play").read_text()
PROPERTIES = "\n".join(line for line in TESTS.splitlines() if line.startswith("property"))

NO_PARENT = ("hand.gd", "\t\t\t_held.reparent(self)\n", "")
NO_RELEASE = ("hand.gd", 'button == "grip_click" and _held', 'button == "grip" and _held')
HIGH_SHELF = [
    ("main.tscn", "(1.5, 1.8, -1)", "(1.5, 2.5, -1)"),
    ("main.tscn", "(1.5, 1.9, -1)", "(1.5, 2.6, -1)"),
]
NO_WALKING = ("rig.gd", "SPEED := 2.0", "SPEED := 0.0")
# The ball rests on the shelf, and passes through all else.
NO_FLOOR = [
    ("main.tscn", "(1.5, 1.8, -1)", "(1.5, 1.8, -1)\ncollision_layer = 3\ncollision_mask = 0"),
    ("main.tscn", "(1.5, 1.9, -1)", "(1.5, 1.9, -1)\ncollision_mask = 2"),
]


def each_tick(code):
    return ("main.gd", "\tworkshop.powered =", f"\t{code}\n\tworkshop.powered =")


def block(name, at, size):
    """A static box, added as the game starts."""
    code = f"""
\tvar {name} := CSGBox3D.new()
\t{name}.name = "{name}"
\t{name}.use_collision = true
\t{name}.position = Vector3{at}
\t{name}.size = Vector3{size}
\tadd_child({name})
"""
    return ("main.gd", "\tget_viewport().use_xr", code + "\tget_viewport().use_xr")


@pytest.fixture
def workshop(game):
    def make(*changes):
        shutil.copytree(ROOT / "examples/xr/godot", game.folder / "game", dirs_exist_ok=True)
        for name, old, new in changes:
            game.edit(f"game/{name}", old, new)
        return game

    return make


def play(project, body, *flags):
    return project.play(body, *flags, game=f"{GAME}\n{PROPERTIES}", won="workshop.lit")


def passes(project, body, *flags):
    result = play(project, body, *flags)
    assert result["verdict"] == "pass", result["message"]


def explore(project, *flags):
    return project.results("explore", "game", "--set", "xr=true", *flags)


def test_the_web_scenes_test_file_passes_and_no_file_changes(workshop):
    project = workshop()
    before = project.files()
    (project.folder / "workshop.play").write_text(TESTS)
    results = project.results("run", "workshop.play", "--game", 'godot("game")')
    assert [it["verdict"] for it in results] == ["pass"] * 4, results
    assert project.files() == before


def test_the_player_has_a_persons_speed_and_reach(workshop):
    def squares(of):
        return " + ".join(f"({of(axis)}) * ({of(axis)})" for axis in "xyz")

    limits = f"""
    property "an arm": always {squares(lambda it: f"me.right.{it} - me.head.{it}")} < 1
    property "6 m/s": always {squares(lambda it: f"me.right.{it} - prev(me.right.{it})")} < 0.01
    """
    result = workshop().play('grab("ball"); grab("crate")', game=GAME + limits)
    assert result["verdict"] == "pass", result


@pytest.mark.parametrize(
    ("changes", "goal", "cause"),
    [
        ([NO_PARENT], 'grab("battery")', "`battery` didn't follow the hand"),
        ([NO_RELEASE], 'place("battery", "socket")', "`battery` still followed the hand"),
        (HIGH_SHELF, 'grab("ball")', "is out of reach: it is too high"),
        (
            [("main.tscn", "(0.4, 0.81, -1.4)", "(0.4, 2.8, -1.4)")],
            'place("battery", "socket")',
            "`socket` at (0.40, 2.86, -1.40) is out of reach",
        ),
        ([NO_WALKING], 'grab("crate")', "no stick or teleport moves the player"),
        (NO_FLOOR, 'drop("ball")', "`ball` fell out of the world"),
        (
            [block("cover", (-2, 1.3, -3.3), (0.4, 0.4, 0.4))],
            'select("switch")',
            "`cover` is in the way of `switch`",
        ),
        ([("switch.gd", "../lamp", "../bulb")], 'select("switch")', "switch.gd:6"),
        ([each_tick("$rig.rotate_y(0.01)")], "wait 30", "the view moves only when"),
        ([block("beam", (0, 1.7, 0), (4, 0.4, 0.4))], "wait 30", "the head stays out of the walls"),
    ],
)
def test_a_planted_fault_fails_and_names_its_cause(workshop, changes, goal, cause):
    result = play(workshop(*changes), goal)
    assert result["verdict"] == "fail" and cause in result["message"], result


def test_the_shelf_is_out_of_reach_from_a_chair(workshop):
    [result] = explore(workshop(), "--set", "posture=seated")
    assert result["name"] == "what can be grabbed is within reach", result
    assert result["witness"] == ['drop("ball")']


@pytest.mark.parametrize(
    ("changes", "check", "thing"),
    [
        ([NO_PARENT], "a grabbed thing follows the hand", "battery"),
        ([NO_RELEASE], "a grabbed thing can be let go", "battery"),
        (HIGH_SHELF, "what can be grabbed is within reach", "ball"),
        ([NO_WALKING], "what can be grabbed is within reach", "crate"),
        (NO_FLOOR, "nothing needed falls out of the world", "ball"),
    ],
)
def test_explore_finds_a_fault_unaided_and_it_replays(workshop, changes, check, thing):
    project = workshop(*changes)
    results = explore(project)
    assert {(it["name"], it["verdict"]) for it in results} == {(check, "fail")}, results
    [result] = [it for it in results if it["message"].startswith(f"`{thing}`")]
    [again] = project.results("replay", result["recording"])
    assert (again["reason"], again["message"]) == ("violated", result["message"])


TELEPORT = """
\tif button == "trigger_click":
\t\tvar spot = Plane.PLANE_XZ.intersects_ray(global_position, -global_basis.z)
\t\tif spot != null and spot.distance_to(global_position) < 4:
\t\t\tget_parent().position = spot
"""
RETURN = """var ball = find_child("ball", true, false)
\tif ball.position.y < -50:
\t\tball.position = Vector3.UP
\t\tball.linear_velocity = Vector3.ZERO
\t\tball.collision_mask = 1"""
SOUND = {
    "as it is": [],
    "grabs with the trigger": [
        ("hand.gd", '"grip_click":\n\t\t_take()\n\telif', '"trigger_click":\n\t\t_take()\n\tif'),
        ("hand.gd", '"grip_click" and', '"trigger_click" and'),
    ],
    "lets go at the second squeeze": [
        ("hand.gd", "\tbutton_released.connect(_on_released)\n", ""),
        ("hand.gd", "\t\t_take()", "\t\t_on_released(button) if _held else _take()"),
    ],
    "teleports": [
        NO_WALKING,
        ("hand.gd", '\tif button == "grip_click":', TELEPORT + '\tif button == "grip_click":'),
    ],
    "has its pointer on the grip pose of the left hand": [
        ("main.tscn", '"left_hand"\npose = &"aim"', '"left_hand"\npose = &"grip"'),
        (
            "main.tscn",
            '"Ray" type="RayCast3D" parent="rig/right"]',
            '"Ray" type="Node" parent="rig/right"]',
        ),
        ("hand.gd", "and $Ray.is_colliding()", "and $Ray is RayCast3D and $Ray.is_colliding()"),
    ],
    "brings back what falls": [*NO_FLOOR, each_tick(RETURN)],
    "locks the ball until the lamp is lit": [
        ("hand.gd", "and _held == null", 'and (workshop.lit or body.name != "ball")'),
        ("switch.gd", "lit = workshop.powered", "lit = workshop.lit or workshop.powered"),
    ],
    "has a wall before the crate": [block("wall", (5, 1.25, -4), (6, 2.5, 0.2))],
}


@pytest.mark.parametrize("way", SOUND)
def test_a_sound_game_raises_no_alarm(workshop, way):
    project = workshop(*SOUND[way])
    (project.folder / "all.play").write_text(
        f'{GAME}\n{PROPERTIES}\nwatch won = "workshop.lit"\nproperty "lit": sometimes game.won'
    )
    results = project.results("explore", "all.play")
    assert {it["verdict"] for it in results} == {"pass"}, results
    assert results[0]["coverage"]["interactions"]["undone"] == {}


def test_solve_finds_the_order(workshop):
    passes(workshop(), "solve game.won")


def test_comfort_is_measured_in_degrees_and_metres(workshop):
    # At 60 ticks a second: 30 degrees a second, and from rest 2 m/s², both round the head.
    moves = "$rig.rotate_y(PI / 360); $rig.position.y += 2 * Engine.get_physics_frames() / 3600.0"
    checks = """wait 20
    assert me.head.forced_turn > 29.9 and me.head.forced_turn < 30.1
    assert me.head.forced_acceleration > 1.95 and me.head.forced_acceleration < 2.05"""
    result = workshop(each_tick(moves)).play(checks, game=GAME)
    assert result["verdict"] == "pass", result


def test_only_what_the_action_map_binds_reaches_the_game(workshop):
    project = workshop(("hand.gd", '\tif button == "grip_click":', '\tif button == "seize":'))
    actions = [("aim_pose", 3, "aim/pose"), ("seize", 0, "squeeze/value")]
    text = '[gd_resource type="OpenXRActionMap" format=3]\n'
    for name, kind, path in actions:
        text += f"""[sub_resource type="OpenXRAction" id="{name}"]
resource_name = "{name}"
action_type = {kind}
[sub_resource type="OpenXRIPBinding" id="to_{name}"]
action = SubResource("{name}")
binding_path = "/user/hand/right/input/{path}"
"""
    text += """[sub_resource type="OpenXRActionSet" id="set"]
resource_name = "godot"
actions = [SubResource("aim_pose"), SubResource("seize")]
[sub_resource type="OpenXRInteractionProfile" id="touch"]
interaction_profile_path = "/interaction_profiles/oculus/touch_controller"
bindings = [SubResource("to_aim_pose"), SubResource("to_seize")]
[resource]
action_sets = [SubResource("set")]
interaction_profiles = [SubResource("touch")]
"""
    project.write("openxr_action_map.tres", text)
    passes(project, 'grab("battery"); select("switch"); assert entity("lamp").color == "#444444"')
    assert "still followed" in play(project, 'drop("battery")')["message"]


def test_without_a_headset_the_start_up_check_fails_as_it_does_on_a_desktop(workshop):
    workshop().fails("wait 5", "this game needs a headset")
