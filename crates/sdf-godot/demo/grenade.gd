extends RigidBody3D
## An ordinary rigid body, which bounces off props and knocks them over, and then goes off.

## In metres.
const RADIUS := 2.8
const FULL_STRENGTH_RADIUS := 1.8


func _on_fuse_timeout() -> void:
	var options := {inner_radius = FULL_STRENGTH_RADIUS, damage = 1500, exclude = [self]}
	Destruction.blast(global_position, RADIUS, Destructible3D.MASSIVE, options)
	queue_free()
