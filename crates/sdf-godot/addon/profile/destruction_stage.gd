# `cargo xtask generate` writes this file.
# gdlint: disable=max-file-lines
@tool
class_name DestructionStage
extends DestructionValues
## How a prop looks once its health has fallen far enough.

## The stage shows at or below this share of full health.
@export_range(0, 1, 0.001)
var health_ratio_threshold: float:
	get:
		return _read("health_ratio_threshold", 0.5)
	set(value):
		_write("health_ratio_threshold", value, value)

## The mesh to show; the current one stays if absent.
@export
var static_mesh: Mesh:
	get:
		return _read_resource("static_mesh")
	set(value):
		_write("static_mesh", value, value)

## A material for each slot; an absent or empty one leaves its slot alone.
@export
var material_overrides: Array[Material]:
	get:
		return _read_list(
			"material_overrides", [] as Array[Material]
		)
	set(value):
		_write("material_overrides", value, value)

## A label for the host.
@export
var stage_name: String:
	get:
		return _read("stage_name", "")
	set(value):
		_write("stage_name", value, null if value.is_empty() else value)
