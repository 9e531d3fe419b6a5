"""Going one way under a camera that turns, and along a navigation mesh."""

import shutil

import pytest
from conftest import ROOT

# The camera of the 3D example is a child of its player, so this turns it by 90 degrees a second.
SPIN = "\trotate_y(PI / 2.0 * delta)\n\tvar stick"
NO_GRAVITY = "const GRAVITY := 0.0"

# Corridors that wind from the top left to the bottom, with long ways back from the goal.
MAZE = """
const SIDE := 40.0
var player := CharacterBody2D.new()
func _ready():
    var rows := ["P" + " ".repeat(29)]
    for turn in 3:
        rows.append("#".repeat(29) + " " if turn % 2 == 0 else " " + "#".repeat(29))
        rows.append(" ".repeat(30))
    var walls := StaticBody2D.new()
    var source := NavigationMeshSourceGeometryData2D.new()
    var corners := func(box: Rect2): return PackedVector2Array([
        box.position, Vector2(box.end.x, box.position.y),
        box.end, Vector2(box.position.x, box.end.y),
    ])
    source.add_traversable_outline(corners.call(Rect2(0, 0, 30 * SIDE, 7 * SIDE)))
    for y in range(-1, 8):
        for x in range(-1, 31):
            if y in [-1, 7] or x in [-1, 30] or rows[y][x] == "#":
                add_shape(walls, SIDE).position = Vector2(x + 0.5, y + 0.5) * SIDE
                source.add_obstruction_outline(corners.call(Rect2(x * SIDE, y * SIDE, SIDE, SIDE)))
    var region := NavigationRegion2D.new()
    region.navigation_polygon = NavigationPolygon.new()
    region.navigation_polygon.agent_radius = 12
    NavigationServer2D.bake_from_source_geometry_data(region.navigation_polygon, source)
    var gem := Area2D.new()
    for part in [[player, "Player", 0.5], [gem, "Gem", 6.5]]:
        add_shape(part[0], 16)
        part[0].name = part[1]
        part[0].position = Vector2(0.5, part[2]) * SIDE
    [walls, region, player, gem].map(add_child)
func add_shape(body, side):
    var shape := CollisionShape2D.new()
    shape.shape = RectangleShape2D.new()
    shape.shape.size = Vector2(side, side)
    body.add_child(shape)
    return shape
func _physics_process(_delta):
    player.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
    player.velocity = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * 300
    player.move_and_slide()
"""


@pytest.fixture
def spinning(game):
    shutil.copytree(ROOT / "examples/godot-platformer-3d", game.folder / "game", dirs_exist_ok=True)
    game.edit("game/player.gd", "\tvar stick", SPIN)
    game.edit("game/player.gd", "const GRAVITY := 18.0", NO_GRAVITY)
    return game


@pytest.mark.parametrize("axes", ["basis * Vector3", "Vector3"])
def test_a_world_key_goes_one_way_while_the_camera_turns(spinning, axes):
    spinning.edit("game/player.gd", "basis * Vector3", axes)
    steps = 'do keys("world_right")\n' * 240
    # Four seconds at 5 m/s, within the 8 degrees that a lag of a frame or two may cost.
    spinning.passes(steps + "assert me.x > 18 and abs(me.z) < 2.8", player="Player")


def test_walking_follows_the_mesh_round_walls(game):
    game.script(MAZE)
    # The corridors are 4,880 pixels long, which takes 976 frames.
    steps = "do walk_to(20.0, 260.0, 0.0)\n" * 1020
    game.passes(steps + 'assert near("Gem")', player="Player")


# A search may begin by walking into a wall, whose push back is no sign of gravity.
@pytest.mark.parametrize(
    ("goal", "seed"), [('solve near("Gem")', 1), ('reach("Gem")', 2), ('reach("Gem")', 3)]
)
def test_a_search_takes_the_mesh(game, goal, seed):
    game.script(MAZE)
    game.passes(goal, f"--seeds={seed}", player="Player")


def test_a_mesh_that_leads_nowhere_leaves_it_to_the_pilot(game):
    game.script(MAZE.replace("Rect2(0, 0, 30 * SIDE, 7 * SIDE)", "Rect2(0, 0, SIDE, SIDE)"))
    game.edit("game/main.gd", '[gem, "Gem", 6.5]', '[gem, "Gem", 2.5]')
    game.edit("game/main.gd", 'rows[y][x] == "#"', 'rows[y][x] == "#" and x < 4')
    (game.folder / "test.play").write_text('game godot("game")\ntest "it" { reach("Gem") }')
    [result] = game.results("run", "test.play")
    assert result["verdict"] == "pass", result
