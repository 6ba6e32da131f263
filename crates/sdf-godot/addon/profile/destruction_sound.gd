# `cargo xtask generate` writes this file.
# gdlint: disable=max-file-lines
@tool
class_name DestructionSound
extends DestructionValues
## One sound that an event may pick.

## The sound. An entry without one is never picked.
@export
var sound: AudioStream:
	get:
		return _read_resource("sound")
	set(value):
		_write("sound", value, value)

## Makes it a sound only for the pieces of parts of this material, such as [code]metal[/code]. Those
## then use no other.
@export
var material: String:
	get:
		return _read("material", "")
	set(value):
		_write("material", value, null if value.is_empty() else value)

## Its chance, relative to the other entries.
@export_range(0, 10, 0.001, "or_greater")
var weight: float:
	get:
		return _read("weight", 1.0)
	set(value):
		_write("weight", value, value)

## The lowest volume multiplier.
@export_range(0, 10, 0.001, "or_greater")
var minimum_volume: float:
	get:
		return _read("minimum_volume", 0.9)
	set(value):
		_write("minimum_volume", value, value)

## The highest volume multiplier.
@export_range(0, 10, 0.001, "or_greater")
var maximum_volume: float:
	get:
		return _read("maximum_volume", 1.0)
	set(value):
		_write("maximum_volume", value, value)

## The lowest pitch multiplier.
@export_range(0, 10, 0.001, "or_greater")
var minimum_pitch: float:
	get:
		return _read("minimum_pitch", 0.95)
	set(value):
		_write("minimum_pitch", value, value)

## The highest pitch multiplier.
@export_range(0, 11, 0.001, "or_greater")
var maximum_pitch: float:
	get:
		return _read("maximum_pitch", 1.05)
	set(value):
		_write("maximum_pitch", value, value)
