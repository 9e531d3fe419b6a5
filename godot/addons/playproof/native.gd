extends RefCounted
## Calls the library that Playproof preloads on Linux (`godot/native`). Without it, each call does
## nothing and gives "".


static func ask(call_name: String, first: Variant = "", second: Variant = "") -> String:
	return OS.get_environment("playproof %s\t%s\t%s" % [call_name, first, second])


## Whether the call worked.
static func does(call_name: String, first: Variant = "", second: Variant = "") -> bool:
	return not ask(call_name, first, second).is_empty()


## The same as asking for "pass". It comes in each frame, and formatting a text is slow.
static func pass_time(microseconds: int) -> void:
	OS.get_environment("playproof pass\t" + String.num_int64(microseconds))
