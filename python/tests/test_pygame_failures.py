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


def test_an_exception_has_the_games_own_traceback(play):
    files = {"lib/rules.py": "def share(n):\n\n    return 1 / n"}
    game = play(on_key("rules.share(0)", "from lib import rules"), files=files)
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
        ("input()", "start", "input at the console"),
    ],
)
def test_a_failure_in_play(play, code, fault, words):
    game = play(on_key(code, "import os, sys, threading"))
    error = failure(lambda: game.do("tap", "a"))
    assert error.fault == fault
    assert words in error.message.splitlines()[0]


def test_a_frozen_game_says_where_it_is(play):
    game = play(on_key("[0 for _ in iter(int, 1) if False]"), limit=2)
    error = failure(lambda: game.do("tap", "a"))
    assert error.fault == "hang"
    assert "(main.py:8)" in error.message


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import pygame\nif True\n", "(main.py:2)"),
        ("import broken", "(broken.py:1)"),
        ("import not_installed", "has no module not_installed"),
        (START, "never drew a frame"),
        (START + "while True: pygame.event.get(); clock.tick(60)", "never drew a frame"),
        (START + "while True: pass", "never returned"),
        ("import pygame\npygame.display.set_mode((9, 9), pygame.OPENGL)", "OpenGL"),
    ],
)
def test_a_game_that_never_starts(play, source, words):
    limit = 1 if "pass" in source else 15
    error = failure(lambda: play(source, files={"broken.py": "a = = 1"}, limit=limit))
    assert error.fault == "start"
    assert words in error.message.splitlines()[0]
