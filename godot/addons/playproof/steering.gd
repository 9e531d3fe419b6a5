extends RefCounted
## Works a game's four direction keys as a player does who wants to go one way in the world,
## however the camera has turned, or to follow the navigation mesh.

const Survey := preload("survey.gd")

## What a search presses in 3D in place of the game's own four, and the way that each goes.
const WORLD_KEYS: Array[String] = ["world_left", "world_right", "world_forward", "world_back"]
const WAYS: Array[Vector2] = [Vector2.LEFT, Vector2.RIGHT, Vector2.UP, Vector2.DOWN]
## The words in the name of a key that goes each way, the likeliest first.
const WORDS: Array[Array] = [
	["left", "west", "a"],
	["right", "east", "d"],
	["forwards?|front|fwd", "up", "north", "w"],
	["back|backwards?", "down", "south", "s"],
]
const NOT_WALKING := "cam|camera|look|view|aim|mouse|shift|ctrl|alt|page|lean|dash|attack|shoot"
## The sine of 22.5 degrees: four keys give eight ways.
const LEAST_SHARE := 0.383
## By how many frames the world's axes have to explain the body's moves better than the camera's.
const DOUBT := 4.0
const STEPS_A_PATH := 20

## The game's keys for each of `WAYS`, or none.
var keys: Array[String] = []

var _is_3d: bool
var _polled: Array[String] = []
var _camera := 0
## How far that camera was off the nearest axis at first. If it stays so, a key stays one key.
var _slant := 0.0
var _doubt := 0.0
## The last push of the keys, the camera's angle then, and where the body was in which frame.
var _push := Vector2.ZERO
var _angle := 0.0
var _from := Vector2.ZERO
var _frame := -1
var _target := Vector3.INF
## The corners that are left of the path, the next one last.
var _path: Array = []
var _path_age := 0


func _init(survey: Survey) -> void:
	_is_3d = survey.is_3d
	for arguments in survey.all(r'get_vector\(((?:\s*&?"\w+"\s*,?){4})'):
		_polled = Survey.groups_in(arguments.to_lower(), RegEx.create_from_string(r'"(\w+)"'))
		break


## Picks the four out of all the game's keys, and gives those that a search presses.
func choose(all: Array[String]) -> Array[String]:
	var walking := all.filter(func(it: String) -> bool: return not _has_word(it, NOT_WALKING))
	var moving := walking.filter(_has_word.bind("move|movement|walk|strafe"))
	keys = []
	for words in WORDS:
		var found := []
		for names: Array in [moving, walking]:
			for word: String in words:
				found.append_array(names.filter(_has_word.bind(word)))
		keys.append_array(found.slice(0, 1))
	if keys.size() < 4:
		keys.assign(_polled if _polled.size() == 4 and _polled.all(all.has) else [])
	if not _is_3d or keys.is_empty() or WORLD_KEYS.any(InputMap.has_action):
		return all
	return WORLD_KEYS + all.filter(func(it: String) -> bool: return it not in keys)


## Puts the game's own keys in place of any of `WORLD_KEYS` among these names.
func translate(names: String, body: Node) -> String:
	if not _is_3d or keys.is_empty() or WORLD_KEYS.any(InputMap.has_action):
		return names
	var way := Vector2.ZERO
	var others := PackedStringArray()
	for name in names.split(" ", false):
		if name in WORLD_KEYS:
			way += WAYS[WORLD_KEYS.find(name)]
		else:
			others.append(name)
	return " ".join(others + _keys_for(way, body, true))


## The names of the keys that lead along the navigation mesh toward a place, for one step.
func toward(target: Vector3, body: Node) -> String:
	if not _has_mesh(body):
		return ""
	var at := _level(body.global_position)
	var is_under_way := _frame == Engine.get_process_frames() - 1
	_path_age += 1
	if target != _target or _path_age >= STEPS_A_PATH or not is_under_way:
		var end: Variant = target if _is_3d else Vector2(target.x, target.y)
		_path = Array(_server().map_get_path(_map_of(body), body.global_position, end, true))
		# A region takes a few frames to join its map.
		_path_age = 0 if _path else STEPS_A_PATH
		_path = _path.slice(1).map(_level)
		# What is wanted may lie just off the mesh, which stops short of walls.
		_path.append(_level(end))
		_path.reverse()
		_target = target
	var stride := at.distance_to(_from) if is_under_way else 0.0
	while _path.size() > 1 and at.distance_to(_path[-1]) <= maxf(stride * 0.75, _near()):
		_path.pop_back()
	return " ".join(_keys_for(_path[-1] - at, body, false))


func _has_mesh(body: Node) -> bool:
	if keys.is_empty() or not (body is Node3D if _is_3d else body is Node2D):
		return false
	var map := _map_of(body)
	return _server().map_get_iteration_id(map) > 0 and not _server().map_get_regions(map).is_empty()


func _keys_for(way: Vector2, body: Node, may_slant: bool) -> PackedStringArray:
	_weigh_last_push(body)
	var camera := (Engine.get_main_loop() as SceneTree).root.get_camera_3d()
	camera = body.get_viewport().get_camera_3d() if body != null else camera
	_angle = _level(camera.global_basis.x).angle() if _is_3d and camera != null else 0.0
	if camera != null and camera.get_instance_id() != _camera:
		_camera = camera.get_instance_id()
		_slant = wrapf(_angle, -PI / 4.0, PI / 4.0)
	var turn := 0.0 if _doubt > DOUBT or camera == null else _angle - _slant * float(may_slant)
	var push := way.normalized().rotated(-turn)
	var pressed := PackedStringArray()
	_push = Vector2.ZERO
	for side in WAYS.size():
		if push.dot(WAYS[side]) > LEAST_SHARE:
			pressed.append(keys[side])
			_push += WAYS[side]
	return pressed


## Most games turn their keys with the camera, and some keep them to the world's axes.
func _weigh_last_push(body: Node) -> void:
	if body == null:
		return
	var at := _level(body.global_position)
	if _frame == Engine.get_process_frames() - 1:
		var moved := (at - _from).normalized()
		_doubt += moved.dot((_push - _push.rotated(_angle)).limit_length())
		_doubt = clampf(_doubt, -50.0 * DOUBT, 50.0 * DOUBT)
	_from = at
	_frame = Engine.get_process_frames()


func _near() -> float:
	return 0.1 if _is_3d else 2.0


func _server() -> Object:
	return Engine.get_singleton("NavigationServer3D" if _is_3d else "NavigationServer2D")


static func _map_of(body: Node) -> RID:
	return (body.get_world_3d() if body is Node3D else body.get_world_2d()).navigation_map


static func _level(point: Variant) -> Vector2:
	return Vector2(point.x, point.z) if point is Vector3 else point


static func _has_word(name: String, words: String) -> bool:
	return RegEx.create_from_string("(?:^|[^a-z])(?:%s)(?:$|[^a-z])" % words).search(name) != null
