"""Adds probes to a file's syntax tree. Every node keeps its line, so tracebacks stay exact."""

from __future__ import annotations

import ast

from ._facts import Facts, last_name

# Built-in names that the instrumented code uses.
RAN, TURN, BLIT, HIT = "__ran__", "__turn__", "__blit__", "__hit__"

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

    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Call):
            if facts.reads_mouse:
                _hook(node)
        elif not isinstance(node, ast.expr):
            for name in ("body", "orelse", "finalbody"):
                if body := getattr(node, name, None):
                    setattr(node, name, probed(body))
            if has_threads and isinstance(node, ast.While):
                call = ast.Call(_name(TURN, node), [], [])
                node.body.insert(0, _at(node, ast.Expr(ast.copy_location(call, node))))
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
    for node in ast.walk(statement):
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


def _hook(call: ast.Call) -> None:
    """`a.blit(b, c)` becomes `__blit__(a, b, c)`, since methods in C can't be replaced."""
    method = call.func
    if isinstance(method, ast.Attribute) and method.attr in _HOOKS and not call.keywords:
        hook, least = _HOOKS[method.attr]
        if len(call.args) >= least and not any(isinstance(it, ast.Starred) for it in call.args):
            call.func, call.args = _name(hook, method), [method.value, *call.args]


def _name(name: str, place: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Name(name, ast.Load()), place)


def _at(place: ast.stmt, statement: ast.stmt) -> ast.stmt:
    return ast.copy_location(statement, place)
