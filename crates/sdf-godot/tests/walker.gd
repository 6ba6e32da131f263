extends CharacterBody3D
## A character with the plainest controller that Godot's own template would give it.

var wanted := Vector3.ZERO


func _physics_process(delta: float) -> void:
	velocity = wanted + Vector3.UP * (velocity.y + get_gravity().y * delta)
	move_and_slide()
