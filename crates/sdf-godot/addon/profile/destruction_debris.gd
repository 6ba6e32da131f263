# `cargo xtask generate` writes this file.
# gdlint: disable=max-file-lines
@tool
class_name DestructionDebris
extends DestructionValues
## One kind of fragment thrown by swap and scatter.

## The mesh.
@export
var mesh: Mesh:
	get:
		return _read_resource("mesh")
	set(value):
		_write("mesh", value, value)

## The fewest thrown.
@export_range(0, 64, 1)
var minimum_count: int:
	get:
		return _read("minimum_count", 1)
	set(value):
		_write("minimum_count", value, value)

## The most thrown.
@export_range(0, 64, 1)
var maximum_count: int:
	get:
		return _read("maximum_count", 1)
	set(value):
		_write("maximum_count", value, value)

## The smallest scale.
@export_range(0.01, 100, 0.001)
var minimum_scale: float:
	get:
		return _read("minimum_scale", 1.0)
	set(value):
		_write("minimum_scale", value, value)

## The largest scale.
@export_range(0.01, 100, 0.001)
var maximum_scale: float:
	get:
		return _read("maximum_scale", 1.0)
	set(value):
		_write("maximum_scale", value, value)

## Where they start, in the prop's space.
@export
var local_spawn_offset_cm: Vector3:
	get:
		return _read("local_spawn_offset_cm", Vector3(0.0, 0.0, 0.0))
	set(value):
		_write("local_spawn_offset_cm", value, value)

## The box that the mesh collides as at scale 1, centred on its origin.
@export
var size_cm: Vector3:
	get:
		return _read("size_cm", Vector3(10.0, 10.0, 10.0))
	set(value):
		_write("size_cm", value, value)

## Its mass at scale 1.
@export_range(0.001, 100000, 0.001, "exp")
var mass: float:
	get:
		return _read("mass", 1.0)
	set(value):
		_write("mass", value, value)
