extends "../kit.gd"
## Props in Godot's own physics.


func test_a_character_stands_on_a_crate_until_it_breaks() -> void:
	ground()
	var crate := prop("crate", Vector3.ZERO)
	var player := walker(Vector3.UP * 1.2)
	await ticks(90)
	expect(player.is_on_floor() and crate.is_intact(), "it to stand there")
	expect_near(player.position.y, 1.8, 0.03, "its height")
	crate.hit(Destructible3D.MASSIVE)
	await ticks(90)
	expect_near(player.position.y, 0.8, 0.03, "its height")


func test_a_wall_stops_a_character_who_then_walks_through_the_hole() -> void:
	ground()
	var changes := record(Destruction.navigation_changed)
	var stone := wall(Vector3(0, 1.5, 0))
	var player := walker(Vector3(0, 0, 2))
	player.wanted = Vector3.FORWARD * 3
	await ticks(90)
	expect_near(player.position.z, 0.45, 0.03, "where it stops")
	for height: float in [0.3, 0.9, 1.5]:
		var blow := {point = Vector3(0, height, 0.15), direction = Vector3.FORWARD}
		stone.hit(Destructible3D.MASSIVE, blow.merged({radius = 1.0, damage = 1000}))
	await ticks(150)
	expect(player.position.z < -2, "it to get through, and it is at %s" % player.position)
	expect(
		ray(Vector3(1.8, 0.4, 2), Vector3(1.8, 0.4, -2)).get("collider") == stone, "a side to stand"
	)
	var has_hole := func(bounds: AABB) -> bool: return bounds.has_point(Vector3(0, 0.9, 0))
	expect(changes.any(has_hole), "navigation to be told of the hole")


func test_a_character_pushes_a_crate_and_not_a_boulder() -> void:
	ground()
	var crate := prop("crate", Vector3.ZERO, {mass = 25.0})
	var boulder := prop(box_mesh(Vector3.ONE), Vector3(3, 0.5, 0), {preset = "stone"})
	for x: float in [0, 3]:
		walker(Vector3(x, 0, 1.5)).wanted = Vector3.FORWARD * 2
	await ticks(180)
	expect(place_of(crate).z < -2.5 and crate.is_intact(), "it to slide, to %s" % place_of(crate))
	expect_near(place_of(boulder).z, 0, 0.02, "the boulder's place")


func test_a_thrown_rigid_body_goes_through_a_pot_and_bounces_off_a_boulder() -> void:
	ground()
	var pot := prop("pot", Vector3.ZERO)
	var boulder := prop(box_mesh(Vector3.ONE), Vector3(3, 0.5, 0), {preset = "stone"})
	var bumps := record(pot.bumped)
	var rocks: Array[RigidBody3D] = []
	for x: float in [0, 3]:
		var rock := with_shape(RigidBody3D.new(), box_shape(Vector3.ONE * 0.15))
		filled(rock, {mass = 3.0, linear_velocity = Vector3.FORWARD * 14, gravity_scale = 0.0})
		rocks.append(add(rock, Vector3(x, 0.25, 2)))
	await ticks(60)
	expect(pot.is_destroyed() and rocks[0].position.z < -2, "one to go through the pot")
	expect(bumps.size() > 0 and bumps[0].other == rocks[0], "the pot to tell what struck it")
	expect(boulder.is_intact() and rocks[1].position.z > 0.5, "the other to be stopped")


func test_a_blast_throws_the_rigid_bodies_that_nothing_shelters() -> void:
	ground()
	add(with_shape(StaticBody3D.new(), box_shape(Vector3(0.2, 3, 3))), Vector3(-0.6, 1.5, 0))
	var rocks: Array[RigidBody3D] = []
	for at: Vector3 in [Vector3.RIGHT, Vector3.BACK, Vector3.LEFT]:
		var rock := with_shape(RigidBody3D.new(), box_shape(Vector3.ONE * 0.2))
		rocks.append(add(rock, at + Vector3.UP * 0.1))
	rocks[1].mass = 300
	await ticks(120)
	Destruction.blast(Vector3.UP * 0.1, 4)
	await ticks(40)
	expect(rocks[0].position.x > 3, "the light one to fly, to %s" % rocks[0].position)
	expect(rocks[1].position.z > 1.05 and rocks[1].position.z < 2, "the heavy one to shift")
	expect_near(rocks[2].position.x, -1, 0.01, "where the sheltered one is")


func test_small_rigid_bodies_go_through_the_glass_that_they_break() -> void:
	var bullets: Array[RigidBody3D] = []
	for index in 36:
		var place := Vector3(0, index * 3, 0)
		prop(box_mesh(Vector3(2, 2, 0.006)), place, {preset = "glass", motion = 1})
		var ball := SphereShape3D.new()
		ball.radius = [0.01, 0.02, 0.05][index % 3]
		var heading := Vector3.FORWARD.rotated(Vector3.UP, floori(index / 3.0) % 3 * 0.5)
		var speed := 20 + 15 * floori(index / 9.0)
		var bullet: RigidBody3D = with_shape(RigidBody3D.new(), ball)
		filled(bullet, {mass = 0.5, gravity_scale = 0.0, linear_velocity = heading * speed})
		bullet.continuous_cd = index % 2 == 0
		bullets.append(add(bullet, place - heading * 3))
	await ticks(50)
	for bullet in bullets:
		expect(bullet.position.z < -2, "it to go through, and it is at %s" % bullet.position)


func test_a_rigid_body_rests_on_a_prop() -> void:
	ground()
	var crate := prop("crate", Vector3.ZERO)
	var rock := add(with_shape(RigidBody3D.new(), box_shape(Vector3.ONE * 0.3)), Vector3.UP * 1.3)
	await ticks(180)
	expect_near(rock.position.y, 1.15, 0.03, "its height")
	expect(place_of(crate).length() < 0.01, "the crate to stay")
	crate.hit(Destructible3D.MASSIVE)
	await ticks(90)
	expect(rock.position.y < 0.3, "it to fall when the crate has gone")


func test_rays_and_areas_find_props_and_large_rubble() -> void:
	ground()
	var area: Area3D = with_shape(Area3D.new(), box_shape(Vector3(9, 1, 9)))
	add(area, Vector3.UP * 0.7)
	var boulder := prop(box_mesh(Vector3.ONE * 2.5), Vector3.UP * 1.25, {preset = "stone"})
	await ticks(10)
	expect(boulder in area.get_overlapping_bodies(), "the area to find it")
	var found := ray(Vector3(0, 1, 5), Vector3(0, 1, 0))
	expect(found.get("collider") == boulder, "the ray to find it")
	expect_near(found.position.z, 1.25, 0.02, "where")
	expect(boulder.hit(Destructible3D.MASSIVE, {damage = 1e5}) == "destroyed", "it to break")
	await ticks(300)
	expect(boulder in area.get_overlapping_bodies(), "the area to find its rubble")
	var agreed := 0
	for index in 100:
		var above := Vector3(index % 10 * 0.4 - 2, 5, floori(index / 10.0) * 0.4 - 2)
		var ours := Destruction.shoot(above, Vector3.DOWN, Destructible3D.VERY_LIGHT)[0]
		var godots := ray(above, above + Vector3.DOWN * 9)
		if godots.collider == boulder and ours.point.distance_to(godots.position) < 0.1:
			agreed += 1
	expect(agreed > 15, "Godot's rays to meet the rubble where it is, and %d do" % agreed)


func test_navigation_goes_round_a_wall_and_then_through_its_place() -> void:
	var region: NavigationRegion3D = add(NavigationRegion3D.new())
	region.navigation_mesh = NavigationMesh.new()
	var from_bodies := NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	region.navigation_mesh.geometry_parsed_geometry_type = from_bodies
	ground(region)
	var stone := wall(Vector3(0, 1.5, 0), region)
	var lengths: Array[float] = []
	for visit in 2:
		region.bake_navigation_mesh(false)
		for wait in 20:
			OS.delay_msec(10)
			await ticks(1)
		var map := get_world_3d().navigation_map
		var path := NavigationServer3D.map_get_path(map, Vector3(0, 0, 3), Vector3(0, 0, -3), true)
		lengths.append(0.0)
		for step in path.size() - 1:
			lengths[-1] += path[step].distance_to(path[step + 1])
		stone.hit(Destructible3D.MASSIVE, {radius = 9.0, damage = 1e5})
		await ticks(120)
	expect(
		lengths[0] > 7.2 and absf(lengths[1] - 6) < 0.2, "a short cut, and there is %s" % [lengths]
	)
