extends RefCounted
## Describes a game that no adapter gives a map of, and builds its frames. The pilot plays it.

const Adapter := preload("adapter.gd")
const Census := preload("census.gd")
const Insight := preload("insight.gd")
const Kinds := preload("kinds.gd")
const Survey := preload("survey.gd")
const Thing := preload("thing.gd")
const Watches := preload("watches.gd")

const SIDES: Array[String] = ["width", "height", "depth"]

var census: Census
## It is null in a game without XR.
var headset: RefCounted
## Whether the next frame has to give everything.
var is_whole := true

var _adapter: Adapter
var _has_adapter: bool
var _has_navigation: bool
var _is_3d: bool
var _watches: Watches
var _kinds: Kinds
var _insight: Insight
var _tree: SceneTree
var _body: Thing
## What comes before the entities in a frame's JSON.
var _opening: String
var _agent_fields := {}
## The game's fields, as last read.
var _fields := {}
## The body's place and the agent's fields, as last sent.
var _me := {"at": [0, 0, 0], "fields": {"present": false}}


func _init(
	adapter: Adapter, survey: Survey, watches: Watches, own_headset: RefCounted = null
) -> void:
	headset = own_headset
	_adapter = adapter
	_has_adapter = adapter.get_script() != Adapter
	_opening = '"agents":{%s:{"entities":[' % JSON.stringify(adapter.agents[0])
	_has_navigation = survey.has_navigation
	_is_3d = survey.is_3d
	_watches = watches
	_kinds = Kinds.new(survey, adapter.kinds)
	_insight = Insight.new(survey, adapter.speed == 0.0)
	_tree = Engine.get_main_loop()
	census = Census.new(_tree, _kinds, _is_3d)
	if headset != null:
		headset.start(census)
	_insight.start(census, _kinds.statics())
	_agent_fields = _of_any_type(
		[] if headset else adapter.agent_fields.keys() + _kinds.body_fields
	)


## Changes the description that the adapter gave.
func describe(description: Dictionary) -> void:
	var own: Array = _adapter.get_script().get_script_method_list()
	var overrides := own.filter(func(it: Dictionary) -> bool: return it.name == "is_won")
	var wins := _watches.has("won") or overrides.size() > 1
	description.kinds = {}
	for kind in _kinds.fields:
		var fields := _of_any_type(_kinds.fields[kind] + ["solid"])
		description.kinds[kind] = {"fields": fields, "moves": true}
	description.agent_fields = _agent_fields.merged({"present": "bool"}, true)
	description.merge({"body": true, "skips": true, "truth": false}, true)
	description.reach = 0.1 if _is_3d else 1.0
	if _has_navigation:
		var axis := func(name: String) -> Dictionary: return {"name": name, "type": "float"}
		description.actions.merge({"walk_to": ["x", "y", "z"].map(axis)})
	add_controls(description, wins)
	if headset != null:
		headset.describe(description)


## Lets the pilot play the game.
func add_controls(description: Dictionary, wins: bool) -> void:
	description.controls = {"view": "3d" if _is_3d else "2d", "wins": wins}
	description.agent_fields.merge({"width": "float", "height": "float", "depth": "float"})
	description.actions.merge({"keys": [{"name": "names", "type": "text"}]})


func insight() -> Dictionary:
	return _insight.read(_tree)


## The lines that have run, for a frame that no other follows.
func last_insight() -> Dictionary:
	return _insight.lines()


## The names of the game's own keys that a `keys` or a `walk_to` command holds.
func keys_of(action: String, args: Array) -> String:
	if action == "keys" and "world_" not in args[0]:
		return args[0]
	_insight.list_keys()
	_find_body()
	Engine.print_error_messages = true
	if action == "keys":
		return _insight.steering.translate(args[0], census.body)
	var is_place := args.all(func(it: Variant) -> bool: return it is float)
	var steering := _insight.steering
	return steering.toward(Vector3(args[0], args[1], args[2]), census.body) if is_place else ""


func forget() -> void:
	is_whole = true


func begin_step() -> void:
	census.gone.clear()
	_adapter.reported.clear()


func follow() -> void:
	census.follow()
	if headset != null:
		headset.follow()


## The frame's agents are given as JSON, under the key `spelt`.
func build(time: float, request: Dictionary) -> Dictionary:
	var scene := _tree.current_scene
	var fields := {"scene": &"" if scene == null else scene.name}
	var frame := {"time": time, "changes": not is_whole, "fields": fields}
	if _has_adapter:
		_add_adapters_part(frame)
	# What goes wrong in looking is not the game's fault.
	Engine.print_error_messages = false
	_watches.add_to(frame, scene)
	if fields == _fields and not is_whole:
		frame.erase("fields")
	_fields = fields
	var entities := []
	for thing: Thing in census.listed:
		thing.tell(entities, is_whole)
	var seen := _observe_body() if headset == null else _observe_headset()
	if census.gone:
		seen.destroyed = census.gone.filter(
			func(id: String) -> bool: return id not in census.things
		)
	if seen or entities:
		var rest := "," + JSON.stringify(seen, "", false, true).substr(1) if seen else "}"
		frame.spelt = _opening + ",".join(entities) + "]" + rest + "}"
	if request.get("insight", false):
		frame.insight = insight()
	Engine.print_error_messages = true
	is_whole = false
	return frame


## The frame once the game has quit, and its nodes are gone.
func after_quit() -> Dictionary:
	var frame := {"changes": not is_whole, "agents": {_adapter.agents[0]: _me if is_whole else {}}}
	frame.insight = last_insight()
	is_whole = false
	return frame


func _add_adapters_part(frame: Dictionary) -> void:
	for field: String in _adapter.game_fields:
		frame.fields[field] = Thing.plain(_adapter.get(field))
	frame.won = _adapter.is_won()
	frame.over = _adapter.is_over()
	if not _adapter.reported.is_empty():
		frame.events = _adapter.reported.duplicate()


## Sets the census's body, and gives the value of the watch `player`.
func _find_body() -> Variant:
	var player: Variant = _watches.player(_tree.current_scene)
	if player is String or player is StringName:
		var id := str(player)
		player = census.find_player(id)
		if player == null:
			_watches.unread["player"] = "there is no entity `%s`" % id
	var is_placed: bool = (player is Node2D or player is Node3D) and player.is_inside_tree()
	census.body = player if is_placed else null
	return player


func _observe_body() -> Dictionary:
	var player: Variant = _find_body()
	if census.body == null:
		_body = null
		return _observe_point(player)
	var is_new := is_whole or _body == null or not is_same(_body.node, player)
	if is_new:
		_body = Thing.new(player, "", _agent_fields.keys())
		_me.fields = _blank(true)
	if not _body.look() and not is_new:
		return {}
	var fields := _body.all_fields()
	fields.merge({"width": _body.size.x, "height": _body.size.y, "depth": _body.size.z})
	for field: String in [] if is_new else fields.keys():
		if is_same(fields[field], _me.fields[field]):
			fields.erase(field)
	_me.fields.merge(fields, true)
	_me.at = [_body.at.x, _body.at.y, _body.at.z]
	return {"at": _me.at, "fields": _me.fields if is_new else fields}


func _observe_headset() -> Dictionary:
	var was: Dictionary = _me.fields
	_me = headset.observe()
	var fields: Dictionary = _me.fields.duplicate()
	for field: String in [] if is_whole else was:
		if is_same(was[field], fields.get(field)):
			fields.erase(field)
	return {"at": _me.at, "fields": fields}


func _observe_point(player: Variant) -> Dictionary:
	var at: Array = []
	if player is Control:
		player = player.get_global_rect().get_center()
	match typeof(player):
		TYPE_VECTOR2, TYPE_VECTOR2I:
			at = [player.x, player.y]
		TYPE_VECTOR3, TYPE_VECTOR3I:
			at = [player.x, player.y, player.z]
		TYPE_ARRAY:
			at = player
	var is_number := func(it: Variant) -> bool: return it is int or it is float and is_finite(it)
	var is_there := at.size() in [2, 3] and at.all(is_number)
	if player != null and not is_there:
		_watches.unread["player"] = "it has no position"
	var was := _me
	_me = {"at": (at + [0]).slice(0, 3) if is_there else [0, 0, 0], "fields": _blank(is_there)}
	return _me.duplicate() if is_whole or _me != was else {}


func _blank(is_present: bool) -> Dictionary:
	var fields := {"present": is_present}
	for field: String in SIDES + _agent_fields.keys():
		fields[field] = 0 if is_present and field in SIDES else null
	return fields


static func _of_any_type(names: Array) -> Dictionary:
	var fields := {"visible": "any"}
	for name: String in names:
		fields[name] = "any"
	return fields
