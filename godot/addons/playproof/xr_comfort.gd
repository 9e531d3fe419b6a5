extends RefCounted
## Measures how the game moves the view when the player hasn't asked it to.

const FIELDS: Array[String] = ["forced_turn", "forced_speed", "forced_acceleration"]
const FRAMES_A_SECOND := 60.0
## For how many frames after an input the view's movement is still put down to it.
const AFTERMATH := 60
## Speeds are means over this many frames, since physics may tick at another rate.
const WINDOW := 6

var _last: Variant
var _was_carried := false
var _since_stick := AFTERMATH + 1
var _since_button := AFTERMATH + 1
## How far the view was shifted in each of the last frames, or null where the player asked for it.
var _shifts: Array = []
var _turns: Array[float] = []


## As when the scene has changed.
func forget() -> void:
	_last = null
	_shifts.clear()
	_turns.clear()


## `to_world` places the play area now, and `head` is in it.
func follow(to_world: Transform3D, head: Vector3, is_pushing: bool, is_pressing: bool) -> void:
	var last: Transform3D = to_world if _last == null else _last
	_last = to_world
	_since_stick = 0 if is_pushing else _since_stick + 1
	_since_button = 0 if is_pressing else _since_button + 1
	var shift := to_world * head - last * head
	var change := (to_world.basis * last.basis.inverse()).get_rotation_quaternion()
	var turn := rad_to_deg(2.0 * asin(minf(Vector3(change.x, change.y, change.z).length(), 1.0)))
	var is_carried := shift.length() > 1e-4 or turn > 1e-2
	var is_teleport := is_carried and not _was_carried and _since_button <= AFTERMATH
	var is_asked := is_teleport or _since_stick <= AFTERMATH
	_was_carried = is_carried
	_shifts.append(null if is_asked or is_pressing else shift if is_carried else Vector3.ZERO)
	_turns.append(turn if is_carried and not is_asked else 0.0)
	_shifts = _shifts.slice(-2 * WINDOW)
	_turns = _turns.slice(-WINDOW)


## The values of `FIELDS`.
func read() -> Array[float]:
	var rate := FRAMES_A_SECOND / WINDOW
	var velocity := _sum(_shifts.slice(-WINDOW)) * rate
	var is_whole := _shifts.size() == 2 * WINDOW and null not in _shifts
	var change := velocity - _sum(_shifts.slice(0, WINDOW)) * rate if is_whole else Vector3.ZERO
	var turned: float = _turns.reduce(func(sum: float, it: float) -> float: return sum + it, 0.0)
	return [turned * rate, velocity.length(), change.length() * rate]


static func _sum(shifts: Array) -> Vector3:
	var sum := Vector3.ZERO
	for shift: Variant in shifts:
		sum += Vector3.ZERO if shift == null else shift
	return sum
