# `cargo xtask generate` writes this file.
# gdlint: disable=max-file-lines
@tool
class_name DestructionEffect
extends DestructionValues
## One visual effect that an event may pick.

## The effect. An entry without one is never picked.
@export
var effect: PackedScene:
	get:
		return _read_resource("effect")
	set(value):
		_write("effect", value, value)

## Its chance, relative to the other entries.
@export_range(0, 10, 0.001, "or_greater")
var weight: float:
	get:
		return _read("weight", 1.0)
	set(value):
		_write("weight", value, value)

## The smallest scale.
@export_range(0, 10, 0.001, "or_greater")
var minimum_scale: float:
	get:
		return _read("minimum_scale", 1.0)
	set(value):
		_write("minimum_scale", value, value)

## The largest scale.
@export_range(0, 10, 0.001, "or_greater")
var maximum_scale: float:
	get:
		return _read("maximum_scale", 1.0)
	set(value):
		_write("maximum_scale", value, value)
