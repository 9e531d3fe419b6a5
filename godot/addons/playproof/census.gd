extends RefCounted
## Finds the entities among the nodes of a game with no adapter, and gives them their ids.
##
## It does so after every frame, whether or not that is looked at, so a replay gives the same ids.

const Adapter := preload("adapter.gd")
const Kinds := preload("kinds.gd")
const Thing := preload("thing.gd")

## Classes of which no node is a thing, and those under which none is.
const NOT_THINGS: Array[String] = [
	"Camera2D",
	"Camera3D",
	"TileMap",
	"TileMapLayer",
	"GridMap",
	"Light2D",
	"Light3D",
	"CollisionShape2D",
	"CollisionShape3D",
	"CollisionPolygon2D",
	"CollisionPolygon3D",
	"SpringArm3D",
	"Path2D",
	"Path3D",
	"NavigationRegion2D",
	"NavigationRegion3D",
]
const BACKDROPS: Array[String] = ["ParallaxBackground", "Parallax2D", "Skeleton2D", "Skeleton3D"]
const PICTURES: Array[String] = [
	"Sprite2D",
	"AnimatedSprite2D",
	"Polygon2D",
	"ColorRect",
	"TextureRect",
	"MeshInstance3D",
	"SpriteBase3D",
	"CSGShape3D",
]

## Where a scene has more bare pictures and blocks than this, those that come in crowds are scenery.
const MOST_BARE := 60
const CROWD := 8

## By id, and in the same order as a list.
var things: Dictionary[String, Thing] = {}
var listed: Array = []
## The ids of those that have left in this step.
var gone: Array[String] = []
## The controls, and the other nodes that have scripts, that are in the tree.
var controls: Dictionary[Node, bool] = {}
var managers: Dictionary[Node, bool] = {}
var body: Node
## In XR, it gives a new thing its roles.
var cast: Callable

var _tree: SceneTree
var _kinds: Kinds
var _is_3d: bool
var _added: Array[int] = []
var _removed: Array[int] = []
var _by_instance: Dictionary[int, Thing] = {}
## An id may pass to a new node, as when a scene is loaded again, but never to another kind.
var _kinds_of_ids: Dictionary[String, String] = {}
## What the last node of each description was called.
var _stems: Dictionary[Array, String] = {}
var _plain_name := RegEx.create_from_string(
	r"(?i)^@|^(\w+3D|mesh(instance)?|model|visuals?|shape|body|highlight)_?\d*$"
)


func _init(tree: SceneTree, kinds: Kinds, is_3d: bool) -> void:
	_tree = tree
	_kinds = kinds
	_is_3d = is_3d
	tree.node_added.connect(_on_added)
	tree.node_removed.connect(_on_removed)


func follow() -> void:
	if _added.is_empty() and _removed.is_empty():
		return
	for instance in _removed:
		var node: Node = instance_from_id(instance)
		if instance in _by_instance and (node == null or not node.is_inside_tree()):
			gone.append(_by_instance[instance].id)
			things.erase(_by_instance[instance].id)
			_by_instance.erase(instance)
	var fresh: Array[Thing] = []
	for instance in _added:
		var node: Node = instance_from_id(instance)
		if node != null and node.is_inside_tree() and instance not in _by_instance:
			_meet(node, fresh)
	_drop_scenery(fresh)
	# Nodes that have names get them as ids before any other is numbered.
	for thing in fresh:
		_name(thing, false)
	for thing in fresh:
		_name(thing, true)
		if cast.is_valid():
			cast.call(thing)
	listed = things.values()
	_removed.clear()
	_added.clear()


func body_of(_agent: String) -> Node:
	return body if is_instance_valid(body) else null


func node_of(id: String) -> Node:
	return things[id].node if id in things else null


func thing_of(node: Node) -> Thing:
	return _by_instance.get(node.get_instance_id())


## The player that has this id, or that has taken the place of one that had.
func find_player(id: String) -> Node:
	var found := node_of(id)
	if found is PhysicsBody2D or found is PhysicsBody3D:
		return found
	var kind: String = _kinds_of_ids.get(id, Kinds.OTHER)
	for thing: Thing in [] if found != null else listed:
		if thing.kind == kind and kind != Kinds.OTHER or thing.id.begins_with(id + "_"):
			found = thing.node
			break
	# Its hit box follows the inputs as well as it does.
	var holder := found
	while holder != null and not _is_body(holder):
		holder = holder.get_parent()
	return found if holder == null else holder


func _on_added(node: Node) -> void:
	_added.append(node.get_instance_id())
	if node is Control:
		controls[node] = true


func _on_removed(node: Node) -> void:
	if node.get_instance_id() in _by_instance:
		_removed.append(node.get_instance_id())
	elif node is Control:
		controls.erase(node)
	managers.erase(node)


func _meet(node: Node, fresh: Array[Thing]) -> void:
	var kind := _kinds.of(node)
	if _is_thing(node, kind):
		var thing := Thing.new(node, kind, _kinds.fields[kind])
		_by_instance[node.get_instance_id()] = thing
		fresh.append(thing)
	elif node.get_script() != null and node is not Adapter:
		managers[node] = true
	elif node.get_class().begins_with("Collision"):
		var holder := thing_of(node.get_parent())
		if holder != null and not holder.id.is_empty():
			holder.measure()


func _is_thing(node: Node, kind: String) -> bool:
	if not (node is Node3D if _is_3d else node is Node2D):
		return false
	var is_grouped := node.is_in_group(kind)
	var is_named := not node.name.begins_with("@")
	var is_own := node.get_script() != null or not node.scene_file_path.is_empty()
	if node is CollisionObject2D or node is CollisionObject3D:
		var is_block := node.get_class().begins_with("Static") and not (is_grouped or is_own)
		return (
			not is_block
			or (is_named and (not _is_part(node) or cast.is_valid() and _is_own_part(node)))
		)
	if is_grouped or node == _tree.current_scene or NOT_THINGS.any(node.is_class):
		return is_grouped and node != _tree.current_scene
	if _is_part(node) and not (cast.is_valid() and _is_own_part(node)):
		return false
	var is_picture := func(it: Node) -> bool: return PICTURES.any(it.is_class)
	var is_plain := node.get_class() in ["Node2D", "Node3D", "Marker2D", "Marker3D"]
	var parts := node.get_children()
	# A node that holds only other things, or very many parts, is a folder or a level.
	var is_seen := parts.size() <= 12 and parts.any(is_picture) and not _holds_things(parts)
	var is_mark := parts.is_empty() and is_plain and node.get_script() == null
	return (is_named or is_own) and (is_picture.call(node) or is_seen or is_mark or _is_prop(node))


func _is_part(node: Node) -> bool:
	var holder := node.get_parent()
	while holder != null:
		if holder.get_instance_id() in _by_instance or BACKDROPS.any(holder.is_class):
			return true
		holder = holder.get_parent()
	return false


## In XR a hand works on the parts of things, such as a table's socket. Those are the parts that
## someone has named in a scene, as opposed to a thing's own looks or the pieces of a model.
func _is_own_part(node: Node) -> bool:
	var is_of_model := node.owner != null and not node.owner.scene_file_path.ends_with(".tscn")
	return not is_of_model and _plain_name.search(node.name) == null


## Looking at each blade of grass in each frame would cost more than the game does.
func _drop_scenery(fresh: Array[Thing]) -> void:
	var bare := fresh.filter(_is_bare)
	var crowds := {}
	for thing: Thing in bare if bare.size() > MOST_BARE else []:
		var likeness := [thing.node.get_parent(), str(thing.node.name).rstrip("0123456789_")]
		crowds.get_or_add(likeness, []).append(thing)
	for crowd: Array in crowds.values():
		for thing: Thing in crowd if crowd.size() > CROWD else []:
			_by_instance.erase(thing.node.get_instance_id())
	fresh.assign(fresh.filter(func(it: Thing) -> bool: return thing_of(it.node) != null))


static func _is_bare(thing: Thing) -> bool:
	var is_active := _is_solid(thing.node) and not thing.node.get_class().begins_with("Static")
	return thing.kind == Kinds.OTHER and thing.node.get_script() == null and not is_active


## Whether it is a small scene of its own round a body or an area, which goes by the scene's name.
func _is_prop(node: Node) -> bool:
	var parts := node.get_children()
	var solids := parts.filter(_is_solid)
	var is_own := node.get_script() != null or not node.scene_file_path.is_empty()
	return is_own and solids.size() in [1, 2] and not solids.any(_is_scene)


func _holds_things(parts: Array[Node]) -> bool:
	return parts.filter(_is_solid).size() > 2 or parts.filter(_is_solid).any(_is_scene)


static func _is_scene(node: Node) -> bool:
	return not node.scene_file_path.is_empty()


static func _is_solid(node: Node) -> bool:
	return node is CollisionObject2D or node is CollisionObject3D


static func _is_body(node: Node) -> bool:
	return node is PhysicsBody2D or node is PhysicsBody3D


func _name(thing: Thing, may_number: bool) -> void:
	if not thing.id.is_empty():
		return
	var stem := _stem_of(thing)
	var id := stem
	var number := 1
	while id in things or _kinds_of_ids.get(id, thing.kind) != thing.kind:
		if not may_number:
			return
		number += 1
		id = "%s_%d" % [stem, number]
	thing.id = id
	things[id] = thing
	_kinds_of_ids[id] = thing.kind


## Godot makes a name up for a node whose own is taken, and forgets that one.
func _stem_of(thing: Thing) -> String:
	var node := thing.node
	var stem := str(node.get_meta("playproof_id", node.name))
	var likeness := [node.get_class(), node.scene_file_path, node.get_script(), thing.kind]
	likeness.append_array([node.get("collision_layer"), node.get_child_count(), thing.extent])
	if not stem.begins_with("@"):
		_stems[likeness] = stem.rstrip("0123456789").trim_suffix("_")
		return stem
	var known: String = _stems.get(likeness, "")
	if known.is_empty() and _is_scene(node):
		known = node.scene_file_path.get_file().get_basename().to_pascal_case()
	return known if known else node.get_class() if thing.kind == Kinds.OTHER else thing.kind
