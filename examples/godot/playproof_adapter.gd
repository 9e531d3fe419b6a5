extends "res://addons/playproof/adapter.gd"


func _init() -> void:
	agent_fields = {"player_name": "text"}
	stick = ["left", "right", "forward", "back"]
	speed = 4.0
	radius = 0.4
	kinds = {
		"button": {"fields": {"on": "bool"}, "operated_by": "use"},
		"door": {"fields": {"open": "bool"}, "blocks": {"unless": "open"}},
		"flag": {"ends_game": true},
	}


func is_won() -> bool:
	return Profile.has_won
