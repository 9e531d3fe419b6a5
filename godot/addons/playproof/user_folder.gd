extends RefCounted
## Points `user://` at empty folders, so that tests neither read nor change the developer's saves.

var _count := 0


## Gives `user://` a new folder, and tells whether that worked.
func renew() -> bool:
	var scratch := OS.get_environment("PLAYPROOF_SCRATCH").replace("\\", "/")
	if scratch.is_empty():
		return false
	_count += 1
	var home := scratch.path_join("episode-%d" % _count)
	# Godot works the folder out anew at each use, from one of these.
	var variables := {"Windows": "APPDATA", "macOS": "HOME"}
	OS.set_environment(variables.get(OS.get_name(), "XDG_DATA_HOME"), home)
	var folder := OS.get_user_data_dir()
	return folder.begins_with(home) and DirAccess.make_dir_recursive_absolute(folder) == OK
