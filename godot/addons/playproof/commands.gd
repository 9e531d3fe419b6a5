extends RefCounted
## Carries out the agents' commands.

const Adapter := preload("adapter.gd")
const Controls := preload("controls.gd")
const Devices := preload("devices.gd")
const Discovery := preload("discovery.gd")

## Godot reads every JSON number as a float.
const LARGEST_EXACT := (1 << 53) - 1

## It is null where the adapter says what there is to see.
var discovery: Discovery

var _adapter: Adapter
## Has `body_of(agent)` and `node_of(id)`.
var _entities: RefCounted
var _declared: Dictionary
var _devices: Devices
var _controls: Controls


func _init(adapter: Adapter, entities: RefCounted, declared: Dictionary) -> void:
	_adapter = adapter
	_entities = entities
	_devices = Devices.new(adapter.get_tree().root)
	_controls = Controls.new(adapter.get_tree().root, _devices)
	_declared = declared
	# A dead zone would bend and shorten the direction that the agent asks for.
	for input in adapter.stick:
		InputMap.action_set_deadzone(input, 0.0)


## Gives the protocol's refusal of each command that couldn't be carried out.
func apply(commands: Dictionary) -> Array[Dictionary]:
	var refusals: Array[Dictionary] = []
	var first: Dictionary = commands.get(_adapter.agents[0], {})
	var verb: String = first.get("action", "")
	var names_keys := (verb == "keys" or verb == "walk_to") and verb not in _adapter.actions
	var names := ""
	if names_keys:
		names = first.args[0] if discovery == null else discovery.keys_of(verb, first.args)
	var unknown := _devices.begin_step(names)
	var headset: RefCounted = null if discovery == null else discovery.headset
	if headset != null and headset.step(verb, first.get("args", [])):
		return refusals
	for agent in _adapter.agents:
		var command: Dictionary = commands.get(agent, {})
		var action: String = command.get("action", "")
		var args: Array = command.get("args", [])
		if _adapter.speed > 0.0:
			var direction := Vector2(args[0], args[1]) if action == "move" else Vector2.ZERO
			_steer(_entities.body_of(agent), direction.limit_length())
		var is_done := names_keys or action in ["", "move"]
		var refusal := unknown if is_done else _perform(agent, action, args)
		if not refusal.is_empty():
			refusals.append({"agent": agent, "why": refusal})
	return refusals


func release_all() -> void:
	_devices.release_all()
	for input in InputMap.get_actions():
		_adapter.set_input(input, 0.0)


# A stick that is at rest and stays so is left alone, so that `hold` works on its actions too.
func _steer(body: Node, direction: Vector2) -> void:
	if body == null:
		return
	if direction != Vector2.ZERO or body.get_meta("playproof_steered", false):
		_adapter.steer(body, direction)
	body.set_meta("playproof_steered", direction != Vector2.ZERO)


func _perform(agent: String, action: String, args: Array) -> String:
	var refusal := ""
	match action:
		_ when action in _adapter.actions:
			refusal = _call_adapter(_entities.body_of(agent), action, args)
		"press":
			# Only where a step is one frame does a test wait for the button to come up.
			refusal = _controls.press(args[0], "keys" not in _declared)
		"type" when args.size() == 2:
			refusal = _controls.replace_text(args[0], args[1])
		"type":
			_devices.type(args[0])
		"tap", "hold", "let_go":
			refusal = _devices.work(action, args[0])
		"point", "click":
			_devices.point(Vector2(args[0], args[1]))
			refusal = _devices.work("tap", "mouse_left") if action == "click" else ""
		_ when InputMap.has_action(action):
			refusal = _devices.work("tap", action)
		_:
			refusal = _call_adapter(_entities.body_of(agent), action, args)
	return refusal


func _call_adapter(body: Node, action: String, args: Array) -> String:
	var values: Array = [body]
	for place in args.size():
		var value: Variant = args[place]
		match _declared[action][place].type:
			"int":
				if absf(value) > LARGEST_EXACT:
					return "`%s` is given a number past 2^53, which Godot would round" % action
				value = int(value)
			"float":
				value = {"inf": INF, "-inf": -INF}.get(value, value)
			"entity":
				value = _entities.node_of(value)
				if value == null:
					return "`%s` is given `%s`, which isn't in the game" % [action, args[place]]
		values.append(value)
	_adapter.callv(action, values)
	return ""
