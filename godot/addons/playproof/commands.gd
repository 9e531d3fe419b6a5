extends RefCounted
## Carries out the agents' commands.

const Adapter := preload("adapter.gd")
const Controls := preload("controls.gd")
const Entities := preload("entities.gd")

## Godot reads every JSON number as a float.
const LARGEST_EXACT := (1 << 53) - 1

var _adapter: Adapter
var _entities: Entities
var _declared: Dictionary
var _tapped: Array[String] = []


func _init(adapter: Adapter, entities: Entities, declared: Dictionary) -> void:
	_adapter = adapter
	_entities = entities
	_declared = declared
	# A dead zone would bend and shorten the direction that the agent asks for.
	for input in adapter.stick:
		InputMap.action_set_deadzone(input, 0.0)


## Gives the protocol's refusal of each command that couldn't be carried out.
func apply(commands: Dictionary) -> Array[Dictionary]:
	for input in _tapped:
		_adapter.set_input(input, 0.0)
	_tapped.clear()
	var refusals: Array[Dictionary] = []
	for agent in _adapter.agents:
		var command: Dictionary = commands.get(agent, {})
		var action: String = command.get("action", "")
		var args: Array = command.get("args", [])
		var body := _entities.body_of(agent)
		var direction := Vector2(args[0], args[1]) if action == "move" else Vector2.ZERO
		if body != null:
			_steer(body, direction.limit_length())
		var refusal := "" if action in ["", "move"] else _perform(body, action, args)
		if not refusal.is_empty():
			refusals.append({"agent": agent, "why": refusal})
	return refusals


func release_all() -> void:
	for input in InputMap.get_actions():
		_adapter.set_input(input, 0.0)


# A stick that is at rest and stays so is left alone, so that `hold` works on its actions too.
func _steer(body: Node, direction: Vector2) -> void:
	if direction != Vector2.ZERO or body.get_meta("playproof_steered", false):
		_adapter.steer(body, direction)
	body.set_meta("playproof_steered", direction != Vector2.ZERO)


func _perform(body: Node, action: String, args: Array) -> String:
	match action:
		"press":
			return Controls.press(_adapter.get_tree().root, args[0])
		"type":
			return Controls.type(_adapter.get_tree().root, args[0], args[1])
		"tap", "hold", "let_go":
			return _input(action, args[0])
	if action not in _adapter.actions and InputMap.has_action(action):
		return _input("tap", action)
	return _call_adapter(body, action, args)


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


func _input(how: String, input: String) -> String:
	if not InputMap.has_action(input):
		return "the input map has no action `%s`" % input
	_adapter.set_input(input, 0.0 if how == "let_go" else 1.0)
	if how == "tap":
		_tapped.append(input)
	return ""
