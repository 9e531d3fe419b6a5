"""Every shape of main loop gives steps, in virtual time that repeats."""

import sys
import textwrap

import pytest
from pygame_games import START, loop

HANDLE = """
presses = 0
def handle(event):
    global presses
    presses += event.type == pygame.KEYDOWN
def pump():
    for event in pygame.event.get():
        handle(event)
"""

LOOPS = {
    "flip and tick": "while True: pump(); pygame.display.flip(); clock.tick(60)",
    "tick first": "while True: clock.tick(60); pump(); pygame.display.update()",
    "uncapped": "while True: pump(); pygame.display.flip()",
    "flip and update": """
        while True: pump(); pygame.display.flip(); pygame.display.update(); clock.tick(60)""",
    "dirty rects": """
        while True:
            pump()
            for x in range(9): pygame.display.update((x, 0, 1, 1))
            pygame.time.delay(16)""",
    "sleep": """
        from time import sleep
        while True: pump(); pygame.display.flip(); sleep(1 / 60)""",
    "draws once": """
        pygame.display.flip()
        while True: pump(); clock.tick(60)""",
    "event.wait": "while True: handle(pygame.event.wait()); pygame.display.flip()",
    "timer": """
        pygame.time.set_timer(pygame.USEREVENT, 16)
        while True:
            event = pygame.event.wait()
            handle(event)
            if event.type == pygame.USEREVENT: pygame.display.flip()""",
    "peek": """
        pygame.display.flip()
        while True:
            if pygame.event.peek(pygame.KEYDOWN): pump()""",
    "busy clock": """
        import time
        while True:
            end = time.perf_counter() + 1 / 60
            pump(); pygame.display.flip()
            while time.perf_counter() < end: pass""",
    "asyncio": """
        import asyncio
        async def main():
            while True:
                pump(); pygame.display.flip()
                await asyncio.sleep(0)
                await asyncio.create_task(asyncio.sleep(0.001))
        asyncio.run(main())""",
    "in a thread": """
        import threading
        def main():
            while True: pump(); pygame.display.flip(); clock.tick(60)
        threading.Thread(target=main).start()""",
}


@pytest.mark.parametrize("style", LOOPS)
def test_a_loop_takes_each_press_and_can_go_back(launch, style):
    game = launch(START + HANDLE + textwrap.dedent(LOOPS[style]), presses="presses").wait(3)
    game.ask("save", snapshot=1)
    start = game.frame["time"]
    first = game.do("tap", "a", times=30).wait(30).state()
    assert game["presses"] == 30
    assert 0.4 < game.frame["time"] - start < 3
    game.ask("restore", snapshot=1)
    assert game.do("tap", "a", times=30).wait(30).state() == first


def test_all_clocks_agree_with_the_frames(launch):
    setup = """
        import datetime, time
        from datetime import datetime as moment
        pygame.time.set_timer(pygame.USEREVENT, 250)
        start, day, beats = time.time(), moment.now(), 0
    """
    game = launch(
        loop(setup, "beats += event.type == pygame.USEREVENT"),
        ticks="pygame.time.get_ticks()",
        seconds="time.time() - start",
        dated="(moment.now() - day).total_seconds()",
        fps="clock.get_fps()",
        beats="beats",
    ).wait(120)
    assert game["ticks"] == pytest.approx(2000, abs=17)
    assert game["seconds"] == pytest.approx(2, abs=0.02)
    assert game["dated"] == pytest.approx(2, abs=0.02)
    assert game["fps"] == pytest.approx(60)
    assert game["beats"] == 8


def test_the_seed_decides_all_randomness(launch):
    pytest.importorskip("numpy")
    setup = """
        import numpy, os, random, secrets, time, uuid
        class Star(pygame.sprite.Sprite):
            def __init__(self, number):
                super().__init__()
                self.number = number
        class Plain: pass
        plain = [Plain() for _ in range(20)]
        order = str(([it.number for it in {Star(n) for n in range(20)}],
            [plain.index(it) for it in set(plain)], list({"a", "b", "c", "d", "e"})))
        draws = [random.random(), random.Random().random(), os.urandom(8), uuid.uuid4(),
            numpy.random.rand(), numpy.random.default_rng().random(), secrets.token_hex(),
            time.time(), time.strftime("%X")]
        random.seed()
        draws.append(random.random())
    """
    watch = {f"draw{n}": f"str(draws[{n}])" for n in range(10)}
    game = launch(loop(setup), order="order", **watch)
    first = dict(game.fields)
    assert launch(loop(setup), order="order", **watch).fields == first
    game.reset(2)
    assert [name for name in watch if game[name] == first[name]] == []
    assert game.reset(1).fields == first


def test_sounds_last_as_long_as_their_files(launch):
    setup = """
        import wave
        with wave.open("beep.wav", "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes(bytes(8000))
        beep, ends = pygame.mixer.Sound("beep.wav"), 0
        free = sum(beep.play() is not None for _ in range(10))
        pygame.mixer.music.load("beep.wav")
        pygame.mixer.music.set_endevent(pygame.USEREVENT)
        pygame.mixer.music.play(1)
    """
    source = loop(setup, "ends += event.type == pygame.USEREVENT")
    game = launch(source, free="free", busy="pygame.mixer.get_busy()", ends="ends")
    assert game["free"] == 8
    assert game.wait(28)["busy"]
    assert not game.wait(4)["busy"]
    assert game.wait(26)["ends"] == 0
    assert game.wait(4)["ends"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_no_thread_of_the_mixer_is_there_to_be_lost_in_a_fork(launch):
    names = "' '.join(open(it).read() for it in glob.glob('/proc/self/task/*/comm'))"
    setup = "import glob\nsize = len(pygame.mixer.Sound(WAVE).get_raw())"
    write = """
        import io, wave
        with wave.open(WAVE := io.BytesIO(), "wb") as file:
            file.setparams((2, 2, 44100, 0, "NONE", ""))
            file.writeframes(bytes(400))
        WAVE.seek(0)
    """
    game = launch(loop(textwrap.dedent(write) + setup), threads=names, size="size")
    assert game["size"] == 400
    assert "Audio" not in game["threads"]


def test_threads_take_turns_and_are_restored_by_replay(launch):
    setup = """
        import queue, threading, time
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(2) as pool:
            squares = sum(pool.map(lambda n: n * n, range(4)))
        loaded, jobs, done, x = False, queue.Queue(), [], 0
        def load():
            global loaded
            time.sleep(3)
            loaded = True
        def work():
            while True:
                done.append(jobs.get())
                time.sleep(0.1)
        threading.Thread(target=load).start()
        while not loaded: pass
        threading.Thread(target=work, daemon=True).start()
    """
    source = loop(setup, "if event.type == pygame.KEYDOWN: jobs.put(1)")
    game = launch(source, done="len(done)", squares="squares").do("tap", "a", times=10)
    assert (game["squares"], game["done"]) == (14, 2)
    game.ask("save", snapshot=1)
    later = game.wait(20).state()
    assert game["done"] == 5
    game.ask("restore", snapshot=1)
    assert game.wait(20).state() == later


def test_what_the_dummy_driver_refuses_is_granted(launch):
    setup = """
        pygame.display.set_mode((0, 0), pygame.FULLSCREEN | pygame.SCALED, vsync=1)
        pygame.display.toggle_fullscreen()
        pygame.mouse.set_cursor(pygame.SYSTEM_CURSOR_HAND)
        pygame.scrap.init()
        pygame.font.SysFont("arial", 12).render("a", True, "white")
        pygame.quit()
        __import__("os").environ["SDL_VIDEODRIVER"] = "windib"
        pygame.mixer.pre_init(22050, -16, 1)
        pygame.init()
        screen = pygame.display.set_mode((30, 20))
    """
    game = launch(loop(setup), rate="pygame.mixer.get_init()[0]")
    assert game["rate"] == 22050
    assert game.ask("screenshot")["png"].startswith("iVBORw0KGgo")


def test_the_game_runs_as_a_script_with_its_own_modules(launch):
    setup = "import sys, queue, uuid, playproof, _wire\nname = __name__"
    files = {f"{name}.py": "OWN = 1" for name in ("queue", "uuid", "playproof", "_wire")}
    own = "queue.OWN + uuid.OWN + playproof.OWN + _wire.OWN"
    game = launch(
        loop(setup), "--level", "3", files=files, own=own, name="name", level="sys.argv[2]"
    )
    assert game.fields == {"own": 4, "name": "__main__", "level": "3"}
    assert not list(launch.folder.rglob("__pycache__"))
    files["uuid.py"] = "OWN = 2"
    assert launch(loop(setup), files=files).description["version"] != game.description["version"]


@pytest.mark.parametrize("statement", ["from . import rules", "from game import rules"])
def test_a_script_in_a_package_runs_as_its_module(launch, statement):
    game = launch(loop(statement), files={"rules.py": "GOAL = 3"}, goal="rules.GOAL")
    assert game["goal"] == 3
    assert set(game.insight()["code"]) == {"main.py", "rules.py"}
