extends "kit.gd"
## Plays the demo by its keys and its mouse button.

const Player := preload("res://player.gd")

var _yard: Node3D
var _player: Player


func _prop(path: String) -> Destructible3D:
	return _yard.get_node(path + "/Destructible3D")


## The frames between screenshots are not drawn, which takes a software renderer long.
func _after(count: int, title: String) -> void:
	await ticks(maxi(count - 6, 0))
	RenderingServer.render_loop_enabled = true
	await ticks(5)
	await screenshot(title)
	RenderingServer.render_loop_enabled = false


func _stand(at: Vector3, target: Vector3) -> void:
	_player.position = at
	_player.look_at(Vector3(target.x, at.y, target.z))
	_player.camera.look_at(target)
	_player.reset_physics_interpolation()
	await ticks(3)


func _send(event: InputEvent) -> void:
	for is_pressed: bool in [true, false]:
		Input.parse_input_event(filled(event.duplicate(), {pressed = is_pressed}))
		await ticks(1)


func _press(key: Key) -> void:
	await _send(filled(InputEventKey.new(), {physical_keycode = key}))


func _click() -> void:
	await _send(filled(InputEventMouseButton.new(), {button_index = MOUSE_BUTTON_LEFT}))


func test_each_weapon() -> void:
	RenderingServer.render_loop_enabled = false
	_yard = add(load("res://yard.tscn").instantiate())
	_player = _yard.get_node("Player")
	var props := _yard.find_children("*", "Destructible3D")
	await _stand(Vector3(1.2, 0, 3), Vector3(-0.3, 0.8, -1))
	await _after(120, "room")
	expect(props.all(func(it: Destructible3D) -> bool: return it.is_intact()), "all to stand")

	await _stand(Vector3(-0.8, 0, 0.9), Vector3(-2.3, 0.6, -0.4))
	await _click()
	await ticks(30)
	await _click()
	await _after(14, "hammer")
	await ticks(60)
	expect(_prop("Room/Crate2").is_destroyed(), "the hammer to break the crate")

	await _press(KEY_2)
	for target: Vector3 in [
		Vector3(0.9, 2, -2.6), Vector3(1.5, 1.3, -2.6), Vector3(0.5, 0.85, -0.65)
	]:
		await _stand(Vector3(0.6, 0, 0.5), target)
		await _click()
	await _stand(Vector3(0.6, 0, 0.5), Vector3(0.9, 1.25, -2.6))
	await _after(6, "rifle")
	expect(not _prop("Room/Window2").is_intact(), "the rifle to crack the window")
	expect(_prop("Room/Bottle3").is_destroyed(), "and to break the bottle")

	await _stand(Vector3(-0.5, 0, 0.4), Vector3(-0.45, 0.95, -0.8))
	await _press(KEY_E)
	await _stand(Vector3(-0.9, 0, 0.4), Vector3(-1, 2.2, -2.6))
	await _after(40, "carrying")
	await _click()
	await _after(22, "thrown")
	expect(not _prop("Room/Window1").is_intact(), "the pot to go through the window")

	await _press(KEY_3)
	await _stand(Vector3(11, 0, 9), Vector3(11, 2.5, -3))
	await _after(6, "house")
	for target: Vector3 in [Vector3(13, 0, -2.6), Vector3(9.5, 0, -1.4), Vector3(9, 0, -3.5)]:
		await _stand(Vector3(target.x, 0, 2), target)
		await _click()
		if target.x > 9:
			await ticks(150)
	await _stand(Vector3(15, 0, 9), Vector3(11, 2.5, -3))
	await _after(160, "grenades")
	await _after(300, "ruin")
	var top := _prop("House/Floor3").get_solid_faces()
	expect(not _prop("House/Floor3").is_intact(), "the house to come down")
	expect(Array(top).all(func(at: Vector3) -> bool: return at.y < 5), "its roof with it")

	await _press(KEY_R)
	await _after(30, "mended")
	expect(props.all(func(it: Destructible3D) -> bool: return it.is_intact()), "all to be mended")
