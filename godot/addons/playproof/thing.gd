extends RefCounted
## One entity of a game with no adapter: its box, its fields, and what has been said of them.

## How far down from a node its shapes and pictures are looked for.
const DEEPEST := 4

var id := ""
var kind: String
var node: Node
## The size of its box, in its own axes. A flat one has no depth.
var extent := Vector3.ZERO
## The names of its fields, after that of its transform.
var properties: Array[StringName] = [&"global_transform", &"visible"]

var _centre := Vector3.ZERO
## How it was turned at first. A box that grew and shrank as it spun would tell nothing.
var _turn := Basis.IDENTITY
## Whether its shapes are a body's or an area's. It is null if it has none.
var _is_solid: Variant = null
var _getter: Callable
var _reading: Array = []
var _at := Vector3.INF
var _scale := Vector3.INF


func _init(own_node: Node, own_kind: String, fields: Array) -> void:
	node = own_node
	kind = own_kind
	_getter = node.get
	for field: StringName in fields:
		var is_plain := field in node and typeof(node.get(field)) <= TYPE_STRING
		if (is_plain or node.get(field) is StringName) and field not in properties:
			properties.append(field)
	var basis := _lift(node.global_transform).basis
	_turn = basis.orthonormalized() if absf(basis.determinant()) > 1e-9 else Basis.IDENTITY
	measure()


## A value as the protocol has it, or null.
static func plain(value: Variant) -> Variant:
	if value is float and not is_finite(value):
		return null if is_nan(value) else "inf" if value > 0.0 else "-inf"
	return value if typeof(value) <= TYPE_STRING or value is StringName else null


## Takes the box round its own shapes, or else those of its parts, or else its pictures.
func measure() -> void:
	var tiers: Array[Array] = [[], [], []]
	_gather(node, Transform3D.IDENTITY, 0, tiers)
	_is_solid = false if node is Area2D or node is Area3D else _is_solid
	for boxes in tiers:
		if not boxes.is_empty():
			var box: AABB = boxes.reduce(func(all: AABB, it: AABB) -> AABB: return all.merge(it))
			_centre = box.get_center()
			extent = box.size
			break
	_scale = Vector3.INF
	if not _reading.is_empty():
		_reading[0] = null


## The protocol's entity, with only what has changed unless `is_whole`. It may be empty.
func news(is_whole: bool) -> Dictionary:
	var reading := properties.map(_getter)
	if reading == _reading and not is_whole:
		return {}
	is_whole = is_whole or _reading.is_empty()
	var said := {"kind": kind} if is_whole else {}
	var transform := _lift(reading[0])
	if not transform.is_finite():
		transform = Transform3D(Basis.IDENTITY, _at if _at.is_finite() else Vector3.ZERO)
	var at := transform * _centre
	if is_whole or at != _at:
		_at = at
		said.at = [at.x, at.y, at.z]
	var scale := transform.basis.get_scale().abs().snappedf(0.01)
	if is_whole or scale != _scale:
		_scale = scale
		var size := (Transform3D(_turn) * AABB(Vector3.ZERO, extent * scale)).size
		said.size = [size.x, size.y, size.z]
	for place in range(1, reading.size()):
		if is_whole or not is_same(reading[place], _reading[place]):
			said.get_or_add("fields", {})[properties[place]] = plain(reading[place])
	if is_whole and not kind.is_empty():
		said.fields.solid = _is_solid
	_reading = reading
	return said


static func _lift(transform: Variant) -> Transform3D:
	if transform is Transform3D:
		return transform
	var flat: Transform2D = transform
	var x := Vector3(flat.x.x, flat.x.y, 0.0)
	var y := Vector3(flat.y.x, flat.y.y, 0.0)
	return Transform3D(x, y, Vector3.BACK, Vector3(flat.origin.x, flat.origin.y, 0.0))


func _gather(part: Node, transform: Transform3D, depth: int, tiers: Array[Array]) -> void:
	var box: Variant = _box_of(part)
	if box is Rect2:
		box = AABB(Vector3(box.position.x, box.position.y, 0), Vector3(box.size.x, box.size.y, 0))
	if box != null:
		var is_shape := part.get_class().begins_with("Collision")
		if is_shape and (depth == 1 or tiers[0].is_empty()):
			_is_solid = _is_solid == true or not part.get_parent().get_class().begins_with("Area")
		tiers[2 if not is_shape else 0 if depth == 1 else 1].append(transform * box)
	for child in part.get_children() if depth < DEEPEST else []:
		if child is Node3D if node is Node3D else child is CanvasItem:
			_gather(child, transform * _lift(child.get_transform()), depth + 1, tiers)


## An `AABB`, a `Rect2` or null.
static func _box_of(part: Node) -> Variant:
	var box: Variant = null
	if part is CollisionShape2D and part.shape != null:
		box = part.shape.get_rect()
	elif part is CollisionShape3D and part.shape != null:
		box = _box_of_shape(part.shape)
	elif (part is CollisionPolygon2D or part is Polygon2D) and not part.polygon.is_empty():
		box = Rect2(part.polygon[0], Vector2.ZERO)
		for corner: Vector2 in part.polygon:
			box = box.expand(corner)
	elif part is Sprite2D and part.texture != null:
		box = part.get_rect()
	elif part is AnimatedSprite2D and part.sprite_frames != null:
		box = _box_of_animation(part)
	elif part is ColorRect or part is TextureRect:
		box = Rect2(Vector2.ZERO, part.size)
	elif part is MeshInstance3D or part is CSGShape3D or part is SpriteBase3D:
		box = part.get_aabb()
	return box


static func _box_of_shape(shape: Shape3D) -> Variant:
	if shape is BoxShape3D:
		return AABB(-shape.size / 2.0, shape.size)
	if "radius" in shape:
		var width: float = shape.radius * 2.0
		var size := Vector3(width, shape.height if "height" in shape else width, width)
		return AABB(-size / 2.0, size)
	var mesh := shape.get_debug_mesh()
	return null if mesh == null else mesh.get_aabb()


static func _box_of_animation(sprite: AnimatedSprite2D) -> Variant:
	var frames := sprite.sprite_frames
	if not frames.has_animation(sprite.animation) or frames.get_frame_count(sprite.animation) == 0:
		return null
	var picture := frames.get_frame_texture(sprite.animation, 0)
	var size := Vector2.ZERO if picture == null else picture.get_size()
	return Rect2(sprite.offset - (size / 2.0 if sprite.centered else Vector2.ZERO), size)
