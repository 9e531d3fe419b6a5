extends Logger
## Keeps the errors that scripts and the engine log, on any thread. Godot itself only prints them.

## One error fails the test, so a flood of them needn't be kept.
const MOST_KEPT := 20

var ignored: Array[String] = []

var _errors: Array[String] = []
var _mutex := Mutex.new()


func add(error: String) -> void:
	_mutex.lock()
	if _errors.size() < MOST_KEPT and not ignored.any(error.contains):
		_errors.append(error)
	_mutex.unlock()


## The errors since the last call.
func take() -> Array[String]:
	_mutex.lock()
	var taken := _errors
	_errors = []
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
	if error_type == ERROR_TYPE_WARNING:
		return
	var place := "%s:%d, in %s" % [file, line, function]
	# The script that called into the engine says more than the engine's own source file.
	for trace in script_backtraces:
		if error_type != ERROR_TYPE_SCRIPT and not trace.is_empty():
			var caller := trace.get_frame_function(0)
			place = "%s:%d, in %s" % [trace.get_frame_file(0), trace.get_frame_line(0), caller]
	add("%s (%s)" % [code if rationale.is_empty() else rationale, place])
