extends Node3D


func _ready() -> void:
	# Baking here means that the level can be redrawn with no editor at hand.
	($Ground as NavigationRegion3D).bake_navigation_mesh(false)


func _on_flag_touched(body: Node3D) -> void:
	if body.is_in_group("player"):
		Profile.has_won = true
		($Banner as Label).text = "Well climbed, %s!" % Profile.player_name
