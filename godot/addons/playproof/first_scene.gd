extends RefCounted
## Starts the game at a scene of the test's choosing. The main scene then never runs.

## The scene at which episodes start.
var path: String

var _main: String = ProjectSettings.get_setting_with_override("application/run/main_scene")
var _stand_in: PackedScene
var _displaced: Resource


func _init(chosen: String) -> void:
	_main = ResourceUID.ensure_path(_main)
	path = _main if chosen.is_empty() else ResourceUID.ensure_path(chosen)


## Call it once the autoloads are made. Godot then loads the main scene, and finds this cached.
## With `is_blank` the stand-in is empty, since the caller is about to change the scene anyway.
func stand_in(is_blank: bool) -> void:
	var scene: PackedScene = null if path == _main else load(path)
	if scene != null:
		scene = _blank() if is_blank else scene
		_displaced = ResourceLoader.get_cached_ref(_main)
		_stand_in = scene.duplicate()
		_stand_in.take_over_path(_main)


## Call it once the first scene is made.
func step_aside(tree: SceneTree) -> void:
	if _stand_in == null:
		return
	_stand_in.resource_path = ""
	if _displaced != null:
		_displaced.take_over_path(_main)
	if tree.current_scene != null:
		tree.current_scene.scene_file_path = path


static func _blank() -> PackedScene:
	var scene := PackedScene.new()
	var node := Node.new()
	node.name = "Blank"
	scene.pack(node)
	node.free()
	return scene
