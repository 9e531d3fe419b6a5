extends RefCounted
## One entity of a game with no adapter: its box, its fields, and what has been said of them.

## How far down from a node its shapes and pictures are looked for.
const DEEPEST := 4

var id := "":
	set(value):
		id = value
		_head = '{"id":' + JSON.stringify(id)
var kind: String
var node: Node
## The size of its box, in its own axes. A flat one has no depth.
var extent := Vector3.ZERO
## The names of its script's fields.
var properties: Array[StringName] = []
## Its box's middle and size, and its fields, as `look` last found them.
var at := Vector3.ZERO
var size := Vector3.ZERO
var is_visible := true
## Whether things go into it, and not onto it.
var is_hollow := false
## In XR, it gives the fields that say what the thing is for.
var roles: RefCounted

## One of these is the node. A call of a known class's method costs far less than `get`.
var _flat: Node2D
var _deep: Node3D
var _transform: Variant
var _reading: Array = []
var _is_told := false
var _roles_told := {}
var _head: String
var _scale := Vector3.INF
var _centre := Vector3.ZERO
## How it was turned at first. A box that grew and shrank as it spun would tell nothing.
var _turn := Basis.IDENTITY
## Whether its shapes are a body's or an area's. It is null if it has none.
var _is_solid: Variant = null


func _init(own_node: Node, own_kind: String, fields: Array) -> void:
	node = own_node
	kind = own_kind
	_flat = node as Node2D
	_deep = node as Node3D
	for field: StringName in fields:
		var is_plain := field in node and typeof(node.get(field)) <= TYPE_STRING
		if (is_plain or node.get(field) is StringName) and field != &"visible":
			properties.append(field)
	_reading.resize(properties.size())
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
			var top := _centre + Vector3.UP * extent.y / 2.0
			var is_lid := func(it: AABB) -> bool: return it.grow(0.005).has_point(top)
			is_hollow = _is_solid == false or not boxes.any(is_lid)
			break
	_scale = Vector3.INF
	_transform = null


## Adds the protocol's entity to `said`, with only what has changed unless `is_whole`.
## This runs for each entity in each frame, and spelling the JSON here takes half the time.
func tell(said: Array, is_whole: bool) -> void:
	if is_whole or not _is_told:
		_is_told = true
		look()
		var fields := all_fields()
		fields.solid = _is_solid
		if roles:
			_roles_told = roles.read(self)
			fields.merge(_roles_told, true)
		var whole := {"id": id, "kind": kind, "at": _listed(at), "size": _listed(size)}
		said.append(JSON.stringify(whole.merged({"fields": fields}), "", false, true))
		return
	var transform: Variant
	var shows: bool
	if _deep:
		transform = _deep.get_global_transform()
		shows = _deep.is_visible()
	else:
		transform = _flat.get_global_transform()
		shows = _flat.is_visible()
	var text := _move(transform) if transform != _transform else ""
	if _reading or shows != is_visible or roles:
		var fields := _read(shows) + (_read_roles() if roles else "")
		if fields:
			text += ',"fields":{' + fields.substr(1) + "}"
	if text:
		said.append(_head + text + "}")


## Reads the node, and tells whether anything has changed.
func look() -> bool:
	var transform: Variant = node.global_transform
	var text := _move(transform) if transform != _transform else ""
	return not (text + _read(node.visible)).is_empty()


func all_fields() -> Dictionary:
	var fields := {"visible": is_visible}
	for place in properties.size():
		fields[str(properties[place])] = plain(_reading[place])
	return fields


## This and `_read` give the members of a JSON object that have changed, each after a comma.
func _move(transform: Variant) -> String:
	_transform = transform
	var lifted: Transform3D = transform if _deep else _lift(transform)
	if not lifted.is_finite():
		lifted = Transform3D(Basis.IDENTITY, at - _centre)
	var text := ""
	var middle := lifted * _centre
	if middle != at:
		at = middle
		var x := String.num_scientific(middle.x)
		var y := String.num_scientific(middle.y)
		text = "".join([',"at":[', x, ",", y, ",", String.num_scientific(middle.z), "]"])
	var scale := lifted.basis.get_scale().abs().snappedf(0.01)
	if scale != _scale:
		_scale = scale
		size = (Transform3D(_turn) * AABB(Vector3.ZERO, extent * scale)).size
		text += ',"size":' + JSON.stringify(_listed(size), "", false, true)
	return text


func _read(shows: bool) -> String:
	var text := "" if shows == is_visible else ',"visible":%s' % shows
	is_visible = shows
	for place in _reading.size():
		var value: Variant = node.get(properties[place])
		if not is_same(value, _reading[place]):
			_reading[place] = value
			text += ',"' + properties[place] + '":' + JSON.stringify(plain(value), "", false, true)
	return text


func _read_roles() -> String:
	var before := _roles_told
	_roles_told = roles.read(self)
	var text := ""
	for field: String in [] if before == _roles_told else _roles_told:
		if not is_same(before.get(field), _roles_told[field]):
			text += ',"%s":%s' % [field, JSON.stringify(_roles_told[field])]
	return text


static func _listed(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]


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
