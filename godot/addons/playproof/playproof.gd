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
		_start()


# The session is the root's first child, so it is freed last, and an internal one, so that games
# that count the root's children don't see it.
func _start() -> void:
	var root := (Engine.get_main_loop() as SceneTree).root
	var folder := (get_script() as GDScript).resource_path.get_base_dir()
	var session: GDScript = load(folder.path_join("session.gd"))
	var node: Node = session.new()
	root.add_child(node, false, INTERNAL_MODE_FRONT)
	root.child_order_changed.connect(_on_added.bind(root, node), CONNECT_ONE_SHOT)


func _on_added(root: Window, session: Node) -> void:
	session.call("on_autoloads_made")
	# This is the autoload that `game godot` adds, of which the project knows nothing.
	if name == "PlayproofEntry":
		root.remove_child(self)
		queue_free()


func _refuse(why: String) -> void:
	printerr("playproof: ", why)
	(Engine.get_main_loop() as SceneTree).quit(1)
