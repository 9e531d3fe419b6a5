extends "res://addons/playproof/adapter.gd"
## Lets a test make the example game do odd things.

@export var is_reusable := false:
	set(value):
		reusable = value
@export var words := ""
@export var level := 1

var seed_text := ""
var die := 0
var ticks := 0
var frames := 0
var taps := 0
var confirmed := false
var oddity := 0.0


func _init() -> void:
	stick = ["left", "right", "forward", "back"]
	speed = 4.0
	radius = 0.4
	kinds = {"button": {"operated_by": "remove"}, "flag": {}, "text": {"fields": {"text": "text"}}}
	events = ["removed"]
	ignored_errors = ["known to be harmless"]
	actions = {"provoke": [{"name": "what", "type": "text"}]}
	game_fields = {"seed_text": "text", "words": "text", "confirmed": "bool", "oddity": "float"}
	for counter: String in ["die", "ticks", "frames", "taps", "level"]:
		game_fields[counter] = "int"
	process_mode = PROCESS_MODE_ALWAYS


func _physics_process(_delta: float) -> void:
	ticks += 1
	taps += int(Input.is_action_just_pressed("use"))


func _process(_delta: float) -> void:
	frames += int(Input.is_action_just_pressed("use"))


func reset(episode_seed: int) -> void:
	seed_text = String.num_uint64(episode_seed)
	die = randi()
	ticks = 0
	taps = 0
	frames = 0


func remove(_body: Node, target: Node) -> void:
	target.queue_free()
	report("removed")


func provoke(_body: Node, what: String) -> void:
	var scene := get_tree().current_scene
	match what:
		"pause":
			get_tree().paused = true
			Engine.time_scale = 0.0
		"slow":
			Engine.time_scale = 0.5
		"warning":
			push_warning("only a warning")
			push_error("this is known to be harmless")
		"deferred":
			scene.get_node.call_deferred("Nowhere")
		"thread":
			WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(_complain))
		"quit":
			get_tree().quit()
		"odd values":
			words = "a" + char(1) + char(11) + "\\v\n"
			oddity = -INF
		"cover":
			var cover := ColorRect.new()
			cover.name = "Curtain"
			cover.size = Vector2(4000, 4000)
			get_tree().root.add_child(cover)
		"dialog":
			var dialog := ConfirmationDialog.new()
			dialog.confirmed.connect(func() -> void: confirmed = true)
			scene.add_child(dialog)
			dialog.popup_centered()
		"expose":
			scene.get_node("Banner").add_to_group("text")


func _complain() -> void:
	push_error("a worker failed")
