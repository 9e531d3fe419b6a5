extends RefCounted
## The game's own nodes for the player: its origin, its controllers, and the rays on those.

const Controller := preload("xr_controller.gd")

const SHORTEST_POINTER := 0.5

var _origins: Dictionary[XROrigin3D, bool] = {}
var _controllers: Dictionary[XRNode3D, bool] = {}
var _bodies: Dictionary[PhysicsBody3D, bool] = {}
var _rays: Dictionary[RayCast3D, bool] = {}


func _init(tree: SceneTree) -> void:
	tree.node_added.connect(_on_moved.bind(true))
	tree.node_removed.connect(_on_moved.bind(false))


## It is null while the game has none.
func origin() -> XROrigin3D:
	for it in _origins:
		if it.current:
			return it
	return null if _origins.is_empty() else _origins.keys()[-1]


## Takes a place in the play area to the world.
func to_world() -> Transform3D:
	var own := origin()
	var base := Transform3D.IDENTITY if own == null else own.global_transform
	var scale := Transform3D.IDENTITY.scaled(Vector3.ONE * XRServer.world_scale)
	var whole := base * XRServer.get_reference_frame() * scale
	var is_sound := whole.is_finite() and absf(whole.basis.determinant()) > 1e-9
	return whole if is_sound else Transform3D.IDENTITY


## Whether the node is on the player, or is the player.
func is_worn(node: Node) -> bool:
	var holder := node
	var own := origin()
	while holder != null:
		if holder is XRNode3D or holder is XRCamera3D:
			return true
		if own != null and holder is PhysicsBody3D and holder is not StaticBody3D:
			var is_body := holder is CharacterBody3D and holder.get_parent() == own
			if is_body or holder.is_ancestor_of(own):
				return true
		holder = holder.get_parent()
	return node is XROrigin3D


## What the game points with in this hand, as a person would see by its laser: the `ray` in the
## hand's own axes, and the `cast` if there is one that isn't for teleporting.
func pointer(controller: Controller) -> Dictionary:
	var nodes := _controllers.keys().filter(
		func(it: XRNode3D) -> bool: return it.tracker == controller.tracker.name and _is_current(it)
	)
	var found := {}
	for node: XRNode3D in nodes:
		for cast in _rays:
			var ray: Variant = _ray_of(cast, node) if node.is_ancestor_of(cast) else null
			if ray == null or "cast" in found:
				continue
			found.ray = Transform3D(controller.turn_of(node.pose)) * ray
			if not str(node.get_path_to(cast)).containsn("teleport"):
				found.cast = cast
	if found or nodes.size() != 1:
		return found
	# Godot XR Tools turns its functions from the handle's angle to the ray's.
	var is_turned := func(it: Node) -> bool: return "hand_offset_mode" in it
	var has_tools: bool = nodes[0].get_children().any(is_turned)
	return {} if has_tools else {"ray": Transform3D(controller.turn_of(nodes[0].pose))}


## Whether the game has given this hand a body, which pushes things.
func is_solid(controller: Controller) -> bool:
	for node in _controllers:
		if node.tracker == controller.tracker.name and _bodies.keys().any(node.is_ancestor_of):
			return true
	return false


func _is_current(node: Node) -> bool:
	return _origins.size() < 2 or origin().is_ancestor_of(node)


## The cast in its controller's axes. It is null if that is short or belongs to a held thing.
static func _ray_of(cast: RayCast3D, controller: Node3D) -> Variant:
	var transform := Transform3D.IDENTITY
	var part: Node = cast
	while part != controller:
		if part is RigidBody3D:
			return null
		# A hand with physics is set apart, and made to follow.
		if part is Node3D and not part.top_level:
			transform = part.transform * transform
		part = part.get_parent()
	var way := transform.basis * cast.target_position
	if way.length() < SHORTEST_POINTER or absf(way.normalized().y) > 0.99:
		return null
	return Transform3D(Basis.looking_at(way), transform.origin / XRServer.world_scale)


func _on_moved(node: Node, is_added: bool) -> void:
	var list: Dictionary
	if node is XROrigin3D or node is XRNode3D:
		list = _origins if node is XROrigin3D else _controllers
	elif node is RayCast3D:
		list = _rays
	elif node is PhysicsBody3D and node is not RigidBody3D and is_worn(node):
		list = _bodies
	else:
		return
	if is_added:
		list[node] = true
	else:
		list.erase(node)
