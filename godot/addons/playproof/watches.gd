extends RefCounted
## The test file's `watch` lines, which are GDScript expressions.

const ErrorLog := preload("error_log.gd")
const Scope := preload("watch_scope.gd")
const Thing := preload("thing.gd")

const SPECIAL: Array[String] = ["won", "over", "player"]

## Why each watch had no value at the last reading.
var unread: Dictionary[String, String] = {}

var _expressions: Dictionary
## Those of all but `player`.
var _names: Array[String] = []
## The entity that `player` names, once it has turned out to be a plain id.
var _player_id := ""
var _errors: ErrorLog
var _census: RefCounted
var _readers: Dictionary[String, Scope] = {}
## Godot's own words for each one's failure in this scene.
var _failures: Dictionary[String, String] = {}
var _scene: Node
var _scene_instance := 0


func _init(expressions: Dictionary, errors: ErrorLog) -> void:
	_expressions = expressions
	_names.assign(expressions.keys().filter(func(name: String) -> bool: return name != "player"))
	_errors = errors


func has(name: String) -> bool:
	return name in _expressions


func game_fields() -> Dictionary:
	var fields := {}
	for name: String in _expressions:
		if name not in SPECIAL:
			fields[name] = "any"
	return fields


func start(census: RefCounted) -> void:
	_census = census


## Adds all but `player` to a frame. It drops the errors that the game has logged: take them first.
func add_to(frame: Dictionary, scene: Node) -> void:
	unread.clear()
	_scene = scene
	var instance := 0 if scene == null else scene.get_instance_id()
	if instance != _scene_instance:
		_scene_instance = instance
		for name in _readers:
			_failures.erase(name)
	for name in _names:
		var value: Variant = _read(name)
		if name != "won" and name != "over":
			frame.get_or_add("fields", {})[name] = _as_field(name, value)
		elif value:
			frame[name] = true


## The value of the watch `player`, if there is one.
func player(scene: Node) -> Variant:
	_scene = scene
	if _player_id:
		return _player_id
	return _read("player") if "player" in _expressions else null


## Gives null, and says why in `unread`, while the expression has no value.
func _read(name: String) -> Variant:
	if name not in _readers and name not in _failures:
		_compile(name)
	var result: Variant = null
	var reader: Scope = _readers.get(name)
	if reader != null:
		# Godot would print the same error in every frame.
		Engine.print_error_messages = name not in _failures
		if _errors.has_any:
			_errors.take()
		reader.scene = _scene
		result = reader.call(&"read")
		Engine.print_error_messages = false
		if _errors.has_any:
			_failures[name] = _without_place(_errors.take()[0])
			result = null
	if result != null and not _is_null(result[0]):
		return result[0]
	unread[name] = _failures.get(name, "it is null")
	return null


func _compile(name: String) -> void:
	var expression: String = _expressions[name]
	var paths := RegEx.create_from_string(r'"(?:\\.|[^"])*"(*SKIP)(*F)|\$(?:"([^"]*)"|([\w/%]+))')
	var lines := ['extends "%s"' % (Scope as GDScript).resource_path, "func read():"]
	for setting in ProjectSettings.get_property_list():
		var own: String = setting.name.trim_prefix("autoload/")
		if own != setting.name and own.is_valid_unicode_identifier() and own in expression:
			lines.append('\tvar %s = get_tree().root.get_node_or_null("%s")' % [own, own])
	var script := GDScript.new()
	var code := paths.sub(expression, 'get_node("$1$2")', true)
	# The player may be named as an entity is, with no quotes.
	if name == "player" and expression.is_valid_unicode_identifier() and lines.size() == 2:
		code = code if code == "scene" else '"%s"' % code
	if name == "player" and RegEx.create_from_string(r'^"\w+"$').search(code) != null:
		_player_id = code.trim_prefix('"').trim_suffix('"')
	script.source_code = "\n".join(lines + ["\treturn [%s\n]" % code])
	Engine.print_error_messages = true
	_errors.take()
	if script.reload() == OK:
		_readers[name] = script.new()
		_readers[name].census = _census
	else:
		_failures[name] = _without_place((_errors.take() + ["it doesn't compile"])[0])
	Engine.print_error_messages = false


func _as_field(name: String, value: Variant) -> Variant:
	if value is Node:
		return str(value.name)
	var field: Variant = Thing.plain(value)
	if field == null and value != null and value is not float:
		var type := type_string(typeof(value))
		unread[name] = "it is a %s: watch a number, a flag or a text in it" % type
	return field


static func _is_null(value: Variant) -> bool:
	return not is_instance_valid(value) if typeof(value) == TYPE_OBJECT else value == null


static func _without_place(error: String) -> String:
	return error.get_slice(" (gdscript://", 0)
