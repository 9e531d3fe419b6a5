"""`game godot(...)`: what a test can do and see in a project that has no adapter."""

import pytest

BUTTON = """
func button(text: String, parent: Node = self) -> Button:
    var it := Button.new()
    it.text = text
    it.pressed.connect(func(): pressed += text)
    parent.add_child(it)
    return it
var pressed := ""
"""


def test_keys_arrive_as_a_keyboards_do(game):
    game.script("""
        var log := ""
        func _physics_process(_delta):
            if Input.is_action_just_pressed("jump") and Input.is_physical_key_pressed(KEY_SPACE):
                log += "P"
            if Input.is_action_just_released("jump"):
                log += "R"
        func _process(_delta):
            if Input.is_action_just_pressed("jump"):
                log += "p"
            if Input.get_action_strength("lean") == 1.0:
                log += "l"
        func _unhandled_input(event):
            if event is InputEventKey and event.pressed and event.keycode != KEY_SPACE:
                log += "[%s]" % event.as_text_keycode()
            elif event.is_action_pressed("fire"):
                log += "(%d,%d)" % [get_global_mouse_position().x, event.position.y]
            elif event is InputEventShortcut or event is InputEventAction:
                log += "?"
    """)
    game.passes(
        """do tap("jump"); do tap("space"); do tap("lean"); assert game.log == "PpRPpRl"
        do tap("return"); do hold("left_ctrl"); do tap("s"); do let_go("left_ctrl")
        do click(900, 500); do tap("fire"); do type("B")
        assert game.log == "PpRPpRl[Enter][Ctrl][Ctrl+S](900,500)(900,500)[Shift+B]" """,
        log="scene.log",
    )


def test_a_misspelt_key_is_refused(game):
    game.fails('do tap("jmup")', "no action `jmup`, and no such key. The input map has: `jump`")


def test_a_captured_mouse_turns_the_view(game):
    game.script("""
        var turn := 0.0
        func _ready():
            Input.set_mouse_mode(Input.MOUSE_MODE_CAPTURED)
        func _input(event):
            if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
                turn += event.relative.x
    """)
    game.passes('do hold("mouse_look_right"); wait 2; assert game.turn == 36', turn="scene.turn")


def test_controls_are_pressed_where_a_player_could(game):
    game.write("project.godot", (game.folder / "game/project.godot").read_text() + STRETCHED)
    game.script(
        BUTTON
        + """
func _ready():
    var frame := SubViewportContainer.new()
    frame.position = Vector2(100, 100)
    frame.size = Vector2(200, 60)
    frame.stretch = true
    frame.stretch_shrink = 2
    frame.add_child(SubViewport.new())
    add_child(frame)
    button("Tiny", frame.get_child(0)).position.x = 40
    var scroll := ScrollContainer.new()
    scroll.size = Vector2(90, 60)
    scroll.add_child(VBoxContainer.new())
    add_child(scroll)
    for level in 20:
        button(str(level), scroll.get_child(0))
    var choice := OptionButton.new()
    choice.position.x = 100
    choice.add_item("Easy")
    choice.add_item("Hard")
    choice.item_selected.connect(func(item): pressed += "item %d" % item)
    add_child(choice)
    var tabs := TabBar.new()
    tabs.position = Vector2(100, 50)
    tabs.size.x = 200
    tabs.add_tab("Video")
    tabs.add_tab("Audio")
    tabs.tab_changed.connect(func(tab): pressed += "tab %d" % tab)
    add_child(tabs)
"""
    )
    game.passes(
        """do press("Tiny"); do press("17"); do press("2"); do press("Audio")
        do press("Easy"); wait 20; do press("Hard"); wait 1
        assert game.pressed == "Tiny172tab 1item 1" """,
        pressed="scene.pressed",
    )


STRETCHED = """[display]
window/size/viewport_width=320
window/size/viewport_height=180
window/stretch/mode="canvas_items"
"""


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("var it := AcceptDialog.new(); add_child(it); it.popup_centered()", "behind the dialog"),
        ("get_tree().paused = true", "while it is paused"),
        ("var it := Panel.new(); it.size = Vector2(99, 99); add_child(it)", "is covered by"),
        ("get_child(0).position.x = -500", "can't get at"),
        ("hide()", "no control `Go` is on screen"),
    ],
)
def test_controls_are_not_pressed_where_a_player_could_not(game, code, words):
    game.script(f'{BUTTON}func _ready():\n    button("Go")\n    {code}')
    game.fails('do press("Go")', words)


def test_the_clock_sounds_and_threads_follow_the_frames(game):
    game.script("""
        var began := Time.get_ticks_msec()
        var date := Time.get_unix_time_from_system()
        var has_rung := false
        var has_slept := false
        var thread := Thread.new()
        func _ready():
            thread.start(func(): OS.delay_msec(20000); has_slept = true)
            var player := AudioStreamPlayer.new()
            player.stream = AudioStreamWAV.new()
            var silence := PackedByteArray()
            silence.resize(44100 * 10)
            player.stream.data = silence
            add_child(player)
            player.play()
            await player.finished
            has_rung = true
        func _exit_tree():
            thread.wait_to_finish()
    """)
    game.passes(
        """wait until game.has_rung; assert abs(game.time - 10) < 0.3
        wait until game.has_slept; assert abs(game.time - 20) < 0.1
        assert abs(game.ticks - 20000) < 100 and abs(game.date - 20) < 0.1""",
        has_rung="scene.has_rung",
        has_slept="scene.has_slept",
        ticks="Time.get_ticks_msec() - scene.began",
        date="Time.get_unix_time_from_system() - scene.date",
    )


def test_the_seed_decides_even_a_randomized_generator(game):
    game.script("""
        var dice := ""
        func _ready():
            randomize()
            dice = str([randi(), RandomNumberGenerator.new().randi(), Time.get_ticks_usec()])
    """)

    def dice(seed):
        return game.fails('assert game.dice == ""', "[", "--seeds", seed, dice="scene.dice")

    assert dice("1")["message"] == dice("1")["message"] != dice("2")["message"]


def test_watches_are_gdscript_and_see_autoloads(platformer):
    platformer.passes(
        """assert game.mood == "poor" and not known(game.x)
        do press("Start"); wait 2; assert game.x == 24 and game.coins == 5""",
        mood='"rich" if Game.coins > 0 else "poor"',
        x="$Player.position.x",
        coins='get_tree().get_nodes_in_group("coin").size()',
    )


@pytest.mark.parametrize(
    ("watch", "words"), [("Gmae.coins", '"Gmae" not declared'), ("Game.cions", "'cions'")]
)
def test_a_watch_that_never_has_a_value_quotes_godots_error(platformer, watch, words):
    platformer.fails("wait 2; assert not game.over", words, coins=watch)


def test_nodes_are_entities_and_the_player_is_found(platformer):
    result = platformer.play(
        """assert not me.present and not known(me.x); do press("Start"); wait 30
        assert me.x == 24 and me.width == 10 and count(entities("coin")) == 5
        assert entity("Coin_5").x == 344 and not entity("Lever").is_pulled"""
    )
    assert result["verdict"] == "pass", result


def test_the_root_has_only_the_games_own_children(platformer):
    platformer.passes(
        'assert game.names == "Game Menu"',
        names='" ".join(get_tree().root.get_children().map(func(it): return it.name))',
    )


def test_a_chosen_scene_runs_in_place_of_the_main_one(platformer):
    platformer.write("menu.gd", 'extends Node\nfunc _ready(): push_error("the menu ran")')
    platformer.passes(
        'assert game.path == "res://level.tscn"',
        *("--set", "scene=res://level.tscn"),
        path="scene.scene_file_path",
    )


def test_a_clean_quit_is_the_end_and_watches_see_the_last_frame(game):
    game.script("""
        var is_done := false
        func _process(_delta):
            if Input.is_action_just_pressed("jump"):
                is_done = true
                get_tree().quit()
    """)
    game.passes('do hold("jump"); assert game.over and game.won', won="scene.is_done")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("func _process(_delta): get_tree().quit(3)", "status 3"),
        ("var it\nfunc _exit_tree(): it.save()", "main.gd:3"),
        ("var it\nfunc _init():\n    if true: pass\n    it.load()", "main.gd:5"),
        ("func _ready():\n    Engine.print_error_messages = false\n    $No.run()", "main.gd:4"),
        ("func _ready(): nonsense()", "main.gd:2"),
        ('func _ready(): OS.crash("bad")', "SIGILL"),
    ],
)
def test_what_goes_wrong_fails_with_its_place(game, code, words):
    game.script(code)
    assert game.fails("wait 3; assert game.step > 0 or game.over", words)["verdict"] == "fail"


def test_what_only_a_missing_display_causes_is_no_failure(game):
    game.script("""
        func _ready():
            DisplayServer.keyboard_get_keycode_from_physical(KEY_A)
            DisplayServer.window_set_mode(DisplayServer.WINDOW_MODE_FULLSCREEN)
    """)
    game.passes("assert not game.over")


def test_a_script_can_wait_for_a_frame_to_be_drawn_and_take_its_picture(game):
    game.script("""
        var width := 0
        func _ready():
            await RenderingServer.frame_post_draw
            var picture := get_viewport().get_texture().get_image()
            width = picture.get_width()
    """)
    game.passes("wait 1; assert game.width == 1152", width="scene.width")


def test_no_button_of_a_colour_picker_crashes_the_engine(game):
    game.script("func _ready(): add_child(ColorPicker.new())")
    [result] = game.results("explore", "game", "--budget=400")
    assert result["verdict"] == "pass", result


def test_what_comes_on_screen_wakes_and_is_told_when_it_leaves(game):
    game.script("""
        var log := ""
        var enemy := Node2D.new()
        var enabler := VisibleOnScreenEnabler2D.new()
        var frames_seen := 0
        func _ready():
            enabler.screen_entered.connect(func(): log += "in %s " % enemy.can_process())
            enabler.screen_exited.connect(func(): log += "out %s" % enemy.can_process())
            enemy.add_child(enabler)
            enemy.position = Vector2(-300, 100)
            add_child(enemy)
        func _process(_delta):
            enemy.position.x += 50
            frames_seen += int(enabler.is_on_screen())
    """)
    # From x = 0 to x = 1150, of a window that is 1152 wide.
    ending = 'assert game.log == "in true out false" and game.seen == 24'
    game.passes(
        f'assert game.log == ""; wait 40; {ending}', log="scene.log", seen="scene.frames_seen"
    )


def test_an_adapter_refines_what_is_found(game):
    game.script('func _ready(): push_error("harmless")')
    game.write(
        "playproof_adapter.gd",
        'extends "res://addons/playproof/adapter.gd"\nvar level := 7\nfunc is_won(): return true\n'
        'func _init():\n\tgame_fields = {"level": "int"}\n\tignored_errors = ["harmless"]',
    )
    game.passes("assert game.level == 7 and game.won")
