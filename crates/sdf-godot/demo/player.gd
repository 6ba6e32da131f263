extends CharacterBody3D
## A first-person player with a hammer, a rifle and grenades, who can also carry and throw things.

enum Weapon { HAMMER, RIFLE, GRENADES }

const GRENADE := preload("grenade.tscn")
## In m/s.
const WALK_SPEED := 4.0
const JUMP_SPEED := 4.5
const THROW_SPEED := 11.0
## Radians for each pixel that the mouse moves.
const LOOK_SPEED := 0.0025
## How far the hammer and the hand reach, in metres.
const REACH := 2.2
## The most that can be picked up, in kg.
const STRENGTH := 60.0

var _weapon := Weapon.HAMMER
var _held: Destructible3D
var _hammer_head := SphereShape3D.new()
var _saved := PackedByteArray()

@onready var camera: Camera3D = $Camera


func _ready() -> void:
	_hammer_head.radius = 0.15
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	_equip(_weapon)


func _physics_process(delta: float) -> void:
	var stick := Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S)).limit_length()
	var rise := velocity.y + get_gravity().y * delta
	if is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE):
		rise = JUMP_SPEED
	velocity = basis * stick * WALK_SPEED + Vector3.UP * rise
	move_and_slide()


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn := -(event as InputEventMouseMotion).relative * LOOK_SPEED
		rotate_y(turn.x)
		camera.rotation.x = clampf(camera.rotation.x + turn.y, -1.5, 1.5)
	elif event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
		if (event as InputEventMouseButton).button_index == MOUSE_BUTTON_LEFT:
			_fire()
	elif event is InputEventKey and event.is_pressed() and not event.is_echo():
		_press((event as InputEventKey).physical_keycode)


func _press(key: Key) -> void:
	match key:
		KEY_1, KEY_2, KEY_3:
			_equip((key - KEY_1) as Weapon)
		KEY_E:
			_take_or_drop()
		KEY_R:
			Destruction.reset_props()
		KEY_K when not _held:
			_saved = Destruction.save_damage()
		KEY_L when not _saved.is_empty():
			Destruction.load_damage(_saved)
		KEY_ESCAPE:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _fire() -> void:
	var eye := camera.global_transform
	var ahead := -eye.basis.z
	if _held:
		_let_go(ahead * THROW_SPEED)
		return
	match _weapon:
		Weapon.HAMMER:
			var end := eye.translated(ahead * REACH)
			Destruction.swing(_hammer_head, eye, end, Destructible3D.HEAVY, {instigator = self})
			_recoil($Camera/Hammer, -1.1)
		Weapon.RIFLE:
			Destruction.shoot(eye.origin, ahead, Destructible3D.LIGHT, {instigator = self})
			_recoil($Camera/Rifle, 0.08)
		Weapon.GRENADES:
			var grenade := GRENADE.instantiate() as RigidBody3D
			grenade.position = eye.origin + ahead * 0.6
			grenade.linear_velocity = velocity + ahead * THROW_SPEED
			add_sibling(grenade)


func _take_or_drop() -> void:
	if _held:
		_let_go(Vector3.ZERO)
		return
	# Godot's own ray finds props, as it does any body.
	var prop := ($Camera/Ray as RayCast3D).get_collider() as Destructible3D
	if (
		prop
		and prop.is_simulated()
		and prop.get_weight() <= STRENGTH
		and prop.pick_up($Camera/Hand)
	):
		_held = prop


func _let_go(at_velocity: Vector3) -> void:
	if _held.is_carried():
		_held.throw(at_velocity)
	_held = null


func _equip(weapon: Weapon) -> void:
	_weapon = weapon
	var models: Array[Node3D] = [$Camera/Hammer, $Camera/Rifle, $Camera/Grenade]
	for index in models.size():
		models[index].visible = index == weapon


func _recoil(model: Node3D, angle: float) -> void:
	var tween := create_tween()
	tween.tween_property(model, ^"rotation:x", angle, 0.05)
	tween.tween_property(model, ^"rotation:x", 0.0, 0.25)


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
