# `cargo xtask generate` writes this file.
# gdlint: disable=max-file-lines
@tool
class_name DestructionLoot
extends DestructionValues
## One thing that a break may drop.

## What to spawn. An entry without it is never picked.
@export
var actor_class: PackedScene:
	get:
		return _read_resource("actor_class")
	set(value):
		_write("actor_class", value, value)

## Its chance of being picked, relative to the other entries.
@export_range(0, 10, 0.001, "or_greater")
var weight: float:
	get:
		return _read("weight", 1.0)
	set(value):
		_write("weight", value, value)

## The chance that it drops once picked.
@export_range(0, 1, 0.001)
var spawn_chance: float:
	get:
		return _read("spawn_chance", 1.0)
	set(value):
		_write("spawn_chance", value, value)

## The fewest dropped.
@export_range(0, 10, 1, "or_greater")
var minimum_quantity: int:
	get:
		return _read("minimum_quantity", 1)
	set(value):
		_write("minimum_quantity", value, value)

## The most dropped.
@export_range(0, 1000, 1)
var maximum_quantity: int:
	get:
		return _read("maximum_quantity", 1)
	set(value):
		_write("maximum_quantity", value, value)

## How far they spread sideways.
@export_range(0, 10, 0.001, "or_greater")
var scatter_radius_cm: float:
	get:
		return _read("scatter_radius_cm", 0.0)
	set(value):
		_write("scatter_radius_cm", value, value)

## How far they spread up and down.
@export_range(0, 10, 0.001, "or_greater")
var vertical_scatter_cm: float:
	get:
		return _read("vertical_scatter_cm", 0.0)
	set(value):
		_write("vertical_scatter_cm", value, value)
