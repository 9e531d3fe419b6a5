extends RefCounted
## Works the UI with the mouse and keyboard, so that what a player can't use, a test can't either.
## Each function gives the reason why it couldn't, or "".


static func press(root: Window, label: String) -> String:
	var matches := _matching(root, label)
	if matches.size() != 1:
		return _explain(root, label, matches)
	return _click(matches[0], label)


static func type(root: Window, label: String, text: String) -> String:
	var matches := _matching(root, label)
	if matches.size() != 1:
		return _explain(root, label, matches)
	var box := matches[0]
	if box.get("editable") == false or box is BaseButton or box is Label:
		return "the control `%s` takes no text" % label
	var refusal := _click(box, label)
	if not refusal.is_empty():
		return refusal
	if not box.has_focus():
		return "the control `%s` doesn't take the keyboard when it is clicked" % label
	if box.has_method("select_all"):
		box.call("select_all")
		_strike(KEY_BACKSPACE, 0)
	for letter in text:
		if letter == "\n":
			_strike(KEY_ENTER, 0)
		else:
			_strike(OS.find_keycode_from_string(letter.to_upper()), letter.unicode_at(0))
	return ""


static func _shown(root: Window) -> Array[Control]:
	var shown: Array[Control] = []
	_gather(root, shown)
	return shown


# The buttons of dialogs are internal children, which `find_children` leaves out.
static func _gather(node: Node, shown: Array[Control]) -> void:
	if node is Window and not (node as Window).visible:
		return
	if node is Control and (node as Control).is_visible_in_tree():
		shown.append(node)
	for child in node.get_children(true):
		_gather(child, shown)


static func _matching(root: Window, label: String) -> Array[Control]:
	var shown := _shown(root)
	var named := shown.filter(
		func(it: Control) -> bool: return str(it.get_path()).ends_with("/" + label)
	)
	if not named.is_empty():
		return named
	return shown.filter(func(it: Control) -> bool: return it is BaseButton and _text(it) == label)


static func _text(control: Control) -> String:
	return (control as Button).text if control is Button else str(control.name)


static func _explain(root: Window, label: String, matches: Array[Control]) -> String:
	if not matches.is_empty():
		var paths := matches.map(func(it: Control) -> String: return str(it.get_path()))
		return "`%s` could mean any of %s: give more of its path" % [label, ", ".join(paths)]
	var usable := _shown(root).filter(
		func(it: Control) -> bool: return it is BaseButton or it is LineEdit or it is TextEdit
	)
	var names := ", ".join(usable.map(func(it: Control) -> String: return "`%s`" % _text(it)))
	return "no control `%s` is on screen. There is: %s" % [label, names if names else "none"]


static func _click(control: Control, label: String) -> String:
	if control.get("disabled") == true:
		return "the control `%s` is disabled" % label
	var viewport := control.get_viewport()
	var point := control.get_global_transform_with_canvas() * (control.size / 2.0)
	while viewport is Window and (viewport as Window).is_embedded():
		point = viewport.get_final_transform() * point + Vector2((viewport as Window).position)
		viewport = viewport.get_parent().get_viewport()
	var motion := InputEventMouseMotion.new()
	motion.position = point
	motion.global_position = point
	viewport.push_input(motion, true)
	var hovered := control.get_viewport().gui_get_hovered_control()
	if hovered == null:
		return "the mouse can't get at the control `%s`" % label
	if hovered != control and not control.is_ancestor_of(hovered):
		return "the control `%s` is covered by %s" % [label, hovered.get_path()]
	for is_down: bool in [true, false]:
		var click := InputEventMouseButton.new()
		click.position = point
		click.global_position = point
		click.button_index = MOUSE_BUTTON_LEFT
		click.button_mask = MOUSE_BUTTON_MASK_LEFT if is_down else 0
		click.pressed = is_down
		viewport.push_input(click, true)
	return ""


static func _strike(key: Key, unicode: int) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.unicode = unicode
		event.pressed = is_down
		Input.parse_input_event(event)
		Input.flush_buffered_events()
