extends "../kit.gd"
## Godot's own shapes hold props up, and come and go during play.


func _expect_to_rest_at(height: float, at := Vector3(0.2, 0.4, 0.2)) -> Destructible3D:
	var crate := prop("crate", at + Vector3.UP * height)
	await ticks(120)
	expect_near(place_of(crate).y, height, 0.02, "the crate's height")
	return crate


func test_every_kind_of_shape_holds_a_prop() -> void:
	var cylinder := CylinderShape3D.new()
	cylinder.radius = 3
	var hull := BoxMesh.new()
	hull.size = Vector3(6, 2, 6)
	var plane := WorldBoundaryShape3D.new()
	plane.plane = Plane(Vector3.UP, 1)
	var terrain := HeightMapShape3D.new()
	terrain.map_width = 6
	terrain.map_depth = 5
	var heights := terrain.map_data
	heights.fill(1.0)
	heights[0] = NAN
	terrain.map_data = heights
	for shape: Shape3D in [
		cylinder, hull.create_convex_shape(), hull.create_trimesh_shape(), plane, terrain
	]:
		var body := add(with_shape(StaticBody3D.new(), shape), Vector3(0, 2, 0))
		(await _expect_to_rest_at(3)).get_prop_root().free()
		body.free()


func test_a_shape_is_placed_and_scaled_by_all_its_ancestors() -> void:
	var holder := add(Node3D.new(), Vector3(5, 1, 0))
	holder.scale = Vector3.ONE * 2
	holder.rotation.y = PI / 2
	var body := with_shape(StaticBody3D.new(), box_shape(Vector3(2, 1, 2)))
	(body.get_child(0) as Node3D).position = Vector3(0, 0.5, -2.5)
	add(body, Vector3.ZERO, holder)
	await _expect_to_rest_at(3)


func test_csg_holds_a_prop_and_its_hole_does_not() -> void:
	var slab: CSGBox3D = filled(CSGBox3D.new(), {size = Vector3(9, 1, 9), use_collision = true})
	var cut := {size = Vector3(2, 2, 2), operation = CSGShape3D.OPERATION_SUBTRACTION}
	add(filled(CSGBox3D.new(), cut), Vector3(3, 0, 0), slab)
	add(slab)
	var falling := prop("crate", Vector3(3, 0.6, 0))
	await _expect_to_rest_at(0.5)
	expect(place_of(falling).y < -5, "the crate to fall through the hole")


func test_a_grid_map_holds_a_prop_until_its_cell_is_cleared() -> void:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [box_shape(Vector3(2, 2, 2)), Transform3D()])
	for x in 4:
		grid.set_cell_item(Vector3i(x, 0, 0), 0)
	add(grid)
	var other := prop("crate", Vector3(5, 2, 1))
	var crate := await _expect_to_rest_at(2, Vector3(1, 0.3, 1))
	grid.set_cell_item(Vector3i.ZERO, GridMap.INVALID_CELL_ITEM)
	await ticks(90)
	expect(place_of(crate).y < -3, "the crate to fall")
	expect_near(place_of(other).y, 2, 0.01, "the other crate's height")


func test_a_prop_falls_when_its_floor_is_freed_or_disabled() -> void:
	for is_freed: bool in [true, false]:
		var body := ground()
		var crate := await _expect_to_rest_at(0)
		if is_freed:
			body.queue_free()
		else:
			(body.get_child(0) as CollisionShape3D).disabled = true
		await ticks(90)
		expect(place_of(crate).y < -3, "the crate to fall")


func test_layers_carry_over() -> void:
	ground().collision_layer = 4
	var ghost := prop("crate", Vector3(3, 0, 0), {collision_mask = 1})
	var crate := prop("crate", Vector3.ZERO, {collision_layer = 8})
	await ticks(90)
	expect(place_of(ghost).y < -3, "the one whose mask lacks the floor to fall")
	expect(
		ray(Vector3.UP * 3, Vector3.DOWN, 8).get("collider") == crate, "its own layer to find it"
	)
	expect(ray(Vector3.UP * 3, Vector3.DOWN, 3).is_empty(), "other layers to miss it")
	var found := Destruction.shoot(Vector3.UP * 3, Vector3.DOWN, 1, {collision_mask = 4})
	expect(found.size() == 1 and found[0].collider is StaticBody3D, "a shot to pass to the floor")


func test_a_platform_carries_a_prop() -> void:
	var lift := add(
		with_shape(AnimatableBody3D.new(), box_shape(Vector3(3, 1, 3))), Vector3(0, -0.5, 0)
	)
	var crate := await _expect_to_rest_at(0)
	for tick in 120:
		lift.position += Vector3(0.005, 0.01, 0)
		await ticks(1)
	await ticks(30)
	expect_near(place_of(crate).y, 1.2, 0.03, "the crate's height")
	expect_near(place_of(crate).x, 0.8, 0.1, "how far it was carried")


func test_the_body_that_came_with_a_mesh_gives_way_to_the_prop() -> void:
	ground()
	var mesh := box_mesh(Vector3.ONE)
	var body := add(with_shape(StaticBody3D.new(), box_shape(Vector3.ONE)), Vector3.ZERO, mesh)
	var block := prop(mesh, Vector3(0, 1, 0), {preset = "ceramic", mass = 20.0})
	await ticks(60)
	expect_near(place_of(block).y, 0.5, 0.01, "its height")
	block.hit()
	await ticks(2)
	expect(ray(Vector3(0, 0.5, 3), Vector3(0, 0.5, -3)).is_empty(), "nothing to be left solid")
	block.free()
	await ticks(2)
	expect((body as StaticBody3D).collision_layer == 1, "the body to be given back as it was")


func test_only_a_persistent_prop_comes_back_broken() -> void:
	ground()
	for visit in 2:
		var region := add(Node3D.new())
		var kept := prop("crate", Vector3.ZERO, {persistent = true}, region)
		var other := prop("crate", Vector3(3, 0, 0), {}, region)
		expect(kept.is_destroyed() == (visit == 1) and other.is_intact(), "one to be remembered")
		Destruction.blast(Vector3(1.5, 0.5, 0), 6)
		await ticks(20)
		region.free()
		await ticks(2)
		var statistics := Destruction.get_statistics()
		expect(statistics.debris.live == 0 and statistics.batches == 0, "the pieces to go with it")
