@tool
extends EditorPlugin
## Does in the editor what a new user does, to each mesh in res://steps. The argument after `--` is
## `make` for the first visit, and `reopen` for the second.

const SCENE := "res://steps.tscn"
## The longest that a bake may take, in seconds.
const PATIENCE := 200.0


func _enter_tree() -> void:
	var arguments := OS.get_cmdline_user_args()
	if not arguments.is_empty():
		_run.call_deferred(arguments[0])


func _run(visit: String) -> void:
	await _wait(1.0)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await _wait(0.2)
	if visit == "make":
		await _make()
	else:
		await _reopen()
	print("all ran")
	get_tree().quit()


func _expect(is_so: bool, what: String) -> void:
	if not is_so:
		push_error("Expected: " + what)


func _wait(seconds: float) -> void:
	await get_tree().create_timer(seconds).timeout
	# A save runs frames of its own, which must not start inside a timer's signal.
	await get_tree().process_frame


func _props() -> Array[Node]:
	return EditorInterface.get_edited_scene_root().find_children("*", "Destructible3D")


func _until_baked() -> void:
	for step in PATIENCE * 2:
		await _wait(0.5)
		if _props().all(func(it: Destructible3D) -> bool: return it.get_bake_progress().is_empty()):
			await _wait(0.5)
			if _props().all(
				func(it: Destructible3D) -> bool: return it.get_bake_progress().is_empty()
			):
				return
	_expect(false, "the bakes to end")


func _screenshot(title: String) -> void:
	await _wait(1.0)
	RenderingServer.force_draw()
	var path := OS.get_environment("SDF_SCREENSHOTS").path_join("godot-%s.png" % title)
	_expect(get_viewport().get_texture().get_image().save_png(path) == OK, "to write " + path)


func _add(node: Node, parent: Node) -> Node:
	parent.add_child(node, true)
	node.owner = EditorInterface.get_edited_scene_root()
	return node


## As the inspector does it.
func _change(object: Object, property: StringName, value: Variant) -> void:
	var history := get_undo_redo()
	history.create_action("Set " + property, UndoRedo.MERGE_DISABLE, _props()[0])
	history.add_do_property(object, property, value)
	history.add_undo_property(object, property, object.get(property))
	history.commit_action()


func _undo() -> void:
	var history := get_undo_redo()
	history.get_history_undo_redo(history.get_object_history_id(_props()[0])).undo()


func _look_at(prop: Destructible3D, distance: float) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.edit_node(prop)
	await _wait(0.3)
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	var target := prop.global_position + Vector3.UP * distance / 4
	camera.look_at_from_position(target + Vector3(0.5, 0.35, 0.8) * distance, target)


func _make() -> void:
	EditorInterface.set_plugin_enabled("sdf", true)
	_expect(ProjectSettings.has_setting("autoload/Destruction"), "the plugin to add its autoload")
	var empty := PackedScene.new()
	var top := Node3D.new()
	top.name = "Steps"
	empty.pack(top)
	top.free()
	ResourceSaver.save(empty, SCENE)
	EditorInterface.open_scene_from_path(SCENE)
	EditorInterface.set_main_screen_editor("3D")
	await _wait(0.5)
	var root := EditorInterface.get_edited_scene_root()

	var ground: CSGBox3D = _add(CSGBox3D.new(), root)
	ground.size = Vector3(600, 1, 100)
	ground.position.y = -0.5
	ground.use_collision = true
	ground.material = StandardMaterial3D.new()
	ground.material.albedo_color = Color(0.33, 0.37, 0.33)
	for file in DirAccess.get_files_at("res://steps"):
		if file.get_extension() in ["glb", "fbx"]:
			var scene := load("res://steps/" + file) as PackedScene
			var mesh: Node3D = _add(scene.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE), root)
			mesh.position.x = 12 * _props().size()
			_add(Destructible3D.new(), mesh)
	var first := _props()[0] as Destructible3D
	await _look_at(first, 3.0)
	await _until_baked()
	for prop: Destructible3D in _props():
		_expect(prop.bake != null, "%s to be baked" % prop.get_parent().name)
	await _try_choices(first)
	await _try_profile(first)
	await _try_a_plain_mesh(root)
	EditorInterface.save_scene()
	ProjectSettings.save()


func _try_choices(prop: Destructible3D) -> void:
	var proposed := prop.bake.preset
	_change(prop, &"preset", "stone")
	await _until_baked()
	_expect(prop.bake.preset == "stone", "the bake to follow the preset")
	_undo()
	await _until_baked()
	_expect(prop.bake.preset == proposed, "and to follow an undo")
	prop.explode = 0.6
	await _screenshot("editor")
	prop.explode = 0.0
	prop.show_collision = true
	await _screenshot("editor-collision")
	prop.show_collision = false


func _try_profile(prop: Destructible3D) -> void:
	_change(prop, &"profile", DestructionProfile.new())
	var profile := prop.profile as DestructionProfile
	_expect(profile.destruction_mode == "geometry_collection", "it to show the preset's values")
	_change(profile, &"debris_lifetime", 7.0)
	_change(profile.break_sounds[0], &"weight", 2.0)
	_expect(profile.changes.size() == 2, "two changes, and there are %s" % profile.changes)
	_undo()
	_undo()
	_expect(profile.changes.is_empty(), "an undo to leave none, and there are %s" % profile.changes)
	_change(profile, &"debris_lifetime", 7.0)
	_change(profile.break_sounds[0], &"weight", 2.0)
	_change(profile, &"glass_settings_hole_scale", 2.0)
	await _until_baked()
	_expect(_warnings(prop).contains("glass_settings"), "a warning of a value that does nothing")
	_undo()
	EditorInterface.edit_resource(profile)
	await _screenshot("editor-profile")


func _warnings(prop: Destructible3D) -> String:
	return " ".join(prop.get_warnings())


func _try_a_plain_mesh(root: Node) -> void:
	var wall: MeshInstance3D = _add(MeshInstance3D.new(), root)
	wall.name = "Wall"
	wall.position = Vector3(-12, 1.8, 0)
	var prop: Destructible3D = _add(Destructible3D.new(), wall)
	await _until_baked()
	_expect(_warnings(prop).contains("no mesh"), "a warning, and there is: " + _warnings(prop))
	wall.mesh = BoxMesh.new()
	prop.structure = true
	await _until_baked()
	_expect(prop.bake.preset == "stone" and _warnings(prop).is_empty(), "a wall to be stone")
	var small := prop.bake.summary
	wall.scale = Vector3(4, 3, 0.3)
	prop.show_joints = true
	await _until_baked()
	_expect(prop.bake.summary != small, "the bake to follow a large change of scale")
	_expect(_warnings(prop).contains("Nothing holds"), "a warning that it floats")
	wall.position.y = 1.5
	await _look_at(prop, 5.0)
	await _screenshot("editor-joints")
	_expect(_warnings(prop).is_empty(), "none once it stands, and there is: " + _warnings(prop))


func _reopen() -> void:
	var saved := FileAccess.get_file_as_string(SCENE)
	EditorInterface.open_scene_from_path(SCENE)
	await _wait(0.1)
	var bakes := _props().map(func(it: Destructible3D) -> Resource: return it.bake)
	_expect(bakes.size() > 1 and null not in bakes, "the bakes to have been saved")
	await _until_baked()
	_expect(
		_props().map(func(it: Destructible3D) -> Resource: return it.bake) == bakes, "no new bake"
	)
	var profile := _props()[0].profile as DestructionProfile
	_expect(profile.debris_lifetime == 7.0 and profile.break_sounds[0].weight == 2.0, "its values")
	_expect(profile.break_sounds[0].sound != null, "the preset's sound")
	EditorInterface.save_scene()
	_expect(FileAccess.get_file_as_string(SCENE) == saved, "the scene to save as it was")
	EditorInterface.get_script_editor().goto_help("class_name:Destructible3D")
	await _screenshot("editor-help")
