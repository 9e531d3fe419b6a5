extends RefCounted
## Turns an adapter into the protocol's description, and finds the mistakes in it.

const Adapter := preload("adapter.gd")

const TYPES := {TYPE_BOOL: "bool", TYPE_INT: "int", TYPE_FLOAT: "float", TYPE_STRING: "text"}
const BUILT_IN_ACTIONS: Array[String] = ["move", "press", "type", "tap", "hold", "let_go"]


static func of(adapter: Adapter) -> Dictionary:
	var title: String = ProjectSettings.get_setting("application/config/name")
	var description := {
		"name": "godot" if title.is_empty() else title,
		"agents": adapter.agents,
		"agent_fields": adapter.agent_fields.merged({"present": "bool"}),
		"body": "present" not in adapter.agent_fields,
		"game_fields": adapter.game_fields.merged({"scene": "text"}),
		"actions": _actions(adapter),
		"kinds": adapter.kinds,
		"events": adapter.events,
		"reach": adapter.reach,
		"truth": true,
		"screenshots": DisplayServer.get_name() != "headless",
		"reusable": adapter.reusable,
		"ends": true,
	}
	if adapter.speed > 0.0:
		description.movement = {
			"type": "mesh" if adapter.has_mesh else "free",
			"action": "move",
			"speed": adapter.speed * adapter.ticks_per_step / Engine.physics_ticks_per_second,
			"radius": adapter.radius,
			"sight": adapter.sight,
		}
		if adapter.has_mesh:
			description.movement.shrunk = true
	return description


## Whether there is no map, and inputs can do all that the adapter can.
static func needs_pilot(adapter: Adapter) -> bool:
	var has_methods := (
		not adapter.actions.is_empty() or _operations(adapter).any(adapter.has_method)
	)
	var has_sides := ["present", "width", "height", "depth"].any(
		func(field: String) -> bool: return field in adapter.agent_fields
	)
	var is_plain := adapter.agents.size() == 1 and not has_methods and not has_sides
	return is_plain and not adapter.has_mesh and not adapter.stick.is_empty()


## The inputs of `game godot`, which replace the addon's own of the same names.
static func inputs() -> Dictionary:
	var text := func(name: String) -> Array: return [{"name": name, "type": "text"}]
	var place := [{"name": "x", "type": "float"}, {"name": "y", "type": "float"}]
	return {
		"press": text.call("label"),
		"type": text.call("text"),
		"tap": text.call("key"),
		"hold": text.call("key"),
		"let_go": text.call("key"),
		"point": place,
		"click": place,
	}


## The adapter's exported variables, with their present values as defaults.
static func parameters(adapter: Adapter) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	var exported := PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_EDITOR
	for it in adapter.get_property_list():
		if it.usage & exported == exported and it.type in TYPES:
			found.append({"name": it.name, "type": TYPES[it.type], "default": adapter.get(it.name)})
	return found


static func mistakes(adapter: Adapter) -> Array[String]:
	var found: Array[String] = []
	if adapter.ticks_per_step < 1:
		found.append("`ticks_per_step` has to be at least 1")
	if adapter.stick.size() not in [0, 4]:
		found.append("`stick` has to name four input actions: left, right, forward and back")
	if not adapter.stick.is_empty() and adapter.speed <= 0.0:
		found.append("`stick` needs `speed`, the agent's top speed in units a second")
	for input in adapter.stick:
		if not InputMap.has_action(input):
			found.append("`stick` names `%s`, which isn't in the input map" % input)
	for action: String in adapter.actions:
		if action in BUILT_IN_ACTIONS:
			found.append("the action `%s` is built in, so choose another name" % action)
		elif not adapter.has_method(action):
			found.append("the action `%s` needs a method of that name in the adapter" % action)
	for action in _operations(adapter):
		if not adapter.has_method(action) and not InputMap.has_action(action):
			found.append(
				"`operated_by` names `%s`, which is no input action or adapter method" % action
			)
	return found


static func _actions(adapter: Adapter) -> Dictionary:
	var control := {"name": "control", "type": "text"}
	var input := {"name": "input", "type": "text"}
	var actions := {
		"press": [control],
		"type": [control, {"name": "text", "type": "text"}],
		"tap": [input],
		"hold": [input],
		"let_go": [input],
	}
	if adapter.speed > 0.0:
		actions.move = [{"name": "dx", "type": "float"}, {"name": "dz", "type": "float"}]
	for action in _operations(adapter):
		actions[action] = [{"name": "target", "type": "entity"}]
	return actions.merged(adapter.actions, true)


static func _operations(adapter: Adapter) -> Array[String]:
	var names: Array[String] = []
	for kind: Dictionary in adapter.kinds.values():
		if "operated_by" in kind:
			names.append(kind.operated_by)
	return names
