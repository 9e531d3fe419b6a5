extends XROrigin3D
## The left stick walks, toward where the player looks.

const SPEED := 2.0


func _physics_process(delta: float) -> void:
	var push: Vector2 = $left.get_vector2("primary")
	var way: Vector3 = $head.global_basis * Vector3(push.x, 0.0, -push.y)
	position += Vector3(way.x, 0.0, way.z) * SPEED * delta
