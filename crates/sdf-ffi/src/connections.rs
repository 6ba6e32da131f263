//! Server-led play over packets that may be lost. Transport is the host's.

use sdf_sim as sim;

use crate::memory::{Growing, fill, slice};
use crate::{AssetId, ConnectionId, ConnectionState, List, Optional, Status, World};

/// One end of a connection.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ConnectionDef {
    pub struct_size: u32,
    /// The most bytes in a packet that this end sends: 1,200 by default, and at least 256.
    pub packet_bytes: u32,
    /// The same at both ends, and new for each connection. Nobody who lacks it can forge a packet, so draw it at random.
    pub key: u64,
    /// The most bytes that this end sends in any second: 24,000 by default, and at least one packet.
    pub bytes_per_second: u32,
}

impl Growing for ConnectionDef {}

impl ConnectionDef {
    fn new(key: u64) -> Self {
        let sim::ConnectionDef { packet_bytes, bytes_per_second, .. } = sim::ConnectionDef::new(key);
        Self { struct_size: 0, packet_bytes, key, bytes_per_second }
    }
}

/// A connection with the usual limits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_init_connection_def(key: u64, out: *mut ConnectionDef) -> Status {
    fill(out, || Ok(ConnectionDef::new(key)))
}

/// Opens this end of a connection under a free id. A server has one for each client, and a client has one.
///
/// A client first adds its assets, and places the level and its props as the server did. It is then sent only what
/// differs from that, and hears `SDF_EVENT_KIND_LOADED` for each prop that looks otherwise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_connect(
    world: World,
    connection: ConnectionId,
    def: *const ConnectionDef,
) -> Status {
    world.call(|held| {
        let ConnectionDef { key, packet_bytes, bytes_per_second, .. } =
            ConnectionDef::new(0).overlaid("def", def)?;
        let def = sim::ConnectionDef::new(key).packet_bytes(packet_bytes).bytes_per_second(bytes_per_second);
        Ok(held.world.connect(sim::ConnectionId(connection), def)?)
    })
}

/// Closes this end of a connection. The other is not told. A client stays as it is, and can connect again.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_disconnect(world: World, connection: ConnectionId) -> Status {
    world.call(|held| Ok(held.world.disconnect(sim::ConnectionId(connection))?))
}

/// One to send by itself.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Packet {
    pub bytes: List<u8>,
}

/// The packets to send now, within the connection's limits. Call it at both ends, 10 to 60 times a second.
///
/// `now` is in seconds, on any clock that runs evenly. It paces the packets, and has no effect on gameplay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_take_packets(
    world: World,
    connection: ConnectionId,
    now: f64,
    out: *mut List<Packet>,
) -> Status {
    world.answer(out, |held| {
        let packets = held.world.take_packets(sim::ConnectionId(connection), now)?;
        let arena = held.results.renew();
        Ok(arena.list(packets.iter().map(|packet| Packet { bytes: arena.copy(packet) })))
    })
}

/// Takes in a packet from the other end. A client plays what it holds in the steps that follow.
///
/// Packets may be lost, repeated or out of order. One that is damaged or forged is refused, and changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_receive_packet(
    world: World,
    connection: ConnectionId,
    bytes: *const u8,
    bytes_count: usize,
) -> Status {
    world.call(|held| {
        Ok(held.world.receive_packet(sim::ConnectionId(connection), slice("bytes", bytes, bytes_count)?)?)
    })
}

/// How a connection is doing, as one end sees it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ConnectionInfo {
    pub struct_size: u32,
    pub state: ConnectionState,
    /// From a packet's sending to its acknowledgement, in seconds.
    pub round_trip: f32,
    /// Seconds since the other end was heard. A host drops a connection once this is too long.
    pub silence: f32,
    /// On a client, the seconds by which its world trails the latest tick that it has heard of.
    pub lag: f32,
    /// The bytes that the other end has yet to acknowledge, those that wait to be sent included.
    pub backlog_bytes: u32,
    /// How often the client has been sent the whole state anew, because it could not catch up or had gone astray.
    pub restarts: u32,
    /// On a client, an asset that it must be given before it can go on.
    pub missing_asset: Optional<AssetId>,
}

impl Growing for ConnectionInfo {}

/// How a connection is doing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_connection(
    world: World,
    connection: ConnectionId,
    out: *mut ConnectionInfo,
) -> Status {
    world.fill(out, |held| {
        let sim::ConnectionInfo {
            state,
            round_trip,
            silence,
            lag,
            backlog_bytes,
            restarts,
            missing_asset,
            ..
        } = held.world.connection(sim::ConnectionId(connection))?;
        let (state, missing_asset) = (state.into(), missing_asset.map(|asset| asset.0).into());
        Ok(ConnectionInfo {
            struct_size: 0,
            state,
            round_trip,
            silence,
            lag,
            backlog_bytes,
            restarts,
            missing_asset,
        })
    })
}
