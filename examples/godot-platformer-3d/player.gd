extends CharacterBody3D
## Moves as the camera looks, and the mouse turns that.

const SPEED := 5.0
const JUMP_SPEED := 7.0
const GRAVITY := 18.0


func _ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-event.relative.x * 0.003)


func _physics_process(delta: float) -> void:
	var stick := Input.get_vector("move_left", "move_right", "move_forward", "move_back")
	velocity = basis * Vector3(stick.x * SPEED, velocity.y - GRAVITY * delta, stick.y * SPEED)
	if is_on_floor() and Input.is_action_just_pressed("jump"):
		velocity.y = JUMP_SPEED
	move_and_slide()
	if position.y < -6.0:
		get_tree().reload_current_scene.call_deferred()
