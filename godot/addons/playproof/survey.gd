extends RefCounted
## What the project's scripts and scenes say, read as text, since loading them would run them.

const OWN_FOLDER := "res://addons/playproof"
## How much each class of node says about whether the game is flat.
const WEIGHTS := {"CharacterBody": 20, "VehicleBody": 20, "RigidBody": 3, "Camera": 2, "Area": 1}
## One that comes from a tile set or a mesh library shows only by the agents that use it.
const NAVIGATION: Array[String] = [
	"NavigationRegion", "NavigationPolygon", "NavigationAgent", "NavigationServer"
]

## The text of each by its path.
var scripts: Dictionary[String, String] = {}
var scenes: Dictionary[String, String] = {}
## Whether some scripts are compiled, as in a pack, so that anything may be in them.
var is_partial := false
var is_3d := false
## Whether some scene may have a navigation mesh.
var has_navigation := false

## All scripts, those inside scenes too, with no comments.
var _code := ""
var _texts := ""
var _depth_votes := 0


func _init() -> void:
	_read("res://")
	var comments := RegEx.create_from_string(r"(?m)^[ \t]*#.*$")
	var parts := PackedStringArray(scripts.values())
	for scene: String in scenes.values():
		var inner := scene.find('script/source = "')
		parts.append(scene.substr(inner).replace('\\"', '"') if inner >= 0 else "")
	_code = comments.sub("\n".join(parts), "", true)
	_texts = "\n".join(scenes.values())
	for type: String in WEIGHTS:
		for text: String in [_code, _texts]:
			_depth_votes += WEIGHTS[type] * (text.count(type + "3D") - text.count(type + "2D"))
	has_navigation = has_navigation or NAVIGATION.any(mentions)
	var has_no_2d := "Node2D" not in _texts and "Node2D" not in _code
	is_3d = _depth_votes > 0 or (_depth_votes == 0 and has_no_2d and mentions("Node3D"))


## Whether the scripts hold this regular expression.
func uses(pattern: String) -> bool:
	return RegEx.create_from_string(pattern).search(_code) != null


## The first group of each match in the scripts.
func all(pattern: String) -> Array[String]:
	return groups_in(_code, RegEx.create_from_string(pattern))


## Whether a script or a scene holds this text.
func mentions(text: String) -> bool:
	return text in _code or text in _texts


## Whether a scene or a script puts a node into this group.
func has_group(group: String) -> bool:
	var lists := groups_in(_texts, RegEx.create_from_string(r"groups=\[(.*?)\]"))
	var is_listed := lists.any(func(it: String) -> bool: return '"%s"' % group in it)
	return is_listed or group in all(r"add_to_group\(\s*&?[\x22\x27]([^\x22\x27]+)")


static func groups_in(text: String, pattern: RegEx) -> Array[String]:
	var found: Array[String] = []
	for it in pattern.search_all(text):
		if it.get_string(1) not in found:
			found.append(it.get_string(1))
	return found


func _read(folder: String) -> void:
	if folder == OWN_FOLDER or FileAccess.file_exists(folder.path_join(".gdignore")):
		return
	for file in DirAccess.get_files_at(folder):
		var path := folder.path_join(file)
		match file.get_extension():
			"gd" when file != "playproof_adapter.gd":
				scripts[path] = FileAccess.get_file_as_string(path)
			"tscn":
				scenes[path] = FileAccess.get_file_as_string(path)
			"gdc", "cs":
				is_partial = true
			"remap" when file.ends_with(".tscn.remap"):
				var remap := ConfigFile.new()
				remap.load(path)
				_count_classes(remap.get_value("remap", "path", path))
			"scn":
				_count_classes(path)
	for inner in DirAccess.get_directories_at(folder):
		if not inner.begins_with("."):
			_read(folder.path_join(inner))


## A binary scene has the names of its classes as plain bytes.
func _count_classes(path: String) -> void:
	var bytes := FileAccess.get_file_as_bytes(path).hex_encode()
	for name in NAVIGATION:
		has_navigation = has_navigation or name.to_ascii_buffer().hex_encode() in bytes
	for type: String in WEIGHTS:
		for ending: String in ["2D", "3D"]:
			if (type + ending).to_ascii_buffer().hex_encode() in bytes:
				_depth_votes += WEIGHTS[type] * (1 if ending == "3D" else -1)
