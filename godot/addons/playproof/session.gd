extends Node
## The game's side of the protocol. It answers requests at the start of a physics tick, when the
## last frame's deferred calls have run, and lets ticks pass only while it owes a frame.

const Adapter := preload("adapter.gd")
const Commands := preload("commands.gd")
const Connection := preload("connection.gd")
const Description := preload("description.gd")
const Entities := preload("entities.gd")
const ErrorLog := preload("error_log.gd")
const Frames := preload("frames.gd")
const UserFolder := preload("user_folder.gd")

const ADAPTER_PATH := "res://playproof_adapter.gd"
## A new scene takes a tick to enter the tree, and its bodies and navigation map another each.
const TICKS_TO_LOAD := 3
const NO_USER_FOLDER := "can't give `user://` an empty folder in PLAYPROOF_SCRATCH"

var _connection := Connection.new()
var _errors := ErrorLog.new()
var _user_folder := UserFolder.new()
var _tree: SceneTree
var _adapter: Adapter
var _description: Dictionary
var _entities: Entities
var _commands: Commands
var _frames: Frames
var _request: Dictionary
var _refused: Array[Dictionary] = []
var _has_ended := false
var _owes_last_reply := false
var _first_scene := ""
var _seed := 0
var _ticks_left := 0
var _time := 0.0


func _init() -> void:
	Engine.print_error_messages = true
	OS.add_logger(_errors)
	var address := OS.get_environment("PLAYPROOF_CONNECT")
	if not _connection.open(address):
		printerr("playproof: can't connect to ", address)
		_end()
	elif _receive_only("hello") and _greet() and _receive_only("reset"):
		seed(_seed)


func _ready() -> void:
	if _has_ended:
		return
	_tree = get_tree()
	# Without a display the window is tiny, and controls would lie outside it.
	if DisplayServer.get_name() == "headless":
		get_tree().root.size = Vector2i(
			ProjectSettings.get_setting("display/window/size/viewport_width"),
			ProjectSettings.get_setting("display/window/size/viewport_height")
		)
	get_tree().root.notification(NOTIFICATION_VP_MOUSE_ENTER)
	_entities = Entities.new(_adapter)
	_commands = Commands.new(_adapter, _entities, _description.actions)
	_frames = Frames.new(_adapter, _entities)
	_first_scene = _adapter.scene if _adapter.scene else get_tree().current_scene.scene_file_path
	_begin_episode()
	# This signal comes even while the tree is paused or the time scale is 0.
	get_tree().physics_frame.connect(_on_tick)
	# A reusable game's first episode has to begin just as its later ones will.
	if _adapter.reusable or _adapter.scene:
		get_tree().physics_frame.connect(_answer, CONNECT_ONE_SHOT)


# The first autoload is freed last, so by now every other node has had its say.
func _notification(what: int) -> void:
	if what != NOTIFICATION_PREDELETE:
		return
	OS.remove_logger(_errors)
	var errors := _errors.take()
	if _owes_last_reply:
		_reply(_last_reply(errors))
	elif _tree != null and not errors.is_empty():
		# The connection has ended, so only the exit status is left to tell it.
		_tree.quit(1)


func _on_tick() -> void:
	# Godot tells loggers nothing while this is off, and a game may have turned it off.
	Engine.print_error_messages = true
	if _time > 0.0 or get_tree().current_scene != null or _request.get("op") == "end":
		_ticks_left -= 1
	if _ticks_left > 0 or _has_ended:
		return
	if _request.get("op") == "end":
		_reply(_last_reply(_errors.take()))
	else:
		_send_frame()
	while _ticks_left <= 0 and _receive():
		_answer()


func _send_frame() -> void:
	var frame := _frames.build(_time, _request.get("truth", false))
	frame.errors = _errors.take()
	frame.refused = _refused
	_refused = []
	# A script that failed to compile has lost its properties, and that is the game's fault.
	if frame.errors.is_empty() and not _entities.mistakes.is_empty():
		_refuse(_entities.mistakes[0], "protocol")
	else:
		_reply({"frame": frame})


func _answer() -> void:
	match _request.get("op"):
		"step":
			_ticks_left = _adapter.ticks_per_step
			_time += float(_ticks_left) / Engine.physics_ticks_per_second
			for refusal in _commands.apply(_request.commands):
				if not _adapter.ignored_errors.any(refusal.why.contains):
					_refused.append(refusal)
		"end":
			_end_episode()
		"reset":
			_commands.release_all()
			# A scene may save as it leaves, which must not reach the next episode.
			get_tree().unload_current_scene()
			if _adapter.reusable and not _user_folder.renew():
				_refuse(NO_USER_FOLDER, "start")
				return
			get_tree().paused = false
			Engine.time_scale = 1.0
			seed(_seed)
			_begin_episode()
			get_tree().change_scene_to_file(_first_scene)
		"screenshot":
			_reply(_screenshot())
		var other:
			_refuse("unknown operation `%s`" % other, "protocol")


func _begin_episode() -> void:
	_frames.forget()
	_adapter.reset(_seed)
	_time = 0.0
	_ticks_left = TICKS_TO_LOAD


## Takes the game down, so that what goes wrong on the way out counts against this episode.
func _end_episode() -> void:
	if _adapter.reusable:
		_commands.release_all()
		get_tree().unload_current_scene()
		# One tick lets the scene's deferred calls run.
		_ticks_left = 1
	else:
		_owes_last_reply = true
		_end()


func _last_reply(errors: Array[String]) -> Dictionary:
	return {} if errors.is_empty() else {"error": "\n".join(errors)}


func _greet() -> bool:
	var obstacle := _obstacle() if _user_folder.renew() else NO_USER_FOLDER
	if not obstacle.is_empty():
		return _refuse(obstacle, "start")
	var script: GDScript = load(ADAPTER_PATH) if ResourceLoader.exists(ADAPTER_PATH) else Adapter
	_adapter = script.new() as Adapter if script != null and script.can_instantiate() else null
	var mistakes := _errors.take()
	if _adapter == null:
		mistakes.append("it has to compile, and extend res://addons/playproof/adapter.gd")
		return _refuse("%s: %s" % [ADAPTER_PATH, mistakes[0]], "start")
	_adapter.name = "Adapter"
	add_child(_adapter)
	_errors.ignored = _adapter.ignored_errors
	var parameters := Description.parameters(_adapter)
	for parameter in parameters:
		if parameter.name in _request.get("parameters", {}):
			var value: Variant = _request.parameters[parameter.name]
			if parameter.type == "int" and value is float and absf(value) > Commands.LARGEST_EXACT:
				mistakes.append("`%s` is past 2^53, which Godot would round" % parameter.name)
			_adapter.set(parameter.name, value)
	mistakes.append_array(Description.mistakes(_adapter))
	if not _adapter.scene.is_empty() and not ResourceLoader.exists(_adapter.scene):
		return _refuse("there is no scene `%s`" % _adapter.scene, "start")
	if not mistakes.is_empty():
		return _refuse("%s: %s" % [ADAPTER_PATH, "; ".join(mistakes)], "start")
	_description = Description.of(_adapter).merged({"parameters": parameters})
	var token := OS.get_environment("PLAYPROOF_TOKEN")
	_reply({"protocol": 1, "description": _description}.merged({"token": token} if token else {}))
	return true


## Why an error could hang the game or go unnoticed, or "".
func _obstacle() -> String:
	if not OS.is_debug_build():
		return "a release export doesn't report most script errors: test a debug export"
	if EngineDebugger.is_active():
		return "Godot's debugger would wait at the first error: leave out -d and --remote-debug"
	for setting in ProjectSettings.get_property_list():
		var path: String = setting.name
		if path == "autoload/Playproof":
			break
		if path.begins_with("autoload/"):
			return "move the autoload `Playproof` above `%s`, to hear its errors" % path.get_file()
	return ""


func _screenshot() -> Dictionary:
	if not _description.screenshots:
		return {}
	RenderingServer.force_draw(false)
	var picture := get_tree().root.get_texture().get_image()
	return {"png": Marshalls.raw_to_base64(picture.save_png_to_buffer())}


func _receive_only(operation: String) -> bool:
	while _receive():
		if _request.get("op") == operation:
			return true
		_refuse("expected `%s`, and got `%s`" % [operation, _request.get("op")], "protocol")
	return false


func _receive() -> bool:
	var line := "" if _has_ended else _connection.receive()
	if line.is_empty():
		return _end()
	var request: Variant = JSON.parse_string(line)
	_request = request if request is Dictionary else {}
	if _request.get("op") == "reset":
		# Godot reads every JSON number as a float, which would round a large seed.
		_seed = 0
		for digit in RegEx.create_from_string(r'"seed"\s*:\s*(\d+)').search(line).get_string(1):
			_seed = _seed * 10 + digit.to_int()
	return true


func _reply(reply: Dictionary) -> void:
	_connection.send(reply.merged({"id": int(_request.id)} if "id" in _request else {}))


func _refuse(why: String, fault: String) -> bool:
	_reply({"error": why, "fault": fault})
	return _end()


func _end() -> bool:
	_has_ended = true
	(Engine.get_main_loop() as SceneTree).quit()
	return false
