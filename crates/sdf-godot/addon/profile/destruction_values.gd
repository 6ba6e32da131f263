@tool
class_name DestructionValues
extends Resource
## The base of [DestructionProfile] and of its entries. It keeps only the values that were changed.

## The changed values by their names. Null switches one off.
@export_storage var changes: Dictionary = {}

## The preset's values, of the prop that last showed this.
var _preset: Dictionary = {}
## The preset's lists as entries that the inspector can edit.
var _shown_lists: Dictionary = {}
## Whether this is such an entry. It then keeps every value, to be compared with the preset's.
var _is_shown_entry := false


func _validate_property(property: Dictionary) -> void:
	if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and property.name != "changes":
		property.usage &= ~PROPERTY_USAGE_STORAGE


func _property_can_revert(property: StringName) -> bool:
	return not property.begins_with("_") and property != &"changes" and _is_declared(property)


func _property_get_revert(property: StringName) -> Variant:
	var kept := changes
	changes = {}
	var value: Variant = get(property)
	changes = kept
	return value


func _is_declared(property: StringName) -> bool:
	var declared := (get_script() as Script).get_script_property_list()
	return declared.any(func(it: Dictionary) -> bool: return it.name == property)


## Takes a profile of the library's, in which some values are in groups.
func _show_over(preset: Dictionary) -> void:
	var flat := {}
	for key: String in preset:
		if preset[key] is Dictionary:
			for field: String in preset[key]:
				flat["%s_%s" % [key, field]] = preset[key][field]
		else:
			flat[key] = preset[key]
	if flat != _preset:
		_preset = flat
		_shown_lists.clear()
		notify_property_list_changed()


func _read(key: String, fallback: Variant) -> Variant:
	var value: Variant = changes.get(key, _preset.get(key, fallback))
	return fallback if value == null else value


## A preset names the add-on's own sounds.
func _read_resource(key: String) -> Variant:
	var value: Variant = changes.get(key)
	if value is not String:
		return value
	return DestructionSounds.make(value) if key == "sound" else null


func _read_list(key: String, into: Array, entry_class: GDScript = null) -> Array:
	if key not in changes and key not in _shown_lists:
		_shown_lists[key] = []
		for fields: Dictionary in _preset.get(key, []):
			var entry: DestructionValues = entry_class.new()
			entry.changes = fields.duplicate()
			entry._is_shown_entry = true
			_shown_lists[key].append(entry)
	into.assign(changes[key] if key in changes else _shown_lists[key])
	for entry: Variant in into:
		if entry is DestructionValues and not entry.changed.is_connected(_on_entry_changed):
			entry.changed.connect(_on_entry_changed.bind(key))
	# It is a copy, so to add to it would do nothing.
	if not Engine.is_editor_hint():
		into.make_read_only()
	return into


## `shown` is the value as its property has it, and `stored` as the library takes it.
func _write(key: String, shown: Variant, stored: Variant) -> void:
	var is_presets: bool = Engine.is_editor_hint() and shown == _property_get_revert(key)
	# A copy of this resource may share the dictionary.
	changes = changes.duplicate()
	if is_presets and not _is_shown_entry and not _has_edited_entries(key):
		changes.erase(key)
	else:
		changes[key] = stored
	emit_changed()


func _has_edited_entries(key: String) -> bool:
	var values_of := func(entry: DestructionValues) -> Dictionary: return entry.changes
	return key in _shown_lists and _shown_lists[key].map(values_of) != _preset.get(key, [])


func _on_entry_changed(key: String) -> void:
	var list: Variant = get(key)
	_write(key, list, list)
