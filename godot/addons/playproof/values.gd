extends RefCounted
## The game's own variables, by names that work as watches. They guide a search.

const Census := preload("census.gd")
const Labels := preload("labels.gd")
const Thing := preload("thing.gd")

const MOST := 300
const MOST_ITEMS := 24
const DEEPEST := 3
## The entities of a kind that has more are added up.
const FEW := 6

var _census: Census
var _statics: Array
var _variables: Dictionary[Script, Array] = {}
## Of an entity's fractions, most are speeds and timers.
var _amounts := RegEx.create_from_string("(?i)health|hp|life|lives|score|fuel|energy|ammo|mana")
var _found := {}


func _init(census: Census, statics: Array) -> void:
	_census = census
	_statics = statics


func read(tree: SceneTree) -> Dictionary:
	var scene := tree.current_scene
	_found = {"get_tree().paused": tree.paused}
	if scene != null:
		_found["scene.scene_file_path"] = scene.scene_file_path
	# A menu or a card game may keep its state nowhere but in its controls.
	if _census.body_of("") == null:
		_found["shown()"] = Labels.digest(_census.controls.keys())
	for node in tree.root.get_children():
		if node == scene or ProjectSettings.has_setting("autoload/" + node.name):
			_add_variables("scene" if node == scene else str(node.name), node, 1)
	for entry: Array in _statics.filter(
		func(it: Array) -> bool: return ResourceLoader.has_cached(it[1])
	):
		for variable: String in entry[2]:
			_add("%s.%s" % [entry[0], variable], load(entry[1]).get(variable), 1)
	_add_things()
	for node: Node in _census.managers.keys().slice(0, MOST_ITEMS):
		var is_inside := scene != null and scene.is_ancestor_of(node)
		var path := str(scene.get_path_to(node) if is_inside else node.get_path())
		if node.get_parent() != tree.root and "@" not in path and _is_apart(node):
			_add_variables('get_node("%s")' % path, node, 2)
	return _found


## A part of some other entity, such as an enemy's brain, only adds noise.
func _is_apart(node: Node) -> bool:
	while node != null and _census.thing_of(node) == null:
		node = node.get_parent()
	return node == null or node == _census.body_of("")


func _add_things() -> void:
	var by_kind: Dictionary[String, Array] = {}
	for thing: Thing in _census.listed:
		by_kind.get_or_add(thing.kind, []).append(thing)
	for kind in by_kind:
		var sums: Dictionary[StringName, int] = {}
		var is_many := by_kind[kind].size() > FEW
		for thing: Thing in by_kind[kind]:
			if is_many:
				sums[&"visible"] = sums.get(&"visible", 0) + int(thing.node.visible)
			elif not thing.node.visible:
				_add('entity("%s").visible' % thing.id, false, DEEPEST)
			for field in thing.properties:
				var value: Variant = thing.node.get(field)
				if is_many and (value is bool or value is int):
					sums[field] = sums.get(field, 0) + int(value)
				elif not is_many and (value is not float or _amounts.search(field) != null):
					_add('entity("%s").%s' % [thing.id, field], value, DEEPEST)
		for field in sums:
			_found['total("%s", "%s")' % [kind, field]] = sums[field]


func _add_variables(name: String, object: Object, depth: int) -> void:
	var script: Script = object.get_script()
	if script == null:
		return
	if script not in _variables:
		# A getter may do anything, and looking must not change the game.
		var methods := script.get_script_method_list().map(
			func(it: Dictionary) -> String: return it.name
		)
		_variables[script] = []
		for it in script.get_script_property_list():
			if it.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and "@%s_getter" % it.name not in methods:
				_variables[script].append(it.name)
	for variable: String in _variables[script]:
		_add("%s.%s" % [name, variable], object.get(variable), depth)


func _add(name: String, value: Variant, depth: int) -> void:
	if _found.size() >= MOST:
		return
	match typeof(value):
		TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_STRING, TYPE_STRING_NAME:
			if Thing.plain(value) != null and (value is not String or value.length() < 80):
				_found[name] = Thing.plain(value)
		TYPE_VECTOR2, TYPE_VECTOR2I when _census.body_of("") == null:
			_add(name + ".x", value.x, depth)
			_add(name + ".y", value.y, depth)
		TYPE_ARRAY when depth < DEEPEST:
			_found[name + ".size()"] = value.size()
			for place in mini(value.size(), MOST_ITEMS):
				_add("%s[%d]" % [name, place], value[place], depth + 1)
		TYPE_DICTIONARY when depth < DEEPEST:
			_found[name + ".size()"] = value.size()
			for key: Variant in value.keys().slice(0, MOST_ITEMS):
				if key is String or key is StringName or key is int:
					_add("%s[%s]" % [name, JSON.stringify(key)], value[key], depth + 1)
		TYPE_OBJECT when depth < DEEPEST and is_instance_valid(value) and value is not Node:
			_add_variables(name, value, depth + 1)
