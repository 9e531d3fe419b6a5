extends Node3D

@onready var _battery: RigidBody3D = $battery


func _ready() -> void:
	var xr: OpenXRInterface = XRServer.find_interface("OpenXR")
	if xr == null or not xr.is_initialized():
		push_error("this game needs a headset")
		return
	get_viewport().use_xr = true
	process_mode = PROCESS_MODE_DISABLED
	xr.session_focussed.connect(func() -> void: process_mode = PROCESS_MODE_INHERIT)


func _physics_process(_delta: float) -> void:
	workshop.powered = $socket.overlaps_body(_battery) and not _battery.freeze
