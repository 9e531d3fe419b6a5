extends Node
## The game's side of the protocol. It answers requests between two frames, and lets frames pass
## only while it has steps to play. Once the game has quit, it goes on answering as it is freed.

## What is to be sent once all steps have been played.
enum Debt { NOTHING, FRAME, DONE, ERRORS }

const Clock := preload("clock.gd")
const Commands := preload("commands.gd")
const Connection := preload("connection.gd")
const Entities := preload("entities.gd")
const ErrorLog := preload("error_log.gd")
const FirstScene := preload("first_scene.gd")
const Frames := preload("frames.gd")
const Native := preload("native.gd")
const OnScreen := preload("on_screen.gd")
const Setup := preload("setup.gd")
const Snapshots := preload("snapshots.gd")
const UserFolder := preload("user_folder.gd")

## A scene's bodies and its navigation map take a tick each to be there.
const TICKS_TO_LOAD := 2
const MOST_SNAPSHOTS := 256
const NO_USER_FOLDER := "can't give `user://` an empty folder in PLAYPROOF_SCRATCH"

var _connection := Connection.new()
var _errors := ErrorLog.new()
var _user_folder := UserFolder.new()
var _setup := Setup.new()
var _clock := Clock.new()
var _tree: SceneTree = Engine.get_main_loop()
## It is null where forks don't work.
var _snapshots: Snapshots
var _first_scene: FirstScene
var _on_screen: OnScreen
## It is null where the game is discovered.
var _entities: Entities
var _commands: Commands
## A `Frames` or a `Discovery`.
var _frames: RefCounted
var _request: Dictionary
var _debt := Debt.FRAME
## The steps to play, as `skip` gives them, the next one last.
var _steps: Array = []
var _refused: Array[Dictionary] = []
## The number of the tick, or else the frame, until which the game runs.
var _until := 0
var _is_loading := true
var _seed := 0
var _time := 0.0
## The time scale, and whether the tree is paused, as the autoloads left them.
var _first_pace := [1.0, false]
var _scene: Node
## What the watches read as the game quit.
var _last_reading := {}
var _has_quit := false
## Whether nothing more is to be received.
var _has_ended := false


func _init() -> void:
	name = "PlayproofSession"
	_errors.start(_tree)
	var address := OS.get_environment("PLAYPROOF_CONNECT")
	# Neither a second copy of the addon nor a program that the game starts may take part.
	OS.unset_environment("PLAYPROOF_CONNECT")
	if not _connection.open(address):
		printerr("playproof: can't connect to ", address)
		_end()
	elif _receive_only("hello") and _greet() and _receive_only("reset"):
		_begin_process()


func _enter_tree() -> void:
	if _has_ended:
		return
	_first_scene.step_aside(_tree)
	# Without a display the window is tiny, and controls would lie outside it.
	if DisplayServer.get_name() == "headless":
		_tree.root.size = Setup.window_size()
		_on_screen = null if _setup.version.is_empty() else OnScreen.new(_tree)


func _ready() -> void:
	if _has_ended:
		return
	var adapter := _setup.adapter
	_tree.root.notification(NOTIFICATION_VP_MOUSE_ENTER)
	_entities = Entities.new(adapter) if _setup.discovery == null else null
	_frames = (
		Frames.new(adapter, _entities, _setup.guide)
		if _setup.discovery == null
		else _setup.discovery
	)
	var census: RefCounted = _entities if _setup.discovery == null else _setup.discovery.census
	_setup.watches.start(census)
	_commands = Commands.new(adapter, census, _setup.description.actions)
	_commands.discovery = _setup.discovery
	_clock.start(_tree)
	_clock.frame_ended.connect(_on_frame_ended)
	_begin_episode()
	_scene = _tree.current_scene
	for autoload in _tree.root.get_children():
		if autoload != _scene:
			autoload.ready.connect(func() -> void: _first_pace = [Engine.time_scale, _tree.paused])
	# A reusable game's first episode has to begin just as its later ones will.
	if adapter.reusable:
		_tree.physics_frame.connect(_reload, CONNECT_ONE_SHOT)


# Every other node has left the tree by now, and none has been freed.
func _exit_tree() -> void:
	if _has_ended or _frames == null:
		return
	var errors := _errors.take()
	_setup.watches.add_to(_last_reading, _scene if is_instance_valid(_scene) else null)
	_errors.listen()
	errors.map(_errors.add)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_on_freed()


## Every other node has had its say by now.
func _on_freed() -> void:
	_has_quit = true
	if _frames == null and not _has_ended:
		_refuse("the game didn't start: %s" % "\n".join(_errors.take()), "start")
	if not _has_ended and _snapshots != null and _setup.may_fail_on_exit:
		var status := Native.ask("try exit").to_int()
		if status < 0:
			OS.remove_logger(_errors)
			return
		if status > 0:
			_refuse("the game exited with status %d" % status, "crash")
	# With forks, this process can still hand over to the next episode.
	_has_ended = _has_ended and not (_debt == Debt.ERRORS and _snapshots != null)
	if _has_ended and _debt == Debt.ERRORS:
		_pay()
	_serve()
	OS.remove_logger(_errors)
	Setup.take_down_xr()
	if _frames != null and not _errors.take().is_empty():
		# The connection has ended, so only the exit status is left to tell it.
		_tree.quit(1)
	elif _snapshots != null:
		Native.ask("exit")


func _greet() -> bool:
	var obstacle := _setup.prepare(_request, _errors) if _user_folder.renew() else NO_USER_FOLDER
	if not obstacle.is_empty():
		return _refuse(obstacle, "start")
	add_child(_setup.adapter)
	_first_scene = FirstScene.new(_setup.adapter.scene)
	var description := _setup.description
	_setup.shut_in(_user_folder.home)
	if _setup.allows_forks():
		var snapshots := Snapshots.new(_user_folder)
		_snapshots = snapshots if snapshots.start() else null
	if _snapshots != null:
		_setup.adapter.reusable = false
		description.merge({"saves": true, "reusable": true, "most_snapshots": MOST_SNAPSHOTS}, true)
	var token := OS.get_environment("PLAYPROOF_TOKEN")
	_reply({"protocol": 1, "description": description}.merged({"token": token} if token else {}))
	return true


## Runs before any script of the game, and again in each process that starts afresh.
func _begin_process() -> void:
	var note := {} if _snapshots == null else _snapshots.keep_fresh(_seed)
	if "id" in note:
		_request = {"id": note.id}
		_seed = note.seed
	if "steps" in note:
		_plan(note.steps, Debt.DONE)
	seed(_seed)
	# A server's certificate is good only on the real date.
	if _setup.version.is_empty() or "network" in _setup.guards:
		_clock.set_date(_seed)


## Call it as the first autoload is added to the root, when all of them have been made.
func on_autoloads_made() -> void:
	if not _has_ended:
		_first_scene.stand_in(_setup.adapter.reusable)


func _begin_episode() -> void:
	_frames.forget()
	_setup.adapter.reset(_seed)
	_time = 0.0
	_is_loading = true


func _reload() -> void:
	_commands.release_all()
	# A scene may save as it leaves, which must not reach the next episode.
	_tree.unload_current_scene()
	if not _user_folder.renew():
		_refuse(NO_USER_FOLDER, "start")
		return
	Engine.time_scale = _first_pace[0]
	_tree.paused = _first_pace[1]
	seed(_seed)
	_clock.set_date(_seed)
	_begin_episode()
	_tree.change_scene_to_file(_first_scene.path)


func _count() -> int:
	return Engine.get_physics_frames() if _entities != null else Engine.get_process_frames()


func _on_frame_ended() -> void:
	if _has_ended:
		return
	if _on_screen != null:
		_errors.listen()
		_on_screen.update()
	_scene = _tree.current_scene
	# What goes wrong in looking is not the game's fault.
	Engine.print_error_messages = false
	_frames.follow()
	_errors.listen()
	if _is_loading and _setup.headset != null and _setup.headset.is_starting():
		return
	if _is_loading:
		_is_loading = false
		_until = _count() + TICKS_TO_LOAD - int(not _setup.adapter.reusable)
	if _count() >= _until:
		_serve()


## Returns when the game has to run, or has ended.
func _serve() -> void:
	while not _has_ended:
		if not _steps.is_empty():
			_begin_step(_next_planned())
			if not _has_quit:
				return
		elif _debt != Debt.NOTHING:
			_pay()
		elif _receive() and _answer():
			return


func _next_planned() -> Dictionary:
	_steps[-1].repeat -= 1
	var step: Dictionary = _steps[-1] if _steps[-1].repeat > 0 else _steps.pop_back()
	return step.get("commands", {})


func _begin_step(commands: Dictionary) -> void:
	if _snapshots != null:
		_snapshots.note_step(commands)
	var ticks := 1 if _entities == null else _setup.adapter.ticks_per_step
	_time += (
		float(ticks) / (_clock.frame_rate if _entities == null else Engine.physics_ticks_per_second)
	)
	if _has_quit:
		return
	if _debt == Debt.DONE and _entities != null:
		# Agents learn by looking, so a replay has to look too.
		_frames.build(_time, {})
	_until = _count() + ticks
	_frames.begin_step()
	_refused.clear()
	for refusal in _commands.apply(commands):
		if not _setup.adapter.ignored_errors.any(refusal.why.contains):
			_refused.append(refusal)


func _pay() -> void:
	var debt := _debt
	_debt = Debt.NOTHING
	if debt == Debt.FRAME:
		_send_frame()
		return
	var errors := _errors.take()
	if debt == Debt.DONE:
		if _entities != null and not _has_quit:
			_frames.build(_time, {})
		_start_anew()
		_reply({})
	else:
		_reply({} if errors.is_empty() else {"error": "\n".join(errors)})


func _send_frame() -> void:
	var errors: Array = _errors.take() if _errors.has_any else []
	var frame: Dictionary = _frames.after_quit() if _has_quit else _frames.build(_time, _request)
	if _has_quit:
		frame.get_or_add("fields", {}).merge(_last_reading.get("fields", {}), true)
		frame.won = frame.get("won", false) or _last_reading.get("won", false)
		frame.merge({"over": true, "time": _time}, true)
	if _errors.has_any:
		errors.append_array(_errors.take())
	if _entities != null and not _has_quit:
		_setup.watches.add_to(frame, _scene)
		_errors.listen()
	if errors or _refused or _setup.watches.unread:
		frame = frame.merged(
			{"errors": errors, "refused": _refused, "unread": _setup.watches.unread}
		)
	if errors and _setup.discovery != null and "insight" not in frame:
		frame.insight = _setup.discovery.last_insight()
	# A script that failed to compile has lost its properties, and that is the game's fault.
	if errors.is_empty() and _entities != null and not _entities.mistakes.is_empty():
		_refuse(_entities.mistakes[0], "protocol")
	else:
		_connection.send_frame(int(_request.id), frame)
	_refused.clear()


## The tester has forgotten the last frame.
func _start_anew() -> void:
	if _setup.discovery != null:
		_setup.discovery.is_whole = true


func _plan(steps: Array, debt: Debt) -> void:
	_steps = steps.filter(func(step: Dictionary) -> bool: return step.repeat > 0)
	_steps.reverse()
	_debt = debt


## Tells whether the game has to run before anything else is done.
func _answer() -> bool:
	var snapshot := str(int(_request.snapshot)) if "snapshot" in _request else "0"
	match _request.get("op"):
		"step":
			_debt = Debt.FRAME
			_begin_step(_request.get("commands", {}))
			return not _has_quit
		"skip":
			_plan(_request.steps, Debt.DONE)
		"end":
			return _end_episode()
		"reset" when _snapshots != null:
			_snapshots.reset(_request.id, _seed)
			_refuse("the game's first state has been lost", "start")
		"reset" when not _has_quit:
			_debt = Debt.FRAME
			_reload()
			return true
		"save" when _snapshots != null:
			var note := _snapshots.save(snapshot)
			if "id" in note:
				_request.id = note.id
				_start_anew()
			_reply({})
		"restore" when _snapshots != null:
			_snapshots.restore(snapshot, _request.id)
			_refuse("there is no snapshot %s" % snapshot, "protocol")
		"free" when _snapshots != null:
			_snapshots.forget(
				_request.snapshots.map(func(it: float) -> String: return str(int(it)))
			)
			_reply({})
		"screenshot":
			_reply(_screenshot())
		var other:
			_refuse("unknown operation `%s`" % other, "protocol")
	return false


## Takes the game down, so that what goes wrong on the way out counts against this episode.
func _end_episode() -> bool:
	if _has_quit and _setup.adapter.reusable:
		# With no reply, the tester waits for the exit, and starts the next episode in a new process.
		_connection.keep_until_exit()
		return _end()
	_debt = Debt.ERRORS
	if _has_quit:
		return false
	if _setup.adapter.reusable:
		_commands.release_all()
		_tree.unload_current_scene()
		# One tick lets the scene's deferred calls run.
		_until = _count() + 1
	else:
		_end()
	return true


func _screenshot() -> Dictionary:
	if not _setup.description.screenshots or _has_quit:
		return {}
	RenderingServer.force_draw(false)
	var picture := _tree.root.get_texture().get_image()
	return {"png": Marshalls.raw_to_base64(picture.save_png_to_buffer())}


func _receive_only(operation: String) -> bool:
	while _receive():
		if _request.get("op") == operation:
			return true
		_refuse("expected `%s`, and got `%s`" % [operation, _request.get("op")], "protocol")
	return false


func _receive() -> bool:
	_request = {} if _has_ended else _connection.receive()
	_seed = _request.get("seed", _seed)
	return not _request.is_empty() or _end()


func _reply(reply: Dictionary) -> void:
	if "id" in _request:
		reply.id = int(_request.id)
	_connection.send(reply)


func _refuse(why: String, fault: String) -> bool:
	_reply({"error": why, "fault": fault})
	_debt = Debt.NOTHING
	return _end()


func _end() -> bool:
	_has_ended = true
	# Before the first episode there is nothing to hear, and the game had better not start.
	if _frames == null:
		Native.ask("exit")
	if not _has_quit:
		_tree.quit()
	return false
