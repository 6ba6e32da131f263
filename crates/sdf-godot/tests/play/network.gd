extends "../kit.gd"
## A server and a client in one process, each in a branch of its own, over ENet on this machine.


func _branch(title: String, peer: MultiplayerPeer) -> DestructionWorld:
	var branch: SubViewport = filled(SubViewport.new(), {name = title, own_world_3d = true})
	add_child(branch)
	var api := SceneMultiplayer.new()
	get_tree().set_multiplayer(api, branch.get_path())
	api.multiplayer_peer = peer
	var world := DestructionWorld.new()
	branch.add_child(world, true)
	ground(branch)
	prop("crate", Vector3(3, 0, 0), {name = "Crate"}, branch)
	prop("pot", Vector3(3, 1, 0), {name = "Pot", profile = profile({invulnerable = true})}, branch)
	wall(Vector3(0, 1.5, 0), branch).name = "Wall"
	return world


func _find(world: DestructionWorld, title: String) -> Destructible3D:
	return world.get_parent().find_child(title, true, false)


func _play(count: int) -> void:
	for tick in count:
		OS.delay_msec(1)
		await ticks(1)


func test_a_client_that_joins_late_shows_the_servers_game() -> void:
	var peers: Array[ENetMultiplayerPeer] = [ENetMultiplayerPeer.new(), ENetMultiplayerPeer.new()]
	peers[0].set_bind_ip("127.0.0.1")
	expect(peers[0].create_server(0) == OK, "a server")
	var server := _branch("Server", peers[0])
	var hole := {point = Vector3(0, 1.5, 0), radius = 0.5, damage = 1000}
	_find(server, "Wall").hit(Destructible3D.MASSIVE, hole)
	await _play(100)
	server.share()

	peers[1].create_client("127.0.0.1", peers[0].host.get_local_port())
	var client := _branch("Client", peers[1])
	client.share()
	await _play(120)
	expect(client.get_connection(1).get("state") == "live", "it to have joined")
	expect(not _find(client, "Wall").is_intact(), "the damage from before")

	var breaks := record(_find(client, "Crate").destroyed)
	_find(server, "Crate").smash()
	for world: DestructionWorld in [server, client]:
		prop("barrel", Vector3(-4, 0.5, 0), {name = "Barrel"}, world.get_parent())
	await _play(400)
	expect(breaks.size() == 1 and client.get_statistics().debris.spawned > 20, "the break")
	for title: String in ["Pot", "Barrel"]:
		var there := place_of(_find(client, title))
		expect(there.y < 0.3 and there.is_equal_approx(place_of(_find(server, title))), "a fall")
	expect(not Destruction.get_statistics().batches, "the autoload to have none of it")

	for mode: ProcessMode in [PROCESS_MODE_DISABLED, PROCESS_MODE_INHERIT]:
		for world: DestructionWorld in [server, client]:
			_find(world, "Barrel").process_mode = mode
		await _play(60)
		var is_solid := not _find(client, "Barrel").get_solid_faces().is_empty()
		expect(is_solid == (mode == PROCESS_MODE_INHERIT), "it to be solid while it is enabled")

	client.stop_sharing()
	expect(_find(client, "Crate").is_destroyed(), "the damage to stay")
	expect(_find(client, "Barrel").smash() != "", "it to play alone again")
	for world: DestructionWorld in [client, server]:
		world.multiplayer.multiplayer_peer = null
		get_tree().set_multiplayer(null, world.get_parent().get_path())
