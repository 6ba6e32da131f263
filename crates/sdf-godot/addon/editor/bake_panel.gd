@tool
extends VBoxContainer
## A progress bar while a prop bakes, and then what the bake made of it.

var _prop: Destructible3D
var _bar := ProgressBar.new()
var _text := Label.new()
var _again := Button.new()


func _init(prop: Destructible3D = null) -> void:
	_prop = prop
	_bar.max_value = 1.0
	_text.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_again.text = "Bake Again"
	_again.tooltip_text = "It follows the mesh by itself. Use this after repainting a texture."
	_again.pressed.connect(func() -> void: _prop.rebake())
	for control: Control in [_bar, _text, _again]:
		add_child(control)


func _process(_delta: float) -> void:
	if not is_instance_valid(_prop):
		return
	var progress := _prop.get_bake_progress()
	var is_baking := not progress.is_empty()
	_bar.visible = is_baking
	_again.visible = not is_baking
	if is_baking:
		_bar.value = progress.share
		_text.text = "%s…" % progress.step
	else:
		_text.text = _prop.bake.summary if _prop.bake else "Not baked. See the node's warning."
