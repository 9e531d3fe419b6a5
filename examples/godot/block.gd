@tool
extends StaticBody3D
## A solid box of one colour.

@export var size := Vector3.ONE
@export var color := Color(0.75, 0.72, 0.66)


func _ready() -> void:
	var shape := BoxShape3D.new()
	shape.size = size
	var collision := CollisionShape3D.new()
	collision.shape = shape
	add_child(collision)
	var paint := StandardMaterial3D.new()
	paint.albedo_color = color
	var box := BoxMesh.new()
	box.size = size
	box.material = paint
	var looks := MeshInstance3D.new()
	looks.mesh = box
	add_child(looks)
