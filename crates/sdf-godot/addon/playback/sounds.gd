extends Node
## Plays requests for sounds. Where a profile has none, a prop sounds as its preset's material.

## Past this many at once, a break takes the place of the oldest sound, and any other is not heard.
const MOST_VOICES := 24

## The add-on's own sounds, by name.
var _made: Dictionary[String, AudioStream] = {}
## The one that started first is first.
var _voices: Array[AudioStreamPlayer3D] = []


func play(prop: Destructible3D, event: Dictionary, bus: StringName) -> void:
	var has_no_entry: bool = event.selected_variation_index < 0
	if not (event.built_in_attempted or (event.built_in_requested and has_no_entry)):
		return
	var voice := _free_voice(event.event == "break")
	if voice == null:
		return
	voice.stream = _stream_for(prop, event)
	voice.bus = bus
	voice.position = event.point
	voice.volume_db = linear_to_db(event.volume)
	# With no entry to vary it, every knock would be the same.
	voice.pitch_scale = 0.9 + event.seed % 200 / 1000.0 if has_no_entry else maxf(event.pitch, 0.01)
	voice.play()


func _stream_for(prop: Destructible3D, event: Dictionary) -> AudioStream:
	if event.sound is AudioStream:
		return event.sound
	var wanted: String = event.sound if event.sound else "%s %s" % [prop.bake.preset, event.event]
	if wanted not in _made:
		_made[wanted] = DestructionSounds.make(wanted)
	return _made[wanted]


func _free_voice(may_cut_short: bool) -> AudioStreamPlayer3D:
	var index := _voices.find_custom(func(it: AudioStreamPlayer3D) -> bool: return not it.playing)
	var voice: AudioStreamPlayer3D
	if index < 0 and _voices.size() < MOST_VOICES:
		voice = AudioStreamPlayer3D.new()
		add_child(voice)
	elif index >= 0 or may_cut_short:
		voice = _voices.pop_at(maxi(index, 0))
	else:
		return null
	_voices.append(voice)
	return voice
