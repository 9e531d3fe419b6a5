extends Area2D

signal pulled

var is_pulled := false


func _unhandled_input(event: InputEvent) -> void:
	var player := get_tree().get_first_node_in_group("player")
	if event.is_action_pressed("use") and overlaps_body(player) and not is_pulled:
		is_pulled = true
		pulled.emit()
