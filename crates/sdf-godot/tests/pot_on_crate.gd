extends "kit.gd"
## The scene `pot_on_crate.json` as nodes. It prints the events of gameplay, and then the hash.


func test_pot_on_crate() -> void:
	ProjectSettings.set_setting("physics/3d/default_gravity", 9.81)
	Destruction.seed = 1
	Destruction.happened.connect(_print)
	ground().set_meta(&"destruction_id", 0)
	var crate := _from_file("crate", "wooden_crate", 1, Vector3.ZERO)
	_from_file("pot", "ceramic", 2, Vector3(0.27, 1, 0.12))
	_from_file("statue", "stone", 3, Vector3(-0.28, 1, 0.05))
	while Destruction.get_tick() < 480:
		await ticks(1)
		if Destruction.get_tick() == 60:
			var blow := {damage = 120, point = Vector3(0, 0.5, 0.4), direction = Vector3.FORWARD}
			crate.hit(Destructible3D.HEAVY, blow)
	print("godot ", Destruction.get_state_hash())
	Destruction.happened.disconnect(_print)


func _from_file(mesh: String, preset: String, id: int, at: Vector3) -> Destructible3D:
	return prop(mesh, at, {preset = preset, id = id, source_file = "res://meshes/%s.glb" % mesh})


func _print(node: Destructible3D, event: Dictionary) -> void:
	print("%d %s %d" % [event.tick, event.type, node.id])
