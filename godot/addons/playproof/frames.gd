extends RefCounted
## Builds the protocol's frames from what an adapter declares.

const Adapter := preload("adapter.gd")
const Discovery := preload("discovery.gd")
const Entities := preload("entities.gd")
const Ground := preload("ground.gd")
const Observer := preload("observer.gd")
const Space := preload("space.gd")

var _adapter: Adapter
var _entities: Entities
var _ground: Ground
var _guide: Discovery
var _observers: Dictionary[String, Observer] = {}
var _scene_instance := 0
var _last := {}


func _init(adapter: Adapter, entities: Entities, guide: Discovery) -> void:
	_guide = guide
	_adapter = adapter
	_entities = entities
	_ground = Ground.new(adapter.get_tree())


## Forgets what agents have been shown.
func forget() -> void:
	_entities.forget()
	_ground.forget()
	for agent in _adapter.agents:
		_observers[agent] = Observer.new(agent, _adapter, _entities)


func begin_step() -> void:
	if _guide != null:
		_guide.begin_step()


## Called after each frame. Agents learn only by `build`.
func follow() -> void:
	if _guide != null:
		_guide.follow()


## The frame once the game has quit, and its nodes are gone.
func after_quit() -> Dictionary:
	return _last.merged({"events": []}, true)


func build(time: float, request: Dictionary) -> Dictionary:
	_entities.refresh()
	var scene := _adapter.get_tree().current_scene
	var instance := 0 if scene == null else scene.get_instance_id()
	var ground := _ground.news() if _adapter.has_mesh and _adapter.speed > 0.0 else {}
	var is_new_scene := instance != _scene_instance
	if is_new_scene and not _adapter.has_mesh and time > 0.0:
		ground = {"new_map": true}
	_scene_instance = instance
	var agents := {}
	for agent in _observers:
		agents[agent] = _observers[agent].observe(is_new_scene).merged(ground)
	var fields := _entities.fields_of(_adapter, _adapter.game_fields)
	fields.scene = "" if scene == null else str(scene.name)
	var frame := {
		"agents": agents,
		"fields": fields,
		"time": time,
		"won": _adapter.is_won(),
		"over": _adapter.is_over(),
		"events": _adapter.reported,
	}
	_adapter.reported = []
	if request.get("truth", false):
		frame.truth = _entities.present.values().map(_entities.to_json)
	if _guide != null:
		_add_for_pilot(frame, request.get("insight", false))
	_last = frame
	return frame


func _add_for_pilot(frame: Dictionary, with_insight: bool) -> void:
	var body := _entities.body_of(_adapter.agents[0])
	var size := Space.box_of(body).size
	frame.agents[_adapter.agents[0]].fields.merge(
		{"width": size.x, "height": size.y, "depth": size.z}
	)
	if with_insight:
		_guide.census.body = body
		frame.insight = _guide.insight()
