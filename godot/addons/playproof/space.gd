extends RefCounted
## Where nodes are, and what lies between them. A 2D point (x, y) is (x, 0, y) here.


static func lift(point: Variant) -> Vector3:
	return Vector3(point.x, 0.0, point.y) if point is Vector2 else point


static func to_json(point: Variant) -> Array[float]:
	var lifted := lift(point)
	return [lifted.x, lifted.y, lifted.z]


static func is_placed(node: Node) -> bool:
	return node is Node3D or node is Node2D


static func position_of(node: Node) -> Vector3:
	return lift(node.get("global_position")) if is_placed(node) else Vector3.ZERO


## The box round a node's solid shapes, or else its areas' shapes, or else its meshes.
static func box_of(node: Node) -> AABB:
	if not is_placed(node):
		return AABB()
	var solid: Array[AABB] = []
	var areas: Array[AABB] = []
	var meshes: Array[AABB] = []
	for part: Node in [node] + node.find_children("*", "", true, false):
		var owned_by := part.get_parent()
		var boxes := areas if owned_by is Area3D or owned_by is Area2D else solid
		if part is CollisionShape3D and part.shape != null:
			boxes.append(part.global_transform * part.shape.get_debug_mesh().get_aabb())
		elif part is CollisionShape2D and part.shape != null:
			var rect: Rect2 = part.global_transform * part.shape.get_rect()
			boxes.append(AABB(lift(rect.position), lift(rect.size)))
		elif part is MeshInstance3D or part is CSGShape3D:
			meshes.append(part.global_transform * part.get_aabb())
	for boxes: Array[AABB] in [solid, areas, meshes]:
		if not boxes.is_empty():
			return boxes.reduce(func(all: AABB, box: AABB) -> AABB: return all.merge(box))
	return AABB(position_of(node), Vector3.ZERO)


static func eye_of(body: Node) -> Vector3:
	var box := box_of(body)
	return box.get_center() + Vector3.UP * box.size.y * 0.4


## Whether a ray from `eye` gets to the middle or the top of `box`, past all but `body` itself.
static func sees(body: Node, eye: Vector3, box: AABB, mask: int) -> bool:
	var surroundings := box.grow(0.001 * eye.distance_to(box.get_center()))
	for height: float in [0.0, 0.45]:
		var hit := _cast(body, eye, box.get_center() + Vector3.UP * box.size.y * height, mask)
		if hit.is_empty() or surroundings.has_point(lift(hit.position)):
			return true
	return false


static func _cast(body: Node, from: Vector3, to: Vector3, mask: int) -> Dictionary:
	var own: Array[RID] = []
	if body is CollisionObject3D or body is CollisionObject2D:
		own.append(body.call("get_rid"))
	if body is Node3D:
		var ray := PhysicsRayQueryParameters3D.create(from, to, mask, own)
		return (body as Node3D).get_world_3d().direct_space_state.intersect_ray(ray)
	var flat := PhysicsRayQueryParameters2D.create(
		Vector2(from.x, from.z), Vector2(to.x, to.z), mask, own
	)
	return (body as Node2D).get_world_2d().direct_space_state.intersect_ray(flat)
