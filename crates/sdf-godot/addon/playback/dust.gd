extends RefCounted
## The puff of dust that a prop raises until its profile has effects of its own.

## By a word in the preset's name. Glass and metal raise none.
const COLOURS: Dictionary[String, Color] = {
	"wood": Color(0.62, 0.52, 0.4),
	"stone": Color(0.66, 0.64, 0.6),
	"ceramic": Color(0.78, 0.68, 0.58),
	"generic": Color(0.65, 0.63, 0.6),
	"soft": Color(0.75, 0.73, 0.7),
	"organic": Color(0.6, 0.5, 0.3),
}
## The width of a puff in metres, for each cue that has one.
const WIDTHS: Dictionary[String, float] = {"light_impact": 0.14, "heavy_impact": 0.3, "break": 0.6}


## Returns null where there is to be no dust.
static func make(prop: Destructible3D, cue: String) -> CPUParticles3D:
	var words := COLOURS.keys().filter(func(word: String) -> bool: return word in prop.bake.preset)
	if words.is_empty() or cue not in WIDTHS:
		return null
	# A cup raises less than a wall.
	var width := WIDTHS[cue] * clampf(pow(prop.get_weight() / 40.0, 1.0 / 3.0), 0.15, 2.0)
	var dust := preload("../effects/dust.tscn").instantiate() as CPUParticles3D
	dust.color = COLOURS[words[0]]
	dust.scale = Vector3.ONE * width
	return dust
