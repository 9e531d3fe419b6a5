extends Node3D

signal pressed

var on := false


func press() -> void:
	on = true
	pressed.emit()
