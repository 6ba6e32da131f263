extends RefCounted
## Decals on props, and the cracks in glass. Both are children of the prop's root, and move with it.

## How far a flat mark is lifted off the surface, in metres.
const LIFT := 0.002
const CRACK_COLOUR := Color(1, 1, 1, 0.55)
## The metadata in which a prop keeps its panes' lines. The underscore hides it from the inspector.
const CRACKS := &"_destruction_cracks"

var _decals: Dictionary[int, int] = {}
var _crack_material := StandardMaterial3D.new()


func _init() -> void:
	_crack_material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_crack_material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_crack_material.albedo_color = CRACK_COLOUR


func add_decal(prop: Destructible3D, event: Dictionary) -> void:
	var normal: Vector3 = event.normal
	if not event.built_in_attempted or event.material is not Texture2D or normal.is_zero_approx():
		return
	var mark := _mark_of(event.material, event.size)
	prop.get_prop_root().add_child(mark, false, Node.INTERNAL_MODE_BACK)
	var turn := Basis(Quaternion(Vector3.UP, normal.normalized())) * Basis(Vector3.UP, event.roll)
	mark.global_transform = Transform3D(turn, event.point + normal * LIFT)
	var key: int = event.decal
	_decals[key] = mark.get_instance_id()
	mark.tree_exited.connect(func() -> void: _decals.erase(key))


func remove_decal(event: Dictionary) -> void:
	var mark := instance_from_id(_decals.get(event.decal, 0)) as Node
	if mark:
		mark.queue_free()


func draw_cracks(prop: Destructible3D, event: Dictionary) -> void:
	var panes: Dictionary = prop.get_meta(CRACKS, {})
	if event.pane not in panes:
		var lines := MeshInstance3D.new()
		lines.material_override = _crack_material
		lines.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		# Under the prop's own node, they are not taken for a part of its mesh.
		prop.add_child(lines, false, Node.INTERNAL_MODE_BACK)
		lines.global_transform = prop.get_prop_root().global_transform
		panes[event.pane] = lines
		prop.set_meta(CRACKS, panes)
	var mesh := ArrayMesh.new()
	if not (event.lines as PackedVector3Array).is_empty():
		var arrays := []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = event.lines
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)
	(panes[event.pane] as MeshInstance3D).mesh = mesh


func clear_cracks(prop: Destructible3D) -> void:
	for lines: Node in (prop.get_meta(CRACKS, {}) as Dictionary).values():
		lines.queue_free()
	prop.remove_meta(CRACKS)


## It faces along its own Y.
func _mark_of(texture: Texture2D, width: float) -> Node3D:
	# The Compatibility renderer draws no Decal.
	if RenderingServer.get_rendering_device() == null:
		var sprite := Sprite3D.new()
		sprite.texture = texture
		sprite.axis = Vector3.AXIS_Y
		sprite.shaded = true
		sprite.pixel_size = width / texture.get_width()
		return sprite
	var decal := Decal.new()
	decal.texture_albedo = texture
	decal.size = Vector3(width, width / 2.0, width)
	decal.normal_fade = 0.3
	return decal
