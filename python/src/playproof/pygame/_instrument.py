"""Adds probes to a file's syntax tree. Every node keeps its line, so tracebacks stay exact."""

from __future__ import annotations

import ast

from ._facts import Facts, last_name
from ._walk import statements, walk

# Built-in names that the instrumented code uses.
RAN, TURN, BLIT, HIT = "__ran__", "__turn__", "__blit__", "__hit__"
PAINT, SHADED, WIPED = "__paint__", "__shaded__", "__wiped__"

_HOOKS = {"blit": (BLIT, 2), "collidepoint": (HIT, 1)}


def instrument(tree: ast.Module, facts: Facts, first_probe: int) -> list[list[int]]:
    """Change `tree`, and give the lines that each new probe stands for."""
    blocks: list[list[int]] = []
    has_threads = facts.has("threading", "_thread", "concurrent")

    def probed(body: list[ast.stmt]) -> list[ast.stmt]:
        result: list[ast.stmt] = []
        is_open = False
        for statement in body:
            if not _does_nothing(statement):
                if not is_open:
                    result.append(_probe(first_probe + len(blocks), statement))
                    blocks.append([])
                blocks[-1].append(statement.lineno)
                is_open = _goes_on(statement, facts)
            result.append(statement)
        return result

    calls = [it for it in walk(tree) if isinstance(it, ast.Call)] if facts.reads_mouse else []
    for node in statements(tree):
        for name in ("body", "orelse", "finalbody"):
            if body := getattr(node, name, None):
                setattr(node, name, probed(body))
        if has_threads and isinstance(node, ast.While):
            call = ast.Call(_name(TURN, node), [], [])
            node.body.insert(0, _at(node, ast.Expr(ast.copy_location(call, node))))
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            _shade(node.value, facts)
    for call in calls:
        _hook(call, _HOOKS)
    return blocks


def _does_nothing(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)
    if isinstance(statement, ast.ImportFrom):
        return statement.module == "__future__"
    return isinstance(statement, (ast.Global, ast.Nonlocal))


def _goes_on(statement: ast.stmt, facts: Facts) -> bool:
    """Whether the next statement runs too, short of an exception. They can then share a probe."""
    if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Pass)):
        return True
    if not isinstance(statement, (ast.Expr, ast.Assign, ast.AugAssign, ast.AnnAssign)):
        return False
    for node in walk(statement):
        if isinstance(node, (ast.Await, ast.Yield, ast.YieldFrom)):
            return False
        if isinstance(node, ast.Call):
            name = last_name(node.func)
            if not name or name in facts.functions or name in facts.bases:
                return False
    return True


def _probe(number: int, place: ast.stmt) -> ast.stmt:
    index, flag = (ast.copy_location(ast.Constant(it), place) for it in (number, True))
    target = ast.copy_location(ast.Subscript(_name(RAN, place), index, ast.Store()), place)
    return _at(place, ast.Assign([target], flag))


def _shade(call: ast.Call, facts: Facts) -> None:
    """Lets drawing whose result is dropped go to a stand-in for the screen."""
    method = call.func
    if not isinstance(method, ast.Attribute):
        return
    if method.attr == "blit" and facts.reads_mouse:
        _hook(call, {"blit": (PAINT, 2)})
    elif method.attr in ("blit", "blits", "fblits", "fill"):
        covers_all = method.attr == "fill" and len(call.args) == 1 and not call.keywords
        is_whole = covers_all and not isinstance(call.args[0], ast.Starred)
        method.value = _through(WIPED if is_whole else SHADED, method.value)
    elif _is_pygames_draw(method.value) and call.args and not isinstance(call.args[0], ast.Starred):
        call.args[0] = _through(SHADED, call.args[0])


def _is_pygames_draw(module: ast.expr) -> bool:
    owner = module.value if isinstance(module, ast.Attribute) else None
    is_pygames = isinstance(owner, ast.Name) and owner.id in ("pygame", "pg")
    return is_pygames and last_name(module) in ("draw", "gfxdraw")


def _through(function: str, value: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(_name(function, value), [value], []), value)


def _hook(call: ast.Call, hooks: dict[str, tuple[str, int]]) -> None:
    """`a.blit(b, c)` becomes `__blit__(a, b, c)`, since methods in C can't be replaced."""
    method = call.func
    if isinstance(method, ast.Attribute) and method.attr in hooks and not call.keywords:
        hook, least = hooks[method.attr]
        if len(call.args) >= least and not any(isinstance(it, ast.Starred) for it in call.args):
            call.func, call.args = _name(hook, method), [method.value, *call.args]


def _name(name: str, place: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Name(name, ast.Load()), place)


def _at(place: ast.stmt, statement: ast.stmt) -> ast.stmt:
    return ast.copy_location(statement, place)
