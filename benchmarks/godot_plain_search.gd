extends SceneTree
## The baseline of godot_search.py: Go-Explore with cells of 16 pixels and inputs held for 8 ticks.
## It goes back by reloading the level and replaying, and prints the ticks that winning took.
## Two habits make it a fair rival: it keeps its direction for a while, as a long jump needs, and
## keeps only cells where the player stands.

const INPUTS: Array[String] = ["move_left", "move_right", "jump", "use"]
const HOLD := 8
const MOVES_A_TRY := 20
const TURN_CHANCE := 0.2
const MOST_TICKS := 2_000_000

var _ticks := 0


func _initialize() -> void:
	seed(OS.get_cmdline_user_args()[0].to_int())
	var has_won := await _search()
	print("ticks " if has_won else "no win in ", _ticks)
	quit(0 if has_won else 1)


func _search() -> bool:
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
		var deaths: int = root.get_node("Game").deaths
		var direction := randi() % 3
		for move in MOVES_A_TRY:
			direction = randi() % 3 if randf() < TURN_CHANCE else direction
			way.append(direction | (randi() % 4) << 2)
			await _play(way[-1], HOLD)
			if root.get_node("Game").won:
				return true
			if root.get_node("Game").deaths > deaths:
				break
			var player: CharacterBody2D = current_scene.get_node("Player")
			var at: Vector2i = (player.position / 16.0).floor()
			var cell := Vector3i(at.x, at.y, int(current_scene.has_node("Gate")))
			if player.is_on_floor() and (cell not in ways or way.size() < ways[cell].size()):
				ways[cell] = way.duplicate()
	return false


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
