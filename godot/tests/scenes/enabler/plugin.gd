@tool
extends EditorPlugin


func _ready() -> void:
	await get_tree().process_frame
	EditorInterface.set_plugin_enabled("playproof", true)
