extends RefCounted
## An emulated headset and two controllers, which the body moves. The game sees XR trackers.

const Body := preload("xr_body.gd")
const Census := preload("census.gd")
const Comfort := preload("xr_comfort.gd")
const Controller := preload("xr_controller.gd")
const Rig := preload("xr_rig.gd")
const Roles := preload("xr_roles.gd")
const Runtime := preload("xr_runtime.gd")
const Scenery := preload("xr_scenery.gd")

const POSE: Array[String] = ["x", "y", "z", "yaw", "pitch", "distance"]
const BODY_WIDTH := 0.4
## How far the head keeps from a wall.
const CLEARANCE := 0.15
## A game reacts to its session in the first frames, and may then show a loading screen.
const FRAMES_TO_CONNECT := 12
const LONGEST_LOADING := 1200

var _tree: SceneTree = Engine.get_main_loop()
var _runtime := Runtime.new()
var _rig := Rig.new(_tree)
var _scenery := Scenery.new(_tree, _rig)
var _comfort := Comfort.new()
var _body: Body
var _census: Census
var _controllers: Dictionary[String, Controller] = {}
var _poses: Dictionary[String, Transform3D] = {}
## The hand and the button that come up as the next step begins.
var _tapped: Array = []
var _origin := 0
var _frames := 0
var _ready_at := FRAMES_TO_CONNECT


## The tester is told of a setting that doesn't fit once the game has described itself.
func _init(posture: String, play_area: float) -> void:
	_runtime.play_area_side = play_area
	_body = Body.new(posture if posture in Body.POSTURES else "standing", _runtime.play_area_side)
	_runtime.head = XRPositionalTracker.new()
	_runtime.head.type = XRServer.TRACKER_HEAD
	_runtime.head.name = &"head"
	_runtime.install()
	var map := Controller.action_map()
	for hand in Body.HANDS:
		_controllers[hand] = Controller.new(hand, map, _runtime)
	_pose()


func start(census: Census) -> void:
	_census = census
	census.cast = _cast


func describe(description: Dictionary) -> void:
	for kind: Dictionary in description.kinds.values():
		for field in Roles.FIELDS:
			kind.fields[field] = "any"
	var fields: Dictionary = description.agent_fields
	fields.erase("visible")
	for name in _body.parts:
		for field in POSE + (Comfort.FIELDS if name == "head" else ["range"]):
			fields["%s.%s" % [name, field]] = "float"
		for field: String in (
			["moving"] + (["in_wall"] if name == "head" else ["trigger", "squeeze", "solid"])
		):
			fields["%s.%s" % [name, field]] = "bool"
		fields[name + ".target"] = "text"
	fields.merge({"area.x": "float", "area.z": "float", "area.side": "float", "area.scene": "text"})
	var part := {"name": "part", "type": "text", "choices": _body.parts.keys()}
	var hand := {"name": "part", "type": "text", "choices": Body.HANDS}
	var axis := func(name: String) -> Dictionary: return {"name": name, "type": "float"}
	var push := func(name: String) -> Dictionary: return axis.call(name).merged({"range": [-1, 1]})
	var place := [part] + ["x", "y", "z"].map(axis)
	description.actions.erase("walk_to")
	description.actions.merge({"move": place, "aim": place, "rest": [hand]}, true)
	description.actions.stick = [hand] + ["x", "y"].map(push)
	description.controls.xr = true
	description.reach = 0.5


## Call it after each frame before step 0. It begins the session, and gets past the loading screen
## of Godot XR Tools, which waits for a trigger to be held.
func is_starting() -> bool:
	_frames += 1
	if _frames == 1:
		_runtime.begin_session()
	var stagings := _census.managers.keys().filter(_is_of_tools.bind("XRToolsStaging"))
	if stagings.any(func(it: Node) -> bool: return it.current_scene == null):
		_ready_at = mini(_frames + FRAMES_TO_CONNECT, LONGEST_LOADING)
	var is_waiting := _frames < _ready_at
	_press("right", "trigger", is_waiting and _ready_at == _frames + FRAMES_TO_CONNECT)
	_pose()
	_comfort.forget()
	return is_waiting


## Begins a step, and tells whether its command was one for the headset.
func step(action: String, args: Array) -> bool:
	if _tapped:
		_press(_tapped.pop_front(), _tapped.pop_front(), false)
	var is_own := true
	var key := str(args[0]).split("_") if args else PackedStringArray()
	match action:
		"move", "aim":
			_steer(action, args[0], Vector3(float(args[1]), float(args[2]), float(args[3])))
		"rest":
			_body.rest(args[0])
		"stick":
			_controllers[args[0]].push = Vector2(args[1], -args[2]).limit_length()
			_controllers[args[0]].send()
		"hold", "let_go", "tap" when (
			key.size() == 2 and key[0] in Body.HANDS and key[1] in Controller.BUTTONS
		):
			_press(key[0], key[1], action != "let_go")
			_tapped = Array(key) if action == "tap" else []
		_:
			is_own = false
	_body.advance()
	_pose()
	return is_own


## Call it after each frame.
func follow() -> void:
	var origin := 0 if _rig.origin() == null else _rig.origin().get_instance_id()
	if origin != _origin:
		_origin = origin
		_comfort.forget()
	var left := _controllers.left
	var right := _controllers.right
	var is_pushing := left.push != Vector2.ZERO or right.push != Vector2.ZERO
	_comfort.follow(_rig.to_world(), _body.parts.head.at, is_pushing, left.down or right.down)


## The file of the scene that the player is in. Godot XR Tools loads each inside one that stays.
func _scene() -> String:
	var stagings := _census.managers.keys().filter(_is_of_tools.bind("XRToolsStaging"))
	var scene: Node = stagings[0].current_scene if stagings else _tree.current_scene
	return scene.scene_file_path.trim_prefix("res://") if scene else ""


## The agent's place and fields.
func observe() -> Dictionary:
	var to_world := _rig.to_world()
	var head := to_world * _body.parts.head.at
	var feet := to_world * (_body.parts.head.at * Vector3(1, 0, 1))
	var fields := {"present": true, "width": BODY_WIDTH, "depth": BODY_WIDTH}
	fields.merge({"area.x": to_world.origin.x, "area.z": to_world.origin.z})
	fields["area.side"] = _runtime.play_area_side * to_world.basis.x.length()
	fields["area.scene"] = _scene()
	fields.height = feet.distance_to(head)
	_scenery.look()
	for name in _body.parts:
		var own := _observe_part(name, to_world)
		for field: String in own:
			fields["%s.%s" % [name, field]] = own[field]
	var comfort := _comfort.read()
	for place in comfort.size():
		fields["head." + Comfort.FIELDS[place]] = snappedf(comfort[place], 0.01)
	fields["head.in_wall"] = _scenery.is_in_wall(head)
	for field: String in fields:
		fields[field] = _rounded(fields[field])
	var middle := (head + feet) / 2.0
	return {"at": [middle.x, middle.y, middle.z].map(_rounded), "fields": fields}


## Single precision would put the eyes at 1.20000005.
static func _rounded(value: Variant) -> Variant:
	return roundf(value * 1e5) / 1e5 + 0.0 if value is float else value


static func _is_of_tools(node: Node, type: String) -> bool:
	var script: Script = node.get_script()
	while script != null and script.get_global_name() != type:
		script = script.get_base_script()
	return script != null


func _cast(thing: Roles.Thing) -> void:
	thing.roles = Roles.new(thing, _census, _rig)


func _observe_part(name: String, to_world: Transform3D) -> Dictionary:
	var part := _body.parts[name]
	var pointer := {} if name == "head" else _rig.pointer(_controllers[name])
	var ray: Transform3D = to_world * part.transform() * pointer.get("ray", Transform3D.IDENTITY)
	var at := to_world * part.at
	var way := -ray.basis.z.normalized()
	var cast: RayCast3D = pointer.get("cast")
	var hit := {} if part.is_moving else _scenery.first_hit(ray.origin, way, cast)
	var angles := Body.angles_of(way)
	var fields := {"x": at.x, "y": at.y, "z": at.z, "yaw": angles.x, "pitch": angles.y}
	fields.merge({"moving": part.is_moving, "target": Roles.id_of(hit.get("node"), _census)})
	fields.distance = at.distance_to(ray.origin + way * hit.distance) if hit else null
	if name != "head":
		fields.range = (cast.global_basis * cast.target_position).length() if cast else null
		fields.solid = _rig.is_solid(_controllers[name])
		fields.trigger = "trigger" in _controllers[name].down
		fields.squeeze = "squeeze" in _controllers[name].down
	return fields


func _press(hand: String, button: String, is_down: bool) -> void:
	if is_down:
		_controllers[hand].down[button] = true
	else:
		_controllers[hand].down.erase(button)
	_controllers[hand].send()


func _steer(action: String, name: String, place: Vector3) -> void:
	var to_world := _rig.to_world()
	var own := to_world.affine_inverse() * place.clampf(-1e6, 1e6)
	if action == "move":
		_body.move(name, _before_walls(own, to_world) if name == "head" else own)
		return
	_body.parts[name].mark = own
	if name != "head":
		_body.parts[name].ray = _rig.pointer(_controllers[name]).get("ray", Transform3D.IDENTITY)


## How far the head gets toward a place. Under a table, it goes on at the height that it has.
func _before_walls(place: Vector3, to_world: Transform3D) -> Vector3:
	var from := _body.parts.head.at
	var wanted := _body.within_bounds(place)
	var best := from
	_scenery.look()
	for to: Vector3 in [wanted, Vector3(wanted.x, from.y, wanted.z)]:
		if from.distance_to(to) > 1e-4:
			var room := _scenery.room_toward(to_world * from, to_world * to) - CLEARANCE
			var end := from.move_toward(to, maxf(room, 0.0) / to_world.basis.x.length())
			best = end if end.distance_to(wanted) < best.distance_to(wanted) else best
	return best


func _pose() -> void:
	for name in _body.parts:
		var now := _body.parts[name].transform()
		var last: Transform3D = _poses.get(name, now)
		_poses[name] = now
		var velocity := (now.origin - last.origin) * Body.FRAMES_A_SECOND
		var turn := (now.basis * last.basis.inverse()).get_rotation_quaternion()
		var spin := Vector3(turn.x, turn.y, turn.z) * signf(turn.w) * 2.0 * Body.FRAMES_A_SECOND
		if name == "head":
			var confidence := XRPose.XR_TRACKING_CONFIDENCE_HIGH
			_runtime.head.set_pose(&"default", now, velocity, spin, confidence)
		else:
			_controllers[name].pose(now, velocity, spin)
