extends Node2D
## A walled 2D room, with a coin behind a partition.

const WALLS: Array[Rect2] = [
	Rect2(0, -20, 600, 20),
	Rect2(0, 400, 600, 20),
	Rect2(-20, 0, 20, 400),
	Rect2(600, 0, 20, 400),
	Rect2(290, 0, 20, 300),
]

var _player := CharacterBody2D.new()


func _ready() -> void:
	var region := NavigationRegion2D.new()
	add_child(region)
	for rect in WALLS:
		region.add_child(_solid(StaticBody2D.new(), rect))
	var ground := NavigationPolygon.new()
	ground.agent_radius = 16.0
	ground.add_outline([Vector2(0, 0), Vector2(600, 0), Vector2(600, 400), Vector2(0, 400)])
	region.navigation_polygon = ground
	region.bake_navigation_polygon(false)
	_player.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	_player.add_to_group("player")
	add_child(_solid(_player, Rect2(40, 40, 20, 20)))
	var coin := Node2D.new()
	coin.name = "Coin"
	coin.position = Vector2(500, 60)
	coin.add_to_group("coin")
	add_child(coin)


func _physics_process(_delta: float) -> void:
	_player.velocity = Input.get_vector("left", "right", "forward", "back") * 200.0
	_player.move_and_slide()


func _solid(body: Node2D, rect: Rect2) -> Node2D:
	var box := RectangleShape2D.new()
	box.size = rect.size
	var shape := CollisionShape2D.new()
	shape.shape = box
	body.add_child(shape)
	body.position = rect.get_center()
	return body
