extends RefCounted
## What controls are called, and which of them a player could use now.

const MOST_LISTED := 64


static func is_pressable(node: Node) -> bool:
	return node is BaseButton or node is LineEdit or node is TextEdit


## The controls on screen that `label` could mean, by the end of their node path or by their text.
static func matching(root: Window, label: String) -> Array[Control]:
	var by_path := func(it: Control) -> bool: return str(it.get_path()).ends_with("/" + label)
	var tests: Array[Callable] = [
		func(it: Control) -> bool: return is_pressable(it) and by_path.call(it),
		func(it: Control) -> bool: return it is BaseButton and label in _texts(it),
		by_path,
		func(it: Control) -> bool: return _loose(label) in _texts(it).map(_loose),
	]
	var all := shown(root)
	for test in tests:
		var found := all.filter(test)
		var usable := found.filter(func(it: Control) -> bool: return obstacle(it).is_empty())
		if not found.is_empty():
			return found if usable.is_empty() else usable
	return []


## A label for each of these controls that means it alone.
static func of(controls: Array) -> Array[String]:
	var texts := controls.map(func(it: Control) -> String: return _texts(it)[0])
	var paths := controls.map(func(it: Control) -> String: return str(it.get_path()))
	var labels: Array[String] = []
	for place in mini(controls.size(), MOST_LISTED):
		var label: String = texts[place]
		var parts: PackedStringArray = paths[place].split("/", false)
		var is_alone := texts.count(label) == 1
		for length in range(1, 0 if is_alone else parts.size() + 1):
			label = "/".join(parts.slice(-length))
			if paths.filter(func(it: String) -> bool: return it.ends_with("/" + label)).size() == 1:
				break
		labels.append(label)
	return labels


static func shown(root: Window) -> Array[Control]:
	var found: Array[Control] = []
	_gather(root, found)
	return found


## A text that changes with what these controls show, whatever their order.
static func digest(controls: Array) -> String:
	var sum := 0
	for control: Control in controls:
		if is_shown(control):
			var state := [control.get_class(), control.get("text"), control.get("button_pressed")]
			if control is Range:
				state.append(control.value)
			elif control is RichTextLabel:
				state.append(control.get_parsed_text())
			sum += state.hash()
	return "%x" % sum


static func is_shown(control: Control) -> bool:
	if not control.is_visible_in_tree():
		return false
	var viewport := control.get_viewport()
	var holder := viewport.get_parent()
	if viewport is Window:
		return viewport.visible
	return holder is not SubViewportContainer or is_shown(holder)


## Why a control that is on screen takes no input, or "".
static func obstacle(control: Control) -> String:
	if control.get("disabled") == true:
		return "is disabled"
	if not control.can_process():
		return "takes no input while it is paused"
	for window in control.get_tree().root.get_embedded_subwindows():
		if window.exclusive and not window.is_ancestor_of(control):
			return "is behind the dialog %s" % window.get_path()
	return ""


## The menus that have popped up.
static func open_menus(root: Window) -> Array[Window]:
	return root.get_embedded_subwindows().filter(func(it: Window) -> bool: return it is PopupMenu)


## The texts of a menu's items or a bar's tabs. One that can't be chosen has "".
static func choices(holder: Node) -> Array[String]:
	var found: Array[String] = []
	if holder is PopupMenu:
		for item: int in holder.item_count:
			var is_off: bool = holder.is_item_disabled(item) or holder.is_item_separator(item)
			found.append("" if is_off else holder.get_item_text(item))
	elif holder is TabBar and obstacle(holder).is_empty():
		for tab: int in holder.tab_count:
			var is_off: bool = holder.is_tab_disabled(tab) or holder.is_tab_hidden(tab)
			found.append("" if is_off else holder.get_tab_title(tab))
	return found


# The buttons of dialogs are internal children, which `find_children` leaves out.
static func _gather(node: Node, found: Array[Control]) -> void:
	if node is Control and is_shown(node):
		found.append(node)
	for child in node.get_children(true):
		_gather(child, found)


## What a control may be called, the likeliest first.
static func _texts(control: Control) -> Array:
	if control is not BaseButton:
		return [str(control.name) if is_pressable(control) else ""]
	var texts := [control.get("text")]
	for inner in control.find_children("*", "Label", true, false):
		texts.append((inner as Label).text)
	texts = texts.filter(func(it: Variant) -> bool: return it is String and not it.is_empty())
	return texts + texts.map(control.atr) + [str(control.name)]


static func _loose(text: String) -> String:
	var bare := text.to_lower().strip_edges().lstrip("<>[]*-. ").rstrip("<>[]*-.!? ")
	return text if bare.is_empty() else bare.replace("\n", " ")
