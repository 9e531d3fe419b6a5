extends RefCounted
## Tells when one frame has ended and the next hasn't begun, and lets virtual time pass.
##
## That is when Godot hands out a real device's events, and scripts get no call then. So an event
## of our own is queued in each frame, and taken out again before the game sees it.

signal frame_ended

const Native := preload("native.gd")

const FIRST_DATE := 1_735_689_600
const SECONDS_A_YEAR := 365 * 24 * 3600

## Whether `Time`, `randomize()` and sounds follow the frames.
var is_virtual := Native.does("start")
## The game time since the start, in seconds, whatever the time scale and even in a pause.
var time := 0.0
## How many frames a second has, where Playproof chose that. Otherwise 0, and ticks are counted.
var frame_rate := OS.get_environment("PLAYPROOF_FRAME_RATE").to_int()

var _marker := InputEventShortcut.new()
var _marked_frame := -1
var _ticks := 0
var _frames := 0
var _microseconds := 0
var _root: Window


func _init() -> void:
	if is_virtual:
		Native.ask("align", Time.get_ticks_usec())
	else:
		printerr("playproof: the game's sounds and `Time` follow the real clock here")


## `randomize()` reads the date, so that has to differ between seeds.
func set_date(episode_seed: int) -> void:
	if is_virtual:
		Native.ask(
			"date", FIRST_DATE + str(episode_seed).md5_text().left(8).hex_to_int() % SECONDS_A_YEAR
		)


func start(tree: SceneTree) -> void:
	_root = tree.root
	# At a free frame rate, a step could otherwise have more ticks than it should.
	Engine.max_physics_steps_per_frame = (
		1 if frame_rate == 0 else Engine.max_physics_steps_per_frame
	)
	DisplayServer.window_set_input_event_callback(_on_input)
	# This signal comes even while the tree is paused or the time scale is 0.
	tree.process_frame.connect(_mark)


func _mark() -> void:
	_marked_frame = Engine.get_process_frames()
	var was_accumulating := Input.use_accumulated_input
	Input.use_accumulated_input = true
	Input.parse_input_event(_marker)
	Input.use_accumulated_input = was_accumulating


func _on_input(event: InputEvent) -> void:
	if event != _marker:
		_root.window_input.emit(event)
		_root.push_input(event)
	elif Engine.get_process_frames() == _marked_frame:
		# The game has flushed the queue itself.
		_mark.call_deferred()
	else:
		_advance()
		frame_ended.emit()


func _advance() -> void:
	_frames += 1
	var ticks := Engine.get_physics_frames()
	if frame_rate > 0:
		time = float(_frames) / frame_rate
	else:
		time += float(ticks - _ticks) / Engine.physics_ticks_per_second
	_ticks = ticks
	var microseconds := roundi(time * 1e6)
	Native.pass_time(microseconds - _microseconds)
	_microseconds = microseconds
