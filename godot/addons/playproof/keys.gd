extends RefCounted
## The names of inputs. Each is an action of the input map, or else a key or a mouse button.

const MOUSE_BUTTONS := {
	"mouse_left": MOUSE_BUTTON_LEFT,
	"mouse_right": MOUSE_BUTTON_RIGHT,
	"mouse_middle": MOUSE_BUTTON_MIDDLE,
	"mouse_wheel_up": MOUSE_BUTTON_WHEEL_UP,
	"mouse_wheel_down": MOUSE_BUTTON_WHEEL_DOWN,
}
## These move the mouse in each step for which they are held, by so many pixels.
const MOUSE_MOTIONS := {
	"mouse_look_left": Vector2(-12, 0),
	"mouse_look_right": Vector2(12, 0),
	"mouse_look_up": Vector2(0, -6),
	"mouse_look_down": Vector2(0, 6),
}
const ALIASES := {"return": "enter", "esc": "escape", "control": "ctrl", "del": "delete"}
const SIDES := {"left_": KEY_LOCATION_LEFT, "right_": KEY_LOCATION_RIGHT}


## An action's name as one lower-case word.
static func name_of(action: StringName) -> String:
	return action.to_lower().replace(" ", "_")


## The event that a player would cause to give this input, or null.
static func event_of(name: String) -> InputEvent:
	if InputMap.has_action(name):
		return _event_of_action(name)
	for action in InputMap.get_actions():
		if name_of(action) == name:
			return _event_of_action(action)
	if name in MOUSE_BUTTONS:
		var click := InputEventMouseButton.new()
		click.button_index = MOUSE_BUTTONS[name]
		return click
	if name in MOUSE_MOTIONS:
		var motion := InputEventMouseMotion.new()
		motion.relative = MOUSE_MOTIONS[name]
		return motion
	return _event_of_key(name.to_lower().trim_prefix("key_"))


## The same for all events of one physical key, button or direction.
static func source_of(event: InputEvent) -> String:
	if event is InputEventKey:
		return "key %d" % _code_of(event)
	if event is InputEventJoypadMotion:
		return "axis %d %d %d" % [event.device, event.axis, signf(event.axis_value)]
	if event is InputEventMouseMotion:
		return "motion %s" % event.relative
	if event is InputEventAction:
		return "action %s" % event.action
	return "%s %d %s" % [event.get_class(), maxi(event.device, 0), event.get("button_index")]


static func key(code: Key) -> InputEventKey:
	var event := InputEventKey.new()
	event.keycode = code
	event.physical_keycode = code
	event.key_label = code
	if code >= KEY_SPACE and code < KEY_SPECIAL:
		event.unicode = char(code).to_lower().unicode_at(0)
	return event


static func _code_of(event: InputEventKey) -> Key:
	var codes: Array[Key] = [event.keycode, event.physical_keycode, event.key_label]
	return codes[maxi(codes.find_custom(func(code: Key) -> bool: return code != KEY_NONE), 0)]


static func _event_of_key(name: String) -> InputEvent:
	for side: String in SIDES:
		var sided := _event_of_key(name.trim_prefix(side)) if name.begins_with(side) else null
		if sided is InputEventKey and sided.keycode in [KEY_SHIFT, KEY_CTRL, KEY_ALT, KEY_META]:
			sided.location = SIDES[side]
			return sided
	var spelt: String = ALIASES.get(name, name).replace("keypad_", "kp_")
	for spelling: String in [spelt.replace("_", " "), spelt.replace("_", "")]:
		var code := OS.find_keycode_from_string(spelling)
		if code != KEY_NONE and code == code & KEY_CODE_MASK:
			return key(code)
	var is_sign := name.length() == 1 and name.unicode_at(0) > KEY_SPACE
	return key(name.to_upper().unicode_at(0) as Key) if is_sign else null


## The keyboard comes before the mouse, and that before a pad.
static func _event_of_action(action: StringName) -> InputEvent:
	var bound := InputMap.action_get_events(action)
	for type: String in ["InputEventKey", "InputEventMouseButton", "InputEvent"]:
		var events := bound.filter(func(it: InputEvent) -> bool: return it.is_class(type))
		var own := events.filter(_serves_only.bind(action))
		if not events.is_empty():
			return _as_given((own + events)[0])
	var event := InputEventAction.new()
	event.action = action
	return event


static func _serves_only(event: InputEvent, action: StringName) -> bool:
	for other in InputMap.get_actions():
		var is_rival := other != action and not other.begins_with("ui_")
		if is_rival and InputMap.event_is_action(_as_given(event), other):
			return false
	return true


## A binding names a key in one of three ways, and may suit any device. A real event has it all.
static func _as_given(binding: InputEvent) -> InputEvent:
	if binding is not InputEventKey:
		var copy: InputEvent = binding.duplicate()
		copy.device = maxi(binding.device, 0)
		return copy
	var event := key(_code_of(binding))
	for property: String in [
		"location", "shift_pressed", "ctrl_pressed", "alt_pressed", "meta_pressed"
	]:
		event.set(property, binding.get(property))
	if binding.physical_keycode != KEY_NONE:
		event.physical_keycode = binding.physical_keycode
	if binding.device >= 0:
		event.device = binding.device
	return event
