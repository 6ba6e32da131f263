extends "kit.gd"
## The cost of a frame with 2,000 pieces in motion, against as many RigidBody3Ds of the same shapes.
## It prints ratios, and holds them to nothing.

const BLOCKS := 64
const PIECES := 34
## All the pieces move for this long after a blast.
const TICKS := 45
const ROUNDS := 5

var _mesh := BoxMesh.new()


func _place(index: int) -> Vector3:
	return Vector3(index % 8 * 2.4 - 8.4, 0.5, floori(index / 8.0) * 2.4 - 8.4)


## In microseconds for each frame. Nothing is drawn, so this is the processor's share alone.
func _frame_time() -> float:
	var start := Time.get_ticks_usec()
	await ticks(TICKS)
	return float(Time.get_ticks_usec() - start) / TICKS


func _block(at: Vector3, holder: Node, changes: Dictionary) -> Destructible3D:
	changes.merge({enable_audio_requests = false, enable_vfx_requests = false})
	var node: MeshInstance3D = filled(MeshInstance3D.new(), {mesh = _mesh})
	return prop(node, at, {preset = "generic", pieces = PIECES, profile = profile(changes)}, holder)


func _smash(block: Destructible3D) -> void:
	block.hit(Destructible3D.MASSIVE, {direction = Vector3.UP, impulse = 3000.0})


func _with_sdf() -> Array[float]:
	var holder := add(Node3D.new())
	var blocks := range(BLOCKS).map(func(at: int) -> Node: return _block(_place(at), holder, {}))
	await ticks(5)
	blocks.map(_smash)
	await ticks(2)
	var before := Destruction.get_statistics()
	var frame := await _frame_time()
	var after := Destruction.get_statistics()
	expect(after.debris.live >= 2000, "2,000 pieces to be moving, and %d are" % after.debris.live)
	holder.free()
	await ticks(2)
	var library: float = after.library_usec - before.library_usec
	var add_on: float = after.add_on_usec - before.add_on_usec
	return [frame, library / TICKS, add_on / TICKS]


## One block's pieces as rigid bodies, with their own hulls and launches. Rubble has bodies to copy.
func _copy_pieces() -> PackedScene:
	var block := _block(
		Vector3.UP * 0.5, self, {rubble_size_cm = 1.0, structure_settings_maximum_chunks = PIECES}
	)
	_smash(block)
	await ticks(3)
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = box_shape(Vector3.ONE * 9)
	var pieces := Node3D.new()
	for found in get_world_3d().direct_space_state.intersect_shape(query, 99):
		if found.collider != block:
			continue
		var hull := ConvexPolygonShape3D.new()
		hull.points = PhysicsServer3D.shape_get_data(PhysicsServer3D.body_get_shape(found.rid, 0))
		hull.margin = 0.002
		var state := PhysicsServer3D.body_get_direct_state(found.rid)
		var body: RigidBody3D = with_shape(RigidBody3D.new(), hull)
		body.transform = state.transform * PhysicsServer3D.body_get_shape_transform(found.rid, 0)
		body.linear_velocity = state.get_velocity_at_local_position(
			body.position - state.transform.origin
		)
		body.angular_velocity = state.angular_velocity
		body.add_child(filled(MeshInstance3D.new(), {mesh = _mesh}))
		pieces.add_child(body)
		for node: Node in [body] + body.get_children():
			node.owner = pieces
	expect(
		pieces.get_child_count() == PIECES, "a body for each piece: %d" % pieces.get_child_count()
	)
	var scene := PackedScene.new()
	scene.pack(pieces)
	pieces.free()
	block.get_prop_root().free()
	return scene


func _with_rigid_bodies(pieces: PackedScene) -> float:
	# SDF would otherwise follow each of them.
	Destruction.set_physics_process_internal(false)
	var holder := add(Node3D.new())
	for index in BLOCKS:
		add(pieces.instantiate(), _place(index) - Vector3.UP * 0.5, holder)
	await ticks(2)
	var frame := await _frame_time()
	holder.free()
	Destruction.set_physics_process_internal(true)
	return frame


func test_cost() -> void:
	RenderingServer.render_loop_enabled = false
	(ground().get_child(0).shape as BoxShape3D).size = Vector3(60, 1, 60)
	Destruction.live_pieces = 2 * BLOCKS * PIECES
	var pieces := await _copy_pieces()
	for colliding: int in [Destruction.colliding_pieces, Destruction.live_pieces]:
		Destruction.colliding_pieces = colliding
		var rounds := []
		for index in ROUNDS:
			rounds.append(await _with_sdf() + [await _with_rigid_bodies(pieces)])
		var medians := range(4).map(func(column: int) -> float: return _median(rounds, column))
		print("Of %d pieces, %d may collide with each other." % [BLOCKS * PIECES, colliding])
		print("  Frame %d us: library %d, add-on %d. With rigid bodies %d." % medians)
		print("  Add-on over library %.2f" % (medians[2] / medians[1]))
		print("  Both over rigid bodies %.2f" % ((medians[1] + medians[2]) / medians[3]))
		print("  Whole frame over rigid bodies %.2f" % (medians[0] / medians[3]))


func _median(rounds: Array, column: int) -> float:
	var values := rounds.map(func(row: Array) -> float: return row[column])
	values.sort()
	return values[floori(ROUNDS / 2.0)]
