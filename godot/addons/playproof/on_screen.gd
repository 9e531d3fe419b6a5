extends RefCounted
## Does the renderer's part where there is none. Nothing would ever be on screen, so enemies would
## never wake and bullets never go, and a script that waits for a frame to be drawn would hang.

const Hooks := preload("hooks.gd")

## By an enabler's `enable_mode`.
const MODES: Array[Node.ProcessMode] = [
	Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS, Node.PROCESS_MODE_WHEN_PAUSED
]

## Whether each one is on screen.
var _notifiers := Hooks.on_screen


func _init(tree: SceneTree) -> void:
	tree.node_added.connect(_on_added)


func update() -> void:
	RenderingServer.frame_pre_draw.emit()
	if _notifiers:
		_notify()
	RenderingServer.frame_post_draw.emit()


func _notify() -> void:
	for node: Variant in _notifiers.keys():
		# A signal of one may have removed another.
		if not is_instance_valid(node) or node not in _notifiers:
			continue
		if _is_on_screen(node) == _notifiers[node]:
			continue
		var is_on := not _notifiers[node]
		_notifiers[node] = is_on
		var target: Node = (
			node.get_node_or_null(node.enable_node_path) if "enable_mode" in node else null
		)
		if target != null:
			target.process_mode = MODES[node.enable_mode] if is_on else Node.PROCESS_MODE_DISABLED
		node.emit_signal("screen_entered" if is_on else "screen_exited")


func _on_added(node: Node) -> void:
	if node is VisibleOnScreenNotifier2D or node is VisibleOnScreenNotifier3D:
		_notifiers[node] = false
		node.tree_exiting.connect(func() -> void: _notifiers.erase(node), CONNECT_ONE_SHOT)
	elif node is ColorPicker:
		# Its eyedropper crashes the engine, which has no picture to pick from.
		node.sampler_visible = false


static func _is_on_screen(node: Node) -> bool:
	if not node.is_visible_in_tree():
		return false
	if node is Node2D:
		var rect: Rect2 = node.get_global_transform_with_canvas() * node.rect
		return node.get_viewport_rect().intersects(rect, true)
	var camera := node.get_viewport().get_camera_3d()
	if camera == null:
		return false
	var box: AABB = node.global_transform * node.aabb
	var is_beyond := func(side: Plane) -> bool:
		return side.is_point_over(box.get_support(-side.normal))
	return not camera.get_frustum().any(is_beyond)
