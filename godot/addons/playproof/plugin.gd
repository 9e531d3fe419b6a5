@tool
extends EditorPlugin
## Adds the autoload, ahead of all others.


func _enable_plugin() -> void:
	add_autoload_singleton("Playproof", "res://addons/playproof/playproof.gd")
	var first := ProjectSettings.get_order("autoload/Playproof")
	for setting in ProjectSettings.get_property_list():
		var path: String = setting.name
		if path.begins_with("autoload/") and path != "autoload/Playproof":
			first = mini(first, ProjectSettings.get_order(path) - 1)
	ProjectSettings.set_order("autoload/Playproof", first)
	ProjectSettings.save()


func _disable_plugin() -> void:
	remove_autoload_singleton("Playproof")
