"""What the game's source says, without running it."""

from __future__ import annotations

import ast
from collections import Counter

from ._walk import statements, walk

_MUTATORS = {"append", "add", "extend", "insert", "remove", "pop", "clear", "update", "discard"}
_MOUSE_EVENTS = {"MOUSEBUTTONDOWN", "MOUSEBUTTONUP", "MOUSEMOTION"}
_MOUSE_LIBRARIES = {"pygame_gui", "pygame_menu", "pygame_widgets", "thorpy", "on_mouse_down"}
_SCALAR_TYPES = {"int", "float", "bool", "str"}
_USUALLY_OBJECTS = {"game", "screen", "image", "img", "surf", "surface", "rect", "pos", "groups"}
_LONGEST_TEXT = 200
_PIXEL_READERS = {
    *("get_at", "get_at_mapped", "get_buffer", "get_view", "_pixels_address", "PixelArray"),
    *("surfarray", "pixelcopy", "tostring", "tobytes", "average_color", "average_surfaces"),
    *("threshold", "from_threshold", "flood_fill"),
}


class Facts:
    """They hold for the game as a whole: names are not told apart by file or by function."""

    def __init__(self) -> None:
        self.words: set[str] = set()
        """Every name, attribute and imported module."""
        self.texts: dict[str, None] = {}
        self.keys: dict[str | int, None] = {}
        """Names of constants such as `K_a`, names of keys, and key codes."""
        self.key_ranges: list[tuple[str, str]] = []
        self.names_keys = False
        """Whether any text may be a key's name."""
        self.bases: dict[str, list[str]] = {}
        self.fields: dict[str, dict[str, None]] = {}
        """By class, the attributes that seem to hold a number, a text or a flag."""
        self.called: set[str] = set()
        self.functions = {"exit", "quit", "_exit", "run", "go", "mainloop"}
        self.changed: set[str] = set()
        """The variables that are changed after they are made, or whose contents are."""
        self.assigned: set[str] = set()
        self.loop_variables: set[str] = set()
        self.assigned_in_loops: set[str] = set()
        self.reads_mouse = self.reads_right_button = self.has_sets = False
        self.reads_pixels = False
        """Whether what is on the screen could bear on play."""
        self._colour_keys: set[ast.AST] = set()
        """Reading a picture's corner for its transparent colour doesn't count as that."""

    def has(self, *words: str) -> bool:
        return not self.words.isdisjoint(words)

    def add(self, tree: ast.Module) -> None:
        stores: Counter[str] = Counter()
        targets: set[ast.AST] = set()
        for node in walk(tree):
            if isinstance(node, ast.Name):
                self._word(node.id)
                self.reads_pixels |= node.id in ("surfarray", "pixelcopy")
                if isinstance(node.ctx, ast.Store) and node not in targets:
                    stores[node.id] += 1
            elif isinstance(node, ast.Attribute):
                self._attribute(node)
            elif isinstance(node, ast.Constant):
                if isinstance(node.value, str) and 0 < len(node.value) < _LONGEST_TEXT:
                    self.texts[node.value] = None
                    self.reads_pixels |= node.value in _PIXEL_READERS
            elif isinstance(node, ast.Call):
                self._call(node)
            elif isinstance(node, ast.Compare):
                self._comparison([node.left, *node.comparators], node.ops)
            elif isinstance(node, ast.Subscript):
                self._subscript(node)
            elif isinstance(node, (ast.For, ast.comprehension)):
                targets.update(self._loop(node))
            else:
                self._statement(node)
        self.assigned.update(stores)
        self.changed.update(name for name, count in stores.items() if count > 1)
        self.changed |= self.assigned_in_loops
        self.reads_mouse |= self.has(*_MOUSE_EVENTS, *_MOUSE_LIBRARIES)
        self._colour_keys.clear()

    def add_watch(self, expression: str) -> None:
        self.reads_pixels |= any(it in expression for it in _PIXEL_READERS)

    def _word(self, word: str) -> None:
        self.words.add(word)
        if word.startswith("K_"):
            self.keys[word] = None
        self.reads_right_button |= word == "BUTTON_RIGHT"

    def _note_colour_key(self, value: ast.expr) -> None:
        if isinstance(value, ast.Call) and _constants(value.args) == [0, 0]:
            self._colour_keys.add(value.func)

    def _attribute(self, node: ast.Attribute) -> None:
        self.reads_pixels |= node.attr in _PIXEL_READERS and node not in self._colour_keys
        self._word(node.attr)
        owner = last_name(node.value)
        if isinstance(node.ctx, ast.Store) or node.attr in _MUTATORS:
            self.changed.update([_first_name(node), owner])
            if isinstance(node.ctx, ast.Store):
                self.changed.add(node.attr)
        if owner == "mouse" and node.attr in ("get_pos", "get_pressed", "get_rel"):
            self.reads_mouse = True
        elif owner == "key" and node.attr in ("name", "key_code"):
            self.names_keys = True
        elif owner == "keyboard" or (owner == "keys" and node.attr.isupper()):
            self.keys[node.attr] = None  # Pygame Zero

    def _call(self, node: ast.Call) -> None:
        name = last_name(node.func)
        self.called.add(name)
        self.has_sets |= name in ("set", "frozenset", "WeakSet")
        self.reads_pixels |= name == "lock" or (name in _PIXEL_READERS and name != "get_at")
        if name == "set_colorkey" and node.args:
            self._note_colour_key(node.args[0])
        elif name == "ord":
            self.keys.update(dict.fromkeys(_constants(node.args)))
        elif name == "getattr" and any(str(it).startswith("K_") for it in _constants(node.args)):
            self.names_keys = True

    def _comparison(self, sides: list[ast.expr], operators: list[ast.cmpop]) -> None:
        names = [last_name(it) for it in sides]
        if len(names) == 3 and names[0].startswith("K_") and names[2].startswith("K_"):
            self.key_ranges.append((names[0], names[2]))
        if any("unicode" in map(last_name, walk(it)) for it in sides):
            for text in _constants(sides):
                self.keys.update(dict.fromkeys(str(text)[:40]))
        elif "key" in names and isinstance(operators[0], (ast.Eq, ast.NotEq, ast.In, ast.NotIn)):
            self.keys.update(dict.fromkeys(_constants(sides)))
        elif "button" in names:
            self.reads_right_button |= 3 in _constants(sides)

    def _subscript(self, node: ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.changed.add(_first_name(node))
        owner = last_name(node.value)
        if ("mouse" in owner or owner == "get_pressed") and 2 in _constants([node.slice]):
            self.reads_right_button = True

    def _loop(self, node: ast.For | ast.comprehension) -> list[ast.Name]:
        names = [it for it in walk(node.target) if isinstance(it, ast.Name)]
        self.loop_variables.update(it.id for it in names)
        if isinstance(node, ast.For):
            for inner in statements(node):
                if isinstance(inner, ast.Assign):
                    self.assigned_in_loops.update(map(last_name, inner.targets))
        return names

    def _statement(self, node: ast.AST) -> None:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            self.functions.add(node.name)
            self.words.add(node.name)
        elif isinstance(node, ast.ClassDef):
            self._class(node)
        elif isinstance(node, ast.Assign):
            if last_name(node.targets[0]).lower().endswith(("colorkey", "color_key")):
                self._note_colour_key(node.value)
        elif isinstance(node, ast.Global):
            self.changed.update(node.names)
        elif isinstance(node, ast.While):
            names = (it for it in walk(node) if isinstance(it, ast.Name))
            self.changed.update(it.id for it in names if isinstance(it.ctx, ast.Store))
        elif isinstance(node, ast.alias):
            for word in node.name.split("."):
                self._word(word)
                self.reads_pixels |= word in _PIXEL_READERS
        elif isinstance(node, ast.ImportFrom):
            self.words.update((node.module or "").split("."))
            self.reads_pixels |= (node.module or "").rpartition(".")[2] in _PIXEL_READERS
        elif isinstance(node, ast.SetComp):
            self.has_sets = True
        elif isinstance(node, ast.Set):
            self.has_sets |= not all(
                isinstance(it, ast.Constant) or last_name(it).startswith("K_") for it in node.elts
            )

    def _class(self, node: ast.ClassDef) -> None:
        self.bases.setdefault(node.name, []).extend(map(last_name, node.bases))
        fields = self.fields.setdefault(node.name, {})
        for statement in node.body:
            if isinstance(statement, ast.FunctionDef):
                parameters = {it.arg for it in statement.args.args} - _USUALLY_OBJECTS
                for inner in statements(statement):
                    for target in _scalar_targets(inner, parameters):
                        if isinstance(target, ast.Attribute) and last_name(target.value) == "self":
                            fields[target.attr] = None
            for target in _scalar_targets(statement, set()):
                if isinstance(target, ast.Name):
                    fields[target.id] = None


def last_name(node: ast.AST) -> str:
    """`c` for `a.b.c` and for `a.b.c()`, and nothing for what has no name."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def _first_name(node: ast.expr) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _constants(nodes: list[ast.expr]) -> list[str | int]:
    found: list[str | int] = []
    for node in nodes:
        if isinstance(node, (ast.Tuple, ast.List, ast.Set)):
            found += _constants(node.elts)
        elif isinstance(node, ast.Constant) and isinstance(node.value, (str, int)):
            found.append(node.value)
    return found


def _scalar_targets(node: ast.AST, parameters: set[str]) -> list[ast.expr]:
    if isinstance(node, ast.AugAssign) and _seems_scalar(node.value, set()):
        return [node.target]
    if isinstance(node, ast.AnnAssign):
        is_scalar = node.value is not None and _seems_scalar(node.value, set())
        return [node.target] if is_scalar or last_name(node.annotation) in _SCALAR_TYPES else []
    if not isinstance(node, ast.Assign):
        return []
    pairs = [(target, node.value) for target in node.targets]
    if isinstance(node.targets[0], ast.Tuple) and isinstance(node.value, ast.Tuple):
        pairs = list(zip(node.targets[0].elts, node.value.elts))
    return [target for target, value in pairs if _seems_scalar(value, parameters)]


def _seems_scalar(value: ast.expr, parameters: set[str]) -> bool:
    if isinstance(value, ast.Constant):
        return value.value is not None
    if isinstance(value, ast.Name) and value.id in parameters:
        return True
    if isinstance(value, (ast.Name, ast.Attribute)):
        return last_name(value).isupper()
    return isinstance(value, (ast.UnaryOp, ast.Compare))
