extends Node2D
## Pull the lever on the ledge to open the gate, and get to the flag.

const TILE := 16
const MAP: Array[String] = [
	"                                           G        ",
	"                           L               G        ",
	"                 c        ###              G        ",
	"                ###    ##        c         G        ",
	"      c      #                  ##         G   c    ",
	" P          ##       c     ^           ^   G      F ",
	"########   ######   ##########     #################",
]
const PIECES := {
	"P": preload("player.tscn"),
	"c": preload("coin.tscn"),
	"^": preload("spikes.tscn"),
	"L": preload("lever.tscn"),
	"F": preload("flag.tscn"),
}


func _ready() -> void:
	for row in MAP.size():
		for column in MAP[row].length():
			var at := Vector2(column + 0.5, row + 0.5) * TILE
			var letter := MAP[row][column]
			if letter in PIECES:
				var piece: Node2D = PIECES[letter].instantiate()
				piece.position = at
				add_child(piece)
			elif letter != " ":
				_add_block($Gate if letter == "G" else $Ground, at)
	$Lever.pulled.connect($Gate.queue_free)


func _add_block(body: StaticBody2D, at: Vector2) -> void:
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.size = Vector2(TILE, TILE)
	shape.position = at
	body.add_child(shape)
	var picture := ColorRect.new()
	picture.size = shape.shape.size
	picture.position = -picture.size / 2.0
	shape.add_child(picture)
