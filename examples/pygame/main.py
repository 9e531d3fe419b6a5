"""Lantern Hop: fetch the key and open the door. An ordinary pygame game, with no adapter.

Arrows move and space jumps. `--fault` plants a crash for a tester to find.
"""

import enum
import math
import sys

import pygame

TILE = 32
SIZE = WIDTH, HEIGHT = 640, 384
LEVEL = [
    "                                        ",
    "                                        ",
    "                                        ",
    "                         K              ",
    "                        ###             ",
    "                    o                   ",
    "                   ###                  ",
    "         o                              ",
    "        ###    ###            o         ",
    " P    o                    ^^        D  ",
    "############  ##################  ######",
    "############  ##################  ######",
]
SPEED, JUMP, GRAVITY = 4, -11.5, 0.6
NIGHT, DUSK, HILL = (22, 24, 58), (118, 72, 112), (44, 38, 84)
EARTH, GRASS, GOLD, PALE = (72, 52, 66), (96, 186, 128), (255, 208, 92), (240, 236, 250)
HAS_FAULT = "--fault" in sys.argv


class Mode(enum.Enum):
    TITLE = enum.auto()
    PLAY = enum.auto()
    WON = enum.auto()


class Piece(pygame.sprite.Sprite):
    """Something that stands on the floor of its tile."""

    size = (TILE, TILE)

    def __init__(self, column: int, row: int) -> None:
        super().__init__()
        self.image = pygame.Surface(self.size, pygame.SRCALPHA)
        self.rect = self.image.get_rect(midbottom=(column * TILE + TILE // 2, (row + 1) * TILE))
        self.paint(self.image, row > 0 and LEVEL[row - 1][column] != "#")

    def paint(self, image: pygame.Surface, is_top: bool) -> None:
        raise NotImplementedError


class Ground(Piece):
    def paint(self, image: pygame.Surface, is_top: bool) -> None:
        image.fill(EARTH)
        pygame.draw.rect(image, (88, 64, 76), (6, 18, 7, 5), border_radius=2)
        if is_top:
            pygame.draw.rect(image, GRASS, (0, 0, TILE, 7))


class Spikes(Piece):
    size = (24, 14)

    def paint(self, image: pygame.Surface, is_top: bool) -> None:
        for x in (0, 12):
            pygame.draw.polygon(image, PALE, [(x, 14), (x + 6, 0), (x + 12, 14)])


class Coin(Piece):
    size = (16, 24)

    def paint(self, image: pygame.Surface, is_top: bool) -> None:
        pygame.draw.circle(image, GOLD, (8, 8), 8)
        pygame.draw.circle(image, (214, 150, 60), (8, 8), 5, 2)


class Key(Piece):
    size = (26, 22)

    def paint(self, image: pygame.Surface, is_top: bool) -> None:
        pygame.draw.circle(image, GOLD, (7, 7), 7, 3)
        for bar in ((12, 5, 14, 4), (18, 8, 3, 5), (23, 8, 3, 6)):
            pygame.draw.rect(image, GOLD, bar)


class Door(Piece):
    size = (32, 52)

    def paint(self, image: pygame.Surface, is_top: bool) -> None:
        arch = {"border_top_left_radius": 16, "border_top_right_radius": 16}
        pygame.draw.rect(image, (168, 104, 72), image.get_rect(), **arch)
        pygame.draw.rect(image, (104, 62, 52), image.get_rect(), 3, **arch)
        pygame.draw.circle(image, GOLD, (23, 30), 3)


class Hero(Piece):
    size = (20, 28)

    def __init__(self, column: int, row: int) -> None:
        super().__init__(column, row)
        self.start = self.rect.topleft
        self.fall = 0.0
        self.is_standing = False
        self.has_key = False

    def paint(self, image: pygame.Surface, is_top: bool) -> None:
        pygame.draw.circle(image, PALE, (10, 6), 6, 2)
        pygame.draw.rect(image, (255, 140, 84), (0, 6, 20, 22), border_radius=6)
        pygame.draw.rect(image, (255, 232, 170), (3, 10, 14, 12), border_radius=4)
        for x in (7, 13):
            pygame.draw.circle(image, NIGHT, (x, 15), 2)

    def move(self, walls: list[pygame.Rect]) -> None:
        keys = pygame.key.get_pressed()
        run = SPEED * (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT])
        ahead = self.rect.move(run, 0)
        if ahead.collidelist(walls) < 0 and 0 <= ahead.x <= len(LEVEL[0]) * TILE - ahead.width:
            self.rect = ahead
        is_jumping = self.is_standing and keys[pygame.K_SPACE]
        self.fall = JUMP if is_jumping else min(self.fall + GRAVITY, 12)
        self.rect.y += math.ceil(self.fall)
        hit = self.rect.collidelist(walls)
        self.is_standing = hit >= 0 and self.fall > 0
        if self.is_standing:
            self.rect.bottom = walls[hit].top
        elif hit >= 0:
            self.rect.top = walls[hit].bottom
        if hit >= 0:
            self.fall = 0.0


class Game:
    def __init__(self) -> None:
        self.screen = pygame.display.set_mode(SIZE)
        self.large, self.small = pygame.font.Font(None, 72), pygame.font.Font(None, 32)
        self.sky = paint_sky()
        self.start_button = pygame.Rect(WIDTH // 2 - 70, 170, 140, 44)
        self.mode = Mode.TITLE
        self.score = 0
        kinds = {"#": Ground, "^": Spikes, "o": Coin, "K": Key, "D": Door, "P": Hero}
        self.pieces = [
            kinds[mark](column, row)
            for row, line in enumerate(LEVEL)
            for column, mark in enumerate(line)
            if mark in kinds
        ]
        self.hero = next(it for it in self.pieces if isinstance(it, Hero))

    def run(self) -> None:
        clock = pygame.time.Clock()
        walls = [it.rect for it in self.pieces if isinstance(it, Ground)]
        while True:
            for event in pygame.event.get():
                if event.type == pygame.QUIT:
                    return
                if self.mode is Mode.TITLE and self.starts(event):
                    self.mode = Mode.PLAY
            if self.mode is Mode.PLAY:
                self.hero.move(walls)
                self.touch()
            self.draw()
            pygame.display.flip()
            clock.tick(60)

    def starts(self, event: pygame.event.Event) -> bool:
        if event.type == pygame.MOUSEBUTTONDOWN:
            return self.start_button.collidepoint(event.pos)
        return event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN

    def touch(self) -> None:
        hero = self.hero
        for place in reversed(hero.rect.collidelistall([it.rect for it in self.pieces])):
            piece = self.pieces[place]
            if isinstance(piece, (Coin, Key)):
                self.pieces.remove(piece)
                self.score += isinstance(piece, Coin)
                hero.has_key |= isinstance(piece, Key)
            elif isinstance(piece, Door) and hero.has_key:
                self.mode = Mode.WON
            elif isinstance(piece, Spikes):
                self.lose_a_life()
        if hero.rect.top > HEIGHT:
            self.lose_a_life()

    def lose_a_life(self) -> None:
        if HAS_FAULT and self.hero.has_key:
            # The key should go back to its ledge, but it left the list when it was taken.
            [it for it in self.pieces if isinstance(it, Key)].pop()
        self.hero.rect.topleft = self.hero.start

    def draw(self) -> None:
        camera = max(0, min(self.hero.rect.x - WIDTH // 2, len(LEVEL[0]) * TILE - WIDTH))
        self.screen.blit(self.sky, (-camera // 4, 0))
        for piece in self.pieces:
            self.screen.blit(piece.image, piece.rect.move(-camera, 0))
        if self.mode is Mode.TITLE:
            self.write(self.large, "Lantern Hop", GOLD, (WIDTH // 2, 110))
            pygame.draw.rect(self.screen, GRASS, self.start_button, border_radius=12)
            self.write(self.small, "Start", NIGHT, self.start_button.center)
        elif self.mode is Mode.WON:
            self.write(self.large, "You are home!", GOLD, (WIDTH // 2, 110))
        else:
            self.write(self.small, f"Coins {self.score}", PALE, (64, 26))

    def write(
        self, font: pygame.font.Font, text: str, colour: tuple[int, int, int], at: tuple[int, int]
    ) -> None:
        words = font.render(text, True, colour)
        self.screen.blit(words, words.get_rect(center=at))


def paint_sky() -> pygame.Surface:
    sky = pygame.Surface((WIDTH + 200, HEIGHT))
    for y in range(HEIGHT):
        sky.fill(pygame.Color(NIGHT).lerp(DUSK, y / HEIGHT), (0, y, sky.get_width(), 1))
    for star in range(60):
        sky.set_at((star * 137 % sky.get_width(), star * star * 7 % 210), PALE)
    pygame.draw.circle(sky, PALE, (560, 64), 26)
    for x in range(0, sky.get_width() + 150, 170):
        pygame.draw.circle(sky, HILL, (x, HEIGHT + x % 60), 150)
    return sky


if __name__ == "__main__":
    pygame.init()
    pygame.display.set_caption("Lantern Hop")
    game = Game()
    game.run()
    pygame.quit()
