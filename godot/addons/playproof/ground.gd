extends RefCounted
## The navigation regions and links in the tree, as the protocol's polygons and links.

const Space := preload("space.gd")

var _nodes: Array[Node] = []
## A hash of the state in which each node was sent, by its instance id.
var _sent: Dictionary[int, int] = {}
var _seams_sent: Array[Dictionary] = []


func _init(tree: SceneTree) -> void:
	tree.root.find_children("*", "", true, false).map(_note)
	tree.node_added.connect(_note)
	tree.node_removed.connect(_nodes.erase)


func forget() -> void:
	_sent.clear()
	_seams_sent.clear()


## The keys of an observation that say what has changed since the last call.
func news() -> Dictionary:
	var nodes := _nodes.filter(_is_usable)
	var states: Dictionary[int, int] = {}
	for node: Node in nodes:
		states[node.get_instance_id()] = _state(node).hash()
	var is_new := _sent.keys().any(func(id: int) -> bool: return states.get(id) != _sent[id])
	if is_new:
		forget()
	var polygons: Array[Array] = []
	var links: Array[Dictionary] = []
	for node: Node in nodes:
		var is_unsent := node.get_instance_id() not in _sent
		if _is_link(node):
			links.append_array(_links(node) if is_unsent else [])
			continue
		polygons.append_array(_polygons(node) if is_unsent else [])
		for seam in _seams(node):
			if seam not in _seams_sent:
				_seams_sent.append(seam)
				links.append(seam)
	_sent = states
	return {"new_map": is_new, "polygons": polygons, "links": links}


func _note(node: Node) -> void:
	var is_region := node is NavigationRegion3D or node is NavigationRegion2D
	if node in _nodes or not (is_region or _is_link(node)):
		return
	_nodes.append(node)
	# On a thread, the map would be ready after a different number of ticks in each run.
	if is_region:
		_server(node).call("region_set_use_async_iterations", node.call("get_rid"), false)
		_server(node).call("map_set_use_async_iterations", node.call("get_navigation_map"), false)


static func _server(node: Node) -> Object:
	return Engine.get_singleton("NavigationServer3D" if node is Node3D else "NavigationServer2D")


static func _is_link(node: Node) -> bool:
	return node is NavigationLink3D or node is NavigationLink2D


static func _mesh(region: Node) -> Resource:
	return region.get("navigation_mesh" if region is Node3D else "navigation_polygon")


static func _is_usable(node: Node) -> bool:
	if not node.get("enabled") or _is_link(node):
		return node.get("enabled")
	var mesh := _mesh(node)
	return mesh != null and not node.call("is_baking") and mesh.call("get_polygon_count") > 0


static func _state(node: Node) -> Array:
	if _is_link(node):
		return _links(node)
	return [node.get("global_transform"), _mesh(node).call("get_vertices")]


static func _polygons(region: Node) -> Array[Array]:
	var mesh := _mesh(region)
	var vertices: Array = Array(region.get("global_transform") * mesh.call("get_vertices"))
	var polygons: Array[Array] = []
	for index: int in mesh.call("get_polygon_count"):
		var corners := Array(mesh.call("get_polygon", index))
		polygons.append(corners.map(func(it: int) -> Array: return Space.to_json(vertices[it])))
	return polygons


static func _links(node: Node) -> Array[Dictionary]:
	var start := Space.to_json(node.call("get_global_start_position"))
	var end := Space.to_json(node.call("get_global_end_position"))
	var links: Array[Dictionary] = [{"from": start, "to": end}]
	if node.get("bidirectional"):
		links.append({"from": end, "to": start})
	if node.has_meta("playproof_tap"):
		for link in links:
			link.command = {"action": "tap", "args": [node.get_meta("playproof_tap")]}
	return links


## Godot joins regions across narrow gaps, where the protocol needs a link.
static func _seams(region: Node) -> Array[Dictionary]:
	var server := _server(region)
	var rid: RID = region.call("get_rid")
	var seams: Array[Dictionary] = []
	for index: int in server.call("region_get_connections_count", rid):
		var start: Variant = server.call("region_get_connection_pathway_start", rid, index)
		var end: Variant = server.call("region_get_connection_pathway_end", rid, index)
		var middle: Variant = (start + end) / 2.0
		var edge: Variant = server.call("region_get_closest_point", rid, middle)
		seams.append({"from": Space.to_json(edge), "to": Space.to_json(middle * 2.0 - edge)})
	return seams
