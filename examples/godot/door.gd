extends StaticBody3D

var open := false


func unlock() -> void:
	open = true
	hide()
	$Shape.set_deferred("disabled", true)
