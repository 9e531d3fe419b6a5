"""Going over a syntax tree. `ast.walk` takes most of the time that a large game needs to start."""

from __future__ import annotations

import ast

_FIELDS: dict[type, list[str]] = {}


def walk(tree: ast.AST) -> list[ast.AST]:
    """Breadth first, without operators and the marks of loading and storing."""
    nodes, base = [tree], ast.AST
    for node in nodes:
        fields = _FIELDS.get(type(node))
        if fields is None:
            fields = [it for it in node._fields if it not in ("ctx", "op", "ops", "id", "attr")]
            _FIELDS[type(node)] = fields
        for name in fields:
            value = getattr(node, name, None)
            if type(value) is list:
                nodes += [it for it in value if isinstance(it, base)]
            elif isinstance(value, base):
                nodes.append(value)
    return nodes


def statements(tree: ast.AST) -> list[ast.AST]:
    """The same, with nothing that is inside an expression."""
    nodes = [tree]
    for node in nodes:
        for name in ("body", "handlers", "orelse", "finalbody", "cases"):
            nodes += getattr(node, name, ())
    return nodes
