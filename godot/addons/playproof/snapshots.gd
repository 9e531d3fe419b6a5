extends RefCounted
## Going back: by a fork where that is a true copy, and else by replay from the start.
##
## A function that saves returns again in each process that is restored from it, with a note of
## what that one has to do: {"id": the request to answer, and perhaps "seed" and "steps" to play}.

const Native := preload("native.gd")
const UserFolder := preload("user_folder.gd")

const FRESH := "fresh"

var _folder := OS.get_environment("PLAYPROOF_SCRATCH").path_join("snapshots")
var _user_folder: UserFolder
var _seed := 0
## The episode's steps so far, as `skip` gives them.
var _steps: Array[Dictionary] = []


func _init(user_folder: UserFolder) -> void:
	_user_folder = user_folder


## Tells whether forks work. A thread that the library doesn't know would be missing in them.
func start() -> bool:
	return DirAccess.make_dir_absolute(_folder) == OK and Native.does("start forks", _folder)


## Saves the process before any of the game's scripts has run. Each later episode starts from that.
func keep_fresh(episode_seed: int) -> Dictionary:
	var note := _fork(FRESH)
	_seed = note.get("seed", episode_seed)
	return note


func note_step(commands: Dictionary) -> void:
	if not _steps.is_empty() and _steps[-1].commands == commands:
		_steps[-1].repeat += 1
	else:
		_steps.append({"commands": commands, "repeat": 1})


func reset(id: int, episode_seed: int) -> void:
	var names := Array(DirAccess.get_files_at(_folder))
	forget(names.filter(func(name: String) -> bool: return name != FRESH))
	Native.ask("restore", FRESH, "%d %d" % [id, episode_seed])


func save(name: String) -> Dictionary:
	forget([name])
	var note := _fork(name)
	if "has_failed" not in note:
		return note
	FileAccess.open(_route(name), FileAccess.WRITE).store_var(_steps)
	return {}


## Returns only if there is no such snapshot.
func restore(name: String, id: int) -> void:
	if FileAccess.file_exists(_route(name)):
		Native.ask("restore", FRESH, "%d %d %s" % [id, _seed, name])
	else:
		Native.ask("restore", name, id)


func forget(names: Array) -> void:
	for name: String in names:
		Native.ask("free", name.get_basename())
		if FileAccess.file_exists(_route(name.get_basename())):
			DirAccess.remove_absolute(_route(name.get_basename()))


func _route(name: String) -> String:
	return _folder.path_join(name + ".steps")


func _fork(name: String) -> Dictionary:
	var files := _user_folder.read()
	var words := Native.ask("save", name).split(" ", false)
	if words.is_empty() or words[0] == "saved":
		return {"has_failed": true} if words.is_empty() else {}
	_user_folder.put_back(files)
	var note := {"id": words[0].to_int()}
	if words.size() > 1:
		note.seed = words[1].to_int()
	if words.size() > 2:
		note.steps = FileAccess.open(_route(words[2]), FileAccess.READ).get_var()
	return note
