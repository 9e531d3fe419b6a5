extends RefCounted
## Answers `hello`: loads the adapter if there is one, and decides how the game is observed.

const Adapter := preload("adapter.gd")
const Commands := preload("commands.gd")
const Description := preload("description.gd")
const Discovery := preload("discovery.gd")
const ErrorLog := preload("error_log.gd")
const Native := preload("native.gd")
const Survey := preload("survey.gd")
const Watches := preload("watches.gd")

const ADAPTER_PATH := "res://playproof_adapter.gd"
const GUARDS: Array[String] = ["network", "programs", "browser"]
const XR_PARAMETERS: Array[Dictionary] = [
	{"name": "xr", "type": "bool", "default": false},
	{"name": "posture", "type": "text", "choices": ["standing", "seated"], "default": "standing"},
	{"name": "play_area", "type": "float", "range": [0, 100], "default": 6.0},
]

## A hash of the game's files. It is "" unless `game godot` has made this copy of them.
var version := OS.get_environment("PLAYPROOF_GAME_VERSION")
var adapter: Adapter
var watches: Watches
## It is null where the adapter says what there is to see.
var discovery: Discovery
## Where an adapter says how to walk but gives no map, this helps the pilot.
var guide: Discovery
## It is null unless the test asks for one.
var headset: RefCounted
var description: Dictionary
## Those of `GUARDS` that the test hasn't lifted.
var guards: Array[String] = []
## Whether a script quits with a status.
var may_fail_on_exit := false


## Gives the reason why the game can't be tested, or "".
func prepare(hello: Dictionary, errors: ErrorLog) -> String:
	var given: Dictionary = hello.get("parameters", {})
	var obstacle := _obstacle()
	if is_same(given.get("xr"), true) and not ClassDB.class_exists("OpenXRInterface"):
		return "this build of Godot has no OpenXR module, which `xr = true` needs"
	if obstacle.is_empty():
		obstacle = _load_adapter(errors)
	if not obstacle.is_empty():
		return obstacle
	var parameters := Description.parameters(adapter)
	var mistakes := _set_parameters(parameters, given) + Description.mistakes(adapter)
	if not adapter.scene.is_empty() and not ResourceLoader.exists(adapter.scene):
		return "there is no scene `%s`" % adapter.scene
	if not mistakes.is_empty():
		return "%s: %s" % [ADAPTER_PATH, "; ".join(mistakes)]
	for guard in [] if version.is_empty() else GUARDS:
		parameters.append({"name": "allow_" + guard, "type": "bool", "default": false})
		if not given.get("allow_" + guard, false):
			guards.append(guard)
	watches = Watches.new(hello.get("watch", {}), errors)
	var survey := Survey.new()
	if not version.is_empty():
		parameters.append_array(XR_PARAMETERS)
		_set_up_xr(given, survey)
	_describe(survey)
	description.parameters = parameters
	# A scene that isn't UTF-8, say, will be heard of if it is ever loaded.
	errors.take()
	return ""


## Keeps a game that `game godot` has started from changing anything outside its scratch folder.
func shut_in(home: String) -> void:
	if version.is_empty():
		return
	for variable: String in ["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"]:
		OS.set_environment(variable, home)
	OS.unset_environment("LD_PRELOAD")
	Native.ask("guard files", OS.get_environment("PLAYPROOF_SCRATCH"), home.path_join("overlay"))
	for guard in guards:
		Native.ask("guard", guard)


## A fork can't take along another program, a real connection, a window or the threads of .NET.
func allows_forks() -> bool:
	if DisplayServer.get_name() != "headless" or ClassDB.class_exists("CSharpScript"):
		return false
	return guide != null if version.is_empty() else guards == GUARDS


## The engine crashes as it ends if it still has an XR interface whose script is gone.
static func take_down_xr() -> void:
	var own := XRServer.find_interface("OpenXR")
	if own is XRInterfaceExtension:
		XRServer.primary_interface = null
		XRServer.remove_interface(own)


static func window_size() -> Vector2i:
	return Vector2i(
		ProjectSettings.get_setting("display/window/size/viewport_width"),
		ProjectSettings.get_setting("display/window/size/viewport_height")
	)


## The scripts for XR are loaded only here, since they take time and need Godot's OpenXR module.
func _set_up_xr(given: Dictionary, survey: Survey) -> void:
	var folder := (get_script() as GDScript).resource_path.get_base_dir()
	if is_same(given.get("xr"), true):
		var side: Variant = given.get("play_area")
		headset = load(folder.path_join("xr_headset.gd")).new(
			str(given.get("posture")), side if side is float else XR_PARAMETERS[2].default
		)
		survey.is_3d = true
	elif survey.mentions("OpenXRInterface"):
		# The copy's scripts expect this class, with a headset or without.
		load(folder.path_join("xr_runtime.gd")).new().install()


func _describe(survey: Survey) -> void:
	may_fail_on_exit = (
		survey.is_partial or survey.uses(r"\bquit(?:\.bind|\.call_deferred)?\(\s*[^\s)0]")
	)
	if adapter.sight <= 0.0:
		adapter.sight = 15.0 if survey.is_3d else window_size().length()
	if version.is_empty():
		adapter.agents_with_bodies = adapter.agents.filter(survey.has_group)
	var has_map := adapter.speed > 0.0 and adapter.has_mesh and survey.mentions("NavigationRegion")
	var is_discovered := not version.is_empty() and not has_map and adapter.agents.size() == 1
	is_discovered = is_discovered or headset != null
	if is_discovered:
		adapter.speed = 0.0
		adapter.stick = []
	description = Description.of(adapter)
	description.game_fields.merge(watches.game_fields(), true)
	if not version.is_empty():
		description.actions.merge(Description.inputs().merged(adapter.actions, true), true)
		description.merge({"version": version, "reusable": false}, true)
		adapter.reusable = false
	if is_discovered:
		discovery = Discovery.new(adapter, survey, watches, headset)
		discovery.describe(description)
	elif Description.needs_pilot(adapter):
		guide = Discovery.new(adapter, survey, watches)
		guide.add_controls(description, true)


func _load_adapter(errors: ErrorLog) -> String:
	# A pack's adapter would extend a copy of the addon that isn't this one.
	var is_in_project := (Adapter as GDScript).resource_path.begins_with("res://addons/playproof/")
	var is_there := is_in_project and ResourceLoader.exists(ADAPTER_PATH)
	var script: GDScript = load(ADAPTER_PATH) if is_there else Adapter
	adapter = script.new() as Adapter if script != null and script.can_instantiate() else null
	var mistakes := errors.take()
	if adapter == null:
		mistakes.append("it has to compile, and extend res://addons/playproof/adapter.gd")
	if not mistakes.is_empty():
		return "%s: %s" % [ADAPTER_PATH, mistakes[0]]
	adapter.name = "Adapter"
	errors.ignored = adapter.ignored_errors
	return ""


func _set_parameters(parameters: Array[Dictionary], given: Dictionary) -> Array[String]:
	var mistakes: Array[String] = []
	for parameter in parameters:
		if parameter.name in given:
			var value: Variant = given[parameter.name]
			if parameter.type == "int" and value is float and absf(value) > Commands.LARGEST_EXACT:
				mistakes.append("`%s` is past 2^53, which Godot would round" % parameter.name)
			adapter.set(parameter.name, value)
	return mistakes


## Why an error could hang the game or go unnoticed, or "".
func _obstacle() -> String:
	if not OS.is_debug_build():
		return "a release export doesn't report most script errors: test a debug export"
	if EngineDebugger.is_active():
		return "Godot's debugger would wait at the first error: leave out -d and --remote-debug"
	for setting in ProjectSettings.get_property_list() if version.is_empty() else []:
		var path: String = setting.name
		if path == "autoload/Playproof":
			break
		if path.begins_with("autoload/"):
			return "move the autoload `Playproof` above `%s`, to hear its errors" % path.get_file()
	return ""
