extends Node
## Plays what a profile asks for: sounds, particles, marks, cracks and loot.

const Sounds := preload("sounds.gd")
const Effects := preload("effects.gd")
const Marks := preload("marks.gd")

var _sounds := Sounds.new()
var _effects := Effects.new()
var _marks := Marks.new()


func _init() -> void:
	add_child(_sounds)
	add_child(_effects)


func play(node: Node3D, event: Dictionary) -> void:
	var prop := node as Destructible3D
	if not prop.is_inside_tree():
		return
	match event.type:
		"audio":
			_sounds.play(prop, event, (get_parent() as DestructionWorld).audio_bus)
		"vfx":
			_effects.play(prop, event)
		"decal":
			_marks.add_decal(prop, event)
		"decal_removed":
			_marks.remove_decal(event)
		"cracks":
			_marks.draw_cracks(prop, event)
		"reset", "loaded":
			_marks.clear_cracks(prop)
		"loot":
			_give_loot(prop, event)


func _give_loot(prop: Destructible3D, event: Dictionary) -> void:
	for hidden: Node in event.reveal:
		hidden.process_mode = PROCESS_MODE_INHERIT
		hidden.set(&"visible", true)
	# A client is sent the server's nodes, by a MultiplayerSpawner or the like.
	if event.actor_class is not PackedScene or _is_client():
		return
	# Beside the prop, so that loot outlives it and goes with its level.
	var root := prop.get_prop_root()
	var home := root if root == get_tree().current_scene else root.get_parent()
	for point: Vector3 in event.drops:
		var thing := (event.actor_class as PackedScene).instantiate()
		if thing is Node3D:
			(thing as Node3D).position = (
				(home as Node3D).to_local(point) if home is Node3D else point
			)
		home.add_child(thing, true)


func _is_client() -> bool:
	return multiplayer.has_multiplayer_peer() and not multiplayer.is_server()
