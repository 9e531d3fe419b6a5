extends Logger
## Keeps the errors that scripts and the engine log, on any thread. Godot itself only prints them.

const Native := preload("native.gd")

## One error fails the test, so a flood of them needn't be kept.
const MOST_KEPT := 20
## The engine's source files that complain when the game is kept offline.
const OF_NETWORK: Array[String] = [
	"/ip", "_peer", "socket", "http_", "modules/enet", "modules/mbedtls", "modules/upnp"
]

var ignored: Array[String] = []
## Whether `take` has anything to give.
var has_any := false

var _errors: Array[String] = []
var _mutex := Mutex.new()
var _is_headless := DisplayServer.get_name() == "headless"


func start(tree: SceneTree) -> void:
	OS.add_logger(self)
	listen()
	tree.physics_frame.connect(listen)
	tree.process_frame.connect(listen)


## Godot tells loggers nothing while this is off, and a game may have turned it off.
func listen() -> void:
	Engine.print_error_messages = true


func add(error: String) -> void:
	_mutex.lock()
	if _errors.size() < MOST_KEPT and not ignored.any(error.contains):
		_errors.append(error)
		has_any = true
	_mutex.unlock()


## The errors since the last call.
func take() -> Array[String]:
	_mutex.lock()
	var taken := _errors
	_errors = []
	has_any = false
	_mutex.unlock()
	return taken


func _log_error(
	function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	script_backtraces: Array[ScriptBacktrace]
) -> void:
	if error_type == ERROR_TYPE_WARNING or _comes_of_testing(file, rationale):
		return
	var place := "%s:%d, in %s" % [file, line, function]
	# The script that called into the engine says more than the engine's own source file.
	for trace in script_backtraces:
		if error_type != ERROR_TYPE_SCRIPT and not trace.is_empty():
			var caller := trace.get_frame_function(0)
			place = "%s:%d, in %s" % [trace.get_frame_file(0), trace.get_frame_line(0), caller]
	add("%s (%s)" % [code if rationale.is_empty() else rationale, place])


## Whether a player would never meet it, since they have a display and a network.
func _comes_of_testing(file: String, message: String) -> bool:
	if not (file.ends_with(".cpp") or file.ends_with(".h")):
		return false
	if _is_headless and ("/dummy/" in file or message.containsn("by this display server")):
		return true
	return OF_NETWORK.any(file.contains) and Native.does("was refused")
