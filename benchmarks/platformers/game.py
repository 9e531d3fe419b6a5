"""A pygame game of one generated level: `python game.py SEED`. It knows nothing of Playproof."""

import sys

import pygame
from rules import HEIGHT, ROWS, TILE, WIDTH, Hero, Level, Place

SEED = int(sys.argv[1])
VIEW = 640
LEFT, RIGHT, JUMP = [
    (pygame.K_LEFT, pygame.K_RIGHT, pygame.K_SPACE),
    (pygame.K_a, pygame.K_d, pygame.K_w),
    (pygame.K_j, pygame.K_l, pygame.K_i),
][SEED // 2 % 3]
DEATH_SHOWS_A_SCREEN = SEED // 4 % 2 == 1


class Thing(pygame.sprite.Sprite):
    rect: pygame.Rect

    def __init__(self, place: Place) -> None:
        super().__init__()
        self.rect = pygame.Rect(place[0] - 10, place[1] - 10, 20, 20)


class Coin(Thing):
    pass


class Key(Thing):
    pass


class Door(Thing):
    pass


class Game:
    def __init__(self) -> None:
        self.level = Level(SEED)
        self.screen_name, self.won = "title", False
        self.falls = self.frames = 0
        self.begin()

    def begin(self) -> None:
        self.hero, self.has_key, self.score = Hero(self.level), False, 0
        self.things = [Key(self.level.key), Door(self.level.door), *map(Coin, self.level.coins)]

    def press(self, key: int) -> None:
        if key == pygame.K_RETURN and self.screen_name in ("title", "dead"):
            self.screen_name = "play"
            self.begin()
        elif key == pygame.K_p and self.screen_name in ("play", "pause"):
            self.screen_name = "pause" if self.screen_name == "play" else "play"

    def update(self) -> None:
        self.frames += 1
        keys = pygame.key.get_pressed()
        if not self.hero.advance(self.level, keys[RIGHT] - keys[LEFT], keys[JUMP]):
            self.falls += 1
            if DEATH_SHOWS_A_SCREEN:
                self.screen_name = "dead"
            else:
                self.hero = Hero(self.level)
        for thing in [it for it in self.things if self.hero.is_on(it.rect.center)]:
            if not isinstance(thing, Door):
                self.things.remove(thing)
                self.has_key |= isinstance(thing, Key)
                self.score += 10
            elif self.has_key:
                self.won, self.screen_name = True, "won"

    def draw(self, screen: pygame.Surface, font: pygame.font.Font) -> None:
        screen.fill("skyblue")
        camera = max(0, int(self.hero.x) - VIEW // 2)
        for column in range(
            camera // TILE, min((camera + VIEW) // TILE + 1, len(self.level.columns))
        ):
            for row, tile in enumerate(self.level.columns[column]):
                if tile != " ":
                    box = (column * TILE - camera, row * TILE, TILE, TILE)
                    screen.fill("brown" if tile == "#" else "red", box)
        for thing in self.things:
            screen.fill("gold", thing.rect.move(-camera, 0))
        body = (self.hero.x - WIDTH / 2 - camera, self.hero.y - HEIGHT / 2, WIDTH, HEIGHT)
        screen.fill("navy", body)
        line = f"{self.screen_name}: {self.score} points in {self.frames // 60} s"
        screen.blit(font.render(line, True, "black"), (8, 8))


pygame.init()
window, clock = pygame.display.set_mode((VIEW, ROWS * TILE)), pygame.time.Clock()
game, letters = Game(), pygame.font.Font(None, 24)
while True:
    for event in pygame.event.get():
        if event.type == pygame.QUIT or getattr(event, "key", None) == pygame.K_ESCAPE:
            sys.exit()
        if event.type == pygame.KEYDOWN:
            game.press(event.key)
    if game.screen_name == "play":
        game.update()
    game.draw(window, letters)
    pygame.display.flip()
    clock.tick(60)
