extends "kit.gd"
## The examples of the manual's page, which holds them word for word.

var _score := 0


func test_the_first_hit_and_its_signal() -> void:
	ground()
	prop("crate", Vector3.ZERO).get_parent().name = "Crate"
	$Crate/Destructible3D.destroyed.connect(_on_crate_destroyed)
	$Crate/Destructible3D.smash()
	await ticks(2)
	expect(_score == 10, "the signal")


func _on_crate_destroyed(_event: Dictionary) -> void:
	_score += 10


func test_a_save_file() -> void:
	ground()
	var crate := prop("crate", Vector3.ZERO)
	crate.smash()
	save_game()
	crate.reset()
	load_game()
	expect(crate.is_destroyed(), "it to be broken again")


func save_game() -> void:
	FileAccess.open("user://damage.save", FileAccess.WRITE).store_buffer(Destruction.save_damage())


func load_game() -> void:
	Destruction.load_damage(FileAccess.get_file_as_bytes("user://damage.save"))


func test_a_host_fires_through_its_own_remote_call() -> void:
	ground()
	var pot := prop("pot", Vector3.ZERO)
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_server(0)
	start(peer)
	fire.rpc_id(1, Vector3(0, 0.2, 3), Vector3.FORWARD)
	expect(pot.is_destroyed(), "the shot to break it")
	Destruction.stop_sharing()
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func start(peer: MultiplayerPeer) -> void:
	multiplayer.multiplayer_peer = peer
	Destruction.share()


@rpc("any_peer", "call_local", "reliable")
func fire(from: Vector3, direction: Vector3) -> void:
	Destruction.shoot(from, direction)
