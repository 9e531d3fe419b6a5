"""Each way to fail has its verdict and a clear message, and leaves nothing behind."""

import pytest
from pygame_games import START, GameFailed, loop


def on_key(code, setup=""):
    return loop(setup, f"if event.type == pygame.KEYDOWN: {code}")


def failure(action):
    with pytest.raises(GameFailed) as caught:
        action()
    assert "playproof/pygame" not in caught.value.message
    return caught.value


def test_an_exception_has_the_games_own_traceback(launch):
    files = {"lib/rules.py": "def share(n):\n\n    return 1 / n"}
    game = launch(on_key("rules.share(0)", "from lib import rules"), files=files)
    game.ask("save", snapshot=1)
    game.ask("restore", snapshot=1)
    error = failure(lambda: game.do("tap", "a"))
    assert error.fault == "crash"
    assert error.message.startswith("ZeroDivisionError: division by zero (lib/rules.py:3)\n")
    assert 'main.py", line 8, in <module>' in error.message


@pytest.mark.parametrize(
    ("code", "fault", "words"),
    [
        ("threading.Thread(target=lambda: {}[1]).start()", "crash", "KeyError: 1 (main.py:8)"),
        ("sys.exit(3)", "crash", "SystemExit: 3 (main.py:8)"),
        ("os._exit(3)", "crash", "exited with status 3 (main.py:8)"),
        ("os.kill(os.getpid(), 9)", "crash", "killed by SIGKILL"),
        ("pygame.quit()", "crash", "video system not initialized (main.py:10)"),
        ("pygame.mixer.Sound('lost.wav')", "crash", "lost.wav"),
        ("(f := lambda: f())()", "crash", "RecursionError"),
    ],
)
def test_a_failure_in_play(launch, code, fault, words):
    game = launch(on_key(code, "import os, sys, threading"))
    error = failure(lambda: game.do("tap", "a"))
    assert error.fault == fault
    assert words in error.message.splitlines()[0]


def test_a_frozen_game_says_where_it_is(launch):
    game = launch(on_key("[0 for _ in iter(int, 1) if False]"), limit=2)
    error = failure(lambda: game.do("tap", "a"))
    assert error.fault == "hang"
    assert "(main.py:8)" in error.message


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import pygame\nif True\n", "(main.py:2)"),
        ("input()", "input at the console"),
        ("import broken", "(broken.py:1)"),
        ("import not_installed", "has no module not_installed"),
        (START, "never drew a frame"),
        (START + "while True: pygame.event.get(); clock.tick(60)", "never drew a frame"),
        (START + "while True: pass", "never returned"),
        ("import pygame\npygame.display.set_mode((9, 9), pygame.OPENGL)", "OpenGL"),
    ],
)
def test_a_game_that_never_starts(launch, source, words):
    limit = 1 if "pass" in source else 15
    error = failure(lambda: launch(source, files={"broken.py": "a = = 1"}, limit=limit))
    assert error.fault == "start"
    assert words in error.message.splitlines()[0]


@pytest.mark.parametrize("then", ["pygame.quit()", "sys.exit(1)", "main(False)"])
def test_a_crash_that_the_game_prints_before_it_quits_or_shows_a_dialog_counts(launch, then):
    source = f"""{START}
import sys, traceback
def main(is_faulty):
    while True:
        try: is_faulty and open("optional")
        except OSError: traceback.print_exc()
        if pygame.event.get(pygame.KEYDOWN) and is_faulty: [].pop()
        pygame.display.flip()
try: main(True)
except Exception:
    traceback.print_exc()
    {then}
"""
    game = launch(source).wait(3)
    error = failure(lambda: game.do("tap", "a"))
    assert (error.fault, error.message[:10]) == ("crash", "IndexError")


def test_a_message_is_the_same_in_every_scratch_home(launch):
    game = launch(on_key("open(os.path.expanduser('~/no/such'))", "import os"))
    assert "No such file or directory: '~/no/such'" in failure(lambda: game.do("tap", "a")).message
