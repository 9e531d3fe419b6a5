"""SPADE programs that have never heard of Playproof."""

import json
import shutil
import subprocess
import sys
import textwrap

import pytest
from conftest import BINARY, ROOT

HEADER = """\
import asyncio, json, random, time, uuid
from datetime import datetime
import spade
from spade.agent import Agent
from spade.behaviour import *
from spade.message import Message
from spade.template import Template

async def start(name, behaviour=None, template=None):
    agent = Agent(f"{name}@host", "secret")
    if behaviour:
        agent.add_behaviour(behaviour, template)
    await agent.start()
    return agent
"""
ECHO = """
    class Echo(CyclicBehaviour):
        async def run(self):
            if message := await self.receive():
                reply = message.make_reply()
                keys = "ontology", "performative", "mood"
                reply.body = json.dumps({it: message.get_metadata(it) for it in keys})
                reply.set_metadata("performative", "inform")
                await self.send(reply)
"""


@pytest.fixture
def system(tmp_path, play):
    """Plays a program's `main` under a test, and gives the results."""

    def run(program, test, settings="", lines=""):
        text = HEADER + textwrap.dedent(program) + "\nspade.run(main(), True)\n"
        (tmp_path / "main.py").write_text(text)
        game = f'game exec("{sys.executable}", "-m", "playproof.spade", "main.py"{settings})'
        return play(f'{game}\n{lines}\ntest "t" {test}')

    return run


def command(folder, *args):
    done = subprocess.run([BINARY, *args, "--json"], cwd=folder, capture_output=True, check=False)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)["results"]


def assert_all_pass(results):
    assert results and all(it["verdict"] == "pass" for it in results), results


def test_an_hour_passes_on_every_clock_and_in_every_thread(system):
    program = """
        class Tick(PeriodicBehaviour):
            count = 0
            async def run(self):
                self.count += 1
        async def main():
            agent, began = await start("a", Tick(period=600)), datetime.now()
            await asyncio.sleep(1800)
            await asyncio.to_thread(time.sleep, 1790)
            agent.set("minutes", (datetime.now() - began).seconds // 60)
    """
    test = """{
        wait until game.over
        assert game.time == 3600 and not entity("a@host").alive
        assert entity("a@host").Tick_count == 6 and entity("a@host").minutes == 59
    }"""
    assert_all_pass(system(program, test, ", step_length = 60"))


def test_a_seed_gives_one_run_in_any_process_and_leaves_nothing_to_the_next(system, tmp_path):
    program = """
        runs = []
        class Chat(CyclicBehaviour):
            async def run(self):
                naps = [asyncio.create_task(asyncio.sleep(0, it)) for it in range(9)]
                order = [it.result() for it in (await asyncio.wait(naps))[0]]
                body = f"{order} {random.Random().random()} {time.time()}"
                await self.send(Message("b@host", body=body, thread=str(uuid.uuid4())))
                await asyncio.sleep(random.random())
        async def main():
            spade.runs = getattr(spade, "runs", 0) + 1
            await spade.wait_until_finished(await start("a", Chat()))
    """
    lines = 'watch runs = "spade.runs"\nwatch luck = "random.getstate()[1][5]"'
    results = system(program, "(seeds = 1..3) { wait 20; assert game.runs == 0 }", lines=lines)
    assert all("game.runs" in json.dumps(it) and it["reason"] == "violated" for it in results)
    assert_all_pass(system(program, "(seeds = 1..3) { assert game.runs == 1 }", lines=lines))
    last = results[2]["recording"]
    system(program, "(seeds = 1..3) { wait 20; assert game.runs == 0 }", lines=lines)
    assert [it["reason"] for it in command(tmp_path, "replay", last)] == ["violated"]


PLACES = {
    "run": """
        class B(OneShotBehaviour):
            async def run(self): {}["key"]""",
    "on_end": """
        class B(OneShotBehaviour):
            async def run(self): pass
            async def on_end(self): {}["key"]""",
    "state": """
        class S(State):
            async def run(self): {}["key"]
        class B(FSMBehaviour):
            def setup(self): self.add_state("s", S(), initial=True)""",
    "task": """
        async def f(): {}["key"]
        class B(OneShotBehaviour):
            async def run(self): self.agent.task = asyncio.create_task(f())""",
    "presence": """
        class B(OneShotBehaviour):
            async def run(self):
                self.agent.presence.on_subscribe = lambda _: {}["key"]
                (await start("b")).presence.subscribe("a@host")""",
    "main": """
        def B(): {}["key"]""",
}


@pytest.mark.parametrize("place", PLACES)
def test_an_exception_that_spade_swallows_fails(system, place):
    program = f"""import logging\nlogging.disable()\n{textwrap.dedent(PLACES[place])}
async def main():
    await spade.wait_until_finished(await start("a", B()))"""
    [result] = system(program, "{ wait 5; assert game.time > 0 }")
    assert result["verdict"] == "fail", result
    assert "KeyError: 'key'" in result["message"] and "main.py" in result["message"]


def test_a_behaviour_that_the_program_ends_is_no_failure(system):
    program = """
        class Idle(CyclicBehaviour):
            async def run(self):
                await asyncio.sleep(0.1)
        class GiveUp(CyclicBehaviour):
            async def run(self):
                try:
                    {}["key"]
                except KeyError as error:
                    self.kill(exit_code=error)
        async def main():
            await start("b", GiveUp())
            agent = await start("a", idle := Idle())
            await asyncio.sleep(0.3)
            agent.remove_behaviour(idle)
            await asyncio.sleep(0.3)
    """
    assert_all_pass(system(program, "{ wait until game.over }"))


def test_a_tests_message_gets_the_metadata_and_spelling_that_the_receiver_asks_for(system):
    program = (
        ECHO
        + """
    async def main():
        wanted = Template(metadata={"performative": "QUERY_REF", "ontology": "pets"})
        await spade.wait_until_finished(await start("a", Echo(), Template(thread="no") | wanted))
    """
    )
    test = """{
        tell query_ref Ask(_metadata = json("{\\"mood\\": \\"calm\\"}")) from "t@host" to "a@host"
        expect inform to "t@host" within 2
        assert it.content.ontology == "pets" and it.content.performative == "QUERY_REF"
        assert it.content.mood == "calm"
    }"""
    assert_all_pass(system(program, test))


def test_agents_messages_arrive_whole_even_if_they_look_alike(system):
    program = (
        ECHO
        + """
    class Ask(OneShotBehaviour):
        async def run(self):
            message = Message("a@host/phone", body='{"n": 1.10, "m": 1e30}')
            for mood in "glad", "sad":
                message.set_metadata("mood", mood)
                await self.send(message)
    async def main():
        await spade.wait_until_finished([await start("a", Echo()), await start("b", Ask())])
    """
    )
    test = """{
        disturb(duplicate = 1, longest = 1, from = "b@host")
        expect message from "b@host" to "a@host" where it.content.n == 1.1
        expect inform; assert it.content.mood == "glad"
        expect inform; assert it.content.mood == "sad"
        expect inform; assert known(it.content.mood)
    }"""
    assert_all_pass(system(program, test))


def test_a_subscriber_sees_its_contact_come_and_go(system):
    program = """
        async def main():
            a, b = await start("a"), await start("b")
            a.presence.on_available = lambda jid, now, _: a.set("status", now.status)
            a.presence.on_unavailable = lambda *_: a.set("status", "gone")
            b.presence.approve_all = True
            a.presence.subscribe("b@host")
            await asyncio.sleep(1)
            b.presence.set_presence(status="busy")
            await asyncio.sleep(1)
            await b.stop()
            await spade.wait_until_finished(a)
    """
    test = '{ wait until entity("a@host").status == "busy"; wait 15; '
    assert_all_pass(system(program, test + 'assert entity("a@host").status == "gone" }'))


def test_neither_the_embedded_server_nor_any_other_listens_beyond_loopback(system):
    program = """
        import sys
        bound = []
        sys.addaudithook(lambda event, args: event == "socket.bind" and bound.append(args[1][0]))
        async def main():
            agent = await start("a")
            await agent.web.start(hostname="localhost", port=10000)
            agent.set("bound", " ".join(bound))
            await spade.wait_until_finished(agent)
    """
    test = '{ wait 3; assert entity("a@host").bound == "127.0.0.1" }'
    assert_all_pass(system(program, test))


@pytest.mark.parametrize(
    ("body", "settings", "test", "cause"),
    [
        ('input("JID> ")', "", "wait", "asks 'JID>' at the console"),
        ("pass", ", step_lenght = 1", "wait", "`step_lenght` is no setting"),
        ("pass", "", 'tell request from "t" to "a"', "the agents are a@host"),
        ("def", "", "wait", "main.py:"),
    ],
)
def test_what_keeps_a_program_from_running_is_named(system, body, settings, test, cause):
    program = f"async def main():\n {body}\n await spade.wait_until_finished(await start('a'))"
    [result] = system(program, f"{{ {test}; assert game.time > 0 }}", settings)
    assert result["verdict"] == "error" and cause in result["message"], result


@pytest.mark.parametrize(
    "slip", ['mock "a"', 'mock "a@hots"', 'disturb(drop = 1, from = "A@host")']
)
def test_a_mock_or_a_fault_that_just_misses_a_jid_does_not_pass(system, slip):
    program = """
        class Greet(PeriodicBehaviour):
            async def run(self):
                await self.send(Message("b@host"))
        async def main():
            await spade.wait_until_finished(await start("A", Greet(period=0.2)))
    """
    [result] = system(program, f"{{ {slip}; wait 5; assert game.time > 0 }}")
    assert "the agent is called `a@host`" in result["message"], result


def test_the_console_gets_its_answers(system):
    program = """
        import getpass
        async def main():
            await start(input()), getpass.getpass(), await start(input())
    """
    test = '{ assert count(entities(Agent)) == 2 and known(entity("bob@host").alive) }'
    assert_all_pass(system(program, test, ', answers = "ann, bob"'))


# The sound text, the faulty one, what must catch it, and the most orders that it takes.
FAULTS = {
    "an unknown fruit kills a behaviour": (
        'order["fruit"] not in PRICES or ',
        "",
        "KeyError",
        1,
    ),
    "the loser never hears": (
        "in offers[1:]:",
        "in offers[2:]:",
        "fipa-contract-net is answered in time",
        1,
    ),
    "a repeated award sells twice": (
        "stall.offers.pop(message.thread)\n",
        "stall.offers[message.thread]\n",
        "no order is sold twice",
        2,
    ),
    "the broker waits too long for a silent stall": (
        "SECONDS_FOR_AN_ANSWER = 1.0",
        "SECONDS_FOR_AN_ANSWER = 100",
        "is answered in time",
        1,
    ),
    "offers don't hold stock back": (
        "stall.stock - sum(stall.offers.values())",
        "stall.stock",
        "no stall sells what it hasn't got",
        4,
    ),
}


@pytest.fixture
def market(tmp_path):
    shutil.copytree(ROOT / "examples/spade", tmp_path, dirs_exist_ok=True)
    tests = tmp_path / "market.play"
    tests.write_text(tests.read_text().replace("python3", sys.executable))
    return tmp_path


def test_the_example_passes(market):
    assert_all_pass(command(market, "run", "market.play", "--jobs=1"))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught_and_shrunk_to_a_test_that_the_sound_market_passes(market, fault):
    right, wrong, sign, orders = FAULTS[fault]
    sound = (market / "market.py").read_text()
    assert sound.count(right) == 1
    (market / "market.py").write_text(sound.replace(right, wrong))
    results = command(market, "run", "market.play", "--jobs=1")
    caught = [it for it in results if sign in f"{it.get('check')} {it.get('message')}"]
    assert caught and caught[0]["verdict"] == "fail", results
    [shrunk] = command(market, "shrink", caught[0]["recording"], "--save", "short.play")
    assert shrunk["verdict"] == "fail" and shrunk["deterministic"]
    assert 1 <= (market / "short.play").read_text().count("tell request") <= orders
    (market / "market.py").write_text(sound)
    assert "fail" not in [it["verdict"] for it in command(market, "run", "short.play")]
