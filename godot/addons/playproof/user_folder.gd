extends RefCounted
## Points `user://` at empty folders, so that tests neither read nor change the developer's saves.

## The folder that holds `user://`.
var home := ""

var _count := 0


## Gives `user://` a new folder, and tells whether that worked.
func renew() -> bool:
	var scratch := OS.get_environment("PLAYPROOF_SCRATCH").replace("\\", "/")
	if scratch.is_empty():
		return false
	var shaders := OS.get_user_data_dir().path_join("shader_cache")
	_count += 1
	home = scratch.path_join("episode-%d" % _count)
	# Godot works the folder out anew at each use, from one of these.
	var variables := {"Windows": "APPDATA", "macOS": "HOME"}
	OS.set_environment(variables.get(OS.get_name(), "XDG_DATA_HOME"), home)
	var folder := OS.get_user_data_dir()
	if not folder.begins_with(home) or DirAccess.make_dir_recursive_absolute(folder) != OK:
		return false
	# A renderer makes its cache's folders once, and reports an error whenever one is missing.
	_copy_folders(shaders, folder.path_join("shader_cache"))
	return true


## Each file's bytes by its path. A folder has null, and comes before what is in it.
func read() -> Dictionary:
	var content := {}
	_read(home, content)
	return content


## Makes the folder hold what `read` gave. Files that the game has open stay the same files.
func put_back(content: Dictionary) -> void:
	var present := read()
	var paths := present.keys()
	paths.reverse()
	for path: String in paths:
		if path not in content or typeof(content[path]) != typeof(present[path]):
			DirAccess.remove_absolute(path)
			present.erase(path)
	for path: String in content:
		if content[path] == null and path not in present:
			DirAccess.make_dir_absolute(path)
		elif content[path] != null and content[path] != present.get(path):
			FileAccess.open(path, FileAccess.WRITE).store_buffer(content[path])


func _copy_folders(from: String, to: String) -> void:
	if DirAccess.dir_exists_absolute(from):
		DirAccess.make_dir_absolute(to)
		for inner in DirAccess.get_directories_at(from):
			_copy_folders(from.path_join(inner), to.path_join(inner))


func _read(path: String, content: Dictionary) -> void:
	var folder := DirAccess.open(path)
	if folder == null:
		return
	folder.include_hidden = true
	for file in folder.get_files():
		content[path.path_join(file)] = FileAccess.get_file_as_bytes(path.path_join(file))
	for inner in folder.get_directories():
		if not folder.is_link(inner):
			content[path.path_join(inner)] = null
			_read(path.path_join(inner), content)
