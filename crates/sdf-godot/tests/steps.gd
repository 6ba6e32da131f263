extends "kit.gd"
## Presses play on the scene that the editor has saved, and smashes each prop in it.


func test_the_saved_scene_plays() -> void:
	# As a loading screen does it.
	ResourceLoader.load_threaded_request("res://steps.tscn")
	var scene := add(ResourceLoader.load_threaded_get("res://steps.tscn").instantiate())
	var props := scene.find_children("*", "Destructible3D")
	var bakes := props.map(func(it: Destructible3D) -> Resource: return it.bake)
	var camera: Camera3D = add(
		filled(Camera3D.new(), {fov = 40.0, environment = Environment.new()})
	)
	filled(camera.environment, {ambient_light_source = 2, ambient_light_color = Color.GRAY})
	add(filled(DirectionalLight3D.new(), {rotation = Vector3(-0.9, 0.9, 0), shadow_enabled = true}))
	RenderingServer.render_loop_enabled = false
	await ticks(90)
	expect(
		props.map(func(it: Destructible3D) -> Resource: return it.bake) == bakes, "the saved bakes"
	)
	for node: Destructible3D in props:
		var faces := node.get_solid_faces()
		var bounds := AABB(faces[0], Vector3.ZERO)
		for corner in faces:
			bounds = bounds.expand(corner)
		var eye := bounds.get_center() + Vector3(0.6, 0.9, 1.9) * bounds.size.length()
		camera.look_at_from_position(eye, bounds.get_center())
		var title := "steps-%s" % node.get_parent().name
		expect(node.is_intact(), title + " to stand until it is hit")
		await _picture(title + "-1", 0)
		if node.structure or node.bake.preset == "glass_window":
			Destruction.blast(bounds.get_center() + Vector3.BACK * 0.4, 1.5)
		else:
			node.smash()
		await _picture(title + "-2", 12)
		expect(not node.is_intact(), title + " to break")
		await _picture(title + "-3", 150)


func _picture(title: String, after: int) -> void:
	await ticks(after)
	if DisplayServer.get_name() != "headless":
		RenderingServer.render_loop_enabled = true
		await ticks(2)
		await screenshot(title)
		RenderingServer.render_loop_enabled = false
