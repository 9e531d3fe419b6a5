"""`explore --corpus` and `--time`, through the binary, on a small pygame game."""

import json
import shutil
import signal
import subprocess

import pytest
from conftest import BINARY, ROOT
from pygame_games import loop

FIXTURE = ROOT / "crates/playproof/tests/fixtures/corpus-1.json"
# The key is 40 frames to the left, and the door 80 from there.
GAME = loop(
    'px, py, state, carrying = 160, 100, "title", False',
    event="""
    if event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN:
        state = "play"
    """,
    frame="""
    keys = pygame.key.get_pressed()
    if state == "play":
        px = max(0, min(320, px + 4 * (keys[pygame.K_l] - keys[pygame.K_j])))
        if px == 0:
            carrying = True
        if carrying and px == 320:
            state = "home"
    """,
)
COMMAND = [BINARY, "explore", "main.py", "--json", "--shrink-time=0", "--corpus=corpus"]


@pytest.fixture
def stored(tmp_path):
    (tmp_path / "corpus").mkdir()
    return shutil.copy(FIXTURE, tmp_path / "corpus/corpus-seed1.json")


@pytest.fixture
def explore(tmp_path):
    def run(source, *flags):
        (tmp_path / "main.py").write_text(source)
        words = [*COMMAND, *flags]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=False)
        return json.loads(done.stdout)["results"][0] if done.stdout else done.stderr

    return run


def covers_all(result):
    return result["coverage"]["code"]["lines"] == result["coverage"]["code"]["of"]


def test_version_1_is_replayed_and_renewed_for_any_seed(explore, stored):
    first = explore(GAME, "--budget=140")
    assert covers_all(first)
    assert first["coverage"]["corpus"]["replayed_at"] == 126
    assert first["coverage"]["corpus"]["uncompared"] == ["gone.py"]
    assert covers_all(explore("# Moved down.\n" + GAME, "--budget=140", "--seeds=2"))
    assert stored.with_name("corpus-seed2.json").exists()


def test_the_routes_of_other_seeds_are_replayed_too(explore, stored):
    stored.rename(stored.with_name("corpus-seed7.json"))
    stored.write_text('{"playproof_corpus": 1, "segments": [], "reached": {}}')
    assert explore(GAME, "--budget=260")["coverage"]["corpus"]["covered_at"] == 121


def test_a_lost_line_has_its_new_number_and_its_route_is_kept(explore, stored):
    explore(GAME, "--budget=140")
    broken = "# Moved down.\n\n" + GAME.replace("px == 320", "px == 321")
    line = [it.strip() for it in broken.splitlines()].index('state = "home"') + 1
    assert explore(broken, "--budget=140")["coverage"]["corpus"]["lost"] == {"main.py": [line]}
    assert covers_all(explore(GAME, "--budget=140"))


def test_checks_are_on_in_the_replay(explore, stored):
    result = explore(GAME.replace('state = "home"', "state = 1 / 0"), "--budget=140")
    assert result["verdict"] == "fail"
    assert "ZeroDivisionError" in result["message"]


def test_a_replay_that_is_cut_short_loses_nothing(explore, stored):
    lines = explore(GAME, "--budget=140")["coverage"]["code"]["lines"]
    assert explore(GAME, "--budget=10")["coverage"]["corpus"]["lost"] is None
    assert len(json.loads(stored.read_text())["reached"]["main.py"]["lines"]) == lines
    assert covers_all(explore(GAME, "--budget=140"))


def test_an_interrupted_run_keeps_what_it_found(explore, tmp_path):
    (tmp_path / "main.py").write_text(GAME.replace('state = "play"', "state = 1 / 0"))
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "--time=1m"], cwd=tmp_path, **pipes) as running:
        assert any("Found with seed 1" in line for line in running.stderr)
        running.send_signal(signal.SIGTERM)
        running.communicate()
    assert '"return"' in (tmp_path / "corpus/corpus-seed1.json").read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FIXTURE.read_text()[:90], "damaged"),
        (FIXTURE.read_text().replace('"after":0', '"after":9'), "isn't before it"),
        (FIXTURE.read_text().replace(":80", ":8000000000"), "more than 1000000 steps"),
        ('{"playproof_corpus": 2, "other": []}', "version 2"),
    ],
    ids=["cut", "order", "size", "newer"],
)
def test_a_bad_corpus_is_refused_and_left_alone(explore, stored, text, cause):
    stored.write_text(text)
    error = explore(GAME)
    assert cause in error
    assert "corpus-seed1.json" in error
    assert stored.read_text() == text


def test_no_time_to_play_is_no_pass(explore):
    assert explore(GAME, "--time=0.000001s")["verdict"] == "inconclusive"


def test_a_time_ends_a_run_that_has_no_step_limit(explore):
    assert explore(GAME, "--time=0.05m")["steps"] > 0
    assert "such as 90s" in explore(GAME, "--time=soon")


def test_streams_are_joined_into_one_route_to_each_line(explore, tmp_path):
    def reached(result):
        return result["coverage"]["code"]["lines"], result["coverage"]["corpus"]["kept_steps"]

    streams = []
    for number in (1, 2, 3):
        streams.append(reached(explore(GAME, "--budget=1500", f"--stream={number}")))
        (tmp_path / "corpus").rename(tmp_path / str(number))
    for number in (1, 2, 3):
        shutil.copytree(tmp_path / str(number), tmp_path / "corpus", dirs_exist_ok=True)
    lines, steps = zip(*streams, strict=True)
    assert len(set(steps)) > 1
    joined = explore(GAME, "--join")
    assert reached(joined)[0] == max(lines) and joined["steps"] < sum(steps)
    assert [it.name for it in (tmp_path / "corpus").iterdir()] == ["corpus-seed1.json"]


def test_a_failure_of_a_stream_fails_the_join_even_if_it_does_not_come_again(explore):
    broken = GAME.replace('state = "play"', "state = 1 / 0")
    assert explore(broken, "--budget=300", "--stream=1")["verdict"] == "fail"
    assert explore(GAME, "--budget=300", "--stream=2")["verdict"] == "pass"
    joined = explore(GAME, "--join")
    assert joined["verdict"] == "fail" and "ZeroDivisionError" in joined["message"]


def test_a_join_has_a_route_to_what_a_property_asks(tmp_path):
    (tmp_path / "main.py").write_text(GAME)
    check = 'watch x = "px"\nproperty "far": sometimes game.x == 240'
    (tmp_path / "t.play").write_text(f'game pygame("main.py")\n{check}')
    for flags in (["--stream=1", "--budget=1500"], ["--join"]):
        words = [BINARY, "explore", "t.play", "--corpus=corpus", *flags]
        subprocess.run(words, cwd=tmp_path, capture_output=True, check=True)


def test_a_seed_gives_the_same_on_one_core_as_on_two(explore, tmp_path):
    runs = []
    for flags in (["--workers=4", "--jobs=1"], ["--workers=4", "--jobs=2"], ["--workers=1"]):
        result = explore(GAME, "--budget=6000", *flags)
        runs.append((result, (tmp_path / "corpus/corpus-seed1.json").read_text()))
        shutil.rmtree(tmp_path / "corpus")
    assert runs[0] == runs[1] != runs[2]
