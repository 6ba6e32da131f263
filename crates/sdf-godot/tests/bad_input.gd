extends "kit.gd"
## Each mistake gives one message, which is announced here first, and play goes on.


func _told(words: String) -> void:
	printerr("EXPECT ", words)


func test_props_that_cannot_be_baked() -> void:
	_told("no mesh to break")
	var empty := prop(Node3D.new(), Vector3.ZERO)
	await ticks(2)
	_told("could not be placed")
	expect(empty.hit() == "", "no outcome")
	var cases := {
		"no triangles": [filled(MeshInstance3D.new(), {mesh = PointMesh.new()}), {}],
		"did you mean `stone`": ["pot", {preset = "stoen"}],
		"region named `lid`": ["pot", {parts = {"lid": "whole"} as Dictionary[String, String]}],
		"`patern`": ["pot", {more_choices = {patern = "radial"}}],
		"gone.glb": ["pot", {source_file = "res://gone.glb"}],
		"max_health": ["crate", {profile = profile({max_health = 0.0})}],
		"must be finite": ["crate", {profile = profile({damage_multiplier = NAN})}],
	}
	for words: String in cases:
		_told(words)
		prop(cases[words][0], Vector3.ZERO, cases[words][1])
		await ticks(2)


func test_a_damaged_bake_is_made_again() -> void:
	var bake: DestructionBake = filled(DestructionBake.new(), {profile = "{"})
	expect(prop("pot", Vector3.ZERO, {bake = bake}).hit() == "destroyed", "it to break")


func test_bad_arguments_change_nothing() -> void:
	ground()
	var crate := prop("crate", Vector3.ZERO)
	var freed := Node.new()
	var stale := {instigator = freed}
	freed.free()
	var outside := Destructible3D.new()
	var calls := {
		"`power`": func() -> void: crate.hit(9),
		"`damage`: must be finite": func() -> void: crate.hit(3, {damage = NAN}),
		"did you mean `damage`": func() -> void: crate.hit(3, {damge = 1}),
		"has not been freed": func() -> void: crate.hit(3, stale),
		"`impulse`": func() -> void: crate.push(Vector3.INF),
		"`hand`": func() -> void: crate.pick_up(null),
		"`ray.origin`": func() -> void: Destruction.shoot(Vector3(NAN, 0, 0), Vector3.UP),
		"radius": func() -> void: Destruction.blast(Vector3.ZERO, -1),
		"`shape`": func() -> void: Destruction.swing(null, Transform3D(), Transform3D()),
		"save": func() -> void: Destruction.load_damage("nonsense".to_utf8_buffer()),
		"scene tree first": func() -> void: outside.hit(),
	}
	var before := Destruction.get_state_hash()
	for words: String in calls:
		_told(words)
		(calls[words] as Callable).call()
	expect(Destruction.get_state_hash() == before, "nothing to have changed")
	outside.free()


func test_nodes_may_be_freed_at_any_moment() -> void:
	var floor_body := ground()
	var crates: Array[Destructible3D] = []
	for x in 4:
		crates.append(prop("crate", Vector3(1.5 * x, 0, 0)))
	var hand := add(Marker3D.new(), Vector3.UP * 3)
	crates[3].pick_up(hand)
	await ticks(2)
	hand.free()
	crates[2].get_prop_root().get_child(0).free()
	var second := crates[1].get_prop_root()
	crates[0].destroyed.connect(func(_event: Dictionary) -> void: second.free())
	crates[0].destroyed.connect(func(_event: Dictionary) -> void: Destruction.reset_props())
	Destruction.blast(Vector3(1.5, 0.5, 1), 9)
	floor_body.free()
	await ticks(10)
	expect(crates[0].is_intact() and not is_instance_valid(second), "both signals to have acted")
