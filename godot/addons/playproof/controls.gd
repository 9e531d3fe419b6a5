extends RefCounted
## Works the UI with the mouse and keyboard, so that what a player can't use, a test can't either.
## Each function gives the reason why it couldn't, or "".

const Devices := preload("devices.gd")
const Keys := preload("keys.gd")
const Labels := preload("labels.gd")

## Where on a control the mouse tries, as shares of its size. A part of it may be covered.
const AIMS: Array[Vector2] = [
	Vector2(0.5, 0.5), Vector2(0.1, 0.1), Vector2(0.9, 0.1), Vector2(0.1, 0.9), Vector2(0.9, 0.9)
]

var _root: Window
var _devices: Devices


func _init(root: Window, devices: Devices) -> void:
	_root = root
	_devices = devices


## Unless `is_instant`, the button comes up as the next step begins.
func press(label: String, is_instant: bool) -> String:
	if label.is_empty():
		return _explain(label, [])
	for menu: PopupMenu in Labels.open_menus(_root):
		if label in Labels.choices(menu):
			menu.set_focused_item(Labels.choices(menu).find(label))
			_devices.strike(Keys.key(KEY_ENTER))
			return ""
	var matches := Labels.matching(_root, label)
	if matches.is_empty() or not Labels.is_pressable(matches[0]):
		for bar in Labels.shown(_root):
			var tab := Labels.choices(bar).find(label)
			if tab >= 0:
				(bar as TabBar).ensure_tab_visible(tab)
				return _click(bar, (bar as TabBar).get_tab_rect(tab), label, is_instant)
	if matches.size() != 1:
		return _explain(label, matches)
	return _click(matches[0], Rect2(Vector2.ZERO, matches[0].size), label, is_instant)


func replace_text(label: String, text: String) -> String:
	var matches := Labels.matching(_root, label)
	if matches.size() != 1:
		return _explain(label, matches)
	var box := matches[0]
	if box.get("editable") == false or box is BaseButton or box is Label:
		return "the control `%s` takes no text" % label
	var refusal := _click(box, Rect2(Vector2.ZERO, box.size), label, true)
	if not refusal.is_empty():
		return refusal
	if not box.has_focus():
		return "the control `%s` doesn't take the keyboard when it is clicked" % label
	if box.has_method("select_all"):
		box.call("select_all")
		_devices.strike(Keys.key(KEY_BACKSPACE))
	_devices.type(text)
	return ""


## The outermost viewport that a point of `viewport` is shown in, and where. That is the root,
## unless the game itself passes input on, as to a screen in a 3D world.
static func project(viewport: Viewport, point: Vector2) -> Array:
	var holder := viewport.get_parent()
	if viewport is Window and (viewport as Window).is_embedded():
		var place := viewport.get_final_transform() * point + Vector2((viewport as Window).position)
		return project(holder.get_viewport(), place)
	if holder is SubViewportContainer:
		var inside := viewport.get_final_transform() * point
		inside *= holder.stretch_shrink if holder.stretch else 1
		return project(holder.get_viewport(), holder.get_global_transform_with_canvas() * inside)
	return [viewport, point]


func _explain(label: String, matches: Array[Control]) -> String:
	if not matches.is_empty():
		var paths := matches.map(func(it: Control) -> String: return str(it.get_path()))
		return "`%s` could mean any of %s: give more of its path" % [label, ", ".join(paths)]
	var labels := Labels.of(Labels.shown(_root).filter(Labels.is_pressable))
	var names := ", ".join(labels.map(func(it: String) -> String: return "`%s`" % it))
	return "no control `%s` is on screen. There is: %s" % [label, names if names else "none"]


func _click(control: Control, area: Rect2, label: String, is_instant: bool) -> String:
	var obstacle := Labels.obstacle(control)
	if not obstacle.is_empty():
		return "the control `%s` %s" % [label, obstacle]
	_scroll_to(control)
	var cover: Control = null
	for aim in AIMS:
		var point := control.get_global_transform_with_canvas() * (area.position + area.size * aim)
		var place := project(control.get_viewport(), point)
		_hover(place[0], place[1])
		var hovered := control.get_viewport().gui_get_hovered_control()
		if _gets_clicks(control, hovered):
			_press_button(place[0], place[1], is_instant)
			return ""
		cover = hovered if cover == null else cover
	if cover == null:
		return "the mouse can't get at the control `%s`" % label
	return "the control `%s` is covered by %s" % [label, cover.get_path()]


func _gets_clicks(control: Control, hovered: Control) -> bool:
	if hovered == null or hovered == control:
		return hovered == control
	var passes_on := hovered.mouse_filter != Control.MOUSE_FILTER_STOP
	var is_part := control is not BaseButton and control.is_ancestor_of(hovered)
	return is_part or (passes_on and _gets_clicks(control, hovered.get_parent_control()))


func _scroll_to(control: Control) -> void:
	var holder := control.get_parent_control()
	while holder != null:
		if holder is ScrollContainer:
			holder.ensure_control_visible(control)
			# It would move its content only at the end of the frame.
			holder.notification(Container.NOTIFICATION_SORT_CHILDREN)
		holder = holder.get_parent_control()


func _hover(viewport: Viewport, point: Vector2) -> void:
	if viewport == _root:
		_devices.point(point)
		return
	viewport.notification(Node.NOTIFICATION_VP_MOUSE_ENTER)
	var motion := InputEventMouseMotion.new()
	motion.position = point
	motion.global_position = point
	viewport.push_input(motion, true)


func _press_button(viewport: Viewport, point: Vector2, is_instant: bool) -> void:
	if viewport == _root:
		_devices.click(is_instant)
		return
	for is_down: bool in [true, false]:
		var click := InputEventMouseButton.new()
		click.position = point
		click.global_position = point
		click.button_index = MOUSE_BUTTON_LEFT
		click.button_mask = MOUSE_BUTTON_MASK_LEFT if is_down else 0
		click.pressed = is_down
		viewport.push_input(click, true)
