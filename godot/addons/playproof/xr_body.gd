extends RefCounted
## A person in the play area: a head and two hands that move toward their targets, as fast and as
## far as a person's do. Places are in the play area's own metres. Angles are a yaw, which is 0
## toward -z and grows to the left, and a pitch, in degrees.

## The eyes' usual height, and how low they can get.
const POSTURES := {"standing": [1.6, 0.55], "seated": [1.2, 0.75]}
const HANDS: Array[String] = ["left", "right"]
const FRAMES_A_SECOND := 60.0
const ARM := 0.65
## From the eyes, for the right side.
const SHOULDER := Vector3(0.18, -0.22, 0.0)
## No person is symmetrical, and games divide by the difference.
const AT_REST := {"left": Vector3(0.2, -0.41, -0.22), "right": Vector3(0.2, -0.4, -0.25)}
## Nor does a hand get to the very point, from which a thing would lie in no direction.
const UNSTEADINESS := Vector3(0.0003, 0.0002, 0.0004)
## Metres and degrees a second, and the steepest pitch.
const HEAD := Vector3(1.4, 180.0, 85.0)
const HAND := Vector3(1.5, 360.0, 150.0)


class Part:
	var at: Vector3
	var angles := Vector2.ZERO
	## Each is a `Vector3`, or null.
	var target: Variant
	var mark: Variant
	## The ray that is aimed at the mark, in the part's own axes. It runs along its -z.
	var ray := Transform3D.IDENTITY
	var is_moving := false

	func transform() -> Transform3D:
		return Transform3D(Basis.from_euler(Vector3(angles.y, angles.x, 0.0) * PI / 180.0), at)


var parts: Dictionary[String, Part] = {"head": Part.new(), "left": Part.new(), "right": Part.new()}

var _eyes: float
var _lowest: float
var _half_side: float


func _init(posture: String, side: float) -> void:
	_eyes = POSTURES[posture][0]
	_lowest = POSTURES[posture][1]
	_half_side = side / 2.0
	parts.head.at = Vector3.UP * _eyes
	parts.head.target = parts.head.at
	for hand in HANDS:
		parts[hand].at = _beside(hand, AT_REST[hand])


static func angles_of(way: Vector3) -> Vector2:
	var run := Vector2(way.x, way.z).length()
	return Vector2(atan2(-way.x, -way.z), atan2(way.y, run)) * 180.0 / PI


## The nearest place that the head can get to.
func within_bounds(place: Vector3) -> Vector3:
	return place.clamp(
		Vector3(-_half_side, _lowest, -_half_side), Vector3(_half_side, _eyes, _half_side)
	)


func move(name: String, place: Vector3) -> void:
	parts[name].target = place
	if name != "head":
		parts[name].target += UNSTEADINESS
		parts[name].mark = null


func rest(hand: String) -> void:
	parts[hand].target = null
	parts[hand].mark = null


func advance() -> void:
	var head := parts.head
	_advance(head, head.at.move_toward(head.target, HEAD.x / FRAMES_A_SECOND), head.angles, HEAD)
	for name in HANDS:
		var hand := parts[name]
		var shoulder := _beside(name, SHOULDER)
		var is_resting := hand.target == null
		var target: Vector3 = _beside(name, AT_REST[name]) if is_resting else hand.target
		var next := hand.at.move_toward(shoulder.move_toward(target, ARM), HAND.x / FRAMES_A_SECOND)
		var angles := Vector2(head.angles.x, 0.0) if is_resting else hand.angles
		_advance(hand, shoulder.move_toward(next, ARM), angles, HAND)


func _beside(hand: String, offset: Vector3) -> Vector3:
	var own := offset if hand == "right" else offset * Vector3(-1, 1, 1)
	return parts.head.at + own.rotated(Vector3.UP, deg_to_rad(parts.head.angles.x))


func _advance(part: Part, at: Vector3, usual: Vector2, limits: Vector3) -> void:
	var wanted := usual if part.mark == null else _aimed(part, at)
	wanted.x = part.angles.x + wrapf(wanted.x - part.angles.x, -180.0, 180.0)
	wanted.y = clampf(wanted.y, -limits.z, limits.z)
	var angles := part.angles.move_toward(wanted, limits.y / FRAMES_A_SECOND)
	# Single precision leaves a tremor.
	part.is_moving = at.distance_to(part.at) > 1e-5 or angles.distance_to(part.angles) > 1e-3
	if part.is_moving:
		part.at = at
		part.angles = angles


## The angles at which the part's ray goes through its mark.
static func _aimed(part: Part, at: Vector3) -> Vector2:
	var way: Vector3 = part.mark - at
	var trial := Part.new()
	trial.angles = angles_of(way) - angles_of(-part.ray.basis.z)
	# Straight above or below, any yaw will do.
	if Vector2(way.x, way.z).length() < 0.02:
		return Vector2(part.angles.x, trial.angles.y)
	for _round in 0 if part.ray == Transform3D.IDENTITY else 4:
		var ray := trial.transform() * part.ray
		var error := angles_of(way - ray.origin) - angles_of(-ray.basis.z)
		trial.angles += Vector2(wrapf(error.x, -180.0, 180.0), error.y)
	return trial.angles
