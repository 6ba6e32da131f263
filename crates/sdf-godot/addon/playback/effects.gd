extends Node
## Spawns requests for visual effects. Where a profile has none, a prop raises dust.

const Dust := preload("dust.gd")
## No dust is raised while this many effects are playing.
const MOST_EFFECTS := 32
## How long an effect lives if it has no particles to tell by, in seconds.
const USUAL_LIFE := 3.0


func play(prop: Destructible3D, event: Dictionary) -> void:
	var effect: Node
	if event.built_in_attempted and event.effect is PackedScene:
		effect = (event.effect as PackedScene).instantiate()
	elif event.built_in_requested and event.selected_variation_index < 0:
		if get_child_count() < MOST_EFFECTS and prop.is_visible_in_tree():
			effect = Dust.make(prop, event.event)
	if effect == null:
		return
	if effect is Node3D:
		(effect as Node3D).position = event.point
		(effect as Node3D).scale *= maxf(event.scale, 0.001)
	add_child(effect)
	var timer := Timer.new()
	timer.timeout.connect(effect.queue_free)
	effect.add_child(timer)
	timer.start(_start_particles(effect))


## Returns the seconds until the last particle has gone.
func _start_particles(effect: Node) -> float:
	var life := 0.0
	for node: Node in [effect] + effect.find_children("*", "GeometryInstance3D", true, false):
		if node is GPUParticles3D or node is CPUParticles3D:
			node.set(&"emitting", true)
			# The last one may start a whole lifetime after the first.
			var lifetimes: float = 2.0 - node.get(&"explosiveness")
			life = maxf(
				life, lifetimes * node.get(&"lifetime") / maxf(node.get(&"speed_scale"), 0.1)
			)
	return life if life > 0.0 else USUAL_LIFE
