import enum
from types import SimpleNamespace

import pytest

from playproof._watches import BadWatch, Watches


def test_values_are_given_as_the_protocol_has_them():
    scope = {"mode": enum.IntEnum("Mode", "MENU PLAY").PLAY, "items": [1, 5], "least": 2}
    watches = Watches(
        {
            "mode": "mode",
            "many": "sum(1 for it in items if it > least)",
            "huge": "10 ** 30",
            "won": "items",
        }
    )
    reading = watches.read([scope])
    assert reading.fields == {"mode": "PLAY", "many": 1, "huge": 1e30}
    assert reading.won is True
    assert list(watches.game_fields()) == ["mode", "many", "huge"]


def test_a_watch_with_no_value_says_why():
    reading = Watches({"a": "scor", "b": "[1]", "won": "len"}).read([{}])
    assert reading.fields == {"a": None, "b": None}
    assert not reading.won
    assert reading.unread == {
        "a": "NameError: name 'scor' is not defined",
        "b": "TypeError: a list is not a number, a text or a flag",
        "won": "TypeError: it is a function: call it",
    }


def test_an_outer_self_is_tried_when_the_inner_lacks_the_attribute():
    scopes = [{"self": SimpleNamespace(a=1)}, {"self": SimpleNamespace(a=2, b=3)}]
    reading = Watches({"a": "self.a", "b": "self.b", "c": "self.c"}).read(scopes)
    assert reading.fields == {"a": 1, "b": 3, "c": None}
    assert reading.unread["c"].startswith("AttributeError")


def test_a_watch_that_is_no_expression_is_refused():
    with pytest.raises(BadWatch, match="`score` is not Python"):
        Watches({"score": "a ="})
