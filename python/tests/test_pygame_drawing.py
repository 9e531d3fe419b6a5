"""Drawing that nobody sees is left out, and neither the game nor a picture can tell."""

import base64
import io

import pygame
import pytest
from pygame_games import START, GameFailed, loop

TRAIL = loop(
    "x = 0",
    frame="""
    x += 1
    screen.fill("red", (x, 0, 1, 1))
    pygame.draw.rect(screen, "blue", (x, 5, 1, 1))
    print("frame", x)
    """,
)


def picture(game):
    return pygame.image.load(io.BytesIO(base64.b64decode(game.ask("screenshot")["png"])))


def test_a_picture_has_all_that_was_ever_drawn(launch):
    game = launch(TRAIL, x="x").wait(20)
    game.ask("save", snapshot=1)
    game.wait(20)
    for last in (41, 21):
        shown = picture(game)
        drawn = [x for x in range(60) if shown.get_at((x, 0)) == pygame.Color("red")]
        assert drawn == list(range(1, last + 1))
        assert shown.get_at((last, 5)) == pygame.Color("blue")
        assert game.wait()["x"] == last + 1
        game.ask("restore", snapshot=1)
    assert game.output().count("frame 5\n") == 1


@pytest.mark.parametrize(
    "reading",
    [
        "screen.get_at((x, 0)).r",
        "screen.copy().get_at((x, 0)).r",
        "getattr(screen, 'get_at')((x, 0)).r",
        "pygame.image.tostring(screen, 'RGB')[3 * x]",
        "pygame.PixelArray(screen.copy())[x, 0] >> 16 & 255",
        "pygame.transform.average_color(screen, (x, 0, 1, 1))[0]",
    ],
)
def test_a_game_or_a_watch_that_reads_the_screen_finds_what_was_drawn(launch, reading):
    source = TRAIL.replace("    print(", f"    red = {reading}\n    print(")
    assert launch(source, red="red").wait(5)["red"] == 255
    assert launch(TRAIL, red=reading).wait(5)["red"] == 255


def test_the_rect_that_drawing_gives_is_the_real_one(launch):
    source = loop(frame="box = pygame.draw.rect(screen, 'red', (310, 0, 50, 9))")
    assert launch(source, width="box.width").wait(5)["width"] == 10


@pytest.mark.parametrize(
    "slip",
    [
        "screen.blit(None, (0, 0))",
        "screen.fill('no colour')",
        "pygame.draw.polygon(screen, 'red', [(0, 0)])",
        "pygame.quit(); screen.fill('red')",
    ],
)
def test_a_wrong_drawing_call_still_fails(launch, slip):
    game = launch(loop("x = 0", frame=f"x += 1\nif x == 5:\n    {slip}"))
    with pytest.raises(GameFailed) as failure:
        game.wait(9)
    assert failure.value.fault == "crash"


def test_text_that_was_drawn_once_can_be_pressed_until_it_is_painted_over(launch):
    source = f"""{START}
font = pygame.font.Font(None, 30)
for frame in range(99):
    pygame.event.get(pygame.MOUSEBUTTONDOWN)
    if frame <= 5:
        screen.fill("white")
    if frame == 5:
        screen.blit(font.render("Again", True, "black"), (50, 50))
    if frame == 20:
        pygame.draw.rect(screen, "white", (0, 0, 200, 200))
    pygame.display.flip()
    clock.tick(60)
"""
    game = launch(source).wait(10)
    assert game.insight()["buttons"] == ["Again"]
    assert game.wait(15).insight()["buttons"] == []


def test_a_wipe_of_hundreds_of_draws_takes_the_time_that_it_asks_for(launch):
    source = f"""{START}
pygame.display.flip()
pygame.event.get()
for x in range(500):
    pygame.display.update((x, 0, 1, 240))
    pygame.time.wait(2)
done = pygame.time.get_ticks()
while True:
    pygame.event.get(); pygame.display.flip(); clock.tick(60)
"""
    assert 1000 <= launch(source, done="done").wait(70)["done"] <= 1050
