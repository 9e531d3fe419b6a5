"""The spaces' own `contains` and masks say what is right."""

import numpy as np
import pytest
from gymnasium.spaces import (
    Box,
    Dict,
    Discrete,
    Graph,
    MultiBinary,
    MultiDiscrete,
    OneOf,
    Sequence,
    Text,
    Tuple,
    flatten,
)

from playproof import Command, _spaces
from playproof._game import AdapterError

SHORT = Box(np.float32(-1.2), np.float32(0.6))
MASKED = [
    (Discrete(3, start=-1), [False, False, True], 1),
    (MultiDiscrete([2, 3]), ([0, 1], [0, 0, 1]), [1, 2]),
    (MultiDiscrete([2, 3], start=[5, 0]), np.array([0, 1, 0, 0, 1], bool), [6, 2]),
    (MultiDiscrete([[2], [2]]), np.array([[[0, 1]], [[1, 0]]]), [[1], [0]]),
    (MultiBinary([1, 2]), [[1, 0]], [[1, 0]]),
    (Tuple([Discrete(2), Discrete(3)]), ([0, 1], [0, 0, 1]), (1, 2)),
    (Dict(a=Discrete(2), b=Box(1, 1)), {"a": [0, 1]}, {"a": 1, "b": [1]}),
]


@pytest.mark.parametrize("value", [SHORT.low, SHORT.low.astype(float), [-1.2]])
def test_a_short_float_at_its_bound_is_the_bound_as_written(value):
    assert _spaces.field_values(SHORT, value) == {"obs_0": -1.2}


def test_actions_and_rewards_in_short_floats_are_as_written():
    assert _spaces.declare_act(SHORT)[0]["range"] == (-1.2, 0.6)
    assert _spaces.choose(SHORT, Command("act", (-1.2,)), None, {}) in SHORT
    assert _spaces.reward(np.float32(0.1)) == _spaces.reward(np.array([0.1])) == 0.1


@pytest.mark.parametrize(
    ("space", "value", "wanted"),
    [
        (Discrete(2), True, 1),
        (MultiBinary(1), np.array([True]), 1),
        (Box(0, 1), np.array([True]), 1),
        (Box(0, 1, dtype=bool), [1], True),
    ],
)
def test_a_flag_has_the_type_of_its_field(space, value, wanted):
    (found,) = _spaces.field_values(space, value).values()
    assert found == wanted and type(found) is type(wanted)


@pytest.mark.parametrize("command", [None, Command("random")])
@pytest.mark.parametrize(("space", "mask", "only"), MASKED)
def test_waiting_and_random_actions_stay_within_the_mask(space, mask, only, command):
    for _ in range(10):
        action = _spaces.choose(space, command, None, {"action_mask": mask})
        assert action in space and (flatten(space, action) == flatten(space, only)).all()


def test_act_takes_an_argument_for_each_number_of_a_nested_space():
    space = Dict(a=Tuple([Discrete(3), Box(0, 1, dtype=bool)]), b=Text(3))
    assert [it["type"] for it in _spaces.declare_act(space)] == ["int", "bool", "text"]
    assert _spaces.choose(space, Command("act", (2, True, "hi")), None, {}) in space
    assert _spaces.choose(space, None, None, {}) in space


@pytest.mark.parametrize(
    "space",
    [
        Box(0, 255, (32, 32), np.uint8),
        Box(0, 1, (32, 32), bool),
        Box(0, 1, (32, 32)),
        Sequence(Box(0, 1)),
        Graph(Box(0, 1), Discrete(2)),
        OneOf([Box(0, 1), Box(2, 3)]),
    ],
)
def test_observations_that_differ_give_fields_that_differ(space):
    space.seed(1)
    first, second = (_spaces.field_values(space, space.sample()) for _ in range(2))
    assert first != second and first.keys() == _spaces.field_types(space).keys()


def test_two_parts_of_one_name_are_refused():
    with pytest.raises(AdapterError, match="obs_a_0"):
        _spaces.field_types(Dict(a=Box(0, 1), a_0=Discrete(2)))
