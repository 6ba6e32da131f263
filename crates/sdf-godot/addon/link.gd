extends Node
## Carries a world's packets over Godot's multiplayer peer.

const SERVER_ID := MultiplayerPeer.TARGET_PEER_SERVER
const SENDS_PER_SECOND := 30.0

var _is_open := false
## On the server, the clients that have asked to join. They may ask before it shares.
var _waiting: Array[int] = []
var _connected: Array[int] = []
## Game time, so that packets keep pace with the ticks.
var _seconds := 0.0
var _next_send := 0.0

@onready var _world := get_parent() as DestructionSpace


func open() -> void:
	if not multiplayer.has_multiplayer_peer():
		push_error("Set multiplayer.multiplayer_peer before sharing a DestructionWorld.")
		return
	if not multiplayer.peer_disconnected.is_connected(_drop):
		multiplayer.peer_disconnected.connect(_drop)
		multiplayer.connected_to_server.connect(_ask)
	_is_open = true
	if multiplayer.is_server():
		_become(DestructionSpace.SERVER)
		_admit()
	else:
		_connected.clear()
		_world.restart(DestructionSpace.CLIENT)
		_ask()


func close() -> void:
	_is_open = false
	_become(DestructionSpace.ALONE)


func _physics_process(delta: float) -> void:
	_seconds += delta
	if _connected.is_empty() or _seconds < _next_send or not _is_online():
		return
	_next_send = maxf(_next_send + 1.0 / SENDS_PER_SECOND, _seconds)
	for peer in _connected:
		for packet in _world.take_packets(peer, _seconds):
			_carry.rpc_id(peer, packet)


func _become(role: int) -> void:
	var damage := _world.save_damage()
	# Its clients are admitted again if it goes on to share.
	_waiting.append_array(_connected.filter(func(peer: int) -> bool: return peer != SERVER_ID))
	_connected.clear()
	_world.restart(role)
	_world.load_damage(damage)


func _is_online() -> bool:
	var peer := multiplayer.multiplayer_peer
	return peer != null and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED


func _ask() -> void:
	if _is_open and _is_online():
		_hello.rpc_id(SERVER_ID)


func _admit() -> void:
	for peer in _waiting:
		if peer not in multiplayer.get_peers():
			continue
		var key := Crypto.new().generate_random_bytes(8).decode_s64(0)
		_open_to(peer, key)
		_welcome.rpc_id(peer, key)
	_waiting.clear()


func _open_to(peer: int, key: int) -> void:
	if peer in _connected:
		_world.close_connection(peer)
		_connected.erase(peer)
	if _world.open_connection(peer, key):
		_connected.append(peer)


func _drop(peer: int) -> void:
	_waiting.erase(peer)
	if peer in _connected:
		_connected.erase(peer)
		_world.close_connection(peer)


@rpc("any_peer", "reliable")
func _hello() -> void:
	var peer := multiplayer.get_remote_sender_id()
	if multiplayer.is_server() and peer not in _waiting:
		_waiting.append(peer)
		if _is_open:
			_admit()


@rpc("authority", "reliable")
func _welcome(key: int) -> void:
	if _is_open:
		_open_to(SERVER_ID, key)


@rpc("any_peer", "unreliable")
func _carry(packet: PackedByteArray) -> void:
	var peer := multiplayer.get_remote_sender_id()
	if peer in _connected:
		_world.receive_packet(peer, packet)
