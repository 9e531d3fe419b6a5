"""The game changes no file and reaches nothing. Every file and server here is the test's own."""

import os
import socket

import pytest
from pygame_games import GameFailed, loop


def contents(folder):
    return {it: it.is_file() and it.read_bytes() for it in folder.rglob("*")}


def test_the_game_reads_back_what_it_changes_and_the_real_files_stay(launch, tmp_path):
    (outside := tmp_path / "user").mkdir()
    (outside / "diary").write_text("mine")
    setup = f"""
        import datetime, glob, os, pathlib, pwd, shelve, shutil, sqlite3
        with open("save.txt", "a") as file: file.write(" new")
        assert pathlib.Path("save.txt").read_text() == "old new"
        os.replace("save.txt", "save.bak")
        assert not os.path.exists("save.txt") and open("save.bak").read() == "old new"
        shutil.copytree("levels", "copy")
        shutil.rmtree("levels")
        assert sorted(os.listdir()) == ["copy", "main.py", "save.bak"]
        os.makedirs("levels/new")
        assert glob.glob("levels/*") == ["levels/new"]
        assert [it.name for it in pathlib.Path("copy").rglob("*.txt")] == ["1.txt"]
        os.chdir("levels/new")
        assert os.getcwd() == os.path.dirname(__file__) + "/levels/new"
        pygame.image.save(screen, "shot.png")
        assert pygame.image.load("../new/shot.png").get_size() == (320, 240)
        os.chdir("../..")
        with sqlite3.connect("scores.db") as base: base.execute("create table t as select 1")
        assert sqlite3.connect("scores.db").execute("select * from t").fetchall() == [(1,)]
        base.execute("select ?", [datetime.datetime.now()])
        with shelve.open("shelf") as shelf: shelf["a"] = 1
        assert shelve.open("shelf")["a"] == 1
        pathlib.Path("options.py").write_text("VOLUME = 3")
        assert __import__("options").VOLUME == 3
        os.remove({str(outside / "diary")!r})
        home = pwd.getpwuid(os.getuid()).pw_dir
        assert home == os.path.expanduser("~") != {os.path.expanduser("~")!r}
        open(home + "/settings", "x").close()
    """
    files = {"save.txt": "old", "levels/1.txt": "#"}
    launch(loop(), files=files)
    before = contents(launch.folder) | contents(outside)
    # A second episode finds everything as the first did.
    game = launch(loop(setup), files=files).reset()
    before[launch.folder / "main.py"] = loop(setup).encode()
    assert contents(launch.folder) | contents(outside) == before
    assert "save.txt in its scratch folder" in game.output()


def test_a_snapshot_has_the_files_of_its_own_branch(launch):
    setup = """
        import os, sqlite3
        log = open("log.txt", "a", buffering=1)
        base = sqlite3.connect(os.path.expanduser("~/scores.db"))
        base.execute("create table t (key)")
    """
    event = """
        if event.type == pygame.KEYDOWN:
            log.write(event.unicode + "\\n")
            open(event.unicode + ".save", "w").close()
            with base: base.execute("insert into t values (?)", [event.unicode])
            if event.unicode == "b": os.remove("log.txt"); open("log.txt", "w").close()
    """
    game = launch(
        loop(setup, event),
        log="''.join(open('log.txt').read().split())",
        saves="''.join(it[0] for it in os.listdir() if it.endswith('.save'))",
        rows="base.execute('select group_concat(key, \"\") from t').fetchone()[0]",
    )
    game.do("tap", "a").ask("save", snapshot=1)
    game.do("tap", "b").ask("save", snapshot=2)
    game.ask("restore", snapshot=1)
    assert game.do("tap", "c").fields == {"log": "ac", "saves": "ac", "rows": "ac"}
    game.ask("restore", snapshot=2)
    assert game.wait().fields == {"log": "", "saves": "ab", "rows": "ab"}


@pytest.mark.parametrize("is_allowed", [False, True])
def test_programs_and_browsers_start_only_if_allowed(launch, tmp_path, monkeypatch, is_allowed):
    (marks := tmp_path / "marks").mkdir()
    monkeypatch.setenv("BROWSER", f"touch {marks}/%s")
    setup = f"""
        import os, subprocess, webbrowser
        assert webbrowser.open("page")
        assert os.system("touch {marks}/system") == 0
        subprocess.run(["touch", "{marks}/run"], check=True)
        os.popen("touch {marks}/popen").read()
    """
    game = launch(
        loop(setup), parameters={"allow_programs": is_allowed, "allow_browser": is_allowed}
    )
    assert len(list(marks.iterdir())) == 4 * is_allowed
    assert game.output().count("playproof: blocked") == 4 * (not is_allowed)


def test_a_game_that_needs_a_blocked_programs_output_has_not_crashed(launch):
    event = "if event.type == pygame.KEYDOWN: int(subprocess.check_output(['echo', '1']))"
    assert launch(loop("import subprocess", event)).do("tap", "a").frame["over"]


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


def test_being_offline_ends_a_game_that_cant_bear_it_but_is_no_crash(launch, server):
    port = server.getsockname()[1]
    event = f"if event.type == pygame.KEYDOWN: urllib.request.urlopen('http://localhost:{port}')"
    game = launch(loop("import urllib.request", event))
    assert game.do("tap", "a").frame["over"]
    assert f"blocked a connection to 127.0.0.1:{port}" in game.output()
    with pytest.raises(BlockingIOError):
        server.accept()


def test_a_fault_in_the_handling_of_being_offline_is_the_games(launch, server):
    event = f"""
        if event.type == pygame.KEYDOWN:
            try: socket.create_connection({server.getsockname()})
            except OSError: prnt("offline")
    """
    with pytest.raises(GameFailed, match="NameError"):
        launch(loop("import socket", event)).do("tap", "a")


def test_the_network_can_be_allowed(launch, server):
    setup = f"import socket\nsocket.create_connection({server.getsockname()}).close()"
    launch(loop(setup), parameters={"allow_network": True})
    server.accept()[0].close()


def test_the_game_reaches_its_own_server_though_the_port_is_taken(launch, server):
    setup = f"""
        import socket, threading
        own = socket.create_server({server.getsockname()})
        threading.Thread(target=lambda: own.accept()[0].sendall(b"hi")).start()
        said = socket.create_connection({server.getsockname()}).recv(9).decode()
    """
    assert launch(loop(setup), said="said")["said"] == "hi"
