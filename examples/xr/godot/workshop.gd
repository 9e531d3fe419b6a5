extends Node
## The lamp lights once the battery is in its socket and the switch is pressed.

var powered := false
var lit := false
