@tool
extends EditorPlugin
## Adds the autoload, and the bake's progress and summary to the inspector.

const AUTOLOAD := "Destruction"
const Inspector := preload("inspector.gd")

var _inspector := Inspector.new()


func _enable_plugin() -> void:
	var folder: String = (get_script() as Script).resource_path.get_base_dir().get_base_dir()
	add_autoload_singleton(AUTOLOAD, folder.path_join("destruction_world.gd"))


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD)


func _enter_tree() -> void:
	add_inspector_plugin(_inspector)


func _exit_tree() -> void:
	remove_inspector_plugin(_inspector)
