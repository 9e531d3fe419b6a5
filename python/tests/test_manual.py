"""The manual's links, commands and tutorials work as written."""

import functools
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BINARY = os.environ.get("PLAYPROOF") or str(ROOT / "target/debug/playproof")
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"(?:^`(\S+)`:\n\n)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def playproof(*arguments, folder=ROOT):
    return subprocess.run(
        [BINARY, *arguments], cwd=folder, capture_output=True, text=True, check=False
    )


@functools.cache
def help_of(*command):
    return playproof(*command, "--help").stdout


def commands_under(*command):
    listed = help_of(*command).partition("Commands:\n")[2].partition("\n\n")[0]
    return [name for name in re.findall(r"^  (\S+)", listed, re.MULTILINE) if name != "help"]


def runs_by_itself(*command):
    """`fit` does, though it has a subcommand too."""
    usage = re.search("Usage: .*", help_of(*command))[0]
    return "<COMMAND>" not in usage


def all_commands(*command):
    below = [it for name in commands_under(*command) for it in all_commands(*command, name)]
    return [command, *below] if runs_by_itself(*command) else below


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", it).lower().replace(" ", "-") for it in headings}


def follow(text, folder, fix=None):
    """Writes a page's files, runs its commands and compares their output. Gives their statuses."""
    ran, statuses = None, []
    for name, language, block in BLOCK.findall(text):
        if name:
            (folder / name).write_text(block)
        elif language == "text":
            assert set(block.splitlines()) <= set(ran.stdout.splitlines()), ran.stdout + ran.stderr
        elif language == "sh":
            if "--regression" in block:
                fix()
            ran = playproof(*shlex.split(block)[1:], folder=folder)
            statuses.append(ran.returncode)
    return statuses


def test_the_tutorial_goes_as_it_says(tmp_path):
    pytest.importorskip("pygame")
    text = (ROOT / "docs/guide/tutorial.md").read_text()
    source = (ROOT / "examples/pygame/main.py").read_text()
    planted, fixed = re.findall("to `(HAS_FAULT.*?)`", text)

    def write_game(line):
        (tmp_path / "my_game.py").write_text(re.sub("(?m)^HAS_FAULT.*", line, source))

    write_game(planted)
    assert follow(text, tmp_path, lambda: write_game(fixed)) == [1, 0, 0]


def test_the_first_adapter_goes_as_it_says(tmp_path):
    text, game = (ROOT / "docs/how-to/adapter.md").read_text(), tmp_path / "vault.py"
    line = re.search("line to `(.*?)`", text)[1]

    def fix():
        game.write_text(game.read_text().replace("self.health += 25", line))

    assert follow(text, tmp_path, fix) == [0, 1, 0]

    brief = playproof("explore", "vault.play", folder=tmp_path)
    assert brief.returncode == 0 and "with nothing new" in brief.stdout
    assert "19 cells of the 19 seen" in brief.stdout
    whole = playproof("explore", "vault.play", "--budget=20000", folder=tmp_path)
    assert "in 20000 steps" in whole.stdout and "with nothing new" not in whole.stdout


def test_the_protocols_client_works(tmp_path):
    follow((ROOT / "docs/reference/protocol.md").read_text(), tmp_path)
    for command in ("doctor", "run"):
        ran = playproof(command, "counter.play", folder=tmp_path)
        assert ran.returncode == 0, ran.stdout + ran.stderr


def test_the_index_lists_every_page():
    index = (ROOT / "docs/README.md").read_text()
    pages = [page.relative_to(ROOT / "docs").as_posix() for page in ROOT.glob("docs/*/*.md")]
    assert [page for page in pages if f"]({page})" not in index] == []


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)


@each_page
def test_commands_and_their_flags_exist(page):
    for line in re.findall(r"(?m)(?:^|`|\$ )playproof ([a-z][^`\n#|]*)", page.read_text()):
        words, command = re.sub("'.*?'", "", line).split(), ()
        while words and words[0] in commands_under(*command):
            command += (words.pop(0),)
        assert not words or runs_by_itself(*command), line
        for flag in (word.partition("=")[0] for word in words if word.startswith("--")):
            assert re.search(rf"{flag}\b", help_of(*command)), line


@each_page
def test_whole_test_files_parse(page, tmp_path):
    for _, _, block in BLOCK.findall(page.read_text()):
        is_whole = block.count("game ") <= 1 and "import " not in block and "..." not in block
        if is_whole and re.match(r'game \w+\(|(property|test) "|(goal|let) \w', block):
            (tmp_path / "t.play").write_text(block)
            ran = playproof("run", "--list", folder=tmp_path)
            assert ran.returncode in (0, 4), ran.stderr


def test_every_command_and_flag_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES if page.name != "CHANGELOG.md")
    for command in all_commands():
        flags = re.findall(r"(?m)^ +(?:-\w, )?(--[\w-]+)", help_of(*command))
        missing = [it for it in [" ".join(command), *flags] if it not in manual + "--help"]
        assert not missing, command


def test_a_flag_takes_the_same_kind_of_value_in_every_command():
    values, flags = {}, r"(?m)^ {2,6}(?:-\w, )?(--[\w-]+)( <\S+>)?"
    for command in all_commands():
        for flag, value in re.findall(flags, help_of(*command)):
            # Commands that read a trace name its column of times, and `explore` reads none.
            meaning = (flag, flag == "--time" and "explore" in command)
            assert values.setdefault(meaning, value) == value, (command, flag)
