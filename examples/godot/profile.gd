extends Node
## What outlives a scene.

var player_name := ""
var has_won := false
