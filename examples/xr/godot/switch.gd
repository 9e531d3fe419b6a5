extends StaticBody3D


func press() -> void:
	workshop.lit = workshop.powered
	$"../lamp".mesh.material.albedo_color = Color.YELLOW if workshop.lit else Color("444")
