# `cargo xtask generate` writes this file.
# gdlint: disable=max-file-lines
@tool
class_name DestructionDecal
extends DestructionValues
## One mark that a hit may leave.

## The decal's material. An entry without one is never picked.
@export
var material: Texture2D:
	get:
		return _read_resource("material")
	set(value):
		_write("material", value, value)

## Its chance, relative to the other entries.
@export_range(0, 10, 0.001, "or_greater")
var weight: float:
	get:
		return _read("weight", 1.0)
	set(value):
		_write("weight", value, value)

## The smallest width.
@export_range(0, 100, 0.001, "or_greater")
var minimum_size_cm: float:
	get:
		return _read("minimum_size_cm", 10.0)
	set(value):
		_write("minimum_size_cm", value, value)

## The largest width.
@export_range(0, 200, 0.001, "or_greater")
var maximum_size_cm: float:
	get:
		return _read("maximum_size_cm", 20.0)
	set(value):
		_write("maximum_size_cm", value, value)
