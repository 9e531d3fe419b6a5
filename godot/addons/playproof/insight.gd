extends RefCounted
## What a search may try now, and what it has to go by.

const Census := preload("census.gd")
const Controls := preload("controls.gd")
const Coverage := preload("coverage.gd")
const Hooks := preload("hooks.gd")
const Keys := preload("keys.gd")
const Labels := preload("labels.gd")
const Steering := preload("steering.gd")
const Survey := preload("survey.gd")
const Values := preload("values.gd")

const USUAL: Array[String] = ["ui_left", "ui_right", "ui_up", "ui_down", "ui_accept", "ui_cancel"]
const MOST_SPOTS := 48

## It is null where an adapter says how to walk.
var steering: Steering

var _survey: Survey
var _coverage := Coverage.new()
var _census: Census
var _values: Values
var _polled: Array[String] = []
var _reads_mouse: bool
var _builds_names: bool
var _keys: Array[String] = []
var _action_count := -1


func _init(survey: Survey, steers: bool) -> void:
	steering = Steering.new(survey) if steers else null
	_survey = survey
	var mouse := "InputEventMouse|MOUSE_BUTTON_|mouse_position|input_event|gui_input|ScreenTouch"
	_reads_mouse = survey.uses(mouse) or survey.mentions('signal="input_event"')
	_builds_names = survey.uses(
		r'(?:is_action\w*|get_action\w*|get_axis|get_vector)\((?!&?"\w+"[,)])'
	)
	for key in survey.all(r"\bKEY_([A-Z0-9_]+)"):
		_polled.append("return" if key == "ENTER" else key.to_lower())
	for button in survey.all(r"\bMOUSE_BUTTON_(LEFT|RIGHT|MIDDLE|WHEEL_UP|WHEEL_DOWN)"):
		_polled.append("mouse_" + button.to_lower())
	if survey.uses("is_anything_pressed|InputEventKey"):
		_polled.append("space")
	if survey.is_3d and survey.uses("InputEventMouseMotion") and survey.uses("relative"):
		_polled.append_array(["mouse_look_left", "mouse_look_right"])
	list_keys()


func start(census: Census, statics: Array) -> void:
	_census = census
	_values = Values.new(census, statics)


func read(tree: SceneTree) -> Dictionary:
	list_keys()
	var shown := _census.controls.keys().filter(_is_usable)
	var buttons := Labels.of(shown.filter(Labels.is_pressable))
	for holder: Node in Labels.open_menus(tree.root) + shown:
		buttons.append_array(
			Labels.choices(holder).filter(func(it: String) -> bool: return it != "")
		)
	var focused := tree.root.gui_get_focus_owner()
	var insight := {
		"keys": _keys,
		"buttons": buttons,
		"text": focused is LineEdit or focused is TextEdit,
		"values": _values.read(tree),
	}
	var clickable := shown.filter(func(it: Control) -> bool: return not Labels.is_pressable(it))
	var has_pointer := Hooks.mouse_mode != Input.MOUSE_MODE_CAPTURED
	if has_pointer and (_reads_mouse or not clickable.is_empty()):
		var screen := tree.root.get_visible_rect()
		var spots := _spots(clickable).filter(screen.has_point).slice(0, MOST_SPOTS)
		insight.screen = [screen.size.x, screen.size.y]
		insight.spots = spots.map(func(it: Vector2) -> Array: return [it.x, it.y])
	return insight.merged(_coverage.news())


## Every line that has run is worth telling, even after the game has quit or failed.
func lines() -> Dictionary:
	return _coverage.news()


## A game may add actions as it runs.
func list_keys() -> void:
	var actions := InputMap.get_actions()
	if actions.size() == _action_count:
		return
	_action_count = actions.size()
	var named := actions.filter(_is_named)
	var names := (named + actions.filter(_may_be_used.bind(named))).map(Keys.name_of)
	# Space gives it too, and has a name that suggests a jump.
	if "ui_accept" in names and InputMap.event_is_action(Keys.key(KEY_SPACE), "ui_accept"):
		names[names.find("ui_accept")] = "key_space" if InputMap.has_action("space") else "space"
	for key in _polled:
		names.append("key_" + key if InputMap.has_action(key) else key)
	var sources := {}
	_keys = []
	for name: String in names:
		var event := Keys.event_of(name)
		if event != null and Keys.source_of(event) not in sources:
			sources[Keys.source_of(event)] = true
			_keys.append(name)
	_keys = _keys if steering == null else steering.choose(_keys)


func _is_named(action: StringName) -> bool:
	return _survey.mentions('"%s"' % action) or _survey.mentions("'%s'" % action)


## A script may put a name together. `jump_p2` beside a `jump` that it names is another player's.
func _may_be_used(action: StringName, named: Array) -> bool:
	if action.begins_with("ui_"):
		return _survey.is_partial and action in USUAL
	var is_variant := named.any(func(it: StringName) -> bool: return action.begins_with(it + "_"))
	return _survey.is_partial or (_builds_names and not is_variant)


func _is_usable(control: Control) -> bool:
	var takes_clicks := Labels.is_pressable(control) or control is Slider or control is TabBar
	takes_clicks = takes_clicks or control is ItemList or control is Tree or control is SpinBox
	takes_clicks = (
		takes_clicks or control.has_method("_gui_input") or control.has_connections("gui_input")
	)
	return takes_clicks and Labels.is_shown(control) and Labels.obstacle(control).is_empty()


func _spots(controls: Array) -> Array[Vector2]:
	var spots: Array[Vector2] = []
	for control: Control in controls:
		var middle := control.get_global_transform_with_canvas() * (control.size / 2.0)
		spots.append(Controls.project(control.get_viewport(), middle)[1])
	for thing: RefCounted in _census.things.values() if _reads_mouse else []:
		var node: Node = thing.node
		var listens := node.has_method("_input_event") or node.has_method("_input")
		if not (listens or node.has_signal("input_event") and node.has_connections("input_event")):
			continue
		var viewport := node.get_viewport()
		var camera := viewport.get_camera_3d()
		if node is Node2D:
			spots.append(
				Controls.project(viewport, node.get_global_transform_with_canvas().origin)[1]
			)
		elif camera != null and not camera.is_position_behind(node.global_position):
			var seen_at := camera.unproject_position(node.global_position)
			spots.append(Controls.project(viewport, seen_at)[1])
	return spots
