extends Node
## Gives a navigation mesh what is solid of each prop, when that mesh is baked from static bodies.

static var _parser := RID()

var _is_owner := false


func _enter_tree() -> void:
	# The server calls every parser for every node, so there is one for all worlds.
	_is_owner = not _parser.is_valid()
	if _is_owner:
		_parser = NavigationServer3D.source_geometry_parser_create()
		NavigationServer3D.source_geometry_parser_set_callback(_parser, _parse)


func _exit_tree() -> void:
	if _is_owner:
		NavigationServer3D.free_rid(_parser)
		_parser = RID()


func _parse(mesh: NavigationMesh, into: NavigationMeshSourceGeometryData3D, node: Node) -> void:
	var prop := node as Destructible3D
	if prop == null or mesh.geometry_parsed_geometry_type == mesh.PARSED_GEOMETRY_MESH_INSTANCES:
		return
	# As with a rigid body, what can be pushed away is no obstacle.
	if prop.collision_layer & mesh.geometry_collision_mask and not prop.is_simulated():
		var faces := prop.get_solid_faces()
		if not faces.is_empty():
			into.add_faces(faces, Transform3D.IDENTITY)
