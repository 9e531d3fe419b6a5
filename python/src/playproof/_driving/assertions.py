"""Putting a failed `assert` in the `.play` language, so that its recording holds the check."""

import ast
import inspect
import linecache
import traceback
from collections.abc import Callable
from types import FrameType

from playproof._driving import spelling

# An agent's place in the episode, or None for any other value.
PartOf = Callable[[object], int | None]

_OPERATORS: dict[type[ast.AST], str] = {
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not ",
    ast.USub: "-",
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Mod: "%",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}


def twin_of(error: BaseException, part_of: PartOf) -> tuple[int, str] | None:
    """The agent and the statement, if it reads one agent and constants. No code is run."""
    try:
        *_, (frame, line) = traceback.walk_tb(error.__traceback__)
        tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
        asserts = (it for it in ast.walk(tree) if isinstance(it, ast.Assert))
        [failed] = (it for it in asserts if it.lineno <= line <= (it.end_lineno or it.lineno))
        translator = _Translator(frame, part_of)
        condition = translator.term(failed.test)
        [part] = translator.parts
    except (KeyError, SyntaxError, TypeError, ValueError):
        return None
    return part, f"assert {condition}"


class _Translator:
    def __init__(self, frame: FrameType, part_of: PartOf) -> None:
        self.parts: set[int] = set()
        self._part_of = part_of
        self._names = {**frame.f_globals, **frame.f_locals}
        # A local number may have come from the game, and would differ in a mended one.
        self._variables = set(frame.f_locals) - set(inspect.getargs(frame.f_code).args)

    def term(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(value):
                return spelling.literal(value)
            case ast.Name(name) if name not in self._variables:
                return spelling.literal(self._names[name])
            case ast.BoolOp(operator, terms):
                return f" {_OPERATORS[type(operator)]} ".join(map(self._operand, terms))
            case ast.UnaryOp(prefix, operand):
                return _OPERATORS[type(prefix)] + self._operand(operand)
            case ast.BinOp(left, infix, right):
                return self._infix(left, infix, right)
            case ast.Compare(first, comparisons, others):
                return " and ".join(map(self._infix, [first, *others], comparisons, others))
            case ast.Attribute(owner, field):
                return f"{self._read(owner)}.{spelling.name(field)}"
        return self._read(node)

    def _infix(self, left: ast.expr, operator: ast.AST, right: ast.expr) -> str:
        return f"{self._operand(left)} {_OPERATORS[type(operator)]} {self._operand(right)}"

    def _operand(self, node: ast.expr) -> str:
        is_compound = isinstance(node, ast.BoolOp | ast.UnaryOp | ast.BinOp | ast.Compare)
        return f"({self.term(node)})" if is_compound else self.term(node)

    def _read(self, node: ast.expr) -> str:
        text: str
        match node:
            case ast.Attribute(ast.Name(agent), "me" | "game" as owner):
                text = owner
            case ast.Attribute(whole, pose):
                return f"{self._read(whole)}.{spelling.name(pose)}"
            case ast.Call(ast.Attribute(ast.Name(agent), "value"), [argument], []):
                text = f"({self._text(argument)})"
            case ast.Call(ast.Attribute(ast.Name(agent), function), [argument], []):
                text = spelling.call(function, self._text(argument))
            case _:
                raise ValueError("it reads no agent")
        if (part := self._part_of(self._names[agent])) is None:
            raise ValueError("it reads no agent of this episode")
        self.parts.add(part)
        return text

    def _text(self, node: ast.expr) -> object:
        return self._names[node.id] if isinstance(node, ast.Name) else ast.literal_eval(node)
