extends RefCounted
## What a watch sees, besides autoloads and named classes. Each watch is compiled to extend this.

const Labels := preload("labels.gd")

var scene: Node
## Has `node_of(id)`, and perhaps `things`.
var census: RefCounted


func get_tree() -> SceneTree:
	return Engine.get_main_loop()


func get_node(path: NodePath) -> Node:
	return scene.get_node(path)


func entity(id: String) -> Node:
	return census.node_of(id)


## A text that changes whenever the controls on screen do.
func shown() -> String:
	return Labels.digest(Labels.shown(get_tree().root))


## A field added up over the entities of a kind. A flag counts as 1.
func total(kind: String, field: String) -> int:
	var sum := 0
	for thing: RefCounted in census.things.values():
		var value: Variant = thing.node.get(field) if thing.kind == kind else null
		sum += int(value) if value is bool or value is int else 0
	return sum
