extends RefCounted
## The kinds of entity in a project with no adapter: its groups, and its scripts' classes.
##
## An entity has one kind, its rarest group. A group or class that could lose a node to another is
## no kind at all, since a check of `entities(kind)` would then pass on only some of them.

const Survey := preload("survey.gd")

## The kind of all other entities.
const OTHER := "node"
const MOST_FIELDS := 64
## Names that tests read as something else.
const BUILT_IN: Array[String] = [
	"x",
	"y",
	"z",
	"id",
	"kind",
	"destroyed",
	"present",
	"width",
	"height",
	"depth",
	"visible",
	"solid"
]

## The script variables that each kind has as fields.
var fields: Dictionary[String, Array] = {OTHER: []}
## Those of the scripts that may be the player's.
var body_fields: Array = []

var _groups: Array = []
var _scripts: Dictionary[String, Dictionary] = {}
var _classes: Dictionary[String, String] = {}
var _scenes: Dictionary[String, Array] = {}
var _script_kinds: Dictionary[String, String] = {}
var _patterns: Dictionary[String, RegEx] = {}


## `declared` are an adapter's kinds, which come first.
func _init(survey: Survey, declared: Dictionary) -> void:
	for path in survey.scripts:
		_scripts[path] = _read_script(path, survey.scripts[path])
	for path in survey.scenes:
		_scenes[path] = _read_scene(survey.scenes[path])
	var placed := _scripts.keys().filter(_is_placed)
	var nodes: Array = placed.map(func(path: String) -> Dictionary: return {"script": path})
	for scene: Array in _scenes.values():
		nodes.append_array(scene)
	nodes = nodes.map(_resolve)
	var named := survey.all(r'(?:add_to|is_in|_in)_group\(\s*&?["\x27]([^"\x27]+)["\x27]\s*[,)]')
	_choose_groups(nodes, named, declared)
	_choose_classes(nodes, placed)
	var everything := _variables_of(placed)
	for kind in fields:
		# Nodes that code puts into a group may have any script.
		fields[kind] = everything if fields[kind].is_empty() and kind in named else fields[kind]
	for kind: String in declared:
		fields[kind] = _union([declared[kind].get("fields", {}).keys(), fields[kind]])
	var bodies := placed.filter(func(path: String) -> bool: return "Body" in _base_of(path))
	var players := placed.filter(func(path: String) -> bool: return path.containsn("player"))
	body_fields = _variables_of(players + bodies + placed)


func of(node: Node) -> String:
	for group: String in _groups:
		if node.is_in_group(group):
			return group
	var script: Script = node.get_script()
	return OTHER if script == null else _script_kinds.get(script.resource_path, OTHER)


## The static variables of each named class, as [name, path, variables].
func statics() -> Array:
	var entry := func(name: String) -> Array:
		return [name, _classes[name], _scripts[_classes[name]].statics]
	return _classes.keys().map(entry).filter(func(it: Array) -> bool: return not it[2].is_empty())


func _choose_groups(nodes: Array, named: Array[String], declared: Dictionary) -> void:
	var uses := {}
	for node: Dictionary in nodes:
		for group: String in node.groups:
			uses[group] = uses.get(group, 0) + 1
	var rank := func(group: String) -> Array:
		return [group not in declared, uses.get(group, nodes.size()), group.length(), group]
	_groups = _union([declared.keys(), uses.keys(), named], 1000)
	_groups.sort_custom(func(a: String, b: String) -> bool: return rank.call(a) < rank.call(b))
	for node: Dictionary in nodes:
		var own := _groups.filter(func(group: String) -> bool: return group in node.groups)
		(
			own
			. slice(1)
			. filter(func(group: String) -> bool: return group not in declared)
			. map(_groups.erase)
		)
	for group: String in _groups:
		var members := nodes.filter(func(node: Dictionary) -> bool: return group in node.groups)
		fields[group] = _variables_of(
			members.map(func(node: Dictionary) -> String: return node.script)
		)


func _choose_classes(nodes: Array, placed: Array) -> void:
	var unfit := {}
	for node: Dictionary in nodes:
		if node.groups.any(_groups.has):
			unfit[node.script] = true
	for path: String in placed:
		unfit[_parent_of(path)] = true
	for path: String in placed:
		var kind: String = OTHER if path in unfit else _scripts[path].name
		_script_kinds[path] = kind
		fields[kind] = _union([fields.get(kind, []), _variables_of([path])])


func _matches(text: String, pattern: String) -> Array[String]:
	if pattern not in _patterns:
		_patterns[pattern] = RegEx.create_from_string(pattern)
	return Survey.groups_in(text, _patterns[pattern])


func _first(text: String, pattern: String) -> String:
	var found := _matches(text, pattern)
	return "" if found.is_empty() else found[0]


func _read_script(path: String, text: String) -> Dictionary:
	var name := _first(text, r"(?m)^(?:@\w+\s+)*class_name\s+(\w+)")
	if not name.is_empty():
		_classes[name] = path
	var base := _first(text, r'(?m)^(?:@\w+\s+)*(?:class_name\s+\w+\s+)?extends\s+"?([^"\s#]+)')
	if base.ends_with(".gd") and base.is_relative_path():
		base = path.get_base_dir().path_join(base).simplify_path()
	var plain := r"(?!\s*:\s*(?:Array|Dict|Packed|Vector|Node|\w+[23]D))(?![^\n=]*=\s*[$%\[{])"
	return {
		"name": name if name else path.get_file().get_basename().to_pascal_case(),
		"base": base,
		"variables": _matches(text, r"(?m)^(?:@\w+(?:\(.*?\))?\s+)*var\s+(\w+)\b" + plain),
		"statics": _matches(text, r"(?m)^static\s+var\s+(\w+)"),
		"groups": _matches(text, r'(?<![.\w])(?:self\.)?add_to_group\(\s*&?"([^"]+)"\s*[,)]'),
	}


## Its root, and the other nodes that say anything about kinds.
func _read_scene(text: String) -> Array[Dictionary]:
	var parts := text.split("\n[node ")
	var files := {}
	for line in _matches(parts[0], r"(\[ext_resource .*)"):
		files[_first(line, r' id="([^"]*)"')] = _first(line, r' path="([^"]*)"')
	var nodes: Array[Dictionary] = []
	for part in parts.slice(1):
		if not nodes.is_empty() and "groups=" not in part:
			continue
		var head := part.get_slice("\n", 0)
		var script: String = files.get(_first(part, r'\nscript = ExtResource\("([^"]*)'), "")
		var instance: String = files.get(_first(head, r'instance=ExtResource\("([^"]*)'), "")
		var groups := _matches(_first(head, r"groups=\[(.*?)\]"), r'"([^"]+)",? ?')
		nodes.append({"groups": groups, "script": script, "instance": instance})
	return nodes


## A node's script and all of its groups, with those that it gets from a scene or a script.
func _resolve(node: Dictionary, depth := 0) -> Dictionary:
	var scene: Array = _scenes.get(node.get("instance", ""), [])
	var inner := {} if scene.is_empty() or depth > 16 else _resolve(scene[0], depth + 1)
	var script: String = node.script if node.script else inner.get("script", "")
	var groups: Array = [node.get("groups", []), inner.get("groups", [])]
	for path in _lineage(script):
		groups.append(_scripts[path].groups)
	return {"script": script, "groups": _union(groups)}


func _parent_of(path: String) -> String:
	return _classes.get(_scripts[path].base, _scripts[path].base)


func _lineage(path: String) -> Array[String]:
	var found: Array[String] = []
	while path in _scripts and path not in found:
		found.append(path)
		path = _parent_of(path)
	return found


## The engine's class that a script extends.
func _base_of(path: String) -> String:
	return _scripts[_lineage(path)[-1]].base


func _is_placed(path: String) -> bool:
	var base := _base_of(path)
	var is_kind_of := func(type: String) -> bool: return ClassDB.is_parent_class(base, type)
	return ClassDB.class_exists(base) and ["Node2D", "Node3D"].any(is_kind_of)


func _variables_of(paths: Array) -> Array:
	var lists := []
	for path: String in _union([paths], 1000):
		for own in _lineage(path):
			lists.append(
				_scripts[own].variables.filter(func(it: String) -> bool: return it not in BUILT_IN)
			)
	return _union(lists)


static func _union(lists: Array, most := MOST_FIELDS) -> Array:
	var all := {}
	for list: Array in lists:
		for item: Variant in list:
			all[item] = true
	return all.keys().slice(0, most)
