"""Commands arrive as a real device's events do."""

from pygame_games import loop

LOG = "if event.type in (pygame.KEYDOWN, pygame.KEYUP): log += '-+'[event.type == pygame.KEYDOWN]"


def test_events_and_polled_state_agree(launch):
    source = loop("log = ''", LOG, "down = pygame.key.get_pressed()[pygame.K_LEFT]")
    game = launch(source, log="log", down="down")

    def seen(*command):
        return tuple(game.do(*command).fields.values())

    assert seen("tap", "left") == ("+", True)
    assert seen("tap", "left") == ("+-+", True)
    assert seen() == ("+-+-", False)
    assert seen("keys", "left") == seen("keys", "left") == ("+-+-+", True)
    assert seen("hold", "left") == seen() == ("+-+-+", True)
    assert seen("let_go", "left") == ("+-+-+-", False)
    assert "no key `lefty`" in game.do("tap", "lefty").frame["refused"][0]["why"]
    assert "refused" not in game.do("keys", "Left_Shift page_up keypad_1 f1 7 enter").frame


def test_a_held_key_repeats_if_the_game_asks(launch):
    game = launch(loop("log = ''\npygame.key.set_repeat(500, 100)", LOG), log="log")
    assert game.do("keys", "a", times=29)["log"] == "+"
    assert game.do("keys", "a", times=29)["log"] == "+" * 6


def test_text_comes_as_both_kinds_of_event(launch):
    event = """
        if event.type == pygame.KEYDOWN: keys += event.unicode
        if event.type == pygame.TEXTINPUT: text += event.text
    """
    game = launch(loop("keys = text = ''", event), keys="keys", text="text")
    game.do("type", "Zoë 1!").do("keys", "left_shift a")
    assert game.fields == {"keys": "Zoë 1!A", "text": "Zoë 1!A"}
    assert game.insight()["text"]


MENU = """
    font, chosen, page = pygame.font.Font(None, 30), "", 0
    class Button(pygame.sprite.Sprite):
        def __init__(self, words, y):
            super().__init__(buttons)
            self.words, self.image = words, pygame.Surface((100, 30))
            self.image.blit(font.render(words, True, "white"), (5, 5))
            self.rect = self.image.get_rect(x=100, y=y)
    buttons = pygame.sprite.Group()
    Button("Start", 50), Button("Options", 100)
"""


def test_a_button_is_pressed_by_its_text_while_it_is_shown(launch):
    event = """
        if event.type == pygame.MOUSEBUTTONDOWN:
            chosen = "".join(it.words for it in buttons if it.rect.collidepoint(event.pos))
    """
    frame = """
        screen.fill("black")
        if chosen != "Start": buttons.draw(screen)
        else: screen.blit(font.render("Level 1", True, "white"), (0, 0))
    """
    game = launch(loop(MENU, event, frame), chosen="chosen")
    assert game.insight()["buttons"] == ["Start", "Options"]
    assert "`Start`, `Options`" in game.do("press", "Quit").frame["refused"][0]["why"]
    assert game.do("press", "options")["chosen"] == "Options"
    insight = game.insight()
    assert [150, 65] in insight["spots"]
    assert insight["screen"] == [320, 240]
    assert game.do("click", 150, 65)["chosen"] == "Start"
    assert game.insight()["buttons"] == ["Level 1"]


def test_an_accent_may_be_one_character_or_two(launch):
    frame = """
        screen.blit(pygame.font.Font(None, 20).render("Cafe\\u0301", True, "white"), (100, 80))
        pygame.mouse.get_pressed()
    """
    assert "refused" not in launch(loop(frame=frame)).wait(2).do("press", "Caf\u00e9").frame


def test_text_that_was_drawn_once_on_a_scaled_canvas_can_be_pressed(launch):
    setup = """
        canvas, at = pygame.Surface((160, 120)), (0, 0)
        canvas.blit(pygame.font.Font(None, 20).render("Go", True, "white"), (100, 80))
        screen.blit(pygame.transform.scale(canvas, (320, 240)), (0, 0))
    """
    frame = "if pygame.mouse.get_pressed()[0]: at = pygame.mouse.get_pos()"
    game = launch(loop(setup, frame=frame), x="at[0]", y="at[1]").wait(5).do("press", "Go")
    assert 200 < game["x"] < 240
    assert 160 < game["y"] < 190


def test_the_keys_are_found_however_the_game_names_them(launch):
    event = """
        if event.type == pygame.KEYDOWN:
            hit = event.key in (27, ord("q")), event.unicode.lower() in "xy", event.key == K_UP
            hit = pygame.K_1 <= event.key <= pygame.K_3, pygame.key.name(event.key) == "left shift"
    """
    game = launch(loop("from pygame.locals import *", event, "pygame.key.get_pressed()[100 + 22]"))
    expected = {"escape", "q", "x", "y", "up", "1", "2", "3", "left_shift", "z"}
    assert set(game.insight()["keys"]) == expected
