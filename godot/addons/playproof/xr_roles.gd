extends RefCounted
## What a scene says that one of its things is for. It is read from the names of its groups, its
## script's classes and methods, and its metadata.

const Census := preload("census.gd")
const Rig := preload("xr_rig.gd")
const Scenery := preload("xr_scenery.gd")
const Thing := preload("thing.gd")

const FIELDS: Array[String] = [
	"selectable", "grabbable", "receives", "hollow", "fixed", "worn", "parent", "family", "color"
]
const GRABBABLE := (
	r"(^|_)(grab+ables?|pick_?(up_?)?ables?|pick_?ups?|holdables?|throwables?|carryables?)"
	+ r"(_(objects?|items?|body|3d))?$|^(can_)?grab$"
)
const SELECTABLE := r"clickable|selectable|pointable|(^|_)(buttons?|switch(es)?)(_|\d|$)"
const RECEIVES := r"drop+able|drop_?(zone|target)|socket|slot|snap_?(zone|point)|receptacle|basket"
const FIXED := r"handle|hinge|lever|slider|drawer|door"
const GRABBING: Array[String] = ["pick_up", "pickup", "grab", "on_grab", "on_grabbed"]
const SELECTING: Array[String] = [
	"interact", "select", "on_select", "press", "click", "activate", "toggle", "pointer_event"
]
## Script variables that say whether it can be used now.
const SWITCHES := {
	"enabled": true,
	"grabbable": true,
	"is_grabbable": true,
	"can_grab": true,
	"pickable": true,
	"disabled": false,
	"locked": false,
	"is_locked": false,
}
const TALLEST_SOCKET := 0.6

static var _patterns := {}

var _node: Node3D
var _census: WeakRef
var _rig: Rig
var _picture: GeometryInstance3D
var _switches: Array
## What its marks were read from, and what they say.
var _sources: Array = []
var _marks := {}


func _init(thing: Thing, census: Census, rig: Rig) -> void:
	_node = thing.node
	_census = weakref(census)
	_rig = rig
	var pictures := [_node] + _node.find_children("*", "GeometryInstance3D", true, false)
	pictures = pictures.filter(
		func(it: Node) -> bool: return it is MeshInstance3D or it is CSGShape3D
	)
	_picture = null if pictures.is_empty() else pictures[0]
	_switches = SWITCHES.keys().filter(func(it: String) -> bool: return _node.get(it) is bool)


## The values of `FIELDS`, but for those that its script has too.
func read(thing: Thing) -> Dictionary:
	var sources := [_node.get_groups(), _node.get_meta_list()]
	if sources != _sources:
		_sources = sources
		_marks = _read_marks(thing.kind)
	var is_shown := _node.is_visible_in_tree()
	var is_on := is_shown
	for name: String in _switches:
		is_on = is_on and is_same(_node.get(name), SWITCHES[name])
	var has_picture := is_instance_valid(_picture)
	var material := Scenery.material_of(_picture) as BaseMaterial3D if has_picture else null
	var is_open: bool = _marks.receives and thing.size.y <= TALLEST_SOCKET
	is_open = is_open or (has_picture and Scenery.is_see_through(_picture))
	var fields := {
		"selectable": _marks.selectable and is_shown,
		"grabbable": _marks.grabbable and is_on,
		"receives": _marks.receives and is_shown,
		"hollow": thing.is_hollow or (is_open and _node is not PhysicsBody3D),
		"fixed": _marks.fixed,
		"worn": _rig.is_worn(_node),
		"parent": id_of(_node.get_parent(), _census.get_ref()),
		"family": _marks.family if is_on else "",
		"color": null if material == null else "#" + material.albedo_color.to_html(false),
	}
	for name in thing.properties:
		fields.erase(str(name))
	return fields


## The id of the thing that the node is, or is a part of. It is "" if there is none.
static func id_of(node: Node, census: Census) -> String:
	while node != null and census.thing_of(node) == null:
		node = node.get_parent()
	return "" if node == null else census.thing_of(node).id


func _read_marks(kind: String) -> Dictionary:
	var words: Array = _node.get_groups()
	words += _node.get_meta_list().filter(
		func(it: StringName) -> bool: return not is_same(_node.get_meta(it), false)
	)
	var script: Script = _node.get_script()
	while script != null:
		words += [script.get_global_name(), script.resource_path.get_file().get_basename()]
		script = script.get_base_script()
	words += _switches
	var named := words + [_node.name]
	var is_loose := _node is not StaticBody3D and _node is not Area3D
	var grabbable := _has(words, GRABBABLE) or (is_loose and GRABBING.any(_node.has_method))
	var listens := SELECTING.any(_node.has_method) or _node.has_signal("pointer_event")
	var family := "" if kind == "node" else "%s %s" % [kind, _node.get_class()]
	if family.is_empty() and _node is RigidBody3D:
		family = "RigidBody3D on layers %d" % _node.collision_layer
	return {
		"grabbable": grabbable,
		"selectable": listens or _has(named, SELECTABLE),
		"receives": _has(named, RECEIVES) and not grabbable,
		"fixed": grabbable and (_has(words, FIXED) or _is_jointed()),
		"family": family,
	}


func _is_jointed() -> bool:
	var holds := func(joint: Joint3D) -> bool:
		var ends := [joint.node_a, joint.node_b].map(joint.get_node_or_null)
		return _node in ends and not _rig.is_worn(joint)
	return _node.get_parent().find_children("*", "Joint3D", true, false).any(holds)


static func _has(words: Array, pattern: String) -> bool:
	if pattern not in _patterns:
		_patterns[pattern] = RegEx.create_from_string(pattern)
	var fits := func(it: String) -> bool:
		return _patterns[pattern].search(it.to_snake_case()) != null
	return words.any(fits)
