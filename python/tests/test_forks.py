import os
import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def run(tmp_path, body):
    folder = tmp_path / "forks"
    folder.mkdir()
    start = f"""
import os, random, signal
from playproof._forks import Forks, LostSnapshot
forks = Forks({str(folder)!r}, lambda how: print(how, flush=True))
forks.start()
"""
    program = start + textwrap.dedent(body) + "forks.finish()"
    # The output ends only when every process has.
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=60, check=True
    )
    assert not folder.exists()
    assert done.stderr == ""
    return done.stdout.splitlines()


def test_each_restore_has_the_same_randomness_and_file_offsets(tmp_path):
    (tmp_path / "data").write_text("abcdef")
    body = f"""
        file = os.open({str(tmp_path / "data")!r}, os.O_RDONLY)
        os.read(file, 1)
        turn = int(forks.save("a") or 0)
        print(random.random(), os.read(file, 2))
        if turn < 2:
            forks.restore("a", b"%d" % (turn + 1))
    """
    lines = run(tmp_path, body)
    assert lines == [lines[0]] * 3
    assert lines[0].endswith("b'bc'")


def test_a_snapshot_of_another_branch_can_be_restored_until_it_is_freed(tmp_path):
    body = """
        if forks.save("a"):
            forks.restore("b", b"from a")
        if note := forks.save("b"):
            print(note.decode())
            forks.free("a")
            print(forks.names())
            try:
                forks.restore("a", b"again")
            except LostSnapshot as error:
                print(error)
        else:
            forks.restore("a", b"first")
    """
    assert run(tmp_path, body) == ["from a", "['b']", "there is no snapshot a"]


def test_the_death_of_a_restored_process_is_reported(tmp_path):
    body = """
        if forks.save("a"):
            os.kill(os.getpid(), signal.SIGKILL)
        forks.restore("a", b"go")
    """
    assert run(tmp_path, body) == ["was killed by SIGKILL"]
