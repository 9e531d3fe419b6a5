extends RefCounted
## What one agent perceives.

const Adapter := preload("adapter.gd")
const Entities := preload("entities.gd")
const Space := preload("space.gd")

var _agent: String
var _adapter: Adapter
var _entities: Entities
var _position := Vector3.ZERO
var _had_body_here := false
## The entities that the agent believes to exist, as it last saw them.
var _known: Dictionary[String, Entities.Entity] = {}
var _in_sight: Dictionary[String, bool] = {}


func _init(agent: String, adapter: Adapter, entities: Entities) -> void:
	_agent = agent
	_adapter = adapter
	_entities = entities


func observe(is_new_scene: bool) -> Dictionary:
	var body := _entities.body_of(_agent)
	var eye := Vector3.ZERO
	_had_body_here = Space.is_placed(body) or (_had_body_here and not is_new_scene)
	if Space.is_placed(body):
		_position = Space.position_of(body)
		eye = Space.eye_of(body)
	var was_in_sight := _in_sight
	_in_sight = {}
	var seen: Array[Dictionary] = []
	for entity: Entities.Entity in _entities.present.values():
		if entity.node != body and _sees(body, eye, entity):
			seen.append(_entities.to_json(entity))
			_known[entity.id] = entity
			_in_sight[entity.id] = true
	var destroyed: Array[String] = []
	for id: String in _known.keys():
		var last := _known[id]
		if id in _in_sight or (is_instance_valid(last.node) and id in _entities.present):
			continue
		if is_new_scene or id in was_in_sight or _sees_box(body, eye, last.box):
			destroyed.append(id)
			_known.erase(id)
	var fields := {} if body == null else _entities.fields_of(body, _adapter.agent_fields)
	return {
		"at": Space.to_json(_position),
		"fields": fields.merged({"present": Space.is_placed(body) or _is_in_menu()}),
		"entities": seen,
		"destroyed": destroyed,
	}


## Tests of games with an adapter count on a position in menus. In a level it would be made up.
func _is_in_menu() -> bool:
	if _had_body_here or _agent not in _adapter.agents_with_bodies:
		return false
	var root := _adapter.get_tree().root
	var is_there := func(type: String) -> bool:
		return not root.find_children("*", type, true, false).is_empty()
	return not ["PhysicsBody2D", "PhysicsBody3D"].any(is_there)


func _sees(body: Node, eye: Vector3, entity: Entities.Entity) -> bool:
	var node := entity.node
	var is_shown: bool = not node.has_method("is_visible_in_tree") or node.is_visible_in_tree()
	if not Space.is_placed(node):
		return is_shown
	# Games hide a door that has opened, and an agent that knew it has to learn that.
	return (is_shown or entity.id in _known) and _sees_box(body, eye, entity.box)


func _sees_box(body: Node, eye: Vector3, box: AABB) -> bool:
	if not Space.is_placed(body):
		return false
	# An agent that has seen some ground counts on having seen all that can be reached from it.
	var is_in_range := eye.distance_to(box.get_center()) <= _adapter.sight + _adapter.reach
	return is_in_range and Space.sees(body, eye, box, _adapter.sight_mask)
