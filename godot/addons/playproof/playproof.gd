extends Node
## The autoload. Unless Playproof started the game, it does nothing and loads nothing.

## The first version that lets a script hear of errors.
const OLDEST_GODOT := 0x040500


# This runs before other autoloads and the main scene are made, so they are made under the seed.
func _init() -> void:
	if OS.get_environment("PLAYPROOF_STDIO") == "1":
		_refuse('Godot prints to standard output, so add `transport = "tcp"` to the `game` line')
	elif OS.get_environment("PLAYPROOF_CONNECT").is_empty():
		return
	elif Engine.get_version_info().hex < OLDEST_GODOT:
		_refuse("the addon needs Godot 4.5 or later")
	else:
		var session: GDScript = load("res://addons/playproof/session.gd")
		add_child(session.new())


func _refuse(why: String) -> void:
	printerr("playproof: ", why)
	(Engine.get_main_loop() as SceneTree).quit(1)
