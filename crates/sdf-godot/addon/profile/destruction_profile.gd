# `cargo xtask generate` writes this file.
# gdlint: disable=max-file-lines
@tool
class_name DestructionProfile
extends DestructionValues
## Changes to how a [Destructible3D] behaves. Each value is that of the prop's preset until it is
## changed, and only the changes are saved. So one profile can serve props of several presets. A
## name ends in its unit, unless that is SI.

@export_group("Health", "")
## Whether the prop has health to lose.
@export
var use_health: bool:
	get:
		return _read("use_health", false)
	set(value):
		_write("use_health", value, value)

## Health when new.
@export_range(0, 10, 0.001, "or_greater")
var max_health: float:
	get:
		return _read("max_health", 1.0)
	set(value):
		_write("max_health", value, value)

## A hit with less damage than this is valid, but takes no health.
@export_range(0, 10, 0.001, "or_greater")
var minimum_damage_threshold: float:
	get:
		return _read("minimum_damage_threshold", 0.0)
	set(value):
		_write("minimum_damage_threshold", value, value)

## Health lost per unit of a hit's damage.
@export_range(0, 10, 0.001, "or_greater")
var damage_multiplier: float:
	get:
		return _read("damage_multiplier", 1.0)
	set(value):
		_write("damage_multiplier", value, value)

## Health lost per kg·cm/s of a hit's impulse.
@export_range(0, 10, 0.001, "or_greater")
var impact_damage_multiplier: float:
	get:
		return _read("impact_damage_multiplier", 0.0)
	set(value):
		_write("impact_damage_multiplier", value, value)

## Whether any valid hit is fatal. If absent, the opposite of [code]use_health[/code].
@export_enum("Absent", "Yes", "No")
var destroy_on_single_valid_hit: int:
	get:
		return [null, true, false].find(_read("destroy_on_single_valid_hit", null))
	set(value):
		_write("destroy_on_single_valid_hit", value, [null, true, false][value])

## Whether a blow that gives no damage does what is usual for its power.
@export
var damage_from_power: bool:
	get:
		return _read("damage_from_power", false)
	set(value):
		_write("damage_from_power", value, value)

## A prop that is heavier than this many kg takes less damage, or needs more power. If absent, size
## changes nothing. Here 0 stands for absent.
@export_range(0, 1000, 0.001, "or_greater")
var toughens_above_mass: float:
	get:
		return _read("toughens_above_mass", 0.0)
	set(value):
		_write("toughens_above_mass", value, null if value == 0.0 else value)

@export_group("What Breaks It", "")
## Whether every hit is rejected.
@export
var invulnerable: bool:
	get:
		return _read("invulnerable", false)
	set(value):
		_write("invulnerable", value, value)

## Weaker hits are rejected. [br][code]very_light[/code]: A nudge or a short fall.
## [br][code]light[/code]: A kick or a dagger. [br][code]medium[/code]: A sword.
## [br][code]heavy[/code]: A hammer. [br][code]massive[/code]: An explosion.
@export_enum("very_light", "light", "medium", "heavy", "massive")
var minimum_destruction_power: String:
	get:
		return _read("minimum_destruction_power", "very_light")
	set(value):
		_write("minimum_destruction_power", value, value)

## Hits that give a lower speed are rejected.
@export_range(0, 10, 0.001, "or_greater")
var minimum_impact_speed_cm_s: float:
	get:
		return _read("minimum_impact_speed_cm_s", 0.0)
	set(value):
		_write("minimum_impact_speed_cm_s", value, value)

## The speed at which it breaks against a wall, which sets the energy that it bears in any
## collision. If absent, it takes no such hits, and sends no [code]Bumped[/code]. Here 0 stands for
## absent.
@export_range(0, 1000, 0.001, "or_greater")
var breaking_speed_cm_s: float:
	get:
		return _read("breaking_speed_cm_s", 0.0)
	set(value):
		_write("breaking_speed_cm_s", value, null if value == 0.0 else value)

## Whether a pawn hits the prop by running into it.
@export
var break_by_pawn_collision: bool:
	get:
		return _read("break_by_pawn_collision", false)
	set(value):
		_write("break_by_pawn_collision", value, value)

## How fast that pawn must close in.
@export_range(0, 2000, 0.001, "or_greater")
var pawn_collision_minimum_speed_cm_s: float:
	get:
		return _read("pawn_collision_minimum_speed_cm_s", 200.0)
	set(value):
		_write("pawn_collision_minimum_speed_cm_s", value, value)

## The power of that pawn's hit. [br][code]very_light[/code]: A nudge or a short fall.
## [br][code]light[/code]: A kick or a dagger. [br][code]medium[/code]: A sword.
## [br][code]heavy[/code]: A hammer. [br][code]massive[/code]: An explosion.
@export_enum("very_light", "light", "medium", "heavy", "massive")
var pawn_collision_power: String:
	get:
		return _read("pawn_collision_power", "light")
	set(value):
		_write("pawn_collision_power", value, value)

## Whether any other moving body or prop hits the prop by striking it.
@export
var break_by_body_collision: bool:
	get:
		return _read("break_by_body_collision", false)
	set(value):
		_write("break_by_body_collision", value, value)

## How fast that body must close in.
@export_range(0, 5000, 0.001, "or_greater")
var body_collision_minimum_speed_cm_s: float:
	get:
		return _read("body_collision_minimum_speed_cm_s", 500.0)
	set(value):
		_write("body_collision_minimum_speed_cm_s", value, value)

## The power of that body's hit. [br][code]very_light[/code]: A nudge or a short fall.
## [br][code]light[/code]: A kick or a dagger. [br][code]medium[/code]: A sword.
## [br][code]heavy[/code]: A hammer. [br][code]massive[/code]: An explosion.
@export_enum("very_light", "light", "medium", "heavy", "massive")
var body_collision_power: String:
	get:
		return _read("body_collision_power", "heavy")
	set(value):
		_write("body_collision_power", value, value)

## The damage of that body's hit.
@export_range(0, 1000, 0.001, "or_greater")
var body_collision_damage: float:
	get:
		return _read("body_collision_damage", 100.0)
	set(value):
		_write("body_collision_damage", value, value)

## Whether [code]instant_break_power[/code] applies.
@export
var allow_power_override: bool:
	get:
		return _read("allow_power_override", false)
	set(value):
		_write("allow_power_override", value, value)

## A hit of at least this power is fatal at any health. [br][code]very_light[/code]: A nudge or a
## short fall. [br][code]light[/code]: A kick or a dagger. [br][code]medium[/code]: A sword.
## [br][code]heavy[/code]: A hammer. [br][code]massive[/code]: An explosion.
@export_enum("very_light", "light", "medium", "heavy", "massive")
var instant_break_power: String:
	get:
		return _read("instant_break_power", "massive")
	set(value):
		_write("instant_break_power", value, value)

@export_group("Physics and Falls", "")
## What happens to the intact prop's body. [br][code]keep_existing[/code]: It keeps the body that it
## arrived with. [br][code]static[/code]: It does not simulate. A host-moved prop can still be
## moved. [br][code]simulated[/code]: It simulates under the world's gravity.
@export_enum("keep_existing", "static", "simulated")
var physics_mode: String:
	get:
		return _read("physics_mode", "keep_existing")
	set(value):
		_write("physics_mode", value, value)

## Whether landings hit the prop.
@export
var enable_fall_damage: bool:
	get:
		return _read("enable_fall_damage", false)
	set(value):
		_write("enable_fall_damage", value, value)

## The longest drop that does no damage.
@export_range(0, 800, 0.001, "or_greater")
var minimum_fall_height_cm: float:
	get:
		return _read("minimum_fall_height_cm", 80.0)
	set(value):
		_write("minimum_fall_height_cm", value, value)

## Damage per metre beyond that.
@export_range(0, 500, 0.001, "or_greater")
var fall_damage_per_meter: float:
	get:
		return _read("fall_damage_per_meter", 50.0)
	set(value):
		_write("fall_damage_per_meter", value, value)

## The power of a landing's hit. [br][code]very_light[/code]: A nudge or a short fall.
## [br][code]light[/code]: A kick or a dagger. [br][code]medium[/code]: A sword.
## [br][code]heavy[/code]: A hammer. [br][code]massive[/code]: An explosion.
@export_enum("very_light", "light", "medium", "heavy", "massive")
var fall_destruction_power: String:
	get:
		return _read("fall_destruction_power", "very_light")
	set(value):
		_write("fall_destruction_power", value, value)

@export_group("How It Breaks", "")
## What a break looks like. [br][code]none[/code]: The prop vanishes.
## [br][code]swap_and_scatter[/code]: The prop vanishes and the profile's [code]debris[/code] meshes
## are thrown. [br][code]geometry_collection[/code]: The prop falls into its baked pieces.
## [br][code]glass[/code]: The prop is a pane.
@export_enum("none", "swap_and_scatter", "geometry_collection", "glass")
var destruction_mode: String:
	get:
		return _read("destruction_mode", "none")
	set(value):
		_write("destruction_mode", value, value)

@export_group("Glass", "glass_settings_")
## The kind of glass. [br][code]plate[/code]: Long daggers. [br][code]tempered[/code]: Small dice,
## all at once. [br][code]laminated[/code]: It cracks and holds.
@export_enum("plate", "tempered", "laminated")
var glass_settings_kind: String:
	get:
		return _read("glass_settings_kind", "plate")
	set(value):
		_write("glass_settings_kind", value, value)

## Cracks that run outwards from a hit; 0 to let its power decide.
@export_range(0, 64, 1)
var glass_settings_radial_cracks: int:
	get:
		return _read("glass_settings_radial_cracks", 0)
	set(value):
		_write("glass_settings_radial_cracks", value, value)

## Cracks round a hit; 0 to let its power decide.
@export_range(0, 12, 1)
var glass_settings_ring_cracks: int:
	get:
		return _read("glass_settings_ring_cracks", 0)
	set(value):
		_write("glass_settings_ring_cracks", value, value)

## How far the cracks stray from a regular web.
@export_range(0, 1, 0.001)
var glass_settings_irregularity: float:
	get:
		return _read("glass_settings_irregularity", 0.75)
	set(value):
		_write("glass_settings_irregularity", value, value)

## Scales the hole that a hit makes, and the rings round it.
@export_range(0.01, 100, 0.001)
var glass_settings_hole_scale: float:
	get:
		return _read("glass_settings_hole_scale", 1.0)
	set(value):
		_write("glass_settings_hole_scale", value, value)

## The width of tempered glass's dice, if [code]maximum_shards[/code] allows.
@export_range(0.2, 100, 0.001)
var glass_settings_dice_size_cm: float:
	get:
		return _read("glass_settings_dice_size_cm", 3.0)
	set(value):
		_write("glass_settings_dice_size_cm", value, value)

## The most shards that one hit makes of a pane.
@export_range(2, 1024, 1)
var glass_settings_maximum_shards: int:
	get:
		return _read("glass_settings_maximum_shards", 200)
	set(value):
		_write("glass_settings_maximum_shards", value, value)

## The speed along the hit of the shards nearest to it, before the hit's impulse adds to it.
@export_range(0, 2500, 0.001, "or_greater")
var glass_settings_shard_speed_cm_s: float:
	get:
		return _read("glass_settings_shard_speed_cm_s", 250.0)
	set(value):
		_write("glass_settings_shard_speed_cm_s", value, value)

## How far shards fan out from the hit's direction.
@export_range(0, 1, 0.001)
var glass_settings_shard_spread: float:
	get:
		return _read("glass_settings_shard_spread", 0.3)
	set(value):
		_write("glass_settings_shard_spread", value, value)

## How fast shards lose speed, per second.
@export_range(0, 10, 0.001, "or_greater")
var glass_settings_shard_linear_damping: float:
	get:
		return _read("glass_settings_shard_linear_damping", 0.3)
	set(value):
		_write("glass_settings_shard_linear_damping", value, value)

## How fast shards lose spin, per second.
@export_range(0, 15, 0.001, "or_greater")
var glass_settings_shard_angular_damping: float:
	get:
		return _read("glass_settings_shard_angular_damping", 1.5)
	set(value):
		_write("glass_settings_shard_angular_damping", value, value)

## The shards' coefficient of friction.
@export_range(0, 10, 0.001, "or_greater")
var glass_settings_shard_friction: float:
	get:
		return _read("glass_settings_shard_friction", 0.5)
	set(value):
		_write("glass_settings_shard_friction", value, value)

## How much shards bounce.
@export_range(0, 1, 0.001)
var glass_settings_shard_restitution: float:
	get:
		return _read("glass_settings_shard_restitution", 0.0)
	set(value):
		_write("glass_settings_shard_restitution", value, value)

## Whether fallen shards stay after [code]debris_lifetime[/code].
@export
var glass_settings_keep_shards: bool:
	get:
		return _read("glass_settings_keep_shards", true)
	set(value):
		_write("glass_settings_keep_shards", value, value)

@export_group("Structure", "structure_settings_")
## The damage that breaks a bond.
@export_range(0.001, 10000, 0.001)
var structure_settings_bond_health: float:
	get:
		return _read("structure_settings_bond_health", 100.0)
	set(value):
		_write("structure_settings_bond_health", value, value)

## The heaviest piece that a [code]light[/code] hit wears in full, in kg; more power wears heavier
## ones. Off the rest it knocks chips. If absent, size changes nothing and there are no chips. Here
## 0 stands for absent.
@export_range(0, 1000, 0.001, "or_greater")
var structure_settings_chip_mass: float:
	get:
		return _read("structure_settings_chip_mass", 0.0)
	set(value):
		_write("structure_settings_chip_mass", value, null if value == 0.0 else value)

## The most that a bond bears when pressed.
@export_range(1, 1000000000000, 0.001, "exp")
var structure_settings_compression_limit: float:
	get:
		return _read("structure_settings_compression_limit", 10000000.0)
	set(value):
		_write("structure_settings_compression_limit", value, value)

## The most that a bond bears when pulled or bent.
@export_range(1, 1000000000000, 0.001, "exp")
var structure_settings_tension_limit: float:
	get:
		return _read("structure_settings_tension_limit", 500000.0)
	set(value):
		_write("structure_settings_tension_limit", value, value)

## The most that a bond bears when slid or twisted.
@export_range(1, 1000000000000, 0.001, "exp")
var structure_settings_shear_limit: float:
	get:
		return _read("structure_settings_shear_limit", 1000000.0)
	set(value):
		_write("structure_settings_shear_limit", value, value)

## The most steps that the stress solver takes in one tick.
@export_range(1, 10000, 1)
var structure_settings_iterations_per_tick: int:
	get:
		return _read("structure_settings_iterations_per_tick", 32)
	set(value):
		_write("structure_settings_iterations_per_tick", value, value)

## How fast a hit throws the pieces that it knocks out.
@export_range(0, 4500, 0.001, "or_greater")
var structure_settings_knock_out_speed_cm_s: float:
	get:
		return _read("structure_settings_knock_out_speed_cm_s", 450.0)
	set(value):
		_write("structure_settings_knock_out_speed_cm_s", value, value)

## An island with fewer pieces crumbles into debris, unless it is as large as
## [code]rubble_size_cm[/code].
@export_range(2, 100000, 1, "exp")
var structure_settings_minimum_chunk_pieces: int:
	get:
		return _read("structure_settings_minimum_chunk_pieces", 3)
	set(value):
		_write("structure_settings_minimum_chunk_pieces", value, value)

## The most chunks of one prop at one time. Past it the smallest new ones crumble.
@export_range(0, 1024, 1)
var structure_settings_maximum_chunks: int:
	get:
		return _read("structure_settings_maximum_chunks", 32)
	set(value):
		_write("structure_settings_maximum_chunks", value, value)

## The shortest drop that crushes or cracks a chunk. How far it then breaks follows from its stress.
@export_range(1, 10000000, 0.001, "exp")
var structure_settings_drop_per_crack_cm: float:
	get:
		return _read("structure_settings_drop_per_crack_cm", 50.0)
	set(value):
		_write("structure_settings_drop_per_crack_cm", value, value)

## The power of a chunk's hit on a prop that is no structure. [br][code]very_light[/code]: A nudge
## or a short fall. [br][code]light[/code]: A kick or a dagger. [br][code]medium[/code]: A sword.
## [br][code]heavy[/code]: A hammer. [br][code]massive[/code]: An explosion.
@export_enum("very_light", "light", "medium", "heavy", "massive")
var structure_settings_chunk_power: String:
	get:
		return _read("structure_settings_chunk_power", "heavy")
	set(value):
		_write("structure_settings_chunk_power", value, value)

## The damage of that hit for each m/s of its speed.
@export_range(0, 400, 0.001, "or_greater")
var structure_settings_chunk_damage_per_speed: float:
	get:
		return _read("structure_settings_chunk_damage_per_speed", 40.0)
	set(value):
		_write("structure_settings_chunk_damage_per_speed", value, value)

@export_group("Pieces", "")
## Whether a prop without pieces may still break, by swap and scatter.
@export
var fallback_to_swap_and_scatter: bool:
	get:
		return _read("fallback_to_swap_and_scatter", true)
	set(value):
		_write("fallback_to_swap_and_scatter", value, value)

## Pieces farther than this from the hit are not launched. It scales with the prop.
@export_range(0, 1000, 0.001, "or_greater")
var geometry_collection_damage_radius_cm: float:
	get:
		return _read("geometry_collection_damage_radius_cm", 100.0)
	set(value):
		_write("geometry_collection_damage_radius_cm", value, value)

## The share of a piece's launch that points away from the hit, the rest following the attack.
@export_range(0, 1, 0.001)
var geometry_collection_radial_bias: float:
	get:
		return _read("geometry_collection_radial_bias", 0.55)
	set(value):
		_write("geometry_collection_radial_bias", value, value)

## Launch speed at the edge of the damage radius, as a share of the full speed.
@export_range(0, 1, 0.001)
var geometry_collection_distant_fragment_scale: float:
	get:
		return _read("geometry_collection_distant_fragment_scale", 0.35)
	set(value):
		_write("geometry_collection_distant_fragment_scale", value, value)

## Launch speed at the hit.
@export_range(0, 850, 0.001, "or_greater")
var geometry_collection_break_velocity_cm_s: float:
	get:
		return _read("geometry_collection_break_velocity_cm_s", 85.0)
	set(value):
		_write("geometry_collection_break_velocity_cm_s", value, value)

## How fast pieces lose speed, per second.
@export_range(0, 20, 0.001, "or_greater")
var geometry_collection_linear_damping: float:
	get:
		return _read("geometry_collection_linear_damping", 2.0)
	set(value):
		_write("geometry_collection_linear_damping", value, value)

## How fast pieces lose spin, per second.
@export_range(0, 40, 0.001, "or_greater")
var geometry_collection_angular_damping: float:
	get:
		return _read("geometry_collection_angular_damping", 4.0)
	set(value):
		_write("geometry_collection_angular_damping", value, value)

## How much pieces bounce.
@export_range(0, 1, 0.001)
var geometry_collection_restitution: float:
	get:
		return _read("geometry_collection_restitution", 0.0)
	set(value):
		_write("geometry_collection_restitution", value, value)

## The pieces' coefficient of friction.
@export_range(0, 10, 0.001, "or_greater")
var geometry_collection_friction: float:
	get:
		return _read("geometry_collection_friction", 0.8)
	set(value):
		_write("geometry_collection_friction", value, value)

## A piece with the volume of a cube this wide stays in gameplay, as a chunk. If absent, all pieces
## are debris. Here 0 stands for absent.
@export_range(0, 1000, 0.001, "or_greater")
var rubble_size_cm: float:
	get:
		return _read("rubble_size_cm", 0.0)
	set(value):
		_write("rubble_size_cm", value, null if value == 0.0 else value)

## Whether a piece with a baked second level splits when it strikes something.
@export
var break_again: bool:
	get:
		return _read("break_again", false)
	set(value):
		_write("break_again", value, value)

## The sudden change of speed that splits it.
@export_range(0, 3000, 0.001, "or_greater")
var break_again_minimum_speed_cm_s: float:
	get:
		return _read("break_again_minimum_speed_cm_s", 300.0)
	set(value):
		_write("break_again_minimum_speed_cm_s", value, value)

@export_group("Swap and Scatter", "")
## The fragments that swap and scatter throws.
@export
var debris: Array[DestructionDebris]:
	get:
		return _read_list(
			"debris", [] as Array[DestructionDebris], DestructionDebris
		)
	set(value):
		_write("debris", value, value)

## The most fragments thrown by one break.
@export_range(0, 64, 1)
var maximum_debris_pieces: int:
	get:
		return _read("maximum_debris_pieces", 12)
	set(value):
		_write("maximum_debris_pieces", value, value)

## How far from the hit they start.
@export_range(0, 250, 0.001, "or_greater")
var spawn_radius_cm: float:
	get:
		return _read("spawn_radius_cm", 25.0)
	set(value):
		_write("spawn_radius_cm", value, value)

## Their impulse when the hit gives none.
@export_range(0, 5000, 0.001, "or_greater")
var default_impulse_strength_kg_cm_s: float:
	get:
		return _read("default_impulse_strength_kg_cm_s", 500.0)
	set(value):
		_write("default_impulse_strength_kg_cm_s", value, value)

## The weight of the attack's direction in their launch.
@export_range(0, 10, 0.001, "or_greater")
var directional_impulse_weight: float:
	get:
		return _read("directional_impulse_weight", 0.75)
	set(value):
		_write("directional_impulse_weight", value, value)

## The weight of a random direction in their launch.
@export_range(0, 10, 0.001, "or_greater")
var random_impulse_weight: float:
	get:
		return _read("random_impulse_weight", 0.15)
	set(value):
		_write("random_impulse_weight", value, value)

## The weight of straight up in their launch.
@export_range(0, 10, 0.001, "or_greater")
var upward_impulse_weight: float:
	get:
		return _read("upward_impulse_weight", 0.2)
	set(value):
		_write("upward_impulse_weight", value, value)

@export_group("How Long Debris Stays", "")
## Whether debris goes after its lifetime, and is not kept.
@export
var remove_debris_after_lifetime: bool:
	get:
		return _read("remove_debris_after_lifetime", false)
	set(value):
		_write("remove_debris_after_lifetime", value, value)

## Seconds before debris is frozen or removed.
@export_range(0, 20, 0.001, "or_greater")
var debris_lifetime: float:
	get:
		return _read("debris_lifetime", 2.0)
	set(value):
		_write("debris_lifetime", value, value)

## Whether pawns and sweeps leave settled debris alone.
@export
var disable_collision_after_settling: bool:
	get:
		return _read("disable_collision_after_settling", true)
	set(value):
		_write("disable_collision_after_settling", value, value)

## Whether debris must be still, and not just supported, before it is frozen.
@export
var wait_for_debris_to_rest: bool:
	get:
		return _read("wait_for_debris_to_rest", true)
	set(value):
		_write("wait_for_debris_to_rest", value, value)

## Seconds past the lifetime after which debris that still moves is the first to be evicted.
@export_range(0, 40, 0.001, "or_greater")
var debris_settle_timeout: float:
	get:
		return _read("debris_settle_timeout", 4.0)
	set(value):
		_write("debris_settle_timeout", value, value)

## Seconds over which a piece shrinks away when its lifetime removes it, or a budget does while it
## lies still.
@export_range(0, 10, 0.001)
var debris_shrink_time: float:
	get:
		return _read("debris_shrink_time", 0.0)
	set(value):
		_write("debris_shrink_time", value, value)

@export_group("Sounds", "")
## Whether audio requests are sent.
@export
var enable_audio_requests: bool:
	get:
		return _read("enable_audio_requests", true)
	set(value):
		_write("enable_audio_requests", value, value)

## Whether a request tells the host to play it.
@export
var enable_built_in_audio_playback: bool:
	get:
		return _read("enable_built_in_audio_playback", true)
	set(value):
		_write("enable_built_in_audio_playback", value, value)

## The host's attenuation settings.
@export
var sound_attenuation: String:
	get:
		return _read("sound_attenuation", "")
	set(value):
		_write("sound_attenuation", value, null if value.is_empty() else value)

## The host's concurrency settings.
@export
var sound_concurrency: String:
	get:
		return _read("sound_concurrency", "")
	set(value):
		_write("sound_concurrency", value, null if value.is_empty() else value)

## A hit of this power sounds heavy. [br][code]very_light[/code]: A nudge or a short fall.
## [br][code]light[/code]: A kick or a dagger. [br][code]medium[/code]: A sword.
## [br][code]heavy[/code]: A hammer. [br][code]massive[/code]: An explosion.
@export_enum("very_light", "light", "medium", "heavy", "massive")
var heavy_impact_minimum_power: String:
	get:
		return _read("heavy_impact_minimum_power", "heavy")
	set(value):
		_write("heavy_impact_minimum_power", value, value)

## A hit with this impulse sounds heavy.
@export_range(0, 6000, 0.001, "or_greater")
var heavy_impact_minimum_impulse_kg_cm_s: float:
	get:
		return _read("heavy_impact_minimum_impulse_kg_cm_s", 600.0)
	set(value):
		_write("heavy_impact_minimum_impulse_kg_cm_s", value, value)

## Sounds for light hits.
@export
var light_impact_sounds: Array[DestructionSound]:
	get:
		return _read_list(
			"light_impact_sounds", [] as Array[DestructionSound], DestructionSound
		)
	set(value):
		_write("light_impact_sounds", value, value)

## Sounds for heavy hits.
@export
var heavy_impact_sounds: Array[DestructionSound]:
	get:
		return _read_list(
			"heavy_impact_sounds", [] as Array[DestructionSound], DestructionSound
		)
	set(value):
		_write("heavy_impact_sounds", value, value)

## Sounds for the break.
@export
var break_sounds: Array[DestructionSound]:
	get:
		return _read_list(
			"break_sounds", [] as Array[DestructionSound], DestructionSound
		)
	set(value):
		_write("break_sounds", value, value)

## Sounds for debris that strikes something.
@export
var debris_impact_sounds: Array[DestructionSound]:
	get:
		return _read_list(
			"debris_impact_sounds", [] as Array[DestructionSound], DestructionSound
		)
	set(value):
		_write("debris_impact_sounds", value, value)

## Slower debris is silent.
@export_range(0, 1500, 0.001, "or_greater")
var minimum_debris_impact_speed_cm_s: float:
	get:
		return _read("minimum_debris_impact_speed_cm_s", 150.0)
	set(value):
		_write("minimum_debris_impact_speed_cm_s", value, value)

## Seconds between one prop's debris sounds.
@export_range(0, 10, 0.001, "or_greater")
var debris_impact_cooldown: float:
	get:
		return _read("debris_impact_cooldown", 0.12)
	set(value):
		_write("debris_impact_cooldown", value, value)

## The most sounds that one piece makes.
@export_range(0, 32, 1)
var maximum_debris_impact_sounds_per_debris_actor: int:
	get:
		return _read("maximum_debris_impact_sounds_per_debris_actor", 1)
	set(value):
		_write("maximum_debris_impact_sounds_per_debris_actor", value, value)

@export_group("Particles", "")
## Whether effect requests are sent.
@export
var enable_vfx_requests: bool:
	get:
		return _read("enable_vfx_requests", true)
	set(value):
		_write("enable_vfx_requests", value, value)

## Whether a request tells the host to spawn it.
@export
var enable_built_in_vfx_spawning: bool:
	get:
		return _read("enable_built_in_vfx_spawning", true)
	set(value):
		_write("enable_built_in_vfx_spawning", value, value)

## A hit of this power looks heavy. [br][code]very_light[/code]: A nudge or a short fall.
## [br][code]light[/code]: A kick or a dagger. [br][code]medium[/code]: A sword.
## [br][code]heavy[/code]: A hammer. [br][code]massive[/code]: An explosion.
@export_enum("very_light", "light", "medium", "heavy", "massive")
var heavy_impact_vfx_minimum_power: String:
	get:
		return _read("heavy_impact_vfx_minimum_power", "heavy")
	set(value):
		_write("heavy_impact_vfx_minimum_power", value, value)

## A hit with this impulse looks heavy.
@export_range(0, 6000, 0.001, "or_greater")
var heavy_impact_vfx_minimum_impulse_kg_cm_s: float:
	get:
		return _read("heavy_impact_vfx_minimum_impulse_kg_cm_s", 600.0)
	set(value):
		_write("heavy_impact_vfx_minimum_impulse_kg_cm_s", value, value)

## Effects for light hits.
@export
var light_impact_effects: Array[DestructionEffect]:
	get:
		return _read_list(
			"light_impact_effects", [] as Array[DestructionEffect], DestructionEffect
		)
	set(value):
		_write("light_impact_effects", value, value)

## Effects for heavy hits.
@export
var heavy_impact_effects: Array[DestructionEffect]:
	get:
		return _read_list(
			"heavy_impact_effects", [] as Array[DestructionEffect], DestructionEffect
		)
	set(value):
		_write("heavy_impact_effects", value, value)

## Effects for the break.
@export
var break_effects: Array[DestructionEffect]:
	get:
		return _read_list(
			"break_effects", [] as Array[DestructionEffect], DestructionEffect
		)
	set(value):
		_write("break_effects", value, value)

## Effects for debris that strikes something.
@export
var debris_impact_effects: Array[DestructionEffect]:
	get:
		return _read_list(
			"debris_impact_effects", [] as Array[DestructionEffect], DestructionEffect
		)
	set(value):
		_write("debris_impact_effects", value, value)

## Effects for the host's own events.
@export
var custom_effects: Array[DestructionEffect]:
	get:
		return _read_list(
			"custom_effects", [] as Array[DestructionEffect], DestructionEffect
		)
	set(value):
		_write("custom_effects", value, value)

## Slower debris shows no effect.
@export_range(0, 2000, 0.001, "or_greater")
var minimum_debris_impact_vfx_speed_cm_s: float:
	get:
		return _read("minimum_debris_impact_vfx_speed_cm_s", 200.0)
	set(value):
		_write("minimum_debris_impact_vfx_speed_cm_s", value, value)

## Seconds between one prop's debris effects.
@export_range(0, 10, 0.001, "or_greater")
var debris_impact_vfx_cooldown: float:
	get:
		return _read("debris_impact_vfx_cooldown", 0.15)
	set(value):
		_write("debris_impact_vfx_cooldown", value, value)

## The most effects that one piece shows.
@export_range(0, 32, 1)
var maximum_debris_impact_vfx_per_debris_actor: int:
	get:
		return _read("maximum_debris_impact_vfx_per_debris_actor", 1)
	set(value):
		_write("maximum_debris_impact_vfx_per_debris_actor", value, value)

@export_group("Reactions and Stages", "")
## Whether a hit that is too weak, too slow or on an invulnerable prop still asks for a light sound
## and effect.
@export
var enable_rejected_hit_effects: bool:
	get:
		return _read("enable_rejected_hit_effects", false)
	set(value):
		_write("enable_rejected_hit_effects", value, value)

## How strongly a blow moves the prop, its pieces and its rubble. At 0 its power and impulse move
## nothing.
@export_range(0, 10, 0.001)
var blow_strength: float:
	get:
		return _read("blow_strength", 0.0)
	set(value):
		_write("blow_strength", value, value)

## Whether a valid hit that is not fatal asks for a reaction.
@export
var enable_hit_reactions: bool:
	get:
		return _read("enable_hit_reactions", false)
	set(value):
		_write("enable_hit_reactions", value, value)

## Weaker hits get no reaction. [br][code]very_light[/code]: A nudge or a short fall.
## [br][code]light[/code]: A kick or a dagger. [br][code]medium[/code]: A sword.
## [br][code]heavy[/code]: A hammer. [br][code]massive[/code]: An explosion.
@export_enum("very_light", "light", "medium", "heavy", "massive")
var minimum_hit_reaction_power: String:
	get:
		return _read("minimum_hit_reaction_power", "very_light")
	set(value):
		_write("minimum_hit_reaction_power", value, value)

## Whether a reaction pushes a simulating prop.
@export
var apply_built_in_physics_reaction: bool:
	get:
		return _read("apply_built_in_physics_reaction", true)
	set(value):
		_write("apply_built_in_physics_reaction", value, value)

## The share of the hit's impulse in that push.
@export_range(0, 10, 0.001, "or_greater")
var hit_reaction_impulse_multiplier: float:
	get:
		return _read("hit_reaction_impulse_multiplier", 0.2)
	set(value):
		_write("hit_reaction_impulse_multiplier", value, value)

## The largest such push.
@export_range(0, 2500, 0.001, "or_greater")
var maximum_hit_reaction_impulse_kg_cm_s: float:
	get:
		return _read("maximum_hit_reaction_impulse_kg_cm_s", 250.0)
	set(value):
		_write("maximum_hit_reaction_impulse_kg_cm_s", value, value)

## How the prop looks as it loses health, in any order.
@export
var damage_stages: Array[DestructionStage]:
	get:
		return _read_list(
			"damage_stages", [] as Array[DestructionStage], DestructionStage
		)
	set(value):
		_write("damage_stages", value, value)

@export_group("Decals", "")
## Whether hits leave marks.
@export
var enable_impact_decals: bool:
	get:
		return _read("enable_impact_decals", false)
	set(value):
		_write("enable_impact_decals", value, value)

## Whether a request tells the host to place the mark.
@export
var enable_built_in_decal_spawning: bool:
	get:
		return _read("enable_built_in_decal_spawning", true)
	set(value):
		_write("enable_built_in_decal_spawning", value, value)

## Weaker hits leave no mark. [br][code]very_light[/code]: A nudge or a short fall.
## [br][code]light[/code]: A kick or a dagger. [br][code]medium[/code]: A sword.
## [br][code]heavy[/code]: A hammer. [br][code]massive[/code]: An explosion.
@export_enum("very_light", "light", "medium", "heavy", "massive")
var minimum_decal_power: String:
	get:
		return _read("minimum_decal_power", "very_light")
	set(value):
		_write("minimum_decal_power", value, value)

## The most marks on one prop.
@export_range(0, 32, 1)
var maximum_impact_decals: int:
	get:
		return _read("maximum_impact_decals", 3)
	set(value):
		_write("maximum_impact_decals", value, value)

## The marks.
@export
var impact_decals: Array[DestructionDecal]:
	get:
		return _read_list(
			"impact_decals", [] as Array[DestructionDecal], DestructionDecal
		)
	set(value):
		_write("impact_decals", value, value)

@export_group("Loot", "")
## What a break gives. [br][code]disabled[/code]: Nothing. [br][code]external_only[/code]: A
## request, which the host fills as it likes. [br][code]spawn_loot[/code]: One weighted choice from
## [code]loot_actors[/code]. [br][code]reveal_existing_actor[/code]: Things already in the level are
## shown.
@export_enum("disabled", "external_only", "spawn_loot", "reveal_existing_actor")
var loot_mode: String:
	get:
		return _read("loot_mode", "disabled")
	set(value):
		_write("loot_mode", value, value)

## What [code]spawn_loot[/code] picks from.
@export
var loot_actors: Array[DestructionLoot]:
	get:
		return _read_list(
			"loot_actors", [] as Array[DestructionLoot], DestructionLoot
		)
	set(value):
		_write("loot_actors", value, value)

## Where loot appears, from the prop.
@export
var loot_spawn_offset_cm: Vector3:
	get:
		return _read("loot_spawn_offset_cm", Vector3(0.0, 0.0, 0.0))
	set(value):
		_write("loot_spawn_offset_cm", value, value)

@export_group("Chain Reactions", "")
## Whether a break hits the props nearby.
@export
var allow_destruction_propagation: bool:
	get:
		return _read("allow_destruction_propagation", false)
	set(value):
		_write("allow_destruction_propagation", value, value)

## How near they must be.
@export_range(0, 2500, 0.001, "or_greater")
var propagation_radius_cm: float:
	get:
		return _read("propagation_radius_cm", 250.0)
	set(value):
		_write("propagation_radius_cm", value, value)

## The damage of that hit.
@export_range(0, 1000, 0.001, "or_greater")
var propagation_damage: float:
	get:
		return _read("propagation_damage", 100.0)
	set(value):
		_write("propagation_damage", value, value)

## The power of that hit. [br][code]very_light[/code]: A nudge or a short fall.
## [br][code]light[/code]: A kick or a dagger. [br][code]medium[/code]: A sword.
## [br][code]heavy[/code]: A hammer. [br][code]massive[/code]: An explosion.
@export_enum("very_light", "light", "medium", "heavy", "massive")
var propagation_power: String:
	get:
		return _read("propagation_power", "light")
	set(value):
		_write("propagation_power", value, value)

## The impulse of that hit.
@export_range(0, 6000, 0.001, "or_greater")
var propagation_impulse_kg_cm_s: float:
	get:
		return _read("propagation_impulse_kg_cm_s", 600.0)
	set(value):
		_write("propagation_impulse_kg_cm_s", value, value)

## Seconds from when a chain reaches this prop until it takes the hit, like a fuse.
@export_range(0, 3600, 0.001)
var propagation_delay: float:
	get:
		return _read("propagation_delay", 0.0)
	set(value):
		_write("propagation_delay", value, value)

## The most links in a chain that this prop starts.
@export_range(0, 32, 1)
var max_propagation_depth: int:
	get:
		return _read("max_propagation_depth", 2)
	set(value):
		_write("max_propagation_depth", value, value)
