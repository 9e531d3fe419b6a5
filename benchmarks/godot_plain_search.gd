extends SceneTree
## The baseline of godot_search.py: Go-Explore with cells of 16 pixels and inputs held for 8 ticks.
## It goes back by reloading the level and replaying, and prints the ticks that winning took.

const INPUTS: Array[String] = ["move_left", "move_right", "jump", "use"]
const HOLD := 8
const MOVES_A_TRY := 20
const MOST_TICKS := 400_000

var _ticks := 0


func _initialize() -> void:
	seed(OS.get_cmdline_user_args()[0].to_int())
	await _search()
	print("ticks ", _ticks)
	quit()


func _search() -> void:
	var ways := {Vector3i.ZERO: []}
	var visits := {}
	while _ticks < MOST_TICKS:
		var weight := func(cell: Vector3i) -> float: return 1.0 / sqrt(visits.get(cell, 0) + 1.0)
		var dice := RandomNumberGenerator.new()
		dice.seed = randi()
		var start: Vector3i = ways.keys()[dice.rand_weighted(ways.keys().map(weight))]
		visits[start] = visits.get(start, 0) + 1
		var way: Array = ways[start].duplicate()
		await _play(0, 0)
		change_scene_to_file("res://level.tscn")
		await scene_changed
		for chord: int in way:
			await _play(chord, HOLD)
		for move in MOVES_A_TRY:
			way.append(randi() % (1 << INPUTS.size()))
			await _play(way[-1], HOLD)
			if root.get_node("Game").won:
				return
			var at: Vector2i = (current_scene.get_node("Player").position / 16.0).floor()
			var cell := Vector3i(at.x, at.y, int(current_scene.has_node("Gate")))
			if cell not in ways or way.size() < ways[cell].size():
				ways[cell] = way.duplicate()


func _play(chord: int, ticks: int) -> void:
	for place in INPUTS.size():
		var event := InputEventAction.new()
		event.action = INPUTS[place]
		event.pressed = chord & (1 << place) != 0
		if event.pressed != Input.is_action_pressed(event.action):
			Input.parse_input_event(event)
	for tick in maxi(ticks, 1):
		await process_frame
	_ticks += ticks
