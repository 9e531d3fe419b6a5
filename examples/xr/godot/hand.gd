extends XRController3D

var _held: RigidBody3D


func _ready() -> void:
	button_pressed.connect(_on_pressed)
	button_released.connect(_on_released)


func _on_pressed(button: String) -> void:
	if button == "grip_click":
		_take()
	elif button == "trigger_click" and $Ray.is_colliding():
		var target: Node = $Ray.get_collider()
		if target.has_method("press"):
			target.call("press")


func _on_released(button: String) -> void:
	if button == "grip_click" and _held != null:
		_held.reparent(get_tree().current_scene)
		_held.freeze = false
		_held = null


func _take() -> void:
	for body: Node in $Palm.get_overlapping_bodies():
		if body.is_in_group("grabbable") and _held == null:
			_held = body
			_held.freeze = true
			_held.reparent(self)
