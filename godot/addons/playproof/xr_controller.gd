extends RefCounted
## A Touch controller. As under OpenXR, the game hears of it only what its action map binds.

const Runtime := preload("xr_runtime.gd")

const PROFILE := "/interaction_profiles/oculus/touch_controller"
const BUTTONS: Array[String] = ["trigger", "squeeze", "stick", "a", "b"]
## OpenXR's names for its parts, and for those of other controllers that a runtime maps to them.
const PARTS := {
	"trigger": "trigger",
	"select": "trigger",
	"squeeze": "squeeze",
	"thumbstick": "stick",
	"trackpad": "stick",
	"a": "a",
	"x": "a",
	"b": "b",
	"y": "b",
}
## Godot shortens the names of these actions.
const POSES := {"default_pose": "default", "aim_pose": "aim", "grip_pose": "grip"}
## The handle is tilted up from the ray by this angle.
const GRIP_TILT := deg_to_rad(60.0)

var tracker := XRControllerTracker.new()
var down: Dictionary[String, bool] = {}
var push := Vector2.ZERO

var _runtime: Runtime
## For each input's name: its type, its action set, and each [part, component] that it is bound to.
var _inputs: Dictionary[String, Array] = {}
## For each pose's name, how it is turned from the ray.
var _poses: Dictionary[String, Basis] = {}


func _init(hand: String, map: OpenXRActionMap, runtime: Runtime) -> void:
	_runtime = runtime
	tracker.name = hand + "_hand"
	tracker.description = hand.capitalize() + " hand controller"
	tracker.hand = (
		XRPositionalTracker.TRACKER_HAND_LEFT
		if hand == "left"
		else XRPositionalTracker.TRACKER_HAND_RIGHT
	)
	tracker.profile = PROFILE
	var profiles := map.interaction_profiles.duplicate()
	var rank := func(it: OpenXRInteractionProfile) -> Array:
		return [it.interaction_profile_path != PROFILE, -it.bindings.size()]
	profiles.sort_custom(func(a: Resource, b: Resource) -> bool: return rank.call(a) < rank.call(b))
	for binding: OpenXRIPBinding in [] if profiles.is_empty() else profiles[0].bindings:
		var path := binding.binding_path.trim_prefix("/user/hand/%s/input/" % hand)
		if path != binding.binding_path and binding.action != null:
			_bind(binding.action, path.get_slice("/", 0), path.get_file(), map)
	send()
	XRServer.add_tracker(tracker)


## The project's own, or the one that Godot would make for it.
static func action_map() -> OpenXRActionMap:
	var path: String = ProjectSettings.get_setting("xr/openxr/default_action_map", "")
	var map := load(path) as OpenXRActionMap if ResourceLoader.exists(path) else null
	if map == null:
		map = OpenXRActionMap.new()
		map.create_default_action_sets()
	return map


func pose(transform: Transform3D, velocity: Vector3, spin: Vector3) -> void:
	for name in _poses:
		var turned := Transform3D(transform.basis * _poses[name], transform.origin)
		tracker.set_pose(name, turned, velocity, spin, XRPose.XR_TRACKING_CONFIDENCE_HIGH)


func turn_of(pose_name: String) -> Basis:
	return _poses.get(pose_name, Basis.IDENTITY)


## Tells the game of the buttons and the stick. The tracker passes on only what has changed.
func send() -> void:
	for name in _inputs:
		var type: OpenXRAction.ActionType = _inputs[name][0]
		var sources: Array = _inputs[name][2] if _runtime.action_sets[_inputs[name][1]] else []
		var value := 0.0
		for source: Array in sources:
			value += _read(source[0], source[1])
		match type:
			OpenXRAction.OPENXR_ACTION_BOOL:
				tracker.set_input(name, value > 0.5)
			OpenXRAction.OPENXR_ACTION_FLOAT:
				tracker.set_input(name, clampf(value, -1.0, 1.0))
			OpenXRAction.OPENXR_ACTION_VECTOR2:
				tracker.set_input(name, push if sources else Vector2.ZERO)


func _bind(action: OpenXRAction, part: String, component: String, map: OpenXRActionMap) -> void:
	var name := action.resource_name
	if component == "pose":
		var tilt := GRIP_TILT if part == "grip" else 0.0
		_poses[POSES.get(name, name)] = Basis(Vector3.RIGHT, tilt)
		return
	for own: OpenXRActionSet in map.action_sets:
		_runtime.action_sets[own.resource_name] = true
		if action in own.actions:
			var input: Array = _inputs.get_or_add(name, [action.action_type, own.resource_name, []])
			input[2].append([PARTS.get(part, ""), component])


func _read(button: String, component: String) -> float:
	var ways := {"x": push.x, "y": push.y, "dpad_up": maxf(push.y, 0.0)}
	ways.merge({"dpad_down": maxf(-push.y, 0.0), "dpad_left": maxf(-push.x, 0.0)})
	ways.merge(
		{"dpad_right": maxf(push.x, 0.0), "touch": float(push != Vector2.ZERO or button in down)}
	)
	return ways[component] if button == "stick" and component in ways else float(button in down)
