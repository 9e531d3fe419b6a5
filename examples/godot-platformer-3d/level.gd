extends Node3D

var has_gem := false


func _on_gem_body_entered(body: Node3D) -> void:
	if body == $Player:
		has_gem = true
		$Gem.queue_free()
