extends RefCounted
## Gives the nodes in the declared groups their ids, and reads their fields.

const Adapter := preload("adapter.gd")
const Space := preload("space.gd")


class Entity:
	var id: String
	var kind: String
	var node: Node
	var box: AABB


## The entities that are in the tree, by id.
var present: Dictionary[String, Entity] = {}
## What is wrong with the adapter.
var mistakes: Array[String] = []

var _adapter: Adapter
var _ids: Dictionary[int, String] = {}
## An id may pass to a new node, as when a scene is loaded again, but never to another kind.
var _kinds: Dictionary[String, String] = {}


func _init(adapter: Adapter) -> void:
	_adapter = adapter


func forget() -> void:
	_ids.clear()
	_kinds.clear()


func body_of(agent: String) -> Node:
	return _adapter.get_tree().get_first_node_in_group(agent)


func node_of(id: String) -> Node:
	return present[id].node if id in present and is_instance_valid(present[id].node) else null


func refresh() -> void:
	var found: Dictionary[int, Entity] = {}
	present = {}
	for kind: String in _adapter.kinds:
		for node in _adapter.get_tree().get_nodes_in_group(kind):
			if node.get_instance_id() in found:
				mistakes.append("%s is in the groups of two kinds" % node.get_path())
				continue
			var entity := Entity.new()
			entity.id = _ids.get(node.get_instance_id(), "")
			entity.kind = kind
			entity.node = node
			entity.box = Space.box_of(node)
			found[node.get_instance_id()] = entity
			present[entity.id] = entity
	present.erase("")
	_ids.clear()
	for instance in found:
		var entity := found[instance]
		if entity.id.is_empty():
			entity.id = _new_id(entity)
			present[entity.id] = entity
			_kinds[entity.id] = entity.kind
		_ids[instance] = entity.id


func to_json(entity: Entity) -> Dictionary:
	return {
		"id": entity.id,
		"kind": entity.kind,
		"at": Space.to_json(entity.box.get_center()),
		"size": Space.to_json(entity.box.size),
		"fields": fields_of(entity.node, _adapter.kinds[entity.kind].get("fields", {})),
	}


func fields_of(node: Node, declared: Dictionary) -> Dictionary:
	var fields := {}
	for field: String in declared:
		if field in node:
			fields[field] = _value(node.get(field))
		else:
			mistakes.append("%s has no property `%s`" % [node.get_path(), field])
	return fields


func _value(value: Variant) -> Variant:
	if value is float and not is_finite(value):
		return null if is_nan(value) else "inf" if value > 0.0 else "-inf"
	if typeof(value) == TYPE_OBJECT:
		return _ids.get(value.get_instance_id()) if is_instance_valid(value) else null
	return value


func _new_id(entity: Entity) -> String:
	var stem := str(entity.node.get_meta("playproof_id", entity.node.name))
	# The names that Godot makes up count every node since the process began.
	if stem.begins_with("@"):
		stem = entity.kind
	for agent in _adapter.agents:
		if entity.node == body_of(agent):
			return agent
	var id := stem
	var number := 1
	while id in present or id in _adapter.agents or _kinds.get(id, entity.kind) != entity.kind:
		number += 1
		id = "%s_%d" % [stem, number]
	return id
