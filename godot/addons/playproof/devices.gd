extends RefCounted
## The keyboard, the mouse and a pad. Their events come between frames, as real ones do.

## What keeps an input down: `tap`, `keys` or `hold`.
enum Cause { TAP, NAME, HOLD }

const Keys := preload("keys.gd")

const MODIFIERS := {
	KEY_SHIFT: "shift_pressed",
	KEY_CTRL: "ctrl_pressed",
	KEY_ALT: "alt_pressed",
	KEY_META: "meta_pressed"
}
const WHEEL: Array[MouseButton] = [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]

var _root: Window
## In the window's pixels.
var _pointer := Vector2.ZERO
## Each input that is down, by its source, as [event, cause].
var _down: Dictionary[String, Array] = {}
var _names := ""
## Whether a step that names the same keys again has nothing to send.
var _is_steady := true
## For each name, a hash of its bindings, which the game may change, and its event.
var _known: Dictionary[String, Array] = {}


func _init(root: Window) -> void:
	_root = root


## Lets the last step's inputs up, but for those with these names, which go or stay down.
## Like `work`, it gives the reason why it couldn't, or "".
func begin_step(names: String) -> String:
	if names == _names and _is_steady:
		return ""
	var wanted: Dictionary[String, InputEvent] = {}
	for name in names.split(" ", false):
		var event := _event_of(name)
		if event == null:
			begin_step("")
			return _explain(name)
		wanted[Keys.source_of(event)] = event
	_names = names
	_is_steady = true
	for source: String in _down.keys():
		var cause: Cause = _down[source][1]
		if cause == Cause.TAP or (cause == Cause.NAME and source not in wanted):
			_release(source)
		elif _down[source][0] is InputEventMouseMotion:
			_send(_down[source][0], true)
	for source in wanted:
		if source not in _down:
			_press(source, wanted[source], Cause.NAME)
	return ""


## Does `tap`, `hold` or `let_go`.
func work(how: String, name: String) -> String:
	var event := _event_of(name)
	if event == null:
		return _explain(name)
	var source := Keys.source_of(event)
	if source in _down and how != "hold":
		_release(source)
	if source not in _down and how != "let_go":
		_press(source, event, Cause.TAP if how == "tap" else Cause.HOLD)
	return ""


func release_all() -> void:
	_down.keys().map(_release)
	_names = ""


## Moves the mouse to a place in the root viewport.
func point(place: Vector2) -> void:
	var motion := InputEventMouseMotion.new()
	var target := _root.get_final_transform() * place
	motion.relative = target - _pointer
	_pointer = target
	_send(motion, true)


func click(is_instant: bool) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	var source := Keys.source_of(event)
	if source in _down:
		_release(source)
	_press(source, event, Cause.TAP)
	if is_instant:
		_release(source)


func type(text: String) -> void:
	for letter in text:
		var event := Keys.key(letter.to_upper().unicode_at(0) as Key)
		event.unicode = letter.unicode_at(0)
		event.shift_pressed = letter != letter.to_lower()
		strike({"\n": Keys.key(KEY_ENTER), "\t": Keys.key(KEY_TAB)}.get(letter, event))


func strike(key: InputEventKey) -> void:
	_send(key, true)
	_send(key, false)


func _event_of(name: String) -> InputEvent:
	var bound := InputMap.action_get_events(name).hash() if InputMap.has_action(name) else 0
	if name not in _known or _known[name][0] != bound or _known[name][1] == null:
		_known[name] = [bound, Keys.event_of(name)]
	return _known[name][1]


func _explain(name: String) -> String:
	var own := InputMap.get_actions().filter(
		func(it: StringName) -> bool: return not it.begins_with("ui_")
	)
	var all := own + [&"ui_accept", &"ui_cancel", &"ui_left", &"ui_right", &"ui_up", &"ui_down"]
	var listed := ", ".join(all.map(func(it: StringName) -> String: return "`%s`" % it))
	return "there is no action `%s`, and no such key. The input map has: %s" % [name, listed]


func _press(source: String, event: InputEvent, cause: Cause) -> void:
	_down[source] = [event, cause]
	_is_steady = _is_steady and cause != Cause.TAP
	_send(event, true)
	if event is InputEventMouseButton and event.button_index in WHEEL:
		_release(source)
		_is_steady = false


func _release(source: String) -> void:
	var event: InputEvent = _down[source][0]
	_down.erase(source)
	if event is not InputEventMouseMotion:
		_send(event, false)


func _send(model: InputEvent, is_down: bool) -> void:
	var event: InputEvent = model.duplicate()
	if event is InputEventJoypadMotion:
		event.axis_value = signf(event.axis_value) if is_down else 0.0
	elif event is InputEventMouseMotion:
		event.screen_relative = event.relative
		_is_steady = false
	else:
		event.set("pressed", is_down)
	if event is InputEventMouse:
		event.position = _pointer
		event.global_position = _pointer
	for entry: Array in _down.values():
		var held: InputEvent = entry[0]
		if held is InputEventMouseButton and event is InputEventMouse:
			event.button_mask |= 1 << (held.button_index - 1)
		elif held != model and held is InputEventKey and held.keycode in MODIFIERS:
			event.set(MODIFIERS[held.keycode], true)
	Input.parse_input_event(event)
	Input.flush_buffered_events()
