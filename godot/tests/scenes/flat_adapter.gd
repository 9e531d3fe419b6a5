extends "res://addons/playproof/adapter.gd"


func _init() -> void:
	scene = "res://flat.tscn"
	stick = ["left", "right", "forward", "back"]
	speed = 200.0
	radius = 15.0
	sight = 600.0
	reach = 40.0
	kinds = {"coin": {}}
