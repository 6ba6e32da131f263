extends "../kit.gd"
## What Godot's users do without a thought, and expect to work as it does for a rigid body.


class Scripted:
	extends Destructible3D

	var frames := 0

	func _ready() -> void:
		frames = 0

	func _process(_delta: float) -> void:
		frames += 1


func test_props_follow_the_time_scale() -> void:
	for speed: float in [0.0, 0.25, 2.0]:
		Engine.time_scale = speed
		var crate := prop("crate", Vector3.UP * 50)
		var rock := add(with_shape(RigidBody3D.new(), SphereShape3D.new()), Vector3(5, 50, 0))
		await ticks(40)
		expect_near(place_of(crate).y, rock.position.y, 0.05 + 0.3 * speed, "its height")
		crate.get_prop_root().free()
		rock.free()
	Engine.time_scale = 1.0


func test_a_character_that_gathers_speed_pushes_too() -> void:
	ground()
	var crate := prop("crate", Vector3.ZERO)
	var player := walker(Vector3(0, 0, 1))
	for tick in 240:
		player.wanted.z = move_toward(player.velocity.z, -3, 8.0 / 60)
		await ticks(1)
	expect(place_of(crate).z < -1.5, "it to slide, and it is at %s" % place_of(crate))


func test_a_character_that_jumps_past_a_pot_leaves_it_alone() -> void:
	ground()
	var pot := prop("pot", Vector3.ZERO)
	var player := walker(Vector3(0, 0, 0.7))
	await ticks(10)
	player.position.z = -0.7
	await ticks(10)
	expect(pot.is_intact() and place_of(pot).length() < 0.01, "the pot to stay")


func test_a_rocket_hears_of_the_prop_that_it_breaks() -> void:
	ground()
	var pot := prop("pot", Vector3.ZERO)
	var breaks := record(pot.destroyed)
	var rocket: RigidBody3D = with_shape(RigidBody3D.new(), box_shape(Vector3.ONE * 0.1))
	filled(rocket, {mass = 2.0, contact_monitor = true, max_contacts_reported = 1})
	filled(rocket, {gravity_scale = 0.0, linear_velocity = Vector3.FORWARD * 30})
	var contacts := record(rocket.body_entered)
	add(rocket, Vector3(0, 0.25, 3))
	await ticks(20)
	expect(contacts == [pot], "one contact, and there are %s" % [contacts])
	expect(breaks.size() == 1 and breaks[0].instigator == rocket, "the break to name it")


func test_a_room_that_is_moved_takes_its_props_along() -> void:
	var room := add(Node3D.new())
	ground(room)
	var crate := prop("crate", Vector3(3, 0, 0), {}, room)
	var stone := wall(Vector3(0, 1.5, 0), room)
	await ticks(20)
	room.position = Vector3(40, 3, 0)
	await ticks(60)
	expect(place_of(crate).distance_to(Vector3(43, 3, 0)) < 0.02, "the crate to go along")
	var found := ray(Vector3(40, 4, 2), Vector3(40, 4, -2))
	expect(stone.is_intact() and found.get("collider") == stone, "the wall to")
	remove_child(room)
	await ticks(2)
	add_child(room)
	await ticks(20)
	expect(place_of(crate).distance_to(Vector3(43, 3, 0)) < 0.02, "it to come back there")


func test_a_prop_can_be_placed_scaled_and_thrown_at_once() -> void:
	ground()
	var crate := prop("crate", Vector3.ZERO)
	var weight := crate.get_weight()
	await ticks(20)
	crate.get_prop_root().position = Vector3(5, 3, 0)
	crate.throw(Vector3.UP * 6)
	await ticks(20)
	expect(place_of(crate).x > 4.9 and place_of(crate).y > 4, "both to count: %s" % place_of(crate))
	crate.get_prop_root().scale *= 1.5
	expect_near(crate.get_weight() / weight, 3.375, 0.01, "its weight over what it was")


func test_a_prop_falls_and_is_solid_again_when_its_carrier_goes() -> void:
	ground()
	var crate := prop("crate", Vector3.ZERO)
	var rock := add(with_shape(RigidBody3D.new(), box_shape(Vector3.ONE * 0.2)), Vector3.UP * 1.1)
	var hand := add(Marker3D.new(), Vector3(4, 1, 0))
	await ticks(120)
	crate.pick_up(hand)
	await ticks(60)
	expect(rock.position.y < 0.2, "what lay on it to fall")
	hand.free()
	await ticks(60)
	expect(ray(Vector3(4, 3, 0), Vector3(4, 0.5, 0)).get("collider") == crate, "it to be solid")


func test_edited_terrain_and_disabled_bodies_are_noticed() -> void:
	var terrain := HeightMapShape3D.new()
	add(with_shape(StaticBody3D.new(), terrain)).scale = Vector3.ONE * 4
	var shelf := add(with_shape(StaticBody3D.new(), box_shape(Vector3.ONE * 2)), Vector3.UP)
	var crate := prop("crate", Vector3.UP * 2)
	await ticks(30)
	shelf.process_mode = Node.PROCESS_MODE_DISABLED
	terrain.map_data = [-0.25, -0.25, -0.25, -0.25]
	await ticks(120)
	expect_near(place_of(crate).y, -1, 0.02, "its height")


func test_a_room_that_is_disabled_waits_as_it_is() -> void:
	var room := add(Node3D.new())
	ground(room)
	var crate := prop("crate", Vector3(3, 0, 0), {}, room)
	var stone := wall(Vector3(0, 1.5, 0), room)
	crate.hit(Destructible3D.LIGHT, {damage = 30, impulse = 0.0})
	stone.hit(Destructible3D.MASSIVE, {point = Vector3(0, 2.5, 0.15), radius = 0.6, damage = 1000})
	await ticks(120)
	var faces := stone.get_solid_faces().size()
	room.process_mode = Node.PROCESS_MODE_DISABLED
	await ticks(120)
	expect(ray(Vector3(3, 3, 0), Vector3(3, 0.5, 0)).is_empty(), "nothing to be solid")
	expect_near(crate.get_health(), 70, 0.01, "its health meanwhile")
	room.process_mode = Node.PROCESS_MODE_INHERIT
	await ticks(120)
	expect(place_of(crate).distance_to(Vector3(3, 0, 0)) < 0.02, "the crate to be where it was")
	expect_near(crate.get_health(), 70, 0.01, "its health")
	expect(not stone.is_intact() and not stone.is_destroyed(), "the wall to stand with its hole")
	expect_near(stone.get_solid_faces().size(), faces, 0, "what is solid of it")


func test_a_pooled_prop_is_in_nobodys_way_until_it_is_enabled() -> void:
	ground()
	var crate := prop("crate", Vector3.ZERO)
	var upper := prop("crate", Vector3.UP)
	await ticks(60)
	crate.get_prop_root().process_mode = Node.PROCESS_MODE_DISABLED
	await ticks(90)
	expect_near(place_of(upper).y, 0, 0.02, "the height of what stood on it")
	crate.get_prop_root().position = Vector3(4, 1, 0)
	crate.get_prop_root().process_mode = Node.PROCESS_MODE_INHERIT
	await ticks(90)
	expect(place_of(crate).distance_to(Vector3(4, 0, 0)) < 0.05, "it to land where it was put")


func test_a_prop_that_is_freed_while_disabled_leaves_no_damage_behind() -> void:
	ground()
	var crate := prop("crate", Vector3.ZERO, {id = 7})
	crate.smash()
	crate.process_mode = Node.PROCESS_MODE_DISABLED
	await ticks(2)
	crate.get_prop_root().free()
	await ticks(2)
	expect(prop("crate", Vector3.ZERO, {id = 7}).is_intact(), "the next to be whole")


func test_a_prop_that_is_taken_from_a_disabled_pool_is_solid() -> void:
	ground()
	var pool := add(Node3D.new())
	pool.process_mode = Node.PROCESS_MODE_DISABLED
	var crate := prop("crate", Vector3.UP, {}, pool)
	await ticks(30)
	expect(place_of(crate).y == 1, "it to wait")
	crate.get_prop_root().reparent(self)
	await ticks(60)
	expect_near(place_of(crate).y, 0, 0.02, "its height")
	expect(ray(Vector3.UP * 3, Vector3.UP * 0.5).get("collider") == crate, "it to be solid")


func test_a_reset_finds_the_first_place_after_a_pause_and_a_change_of_layers() -> void:
	ground()
	var crate := prop("crate", Vector3.ZERO)
	crate.throw(Vector3(4, 2, 0))
	await ticks(150)
	var landed := place_of(crate)
	crate.process_mode = Node.PROCESS_MODE_DISABLED
	await ticks(2)
	crate.process_mode = Node.PROCESS_MODE_INHERIT
	await ticks(2)
	crate.collision_layer = 3
	await ticks(30)
	expect(landed.x > 1 and place_of(crate).distance_to(landed) < 0.02, "it to stay where it lay")
	crate.reset()
	await ticks(2)
	expect(place_of(crate).length() < 0.02, "it to go back, and it is at %s" % place_of(crate))
	crate.smash()
	crate.collision_layer = 0
	await ticks(5)
	expect(Destruction.get_statistics().debris.live > 10, "its pieces to outlast a change")


func test_a_change_of_layers_counts_at_once() -> void:
	ground()
	var crate := prop("crate", Vector3.ZERO)
	await ticks(30)
	crate.collision_layer = 4
	await ticks(2)
	var above := Vector3.UP * 3
	expect(ray(above, Vector3.UP * 0.5, 1).is_empty(), "it to have left its layer")
	expect(ray(above, Vector3.UP * 0.5, 4).get("collider") == crate, "it to be on the new one")
	var shot := Destruction.shoot(above, Vector3.DOWN, Destructible3D.LIGHT, {collision_mask = 4})
	expect(shot.size() == 1 and shot[0].collider == crate, "a shot to agree")


func test_a_script_can_extend_the_node() -> void:
	ground()
	var node := Scripted.new()
	var mesh := box_mesh(Vector3.ONE)
	mesh.add_child(node)
	add(mesh, Vector3.UP * 0.5)
	await ticks(5)
	mesh.position.x = 4
	await ticks(5)
	expect(node.frames > 0, "its own process to run")
	expect(ray(Vector3(4, 3, 0), Vector3(4, 0.5, 0)).get("collider") == node, "its move to count")


func test_a_prop_whose_root_is_a_static_body_stays_put() -> void:
	var body := StaticBody3D.new()
	body.add_child(box_mesh(Vector3.ONE))
	var block := prop(body, Vector3.UP * 3)
	await ticks(30)
	expect(place_of(block).y == 3, "it to stay")


func test_a_world_that_comes_late_takes_the_props_beside_it() -> void:
	var crate := prop("crate", Vector3.UP * 9)
	await ticks(3)
	var world := DestructionWorld.new()
	add_child(world)
	await ticks(3)
	crate.smash()
	await ticks(2)
	expect(world.get_statistics().batches == 1, "the new world to have it")
	expect(Destruction.blast(place_of(crate), 9).is_empty(), "the autoload not to")
	world.free()
	await ticks(2)
	expect(Destruction.blast(place_of(crate), 9).size() == 1, "the autoload to have it again")
