"""How a project with no adapter is started, and what it is kept from."""

import socket
import struct
import subprocess
import zlib

import pytest

PACKER = """extends SceneTree
func _init():
\tvar packer := PCKPacker.new()
\tpacker.pck_start("../game.pck")
\tProjectSettings.save_custom("res://project.binary")
\tfor file in DirAccess.get_files_at("res://"):
\t\tif file != "project.godot":
\t\t\tpacker.add_file("res://" + file, "res://" + file)
\tpacker.flush()
\tquit()
"""


def png():
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0)
    chunks = [header, b"IDAT" + zlib.compress(b"\0\0"), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def test_importing_and_saving_change_no_file_and_no_later_episode(game):
    (game.folder / "game/dot.png").write_bytes(png())
    game.write("scores.txt", "old")
    game.write("rules.gd", "class_name Rules\nconst LIVES := 3")
    game.script(f"""
        var found := ""
        func _ready():
            found = str(Rules.LIVES, preload("res://dot.png").get_width())
            for path in ["res://scores.txt", "user://a", "res://b", "{game.folder}/game/c"]:
                found += FileAccess.get_file_as_string(path) + ","
                FileAccess.open(path, FileAccess.WRITE).store_string("new")
                found += FileAccess.get_file_as_string(path) + " "
            DirAccess.remove_absolute("{game.folder}/game/rules.gd")
    """)
    before = game.files()
    (game.folder / "test.play").write_text(
        'game godot("game")\nwatch found = "scene.found"\n'
        'test "it" (seeds = 1..3) { assert game.found == "31old,new ,new ,new ,new " }'
    )
    for _ in ["imported", "kept"]:
        results = game.results("run", "test.play", "--jobs=1")
        assert [it["verdict"] for it in results] == ["pass"] * 3, results
    assert game.files() == before and not (game.folder / "home/.local/share").exists()


def test_the_game_starts_no_program_and_reaches_no_server_unless_allowed(game):
    with socket.create_server(("127.0.0.1", 0)) as server:
        game.script(f"""
            var peer := StreamPeerTCP.new()
            func _ready():
                OS.execute("touch", ["{game.folder}/ran"])
                OS.execute("touch", ["{game.folder}/ran"], [])
                peer.connect_to_host("127.0.0.1", {server.getsockname()[1]})
        """)
        server.setblocking(False)
        game.passes("wait 2; assert not game.over")
        assert not (game.folder / "ran").exists()
        with pytest.raises(BlockingIOError):
            server.accept()
        flags = "--set", "allow_network=true", "--set", "allow_programs=true"
        game.passes("wait 2; assert not game.over", *flags)
        assert (game.folder / "ran").exists()
        server.accept()[0].close()


def test_a_pack_is_played(platformer):
    platformer.write("packer.gd", PACKER)
    command = ["godot", "--headless", "--script", "packer.gd"]
    subprocess.run(command, cwd=platformer.folder / "game", check=True, timeout=120)
    result = platformer.play(
        'do press("Start"); reach("Coin_3"); wait until game.coins > 0',
        game='game godot("game.pck")',
        coins="Game.coins",
    )
    assert result["verdict"] == "pass", result


def test_a_broken_asset_is_named(game):
    game.write("dot.png", "not a picture")
    game.script('var dot := preload("res://dot.png")')
    assert game.fails("wait 1", "res://dot.png")["verdict"] == "error"


def test_a_broken_main_scene_is_named(game):
    game.write("main.tscn", "[gd_scene format=3]\n[node oops")
    assert game.fails("wait 1", "res://main.tscn")["verdict"] == "error"


def test_a_project_for_godot_3_is_refused(game):
    game.write("project.godot", "config_version=4\n")
    game.fails("wait 1", "this project is for Godot 3")


def test_godot_3_and_a_missing_godot_are_refused(game, monkeypatch):
    program = game.folder / "godot3"
    monkeypatch.setenv("GODOT", str(program))
    assert game.fails("wait 1", "godot3` was not found")["verdict"] == "error"
    program.write_text("#!/bin/sh\necho 3.6.stable.official")
    program.chmod(0o755)
    game.fails("wait 1", "is Godot 3.6, which is too old")
