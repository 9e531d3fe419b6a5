extends RefCounted
## The lines that could run and have run, as the protocol's insight gives them.

const Hooks := preload("hooks.gd")

var _code := _by_file(range(Hooks.probes.size()))
var _listed := Hooks.ran.duplicate()


func _init() -> void:
	_listed.fill(0)


## What this process hasn't listed yet.
func news() -> Dictionary:
	var fresh: Array[int] = []
	var ran := Hooks.ran
	var probe := -1 if ran == _listed else ran.find(1)
	while probe >= 0:
		if _listed[probe] == 0:
			_listed[probe] = 1
			fresh.append(probe)
		probe = ran.find(1, probe + 1)
	var found := {"code": _code, "lines": _by_file(fresh)}
	_code = {}
	return found


static func _by_file(probes: Array) -> Dictionary:
	var lines := {}
	for probe: int in probes:
		var parts := Hooks.probes[probe].split(" ", true, 1)
		lines.get_or_add(parts[1], []).append(parts[0].to_int())
	return lines
