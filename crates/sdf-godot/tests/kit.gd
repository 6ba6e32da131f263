extends Node3D
## What the tests build their scenes from, and check them with.

const Walker := preload("walker.gd")


## A failure is an error in the output, and so fails the run.
func expect(is_so: bool, what: String) -> void:
	if not is_so:
		push_error("Expected: " + what)


func expect_near(found: float, wanted: float, slack: float, what: String) -> void:
	expect(absf(found - wanted) <= slack, "%s to be %s, and it is %s" % [what, wanted, found])


## Returns in a physics frame, before the world's tick.
func ticks(count: int) -> void:
	for tick in count:
		await get_tree().physics_frame


func add(node: Node3D, at := Vector3.ZERO, parent: Node = self) -> Node3D:
	node.position = at
	parent.add_child(node, true)
	return node


func with_shape(body: CollisionObject3D, shape: Shape3D) -> CollisionObject3D:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	body.add_child(holder)
	return body


func box_shape(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func box_mesh(size: Vector3) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = BoxMesh.new()
	(node.mesh as BoxMesh).size = size
	return node


func ground(parent: Node = self) -> StaticBody3D:
	var body := with_shape(StaticBody3D.new(), box_shape(Vector3(20, 1, 20)))
	return add(body, Vector3(0, -0.5, 0), parent)


## `what` is the name of one of our meshes, or a node.
func prop(what: Variant, at: Vector3, properties := {}, parent: Node = self) -> Destructible3D:
	var root: Node3D = load("res://meshes/%s.glb" % what).instantiate() if what is String else what
	var node: Destructible3D = filled(Destructible3D.new(), properties)
	root.add_child(node, true)
	add(root, at, parent)
	return node


func wall(at: Vector3, parent: Node = self) -> Destructible3D:
	return prop(box_mesh(Vector3(4, 3, 0.3)), at, {preset = "stone", structure = true}, parent)


func walker(at: Vector3) -> Walker:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.3
	capsule.height = 1.6
	return add(with_shape(Walker.new(), capsule), at + Vector3.UP * 0.81)


func profile(values: Dictionary) -> DestructionProfile:
	return filled(DestructionProfile.new(), values)


func filled(object: Object, values: Dictionary) -> Object:
	for key: String in values:
		object.set(key, values[key])
	return object


func place_of(node: Destructible3D) -> Vector3:
	return node.get_prop_root().global_position


## What Godot's own ray finds.
func ray(from: Vector3, to: Vector3, mask := 0xFFFFFFFF) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(from, to, mask)
	return get_world_3d().direct_space_state.intersect_ray(query)


## The events that the signal gives from now on.
func record(source: Signal) -> Array:
	var events := []
	source.connect(func(event: Variant) -> void: events.append(event))
	return events


func screenshot(title: String) -> void:
	await RenderingServer.frame_post_draw
	var path := OS.get_environment("SDF_SCREENSHOTS").path_join("godot-%s.png" % title)
	expect(get_viewport().get_texture().get_image().save_png(path) == OK, "to write " + path)
