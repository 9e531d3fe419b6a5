extends Node3D
## Three islands in a row: a narrow crack parts the first two, and a wide gap the last two, which
## only a jump clears. A gate on the last leads to the example's level.

const Block := preload("res://block.gd")
const Player := preload("res://player.gd")

var _player := Player.new()


func _ready() -> void:
	_add_island(0.0, 4.0, 0.5, 3.9)
	_add_island(4.0, 8.0, 4.1, 7.5)
	_add_island(9.5, 16.0, 10.0, 15.5)
	var link := NavigationLink3D.new()
	link.start_position = Vector3(7.5, 0, 2)
	link.end_position = Vector3(10.5, 0, 2)
	link.bidirectional = false
	link.set_meta("playproof_tap", "ui_select")
	add_child(link)
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	_player.add_child(shape)
	_player.position = Vector3(1, 1, 1)
	_player.add_to_group("player")
	add_child(_player)
	var gate := Node3D.new()
	gate.name = "Gate"
	gate.position = Vector3(14, 1, 3)
	gate.add_to_group("flag")
	add_child(gate)


func _physics_process(_delta: float) -> void:
	if Input.is_action_just_pressed("ui_select"):
		_player.velocity.y = 5.0
	if Input.is_action_just_pressed("use") and _player.position.x > 13.0:
		get_tree().change_scene_to_file("res://level.tscn")


func _add_island(west: float, east: float, first: float, last: float) -> void:
	var block := Block.new()
	block.size = Vector3(east - west, 1, 4)
	block.position = Vector3((west + east) / 2.0, -0.5, 2)
	add_child(block)
	var mesh := NavigationMesh.new()
	mesh.vertices = [
		Vector3(first, 0, 0.5), Vector3(last, 0, 0.5), Vector3(last, 0, 3.5), Vector3(first, 0, 3.5)
	]
	mesh.add_polygon([0, 1, 2, 3])
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)
