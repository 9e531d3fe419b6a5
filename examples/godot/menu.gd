extends Control

@onready var _name_box: LineEdit = %Name
@onready var _start: Button = %Start


func _on_name_changed(text: String) -> void:
	_start.disabled = text.is_empty()


func _on_start_pressed() -> void:
	Profile.player_name = _name_box.text
	get_tree().change_scene_to_file("res://level.tscn")
