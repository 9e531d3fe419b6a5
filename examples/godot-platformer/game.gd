extends Node

var coins := 0
var deaths := 0
var won := false
