"""Entities, watches and insights."""

import pytest
from pygame_games import START, loop

COINS = """
    class Coin(pygame.sprite.Sprite):
        def __init__(self, x):
            super().__init__(coins)
            self.rect, self.shiny = pygame.Rect(x, 0, 10, 20), False
    coins = pygame.sprite.Group()
    first = Coin(0)
    Coin(100), Coin(200)
"""
COIN_KEYS = """
    if event.type == pygame.KEYDOWN:
        if event.key == pygame.K_k: first.kill()
        if event.key == pygame.K_n: Coin(50)
        if event.key == pygame.K_s: first.shiny, first.rect.y = True, 5
        if event.key == pygame.K_r: coins = pygame.sprite.Group()
"""


def test_sprites_are_entities_until_they_are_killed_or_dropped(launch):
    game = launch(loop(COINS, COIN_KEYS), player='"Coin"')
    assert list(game.entities) == ["Coin", "Coin_2", "Coin_3"]
    assert game.entities["Coin_2"]["at"] == [105, 10, 0]
    assert game.me == {"at": [5, 10, 0], "present": True, "width": 10, "height": 20, "depth": 0}
    assert "agents" not in game.wait().frame
    changes = game.do("tap", "s").frame["agents"]["player"]["entities"]
    assert changes == [{"id": "Coin", "at": [5, 15, 0], "fields": {"shiny": True}}]
    assert game.do("tap", "k").destroyed == ["Coin"]
    assert not game.me["present"]
    assert game.do("tap", "n").entities["Coin"]["at"] == [55, 10, 0]
    assert game.do("tap", "r").entities == {}


def test_skipping_changes_nothing(launch):
    game = launch(loop(COINS, COIN_KEYS))
    for key in "nknn":
        game.do("tap", key)
    played = game.wait(3).state()
    game.reset()
    taps = [{"commands": {"player": {"action": "tap", "args": [key]}}} for key in "nknn"]
    game.ask("skip", steps=[*taps, {"commands": {}, "repeat": 2}])
    assert game.wait().state() == played


def test_plain_objects_and_named_rects_are_entities(launch):
    setup = """
        class Ball:
            __slots__ = ("x", "y", "radius")
            def __init__(self, x): self.x, self.y, self.radius = x, 7, 4
        class World:
            def __init__(self):
                self.balls, self.door = [], pygame.Rect(0, 0, 2, 2)
        world, paddle = World(), pygame.Rect(0, 0, 4, 4)
        for n in range(2):
            ball = Ball(n)
            world.balls.append(ball)
    """
    frame = """
        paddle = paddle.move(1, 0)
        for ball in world.balls[:]:
            if ball.x == 1 and paddle.x == 3: world.balls.remove(ball)
    """
    game = launch(loop(setup, frame=frame), player="paddle")
    kinds = {id: it["kind"] for id, it in game.entities.items()}
    assert kinds == {"paddle": "Rect", "door": "Rect", "Ball": "Ball", "Ball_2": "Ball"}
    assert game.entities["Ball_2"]["at"] == [1, 7, 0]
    assert game.entities["Ball_2"]["size"] == [8, 8, 0]
    assert game.wait().destroyed == []
    assert game.entities["paddle"]["at"] == game.me["at"] == [4, 2, 0]
    assert game.wait().destroyed == ["Ball_2"]


@pytest.mark.parametrize("ending", ["return", "sys.exit()", "pygame.quit(); os._exit(0)"])
def test_locals_are_watched_up_to_a_clean_quit(launch, ending):
    source = f"""{START}
import os, sys, rules
def main():
    score = 0
    while True:
        pygame.event.pump(); pygame.display.flip()
        score += 1
        if score == 3: {ending}
main()
"""
    game = launch(source, files={"rules.py": "GOAL = 3"}, won="score == rules.GOAL", typo="scor")
    assert game.frame["unread"] == {"typo": "NameError: name 'scor' is not defined"}
    assert "over" not in game.wait(2).frame
    for _ in range(2):
        assert game.wait().frame["over"]
        assert game.frame["won"]


def test_values_hold_the_state_under_names_that_work_as_watches(launch):
    files = {"data/state.py": "flags = {'has_key': False}\nbag = {'rope'}\nSPEED = 4"}
    source = f"""{START}
import enum
from data import state
Mode = enum.Enum("Mode", "MENU")
class Tile(pygame.sprite.Sprite): pass
class Knight(pygame.sprite.Sprite):
    lives = 3
    def __init__(self):
        super().__init__()
        self.pos, self.__secret = pygame.Vector2(11, 12), 13
class Screen:
    def show(self):
        self.shown = 14
        pygame.event.pump(); pygame.display.flip()
class Game:
    def run(self):
        self.mode, self.grid, steps = Mode.MENU, [[99] * 50] * 50, 15
        self.all = pygame.sprite.Group([Tile() for _ in range(600)], Knight())
        while True: Screen().show()
Game().run()
"""
    values = launch(source, files=files).insight()["values"]
    assert {11, 12, 13, 14, 15, 3, 601, "MENU"} <= set(values.values())
    assert values["data.state.flags['has_key']"] is False
    assert values["'rope' in data.state.bag"] is True
    assert not {4, 99} & set(values.values())
    game = launch(source, files=files, **{f"v{n}": name for n, name in enumerate(values)})
    assert list(game.fields.values()) == list(values.values())


def test_lines_are_listed_once_they_have_run(launch):
    source = '''\
"""A game."""
import pygame
pygame.display.set_mode((9, 9))
def main():
    while True:
        if pygame.event.get(pygame.KEYDOWN):
            import later
        pygame.display.flip()
main()
print("the end")
'''
    game = launch(source, files={"later.py": "a = 1", "other.py": "b = 1"})
    insight = game.insight()
    assert insight["code"] == {"main.py": list(range(2, 11)), "later.py": [1]}
    assert insight["lines"] == {"main.py": [2, 3, 4, 5, 6, 8, 9]}
    assert game.do("tap", "a").insight()["lines"] == {"main.py": [7], "later.py": [1]}


@pytest.mark.parametrize("point", ["[1, 2]", "pygame.Vector2(1, 2)", "numpy.array([1.0, 2.0])"])
def test_a_position_that_changes_in_place_is_followed(launch, point):
    setup = f"""
        import numpy
        class Ship:
            def __init__(self): self.pos, self.fuel = {point}, 3
        ship = Ship()
    """
    game = launch(loop(setup, frame="ship.pos[0] += 1"))
    assert game.wait(5).entities["Ship"]["at"] == [7, 2, 0]
