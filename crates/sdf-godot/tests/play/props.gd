extends "../kit.gd"
## What scripts do with props.


func _own(type: String) -> Array[Node]:
	return Destruction.find_children("*", type, true, false)


func test_a_first_break_has_dust_a_sound_a_signal_and_no_node_for_a_piece() -> void:
	ground()
	var crate := prop("crate", Vector3.ZERO)
	var breaks := record(crate.destroyed)
	await ticks(2)
	var nodes := find_children("*", "", true, false).size()
	expect(crate.bake.preset == "wooden_crate", "the preset to be proposed")
	expect(crate.smash() == "destroyed", "one line to break it")
	await ticks(2)
	var statistics := Destruction.get_statistics()
	expect(breaks.size() == 1 and statistics.debris.live > 20, "it to fall into pieces")
	expect(statistics.batches == 1, "them to be one mesh")
	expect(find_children("*", "", true, false).size() == nodes, "no new node in the scene")
	expect(_own("CPUParticles3D").any(func(it: Node) -> bool: return it.emitting), "dust")
	var is_break := func(it: Node) -> bool: return it.playing and "Break" in it.stream.resource_name
	expect(_own("AudioStreamPlayer3D").any(is_break), "the sound of a break")
	await ticks(240)
	expect(_own("CPUParticles3D").is_empty(), "the dust to be freed")


func test_a_profile_changes_only_what_it_names_even_during_play() -> void:
	ground()
	var tough := profile({max_health = 1000.0})
	var crate := prop("crate", Vector3.ZERO, {profile = tough})
	var hits := record(crate.hit_accepted)
	expect(crate.hit(Destructible3D.VERY_LIGHT) == "rejected", "the preset's gate to hold")
	crate.hit(Destructible3D.HEAVY, {damage = 100, instigator = self, tags = ["axe"]})
	await ticks(2)
	expect(crate.get_health() == 900 and tough.use_health, "the preset's health to be used")
	expect(hits[0].instigator == self and hits[0].tags == ["axe"], "the event to tell who struck")
	tough.invulnerable = true
	expect(crate.hit(Destructible3D.MASSIVE) == "rejected", "a change to apply at once")
	crate.profile = null
	expect_near(crate.get_health(), 90, 0.01, "its health under the preset's profile")


func test_stages_decals_sounds_and_loot_use_the_profiles_resources() -> void:
	ground()
	var scorched := StandardMaterial3D.new()
	var stages: Array[DestructionStage] = [DestructionStage.new(), DestructionStage.new()]
	filled(
		stages[0],
		{health_ratio_threshold = 0.8, material_overrides = [scorched] as Array[Material]}
	)
	filled(stages[1], {health_ratio_threshold = 0.4, static_mesh = SphereMesh.new()})
	var coin := PackedScene.new()
	var marker := Marker3D.new()
	coin.pack(marker)
	marker.free()
	var sound := DestructionSounds.make("metal")
	var values := profile({use_health = true, max_health = 100.0, damage_stages = stages})
	values.break_sounds = [filled(DestructionSound.new(), {sound = sound})]
	values.break_effects = [filled(DestructionEffect.new(), {effect = coin})]
	values.enable_impact_decals = true
	values.impact_decals = [filled(DestructionDecal.new(), {material = GradientTexture2D.new()})]
	values.loot_mode = "spawn_loot"
	var three := {actor_class = coin, minimum_quantity = 3, maximum_quantity = 3}
	values.loot_actors = [filled(DestructionLoot.new(), three)]
	var mesh := box_mesh(Vector3.ONE * 0.5)
	var block := prop(mesh, Vector3(2, 0.25, 0), {preset = "wood", profile = values})

	Destruction.shoot(Vector3(2, 0.25, 3), Vector3.FORWARD, Destructible3D.LIGHT, {damage = 30})
	await ticks(2)
	expect(mesh.get_active_material(0) == scorched, "the first stage's material")
	var marks := mesh.find_children("*", "Sprite3D", true, false)
	expect(
		marks.size() == 1 and absf(marks[0].global_position.z - 0.25) < 0.05, "a mark on its face"
	)
	block.hit(Destructible3D.LIGHT, {damage = 40})
	await ticks(2)
	expect(mesh.mesh is SphereMesh, "the second stage's mesh")
	block.hit(Destructible3D.LIGHT, {damage = 40})
	await ticks(3)
	var coins := find_children("*", "Marker3D", false, false)
	expect(coins.size() == 3 and coins[0].position.distance_to(mesh.position) < 0.3, "three coins")
	expect(_own("Marker3D").size() == 1, "its effect")
	expect(
		_own("AudioStreamPlayer3D").any(func(it: Node) -> bool: return it.stream == sound),
		"its sound"
	)
	expect(mesh.find_children("*", "Sprite3D", true, false).is_empty(), "the marks to go")
	block.reset()
	await ticks(2)
	expect(
		mesh.mesh is BoxMesh and mesh.get_active_material(0) == null, "a reset to undo the stages"
	)


func test_scattered_meshes_and_hidden_loot() -> void:
	ground()
	var secret := add(filled(Node3D.new(), {visible = false, name = "Secret"}))
	var values := profile(
		{destruction_mode = "swap_and_scatter", loot_mode = "reveal_existing_actor"}
	)
	var five := {mesh = BoxMesh.new(), minimum_count = 5, maximum_count = 5}
	values.debris = [filled(DestructionDebris.new(), five)]
	var reveal: Array[NodePath] = [^"../../Secret"]
	prop("pot", Vector3.ZERO, {profile = values, reveal = reveal}).smash()
	await ticks(2)
	var statistics := Destruction.get_statistics()
	expect(statistics.debris.live == 5 and statistics.batches == 1, "five fragments in one mesh")
	expect(secret.visible, "the secret to show")


func test_a_bullet_cracks_a_window_and_a_hammer_opens_it() -> void:
	ground()
	var window := prop("window", Vector3.ZERO)
	var eye := Vector3(0.3, 1.1, 2)
	Destruction.shoot(eye + Vector3(0.1, 0.1, 0), Vector3.FORWARD)
	await ticks(3)
	expect(window.find_children("*", "MeshInstance3D", true, false).size() == 1, "crack lines")
	expect(ray(eye, eye + Vector3.FORWARD * 4).get("collider") == window, "the pane to hold")
	var head := SphereShape3D.new()
	head.radius = 0.1
	Destruction.swing(
		head, Transform3D(Basis(), eye), Transform3D(Basis(), eye + Vector3.FORWARD * 3)
	)
	await ticks(3)
	expect(ray(eye, eye + Vector3.FORWARD * 4).is_empty(), "a hole")


func test_a_prop_is_carried_and_thrown() -> void:
	ground()
	var player := walker(Vector3(0, 0, 2))
	var hand := add(Marker3D.new(), Vector3(0, 0.4, -0.3), player)
	var pot := prop("pot", Vector3.ZERO)
	var hits := record(pot.hit_accepted)
	expect(pot.pick_up(hand), "it to be picked up")
	player.wanted = Vector3.RIGHT
	await ticks(60)
	expect(place_of(pot).distance_to(hand.global_position) < 0.3, "it to be in the hand")
	expect_near(player.position.z, 2, 0.01, "where the carrier is")
	pot.throw(Vector3(0, -3, -12))
	await ticks(60)
	expect(pot.is_destroyed() and hits[0].instigator == player, "the thrower to have broken it")


func test_moving_the_node_moves_the_prop() -> void:
	ground()
	var crate := prop("crate", Vector3.ZERO)
	var door := prop("crate", Vector3(0, 0, 4), {motion = 3})
	await ticks(5)
	crate.get_prop_root().position = Vector3(4, 0.5, 0)
	for tick in 60:
		door.get_prop_root().position.y += 0.02
		await ticks(1)
	await ticks(2)
	expect(place_of(crate).distance_to(Vector3(4, 0, 0)) < 0.02, "it to fall from its new place")
	expect(ray(Vector3(4, 3, 0), Vector3(4, 0.5, 0)).get("collider") == crate, "its body to follow")
	expect_near(
		ray(Vector3(0, 5, 4), Vector3(0, 0, 4)).position.y, 2.2, 0.03, "the animated one's top"
	)
	crate.reset()
	await ticks(2)
	expect(place_of(crate).length() < 0.01, "a reset to bring it back")


func test_a_scaled_mirrored_or_nested_prop_keeps_its_shape() -> void:
	ground()
	var slab := box_mesh(Vector3.ONE)
	slab.scale = Vector3(-4, 0.2, 2)
	var board := prop(slab, Vector3.UP * 0.3, {preset = "wood"})
	var pot := prop("pot", Vector3.ZERO, {}, slab)
	pot.get_prop_root().global_transform = Transform3D(Basis(), Vector3(1, 0.45, 0))
	await ticks(90)
	expect_near(slab.global_basis.x.x, -4, 0.01, "its scale")
	expect_near(ray(Vector3(-1.9, 2, 0), Vector3(-1.9, -1, 0)).position.y, 0.2, 0.01, "its top")
	expect_near(place_of(pot).y, 0.2, 0.01, "the height of the pot on it")
	board.hit(Destructible3D.MASSIVE)
	await ticks(2)
	expect(pot.is_intact(), "the pot to be no part of it")


func test_a_save_brings_damage_back_in_a_new_world() -> void:
	ground()
	var crate := prop("crate", Vector3(3, 0, 0))
	var stone := wall(Vector3(0, 1.5, 0))
	crate.smash()
	stone.hit(Destructible3D.MASSIVE, {point = Vector3(0, 1.5, 0), radius = 0.5, damage = 1000})
	await ticks(200)
	var bytes := Destruction.save_damage()
	Destruction.restart()
	await ticks(2)
	expect(crate.is_intact() and stone.is_intact(), "a restart to mend them")
	var loads := record(stone.loaded)
	expect(Destruction.load_damage(bytes), "it to load")
	await ticks(2)
	expect(crate.is_destroyed() and loads.size() == 1, "both to be as they were")
	expect(ray(Vector3(0, 1.5, 2), Vector3(0, 1.5, -2)).is_empty(), "the hole to be there")


func test_a_falling_prop_moves_in_every_frame_between_ticks() -> void:
	Engine.physics_ticks_per_second = 15
	Destruction.restart()
	var crate := prop("crate", Vector3.UP * 9)
	await ticks(4)
	var heights: Array[float] = []
	for frame in 12:
		await get_tree().create_timer(0).timeout
		heights.append(place_of(crate).y)
	Engine.physics_ticks_per_second = 60
	for frame in 11:
		expect(heights[frame + 1] < heights[frame], "it to fall evenly: %s" % [heights])
