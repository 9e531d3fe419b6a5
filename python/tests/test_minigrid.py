import random

import gymnasium
import minigrid  # noqa: F401 - importing it registers its environments.
import pytest

from playproof import Command
from playproof.minigrid import MiniGridGame

HEADINGS = [(1, 0), (0, 1), (-1, 0), (0, -1)]


def start(name, seed):
    game = MiniGridGame(gymnasium.make(f"MiniGrid-{name}"))
    game.reset(seed)
    return game


def visible(env):
    """The cells in view, by MiniGrid's own change of coordinates."""
    mask = env.gen_obs_grid()[1]
    cells = ((x, z) for x in range(env.width) for z in range(env.height))
    return {cell for cell in cells if (at := env.relative_coords(*cell)) and mask[at]}


def play_greedily(game):
    """Go to the nearest thing worth using or cell worth seeing, knowing only what frames show."""
    floor, known, things = set(), set(), {}
    while not (frame := game.observe())["over"]:
        me = frame["agents"]["agent"]
        known |= {tile["at"] for tile in me["tiles"]}
        floor |= {tile["at"] for tile in me["tiles"] if len(tile) == 1}
        things |= {thing["id"]: thing for thing in me["entities"]}
        assert all((me["at"][0] + dx, me["at"][1] + dz) in known for dx, dz in HEADINGS)
        game.step({"agent": next_command(me, floor, known, things)})
    return frame["won"]


def next_command(me, floor, known, things):
    held = things.pop(me["fields"]["carrying"], None)
    at = {it["at"]: it for it in things.values() if not it["fields"].get("open")}
    queue, first, frontier = [me["at"]], {me["at"]: None}, None
    for x, z in queue:
        for dx, dz in HEADINGS:
            cell, move = (x + dx, z + dz), first[x, z] or Command("move", (dx, dz))
            if cell not in known:
                frontier = frontier or move
            elif thing := at.get(cell):
                fits = held and held["fields"]["color"] == thing["fields"]["color"]
                if thing["kind"] == "goal":
                    return move
                if fits or not thing["fields"].get("locked"):
                    return first[x, z] or Command("use", (thing["id"],))
            elif cell in floor and cell not in first:
                first[cell] = move
                queue.append(cell)
    return frontier


@pytest.mark.parametrize(
    "name", ["DoorKey-8x8-v0", "MultiRoom-N4-S5-v0", "Unlock-v0", "KeyCorridorS3R3-v0"]
)
def test_frames_and_macros_are_enough_to_win_within_minigrids_step_limit(name):
    assert [seed for seed in range(10) if not play_greedily(start(name, seed))] == []


def test_the_agent_is_shown_exactly_what_minigrid_shows_it():
    game, twin = start("FourRooms-v0", 2), gymnasium.make("MiniGrid-FourRooms-v0").unwrapped
    twin.reset(seed=2)
    seen, shown, choices = visible(twin), set(), random.Random(1)
    for action in ["right", *choices.choices(["left", "right", "forward", "forward"], k=40)]:
        if twin.step_count:
            game.step({"agent": Command(action)})
        twin.step(twin.actions[action])
        seen |= visible(twin)
        shown |= {tile["at"] for tile in game.observe()["agents"]["agent"]["tiles"]}
        assert shown == seen
    assert len(seen) < twin.width * twin.height


def test_ids_are_plain_where_unique_and_never_shared():
    assert {it["id"] for it in start("DoorKey-8x8-v0", 1).truth()} == {"key", "door", "goal"}
    doors = [it for it in start("KeyCorridorS3R3-v0", 1).truth() if it["kind"] == "door"]
    assert len({door["id"] for door in doors}) == len(doors) > 2
    assert all(door["id"].startswith(door["fields"]["color"] + "_door") for door in doors)


def test_lava_is_impassable():
    game = start("LavaGapS5-v0", 1)
    tiles = game.observe()["agents"]["agent"]["tiles"]
    blocked = [tile["at"] for tile in tiles if tile.get("blocked")]
    assert blocked and all(game.env.grid.get(*cell).type == "lava" for cell in blocked)


def test_play_after_a_restore_repeats_even_with_moving_obstacles():
    game = start("Dynamic-Obstacles-8x8-v0", 1)
    state, plays = game.save(), []
    for _ in range(3):
        plays.append([(game.step({}), game.observe(), game.truth()) for _ in range(6)])
        game.restore(state)
    assert plays[0] == plays[1] == plays[2] and plays[0][0][2] != plays[0][5][2]


def test_its_replies_fit_the_schema(talk):
    requests = [{"op": "reset", "seed": 1, "truth": True}, {"op": "screenshot"}]
    replies = talk(["-m", "playproof.minigrid", "MiniGrid-DoorKey-5x5-v0"], *requests)
    assert len(replies[1]["frame"]["truth"]) == 3 and replies[2]["png"]


def test_a_thing_that_moved_during_a_turn_is_never_shown_where_it_was():
    for seed in range(10):
        game = start("Dynamic-Obstacles-8x8-v0", seed)
        assert all(it in game.truth() for it in game.observe()["agents"]["agent"]["entities"])
