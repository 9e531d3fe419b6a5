extends RefCounted
## What the scripts in Playproof's copy of a project have been rewritten to use.

## For each probe, its line and file.
static var probes := _read_probes()
## For each probe, 1 once it has run. Its size never changes, so any thread may write to it.
static var ran := _zeros(probes.size())
## With no display, Godot forgets that the mouse is captured, and games then ignore its motion.
static var mouse_mode := Input.MOUSE_MODE_VISIBLE
## A game that turned the real one off would hide its errors.
static var print_error_messages := true
## With no display, whether each `VisibleOnScreenNotifier` would be on screen.
static var on_screen: Dictionary[Node, bool] = {}


static func get_mouse_mode() -> Input.MouseMode:
	return mouse_mode


static func set_mouse_mode(mode: Input.MouseMode) -> void:
	mouse_mode = mode


static func is_on_screen(notifier: Node) -> bool:
	return on_screen[notifier] if notifier in on_screen else notifier.call("is_on_screen")


## With no display, a viewport has no picture, and games don't expect that.
static func get_image(texture: Texture2D) -> Image:
	if texture is not ViewportTexture or DisplayServer.get_name() != "headless":
		return texture.get_image()
	var size := Vector2i(texture.get_size()).maxi(1)
	return Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)


static func _read_probes() -> PackedStringArray:
	var path := "res://addons/playproof/probes.txt"
	var text := FileAccess.get_file_as_string(path) if FileAccess.file_exists(path) else ""
	return text.split("\n", false)


static func _zeros(count: int) -> PackedByteArray:
	var zeros := PackedByteArray()
	zeros.resize(count)
	zeros.fill(0)
	return zeros
