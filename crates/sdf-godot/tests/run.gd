extends Node
## Runs each method that starts with `test_` of the scripts that are named after `--`.
## Each test has a scene of its own, and a new world.


func _ready() -> void:
	await get_tree().process_frame
	for path in OS.get_cmdline_user_args():
		var script := load("res://tests/%s.gd" % path) as GDScript
		for method in script.get_script_method_list():
			if (method.name as String).begins_with("test_"):
				await _run(script, method.name)
	print("all ran")
	# A sound that is still playing would be reported as a leak.
	for voice: AudioStreamPlayer3D in Destruction.find_children(
		"*", "AudioStreamPlayer3D", true, false
	):
		voice.stop()
	# The mixer's thread lets go of each in its own time, and a later frame frees it.
	for wait in 8:
		OS.delay_msec(100)
		await get_tree().process_frame
	get_tree().quit()


func _run(script: GDScript, method: String) -> void:
	printerr("- ", method)
	var scene: Node = script.new()
	scene.name = "Test"
	Destruction.restart()
	add_child(scene)
	await scene.call(method)
	scene.free()
