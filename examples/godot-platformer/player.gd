extends CharacterBody2D

const SPEED := 110.0
const JUMP_SPEED := 270.0
const GRAVITY := 800.0

@onready var _start := position


func _physics_process(delta: float) -> void:
	velocity.x = Input.get_axis("move_left", "move_right") * SPEED
	velocity.y += GRAVITY * delta
	if is_on_floor() and Input.is_action_just_pressed("jump"):
		velocity.y = -JUMP_SPEED
	move_and_slide()
	if position.y > 200.0:
		die()


func die() -> void:
	Game.deaths += 1
	position = _start
	velocity = Vector2.ZERO
