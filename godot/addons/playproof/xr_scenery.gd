extends RefCounted
## What a ray meets first, and where the walls are. A hit has a `node` and a `distance`.

const Rig := preload("xr_rig.gd")

const FAR := 200.0
## The diagonal of the smallest wall. A person steps round a smaller thing.
const SMALLEST_WALL := 1.4
## How many things a physics ray is let through.
const MOST_PASSED := 8

var _tree: SceneTree
var _rig: Rig
var _shown: Dictionary[GeometryInstance3D, bool] = {}
## The triangles of each mesh, and their corners.
var _triangles: Dictionary[Mesh, Array] = {}
## The nodes that are drawn now, and their boxes in the world.
var _nodes: Array[GeometryInstance3D] = []
var _boxes: Array[AABB] = []


func _init(tree: SceneTree, rig: Rig) -> void:
	_tree = tree
	_rig = rig
	tree.node_added.connect(_on_added)
	tree.node_removed.connect(_on_removed)


static func material_of(node: GeometryInstance3D) -> Material:
	if node.material_override != null or node is not MeshInstance3D:
		return node.material_override if node.material_override else node.get("material")
	var has_surface: bool = node.mesh != null and node.mesh.get_surface_count() > 0
	return node.get_active_material(0) if has_surface else null


static func is_see_through(node: GeometryInstance3D) -> bool:
	var material := material_of(node) as BaseMaterial3D
	var is_blended := material != null and material.transparency != material.TRANSPARENCY_DISABLED
	return node.transparency > 0.0 or (is_blended and material.albedo_color.a < 1.0)


## Call it before the other functions, whenever the world may have changed.
func look() -> void:
	_nodes.clear()
	_boxes.clear()
	for node in _shown:
		if node.is_visible_in_tree():
			_nodes.append(node)
			_boxes.append((node.global_transform * node.get_aabb()).grow(1e-4))


## The first thing that is seen along the ray, or that stops the game's own `cast`.
func first_hit(from: Vector3, way: Vector3, cast: RayCast3D = null) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(from, from + way * FAR)
	var is_drawn := func(it: Node) -> bool: return it is GridMap and it.is_visible_in_tree()
	var seen := _nearer(_first_drawn(from, way, FAR, 0.0), _first_body(query, is_drawn))
	if cast == null:
		return seen
	query = PhysicsRayQueryParameters3D.create(from, from + way * FAR, cast.collision_mask)
	query.collide_with_areas = cast.collide_with_areas
	query.collide_with_bodies = cast.collide_with_bodies
	return _nearer(_first_body(query, is_instance_valid), seen)


## How far the head can go toward a place.
func room_toward(from: Vector3, to: Vector3) -> float:
	var is_wall := func(it: Node) -> bool: return it is not PhysicsBody3D or it is StaticBody3D
	var way := from.direction_to(to)
	var solid := _first_body(PhysicsRayQueryParameters3D.create(from, to + way), is_wall)
	var drawn := _first_drawn(from, way, from.distance_to(to) + 1.0, SMALLEST_WALL)
	return _nearer(solid, drawn).get("distance", INF)


## Whether the point is inside something large that can't be seen through.
func is_in_wall(point: Vector3) -> bool:
	for place in _boxes.size():
		var node := _nodes[place]
		if _boxes[place].has_point(point) and _boxes[place].size.length() > SMALLEST_WALL:
			var material := material_of(node)
			var is_plain: bool = material == null or material.get("cull_mode") == 0
			if is_plain and not is_see_through(node) and not _rig.is_worn(node):
				if _pierce(node, point, Vector3(0.01, 1.0, 0.02).normalized()).get(
					"is_back", false
				):
					return true
	return false


static func _nearer(first: Dictionary, second: Dictionary) -> Dictionary:
	return first if first.get("distance", INF) <= second.get("distance", INF) + 1e-3 else second


func _first_drawn(from: Vector3, way: Vector3, length: float, smallest: float) -> Dictionary:
	var first := {}
	for place in _boxes.size():
		var box := _boxes[place]
		if box.intersects_segment(from, from + way * length) == null:
			continue
		if box.size.length() < smallest or _rig.is_worn(_nodes[place]):
			continue
		var hit := _pierce(_nodes[place], from, way)
		var material := material_of(_nodes[place])
		var is_two_sided: bool = material != null and material.get("cull_mode") in [1, 2]
		if hit and hit.distance < length and (is_two_sided or not hit.is_back):
			first = hit
			length = hit.distance
	return first


## A hit on the node's triangles also tells whether it `is_back`.
func _pierce(node: GeometryInstance3D, from: Vector3, way: Vector3) -> Dictionary:
	var mesh: Mesh = node.mesh if node is MeshInstance3D else null
	if node is CSGShape3D and node.is_root_shape():
		mesh = null if node.get_meshes().size() < 2 else node.get_meshes()[1]
	var transform := node.global_transform
	if mesh == null or absf(transform.basis.determinant()) < 1e-12:
		return {}
	var triangles := mesh.generate_triangle_mesh()
	if triangles == null:
		return {}
	if mesh not in _triangles or _triangles[mesh][0] != triangles:
		_triangles[mesh] = [triangles, triangles.get_faces()]
	var inward := transform.affine_inverse()
	var own_way := (inward.basis * way).normalized()
	var hit := triangles.intersect_ray(inward * from, own_way)
	if hit.is_empty():
		return {}
	var corners: PackedVector3Array = _triangles[mesh][1]
	var first: int = hit.face_index * 3
	var normal := Plane(corners[first], corners[first + 1], corners[first + 2]).normal
	var distance := from.distance_to(transform * hit.position)
	return {"node": node, "distance": distance, "is_back": normal.dot(own_way) > 0.0}


func _first_body(query: PhysicsRayQueryParameters3D, counts: Callable) -> Dictionary:
	var origin := _rig.origin()
	var world := _tree.root.find_world_3d() if origin == null else origin.get_world_3d()
	var passed: Array[RID] = []
	for _try in MOST_PASSED:
		var hit := world.direct_space_state.intersect_ray(query)
		if hit.is_empty():
			break
		if hit.collider is Node and counts.call(hit.collider) and not _rig.is_worn(hit.collider):
			return {"node": hit.collider, "distance": query.from.distance_to(hit.position)}
		passed.append(hit.rid)
		query.exclude = passed
	return {}


func _on_added(node: Node) -> void:
	if node is MeshInstance3D or node is CSGShape3D:
		_shown[node as GeometryInstance3D] = true


func _on_removed(node: Node) -> void:
	if node is GeometryInstance3D:
		_shown.erase(node)
