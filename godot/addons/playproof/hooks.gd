extends RefCounted
## What the scripts in Playproof's copy of a project have been rewritten to use.

## For each probe, its line and file.
static var probes := _read_probes()
## For each probe, 1 once it has run. Its size never changes, so any thread may write to it.
static var ran := _zeros(probes.size())
## With no display, Godot forgets that the mouse is captured, and games then ignore its motion.
static var mouse_mode := Input.MOUSE_MODE_VISIBLE
## A game that turned the real one off would hide its errors.
static var print_error_messages := true


static func get_mouse_mode() -> Input.MouseMode:
	return mouse_mode


static func set_mouse_mode(mode: Input.MouseMode) -> void:
	mouse_mode = mode


static func _read_probes() -> PackedStringArray:
	var path := "res://addons/playproof/probes.txt"
	var text := FileAccess.get_file_as_string(path) if FileAccess.file_exists(path) else ""
	return text.split("\n", false)


static func _zeros(count: int) -> PackedByteArray:
	var zeros := PackedByteArray()
	zeros.resize(count)
	zeros.fill(0)
	return zeros
