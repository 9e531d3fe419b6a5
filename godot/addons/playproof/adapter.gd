extends Node
## What Playproof is told about the game. Extend it in res://playproof_adapter.gd, and set these
## variables in `_init`. Each exported variable is a parameter that a test may set.

## The axes in which the game reads its movement actions.
enum Axes { WORLD, CAMERA, BODY }

## The scene at which episodes start, if not the main scene.
@export var scene := ""

## Each agent's body is the first node in the group of its name.
var agents: Array[String] = ["player"]
## Properties of the body that tests read as `me.NAME`, as {NAME: TYPE}.
var agent_fields: Dictionary = {}
## Properties of the adapter that tests read as `game.NAME`, as {NAME: TYPE}.
var game_fields: Dictionary = {}
## The protocol's kinds of entity. Each names a group, and its fields name properties.
var kinds: Dictionary = {}
## The protocol's actions. Each calls the adapter's method of that name, with the body first.
var actions: Dictionary = {}
## The names that may be given to `report`.
var events: Array[String] = []

## The input actions that move the agent left, right, forward (or up) and back (or down).
var stick: Array[String] = []
var stick_axes := Axes.WORLD
## The agent's top speed, in units a second. With 0, the built-in goals don't walk.
var speed := 0.0
## Half the agent's width.
var radius := 0.5
## Whether scenes have navigation regions. Without them, agents learn the ground by walking it.
var has_mesh := true
## How far an agent sees. With 0, that is 15 in 3D, and across the window in 2D.
var sight := 0.0
## The physics layers that block sight.
var sight_mask := 0xFFFFFFFF
## The distance within which an entity can be operated.
var reach := 1.5

## How many physics ticks make one step.
var ticks_per_step := 4
## Whether `reset` clears all state outside the scene, so that one process can play many episodes.
var reusable := false
## Errors that contain any of these texts don't fail the test.
var ignored_errors: Array[String] = []

## What `report` has been given in this step.
var reported: Array[Dictionary] = []
## The agents whose groups the project's scenes or scripts name.
var agents_with_bodies: Array[String] = []


## Called before each episode's first scene is ready. Godot's global generator is already seeded.
func reset(_episode_seed: int) -> void:
	pass


func is_won() -> bool:
	return false


func is_over() -> bool:
	return is_won()


## Called at each step for each body, with a direction along the world's x and z (in 2D, x and y).
func steer(body: Node, direction: Vector2) -> void:
	if stick.is_empty():
		return
	var push := direction.rotated(-_angle_of_axes(body))
	var strengths: Array[float] = [-push.x, push.x, -push.y, push.y]
	for side in 4:
		set_input(stick[side], maxf(strengths[side], 0.0))


## Presses an input action this hard, or releases it with 0.
func set_input(action: String, strength: float) -> void:
	if strength == Input.get_action_raw_strength(action):
		return
	var event := InputEventAction.new()
	event.action = action
	event.pressed = strength > 0.0
	event.strength = strength
	Input.parse_input_event(event)
	Input.flush_buffered_events()


## Adds one of `events` to this step's frame.
func report(event: String) -> void:
	reported.append({"name": event})


func _angle_of_axes(body: Node) -> float:
	var holder: Node = null
	if stick_axes == Axes.BODY:
		holder = body
	elif stick_axes == Axes.CAMERA and body is Node3D:
		holder = body.get_viewport().get_camera_3d()
	if holder is Node3D:
		var right := (holder as Node3D).global_basis.x
		return Vector2(right.x, right.z).angle()
	return (holder as Node2D).global_rotation if holder is Node2D else 0.0
