class_name DestructionWorld
extends DestructionSpace
## The world in which props break. The plugin adds one as the autoload [code]Destruction[/code].
##
## Attacks and saves are methods of [DestructionSpace]. This class adds the playback of sounds,
## particles, marks and loot, and play over the network.
## [codeblock]
## Destruction.shoot(camera.global_position, -camera.global_basis.z)
## [/codeblock]
## Add one to a scene to give that scene a world and settings of its own.

const Playback := preload("playback/playback.gd")
const Navigation := preload("navigation.gd")
const Link := preload("link.gd")

## The bus on which props are heard.
@export var audio_bus := &"Master"

var _link := Link.new()


func _init() -> void:
	var playback := Playback.new()
	happened.connect(playback.play)
	# Remote calls find the link by its path.
	_link.name = "Link"
	for child: Node in [playback, Navigation.new(), _link]:
		add_child(child, false, INTERNAL_MODE_BACK)


## Shares this world over [member Node.multiplayer]. Call it on every peer, once the peer is set and
## the level is loaded. The server then decides, and keeps the damage that it has. A client only
## shows what the server has, so send its player's attacks to the server.
func share() -> void:
	_link.open()


## Plays alone again, with the damage that this peer has now.
func stop_sharing() -> void:
	_link.close()
