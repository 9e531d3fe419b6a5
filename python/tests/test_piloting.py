"""The pilot and watches, through the binary, on small pygame games."""

import json
import shutil
import subprocess
import sys

import pytest
from conftest import BINARY, ROOT
from pygame_games import START, loop

CORRIDOR = loop(
    'px, py, state, carrying = 160, 100, "title", False',
    event="""
    if event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN:
        state = "play"
    """,
    frame="""
    keys = pygame.key.get_pressed()
    if state == "play":
        px = max(0, min(320, px + 4 * (keys[pygame.K_l] - keys[pygame.K_j])))
        carrying = carrying or px == 0
    """,
)
WIN = 'watch won = "carrying and px == 320"\ntest "win" { solve game.won }'


@pytest.fixture
def playproof(tmp_path):
    def run(command, source, text, *flags):
        (tmp_path / "main.py").write_text(source)
        (tmp_path / "t.play").write_text(f'game pygame("main.py")\n{text}')
        words = [BINARY, command, "t.play", "--json", *flags]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=False)
        return json.loads(done.stdout)["results"][0] if done.stdout else done.stderr

    return run


def test_a_route_is_found_and_then_played_with_no_search(playproof):
    first, second = (playproof("run", CORRIDOR, WIN) for _ in range(2))
    assert first["verdict"] == second["verdict"] == "pass"
    # The key is 40 frames to the left, and the door 80 from there.
    assert 120 <= second["steps"] <= first["steps"]


def test_routes_of_version_1_are_played(playproof, tmp_path):
    (routes := tmp_path / "playproof-out/routes").mkdir(parents=True)
    shutil.copy(ROOT / "crates/playproof/tests/fixtures/routes-1.json", routes / "win-seed1.json")
    result = playproof("run", CORRIDOR, WIN)
    assert (result["verdict"], result["steps"]) == ("pass", 121)


def test_me_is_found_by_the_keys_that_move_it(playproof):
    test = 'test "t" { do tap("return"); repeat 10 { do keys("l") }; assert me.x == 200 }'
    assert playproof("run", CORRIDOR, test)["verdict"] == "pass"


def test_a_test_that_stays_in_the_menu_needs_no_body(playproof):
    source = CORRIDOR.replace("px, py, state,", "_, _, state,").replace(
        'state = "play"', 'px, py, state = 160, 100, "play"'
    )
    assert (
        playproof("run", source, 'test "t" { wait 3; assert not known(me.x) }')["verdict"] == "pass"
    )


def test_a_watch_that_never_has_a_value_is_no_pass(playproof):
    result = playproof("run", CORRIDOR, 'watch it = "carying"\ntest "t" { assert game.step == 0 }')
    assert result["reason"] == "missing_value"
    assert "NameError" in result["message"]


def test_game_won_needs_a_watch(playproof):
    assert "watch won" in playproof("run", CORRIDOR, 'test "t" { solve game.won }')


def test_a_game_that_ignores_its_input_is_no_pass(playproof):
    deaf = loop("ticks = 0", event="pygame.K_LEFT", frame="ticks += 1")
    assert playproof("explore", deaf, "", "--budget=1000")["reason"] == "no_response"


def test_exploring_gives_the_lines_that_it_never_reached(playproof):
    source = CORRIDOR + "\ndef unused():\n    print('never')\n"
    result = playproof("explore", source, "", "--budget=1500")
    code, (file,) = result["coverage"]["code"], result["coverage"]["files"]
    last = len(source.splitlines())
    assert result["verdict"] == "pass"
    assert code["of"] - code["lines"] == 2
    assert file["unreached"] == [[last - 1, last]]


def test_exploring_plays_on_through_a_long_wait_with_nothing_new(playproof):
    source = loop(
        "px, py, waves = 160, 100, iter([0] * 1500)",
        frame="""
        keys = pygame.key.get_pressed()
        px = max(0, min(320, px + 4 * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])))
        next(waves)
        """,
    )
    result = playproof("explore", source, "", "--budget=6000", "--shrink-time=0")
    assert (result["reason"], result["steps"] >= 1499) == ("crash", True)


def test_exploring_opens_every_item_of_nested_menus(playproof):
    def menu(name, last):
        items = "".join(f"    elif row == {it}:\n        opened = {it}\n" for it in range(5))
        return f"def {name}():\n    row = choose()\n    if row == 5:\n        {last}\n{items}"

    source = f"""{START}
def choose():
    row = 0
    while True:
        for event in pygame.event.get(pygame.KEYDOWN):
            if event.key == pygame.K_RETURN:
                return row
            if event.key in (pygame.K_ESCAPE, pygame.K_q):
                raise SystemExit
            row = (row + (event.key == pygame.K_DOWN) - (event.key == pygame.K_UP)) % 9
        pygame.display.flip()
        clock.tick(60)
{menu("sound", "opened = 5")}
{menu("options", "sound()")}
{menu("title", "options()")}
while True:
    title()
"""
    code = playproof("explore", source, "", "--budget=6000")["coverage"]["code"]
    assert code["lines"] == code["of"]


def test_one_crash_by_two_ways_is_one_failure(tmp_path):
    source = loop(
        "def save(): return {}['slot']\ndef quick_save(): save()",
        event="""
        if event.type == pygame.KEYDOWN:
            save() if event.key == pygame.K_a else quick_save() if event.key == pygame.K_b else 0
        """,
    )
    (tmp_path / "main.py").write_text(source)
    words = [BINARY, "explore", "main.py", "--json", "--budget=600", "--shrink-time=0"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert [it["reason"] for it in json.loads(done.stdout)["results"]].count("crash") == 1


def test_a_game_that_gives_no_insight_is_searched_by_its_watches(play):
    (result,) = play(f"""
        game exec({json.dumps(sys.executable)}, "-m", "playproof.gymnasium", "MountainCar-v0")
        watch player = "[observation[0] * 500, 0]"
        watch won = "observation[0] > 0.2"
        test "most of the way up" (budget = 30000) {{ solve game.won }}""")
    assert result["verdict"] == "pass"


def test_me_is_found_behind_a_menu_and_followed_into_the_next_level(playproof):
    source = loop(
        """
        class Hero:
            def __init__(self): self.rect = pygame.Rect(0, 0, 10, 10)
        heroes, row, level = [], 0, 0
        """,
        event="""
        if event.type == pygame.KEYDOWN and not level:
            row += event.key == pygame.K_DOWN
            if event.key == pygame.K_RETURN and row == 2:
                heroes, level = [Hero()], 1
        """,
        frame="""
        if level:
            hero = heroes[0]
            hero.rect.x += 5 * pygame.key.get_pressed()[pygame.K_RIGHT]
            if hero.rect.x > 100:
                heroes, level = [Hero()], level + 1
        """,
    )
    test = 'watch level = "level"\ntest "t" { solve game.level == 2 and me.x == 55 }'
    assert playproof("run", source, test)["verdict"] == "pass"
