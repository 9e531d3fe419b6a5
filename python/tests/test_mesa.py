"""Mesa's own run of a model says what is right."""

import sys
from pathlib import Path

import mesa
import networkx
import numpy as np
import pytest
from mesa.discrete_space import CellAgent, Network, OrthogonalMooreGrid
from mesa.examples import WolfSheep
from mesa.experimental.devs import ABMSimulator, DEVSimulator

from playproof.mesa import MesaGame

STEP = {"op": "step", "commands": {}}


def frames(build, step=lambda model: None, count=1, watched=()):
    class Town(mesa.Model):
        def __init__(self, seed):
            super().__init__(seed=seed)
            build(self)

        def step(self):
            step(self)

    game = MesaGame(Town, watched)
    game.reset(1)
    seen = [game.observe()]
    for _ in range(count):
        game.step({})
        seen.append(game.observe())
    return seen


def entities(frame):
    return frame["agents"]["observer"]["entities"]


class Person(mesa.Agent):
    debt = 0

    def __init__(self, model):
        super().__init__(model)
        self.coins, self._mood, self.job = 0, 1, None

    @property
    def mood(self):
        return self._mood

    @mood.setter
    def mood(self, value):
        self._mood = value

    def give(self, other):
        other.coins += 1
        other.debt = 2
        other.mood = 3
        Child(self.model)


class Child(Person):
    def give(self, other):
        super().give(other)


class Ghost(mesa.Agent):
    def __init__(self, model):
        super().__init__(model)
        self.fright = np.float32(0.1)


def test_each_write_to_another_agent_is_one_message_whatever_the_classes():
    def build(model):
        model.pair = Person(model), Child(model)

    def step(model):
        model.pair[0].give(model.pair[1])
        model.pair[1].give(model.pair[0])

    messages = frames(build, step, watched=["give"])[1]["messages"]
    assert [(it["receiver"], it["content"]["attribute"]) for it in messages] == [
        (who, name) for who in ("Child-2", "Person-1") for name in ("coins", "debt", "mood")
    ]


def test_properties_later_values_and_later_classes_are_fields():
    def step(model):
        model.agents[0].job = 7
        Ghost(model)

    person, ghost = entities(frames(Person, step)[1])
    own = {"unique_id": 1, "coins": 0, "debt": 0, "mood": 1, "job": 7}
    assert person["fields"] == own | {"has_position": False}
    assert (ghost["kind"], ghost["fields"]["fright"]) == ("Ghost", 0.1)


def test_reporters_give_the_present_state_and_a_cleared_tally():
    def build(model):
        model.stock, model.sold = 5, 0
        reporters = {"Stock": "stock", "Sold": "sold", "Price": lambda it: 6 / it.steps}
        model.figures = mesa.DataCollector(reporters, {"Twice": lambda it: 2 * it.mood})
        Person(model)

    def step(model):
        model.sold += 2
        model.figures.collect(model)
        model.stock, model.sold = model.stock - model.sold, 0

    seen = frames(build, step, 2)
    figures = [[it["fields"].get(name) for name in ("Stock", "Sold", "Price")] for it in seen]
    assert figures == [[5, 0, None], [3, 2, 6], [1, 2, 3]]
    assert entities(seen[0])[0]["fields"]["Twice"] == 2


def test_asking_a_reporter_leaves_the_run_as_it_was():
    def build(model):
        model.drawn = 0
        model.datacollector = mesa.DataCollector({"Poll": lambda it: it.random.random()})

    def step(model):
        model.drawn = model.random.random()

    assert frames(build, step)[1]["fields"]["drawn"] == mesa.Model(seed=1).random.random()


@pytest.mark.parametrize("kind", [ABMSimulator, DEVSimulator])
def test_a_simulators_events_run_and_the_model_steps_once(kind):
    def raid(model):
        model.stock = -5

    def build(model):
        model.stock, simulator = 5, kind()
        simulator.setup(model)
        simulator.schedule_event_absolute(raid, 2, function_args=[model])

    seen = [
        (it["time"], it["fields"]["steps"], it["fields"]["stock"]) for it in frames(build, count=2)
    ]
    assert seen == [(0, 0, 5), (1, 1, 5), (2, 2, -5)]


def test_a_model_that_asks_for_a_simulator_runs_as_in_mesa(talk):
    settings = {"width": 6, "height": 6, "initial_sheep": 9, "initial_wolves": 2}
    settings["grass_regrowth_time"] = 3
    arguments = ["-m", "playproof.mesa", "mesa.examples:WolfSheep"]
    frame = talk(arguments, {"op": "reset", "seed": 3}, *[STEP] * 5, parameters=settings)[-1][
        "frame"
    ]
    model = WolfSheep(**settings, seed=3, simulator=ABMSimulator())
    model.simulator.run_for(5)
    grown = sum(getattr(agent, "fully_grown", 0) for agent in model.agents)
    assert sum(it["fields"].get("fully_grown", 0) for it in entities(frame)) == grown
    assert frame["fields"]["Sheep"] == model.datacollector.model_vars["Sheep"][-1]


@pytest.mark.parametrize(
    ("cell", "at", "fields"),
    [
        ((1, 2), [1, 2, 2], {}),
        ((1, 2, 3), [1, 2, 3], {}),
        ((1, 2, 3, 2), [1, 2, 3], {"axis_3": 2}),
        ("12", None, {"node": "12"}),
        (7, [7, 0, 0], {}),
    ],
)
def test_every_axis_and_named_nodes(cell, at, fields):
    def build(model):
        if isinstance(cell, tuple):
            model.grid = OrthogonalMooreGrid([4] * len(cell), random=model.random)
        else:
            model.grid = Network(networkx.Graph([(cell, "port")]), random=model.random)
        CellAgent(model).cell = model.grid[cell]

    (agent,) = entities(frames(build)[0])
    built_in = {"unique_id": 1, "has_position": at is not None}
    assert (agent.get("at"), agent["fields"]) == (at, built_in | fields)


def test_an_episode_finds_nothing_of_the_last_in_modules_and_classes(talk, tmp_path, monkeypatch):
    (tmp_path / "town.py").write_text("""
import itertools, mesa
LOG, NUMBERS, total = {"seeds": []}, itertools.count(), 0
class Town(mesa.Model):
    made = 0
    def __init__(self, seed=None):
        global total
        super().__init__(seed=seed)
        total, Town.made = total + 1, Town.made + 1
        LOG["seeds"].append(seed)
        self.all = f"{total} {Town.made} {len(LOG['seeds'])} {next(NUMBERS)}"
""")
    monkeypatch.chdir(tmp_path)
    replies = talk(["-m", "playproof.mesa", "town:Town"], *[{"op": "reset", "seed": 1}] * 2)
    assert [it["frame"]["fields"]["all"] for it in replies[1:]] == ["1 1 1 0"] * 2


@pytest.mark.parametrize(
    ("content", "answer", "mood"),
    [
        ({"type": "Set", "mood": 9}, "inform", 9),
        ({"type": "Set", "mood": 9, "moood": 9}, "not-understood", 1),
        ({"type": "Call", "method": "give", "otehr": 1}, "not-understood", 1),
    ],
)
def test_a_request_is_carried_out_whole_or_not_understood(content, answer, mood):
    game = MesaGame(lambda seed: Person(mesa.Model(seed=seed)).model)
    names = {"sender": "tester", "receiver": "Person-1"}
    game.deliver([names | {"performative": "request", "content": content}])
    game.step({})
    frame = game.observe()
    assert frame["messages"][0]["performative"] == answer
    assert entities(frame)[0]["fields"]["mood"] == mood


def test_a_flag_may_become_a_number_and_a_number_a_flag():
    def build(model):
        model.is_open, model.alarms = False, 0

    def step(model):
        model.is_open, model.alarms = 1, True

    fields = frames(build, step)[1]["fields"]
    assert fields["is_open"] is True and repr(fields["alarms"]) == "1"


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("for a in entities(Animal): always a.food >= 0", "violated"),
        ("for a in entities(Dog): always a.food >= 0", "violated"),
        ("for a in entities(Dog): always a.food >= prev(a.food)", "violated"),
        (": always all(a in entities(Agent): a.food >= 0)", "violated"),
        ("for a in entities(Dog): always (a.kind == 'Dog' implies a.food >= 0)", None),
        ("for a in entities(Dog): always a.x == 0", "missing_value"),
    ],
)
def test_a_class_includes_its_subclasses_and_nowhere_is_no_position(play, tmp_path, rule, reason):
    (tmp_path / "farm.py").write_text("""
import mesa
class Animal(mesa.Agent):
    food = 1
class Dog(Animal): pass
class Puppy(Dog): pass
class Farm(mesa.Model):
    def __init__(self, seed=None):
        super().__init__(seed=seed)
        Dog(self)
        self.puppy = Puppy(self)
    def step(self):
        self.puppy.food -= 1
""")
    game = f'game exec("{Path(sys.executable).as_posix()}", "-m", "playproof.mesa", "farm:Farm")'
    (result,) = play(f"{game}\nproperty 'p' {rule}\ntest 't' {{ wait 2 }}")
    assert result["reason"] == reason
