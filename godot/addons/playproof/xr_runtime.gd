# gdlint: disable=max-public-methods
extends XRInterfaceExtension
## Stands in for OpenXR. It has the members of `OpenXRInterface`, which no script can extend, and
## the scripts in Playproof's copy of a project name it in place of that class.

signal session_begun
signal session_stopping
signal session_synchronized
signal session_focussed
signal session_visible
signal session_loss_pending
signal instance_exiting
signal pose_recentered
signal refresh_rate_changed(refresh_rate: float)
signal cpu_level_changed(sub_domain: int, from_level: int, to_level: int)
signal gpu_level_changed(sub_domain: int, from_level: int, to_level: int)

## Games set their physics to this rate, and one step is one frame.
const REFRESH_RATE := 60.0
const PICTURE := Vector2(960, 720)
## In degrees, from top to bottom.
const FIELD_OF_VIEW := 80.0

var display_refresh_rate := REFRESH_RATE:
	set(_rate):
		pass
var render_target_size_multiplier := 1.0
var foveation_level := 0
var foveation_dynamic := false
var vrs_min_radius := 20.0
var vrs_strength := 1.0

## The head. With none, it is a runtime that can't start.
var head: XRPositionalTracker
var play_area_side := 0.0
## Whether each action set is active.
var action_sets: Dictionary[String, bool] = {}

var _state := OpenXRInterface.SESSION_STATE_IDLE
var _play_area_mode := XR_PLAY_AREA_STAGE


func install() -> void:
	var real := XRServer.find_interface("OpenXR")
	if real != null:
		XRServer.remove_interface(real)
	XRServer.add_interface(self)
	if head != null:
		XRServer.add_tracker(head)
		XRServer.primary_interface = self


func begin_session() -> void:
	_state = OpenXRInterface.SESSION_STATE_FOCUSED
	for news: Signal in [session_begun, session_synchronized, session_visible, session_focussed]:
		news.emit()


func get_session_state() -> OpenXRInterface.SessionState:
	return _state


func get_display_refresh_rate() -> float:
	return REFRESH_RATE


func set_display_refresh_rate(_rate: float) -> void:
	pass


func get_available_display_refresh_rates() -> Array:
	return [REFRESH_RATE]


func get_render_target_size_multiplier() -> float:
	return render_target_size_multiplier


func set_render_target_size_multiplier(multiplier: float) -> void:
	render_target_size_multiplier = multiplier


func is_foveation_supported() -> bool:
	return false


func get_foveation_level() -> int:
	return foveation_level


func set_foveation_level(level: int) -> void:
	foveation_level = level


func get_foveation_dynamic() -> bool:
	return foveation_dynamic


func set_foveation_dynamic(is_dynamic: bool) -> void:
	foveation_dynamic = is_dynamic


func get_vrs_min_radius() -> float:
	return vrs_min_radius


func set_vrs_min_radius(radius: float) -> void:
	vrs_min_radius = radius


func get_vrs_strength() -> float:
	return vrs_strength


func set_vrs_strength(strength: float) -> void:
	vrs_strength = strength


func set_cpu_level(_level: int) -> void:
	pass


func set_gpu_level(_level: int) -> void:
	pass


func get_action_sets() -> Array:
	return action_sets.keys()


func is_action_set_active(name: String) -> bool:
	return action_sets.get(name, false)


func set_action_set_active(name: String, is_active: bool) -> void:
	if name in action_sets:
		action_sets[name] = is_active


func is_hand_tracking_supported() -> bool:
	return false


func is_hand_interaction_supported() -> bool:
	return false


func is_eye_gaze_interaction_supported() -> bool:
	return false


func get_hand_tracking_source(_hand: int) -> OpenXRInterface.HandTrackedSource:
	return OpenXRInterface.HAND_TRACKED_SOURCE_UNKNOWN


func get_motion_range(_hand: int) -> OpenXRInterface.HandMotionRange:
	return OpenXRInterface.HAND_MOTION_RANGE_UNOBSTRUCTED


func set_motion_range(_hand: int, _range: int) -> void:
	pass


func get_hand_joint_flags(_hand: int, _joint: int) -> int:
	return OpenXRInterface.HAND_JOINT_NONE


func _get_name() -> StringName:
	return &"OpenXR"


func _get_capabilities() -> int:
	return XR_VR | XR_MONO


func _is_initialized() -> bool:
	return head != null


func _initialize() -> bool:
	return head != null


func _get_tracking_status() -> TrackingStatus:
	return XR_NORMAL_TRACKING


func _supports_play_area_mode(_mode: PlayAreaMode) -> bool:
	return true


func _get_play_area_mode() -> PlayAreaMode:
	return _play_area_mode


func _set_play_area_mode(mode: PlayAreaMode) -> bool:
	_play_area_mode = mode
	return true


func _get_play_area() -> PackedVector3Array:
	var corners := [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(1, 0, 1), Vector3(-1, 0, 1)]
	return corners.map(func(it: Vector3) -> Vector3: return it * play_area_side / 2.0)


func _get_render_target_size() -> Vector2:
	return PICTURE


func _get_view_count() -> int:
	return 1


func _get_camera_transform() -> Transform3D:
	var pose: XRPose = null if head == null else head.get_pose(&"default")
	var transform := Transform3D.IDENTITY if pose == null else pose.transform
	return Transform3D(transform.basis, transform.origin * XRServer.world_scale)


func _get_transform_for_view(_view: int, origin: Transform3D) -> Transform3D:
	return origin * XRServer.get_reference_frame() * _get_camera_transform()


func _get_projection_for_view(
	_view: int, aspect: float, near: float, far: float
) -> PackedFloat64Array:
	var projection := Projection.create_perspective(FIELD_OF_VIEW, aspect, near, far)
	var numbers := PackedFloat64Array()
	for column in 4:
		for row in 4:
			numbers.append(projection[column][row])
	return numbers
