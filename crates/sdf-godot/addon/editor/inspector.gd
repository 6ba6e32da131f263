@tool
extends EditorInspectorPlugin
## Puts the state of a prop's bake at the top of its inspector.

const BakePanel := preload("bake_panel.gd")


func _can_handle(object: Object) -> bool:
	return object is Destructible3D


func _parse_begin(object: Object) -> void:
	var prop := object as Destructible3D
	# A profile may be shared by props of several presets. It shows the values of the selected one.
	prop._show_preset_in_profile()
	add_custom_control(BakePanel.new(prop))
