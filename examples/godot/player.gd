extends CharacterBody3D

const SPEED := 4.0
const ACCELERATION := 40.0
const REACH := 1.5

var player_name: String = Profile.player_name


func _physics_process(delta: float) -> void:
	var wanted := Input.get_vector("left", "right", "forward", "back") * SPEED
	var walk := Vector2(velocity.x, velocity.z).move_toward(wanted, ACCELERATION * delta)
	velocity = Vector3(walk.x, velocity.y, walk.y) + get_gravity() * delta
	move_and_slide()
	if Input.is_action_just_pressed("use"):
		for button: Node3D in get_tree().get_nodes_in_group("button"):
			if button.global_position.distance_to(global_position) <= REACH:
				button.call("press")
