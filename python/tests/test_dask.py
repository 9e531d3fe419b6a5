"""A real cluster of separate processes, on loopback."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from test_corpus import GAME

ROOT = Path(__file__).parents[2]
BINARY = os.environ.get("PLAYPROOF") or str(ROOT / "target/debug/playproof")
EPISODES = int(os.environ.get("PLAYPROOF_DASK_EPISODES", "2000"))
ENVIRONMENT = os.environ | {"PLAYPROOF": BINARY, "PYTHONPATH": str(ROOT / "python/tests/loopback")}
TESTS = f"""game lab(level = "../levels/office.csv")
property "never triggered": always (me.health < 0 implies game.over)
property "scores": sometimes me.score > 10
test "walk" (seeds = 1..{EPISODES - 20}) {{ interact("b1"); reach("d1") }}
test "dice" (seeds = 1..20) {{
  achieve game.step == 1 {{ any_of {{ do move(1, 0); wait }} }}
  assert me.x == 2
}}
"""


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.file = folder / "scheduler.json"
        self.start("scheduler", "--port=0")
        wait_for(lambda: self.file.exists() and self.file.read_text().endswith("}"))
        self.address = json.loads(self.file.read_text())["address"]

    def start(self, role, *flags):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--host=127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address=127.0.0.1:0", *flags]
        command += [f"--scheduler-file={self.file}"]
        environment = ENVIRONMENT | {"TMPDIR": str(self.folder), "WITHOUT_PLAYPROOF": "1"}
        self.processes.append(subprocess.Popen(command, env=environment, cwd=self.folder))
        return self.processes[-1]

    def add_worker(self):
        return self.start("worker", "--nthreads=1", "--no-nanny")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    cluster.add_worker()
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


@pytest.fixture
def project(tmp_path):
    shutil.copytree(ROOT / "examples/levels", tmp_path / "levels")
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/t.play").write_text(TESTS)
    return tmp_path


def start(project, *arguments):
    command = [sys.executable, "-m", "playproof.dask", "--json", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=project, env=ENVIRONMENT, **pipes)


def finish(run):
    printed, complaints = run.communicate(timeout=600)
    return run.returncode, printed, complaints


def batches(project):
    return list(project.glob("playproof-out/shard-*.jsonl"))


def test_results_equal_a_local_run_though_a_worker_is_killed_halfway(cluster, project):
    local = finish(start(project, "tests"))
    assert local[0] == 1 and len(json.loads(local[1])["results"]) == EPISODES + 2
    shutil.rmtree(project / "playproof-out")
    doomed = cluster.add_worker()
    wait_for(lambda: len(list(cluster.folder.glob("dask-scratch-space*/worker-*/"))) == 2)
    run = start(project, "tests", "--scheduler", cluster.address, "--batches=20")
    wait_for(lambda: len(batches(project)) >= 10 or run.poll() is not None)
    doomed.kill()
    assert run.poll() is None
    remote = finish(run)
    assert remote[:2] == local[:2], remote[2]
    assert (project / "playproof-out/report.html").exists() and not batches(project)
    failure = next(it for it in json.loads(remote[1])["results"] if "recording" in it)
    replayed = subprocess.run([BINARY, "replay", failure["recording"]], cwd=project, check=False)
    assert replayed.returncode == 1


def test_an_interrupted_run_keeps_its_batches_but_not_for_other_tests(cluster, project):
    arguments = ["tests", "--scheduler", cluster.address, "--seeds=1..10", "--batches=3"]
    shard = [BINARY, "run", "tests", "--seeds=1..10", "--shard=2/3"]
    subprocess.run(shard, cwd=project, check=False)
    (journal,) = batches(project)
    kept = journal.read_text().replace('"subject":"seed 2"', '"subject":"kept"')
    journal.write_text(kept)
    assert '"subject":"kept"' in finish(start(project, *arguments, "--resume"))[1]
    journal.write_text(kept)
    status, _, complaints = finish(start(project, *arguments, "--resume", "--set=sight=3"))
    assert status == 2 and "not from the same run" in complaints


def test_an_interrupted_run_is_not_resumed_with_other_conditions(cluster, project):
    subprocess.run(
        [BINARY, "run", "tests", "--seeds=1..4", "--shard=2/3"], cwd=project, check=False
    )
    arguments = ["tests", "--scheduler", cluster.address, "--seeds=1..4", "--resume"]
    status, _, complaints = finish(start(project, *arguments, "--record=all"))
    assert status == 2 and "another game or other flags" in complaints
    assert len(batches(project)) == 1
    kept = batches(project)[0].read_text()
    finish(start(project, *arguments[:-1], "--batches=2"))
    assert (project / "playproof-out/shard-2-of-3.jsonl.old").read_text() == kept


def test_a_test_that_is_not_sent_is_refused_and_leaves_no_earlier_results(cluster, project):
    (project / "nowhere").symlink_to("gone")
    arguments = ["tests", "--scheduler", cluster.address, "--seeds=1", "--junit=j.xml"]
    results = [project / "j.xml", project / "playproof-out/results.json"]
    finish(start(project, *arguments, "--batches=1"))
    assert all(path.exists() for path in results)
    (project / "tests/target").mkdir()
    (project / "tests/target/CACHEDIR.TAG").touch()
    (project / "tests/target/u.play").write_text('game dungeon()\ntest "u" { fail }')
    status, _, complaints = finish(start(project, *arguments))
    assert status == 2 and "u.play: workers aren't sent" in complaints
    assert not any(path.exists() for path in results)


def test_a_game_is_sent_along_and_its_output_comes_back(cluster, project):
    game = (ROOT / "examples/python/counter.py").read_text()
    (project / "game.py").write_text(game.replace("\nclass ", '\nprint("hello")\n\nclass ', 1))
    test = f'game exec({json.dumps(sys.executable)}, "game.py")\ntest "t" {{ assert false }}'
    (project / "g.play").write_text(test)
    run = start(project, "g.play", "--scheduler", cluster.address, "--batches=1", "--out=there")
    (result,) = json.loads(finish(run)[1])["results"]
    log = result["output"].split("(kept in ")[1].rstrip(")")
    assert (project / log).read_text() == "hello\n"


def test_bad_input_is_bad_input(cluster, project):
    (project / "tests/t.play").write_text(TESTS.replace("me.score", "me.scroe"))
    status, printed, complaints = finish(start(project, "tests", "--scheduler", cluster.address))
    assert (status, printed) == (2, "") and "tests/t.play:3" in complaints


def test_ctrl_c_stops_the_batches_that_are_under_way(cluster, project):
    def playing():
        return [
            it for worker in cluster.processes[1:2] for it in psutil.Process(worker.pid).children()
        ]

    arguments = ["tests", "--scheduler", cluster.address, "--seeds=1..900000", "--batches=2"]
    # A shell ignores SIGINT in what it starts in the background, and children inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    run = start(project, *arguments)
    signal.signal(signal.SIGINT, before)
    wait_for(lambda: playing() or run.poll() is not None)
    (batch,) = playing()
    run.send_signal(signal.SIGINT)
    assert finish(run)[0] == 130
    batch.wait(timeout=30)
    time.sleep(1)
    assert not playing()


def explore(cluster, project, source, *flags):
    (project / "main.py").write_text(source)
    words = ["--explore=main.py", "--scheduler", cluster.address, "--shrink-time=0", *flags]
    return start(project, *words, f"--set=python={json.dumps(sys.executable)}")


def test_an_exploration_is_the_same_though_a_worker_is_killed(cluster, project):
    source = GAME.replace('state = "home"', "state = 1 / 0")
    flags = ["--rounds=2", "--batches=2", "--budget=1500"]
    calm = finish(explore(cluster, project, source, *flags, "--corpus=calm"))
    (result,) = json.loads(calm[1])["results"]
    assert calm[0] == 1 and "ZeroDivisionError" in result["message"]
    assert result["coverage"]["corpus"]["streams"] == 2 and "recording" in result
    assert [it.name for it in (project / "calm").iterdir()] == ["corpus-seed1.json"]
    doomed = cluster.add_worker()
    run = explore(cluster, project, source, *flags)
    wait_for(lambda: psutil.Process(doomed.pid).children() or run.poll() is not None)
    orphans = psutil.Process(doomed.pid).children()
    doomed.kill()
    assert orphans
    (again,) = json.loads(finish(run)[1])["results"]
    assert (again["witness"], again["coverage"]) == (result["witness"], result["coverage"])
    psutil.wait_procs(orphans)


def test_a_game_that_does_not_start_on_the_workers_is_an_error(cluster, project):
    status, printed, complaints = finish(explore(cluster, project, "import pygame\ndef (:"))
    assert (status, printed) == (3, "") and "SyntaxError" in complaints
