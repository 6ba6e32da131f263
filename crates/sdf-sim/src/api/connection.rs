//! A connection between a server and one client, over packets that may be lost, repeated or out of order.

use sdf_core::{AssetId, Result, check};
use serde::{Deserialize, Serialize};

/// The smallest packet that has room for data beside the longest header, in bytes.
const MIN_PACKET: u32 = 256;
/// One that crosses any path of the internet in one piece.
const USUAL_PACKET: u32 = 1200;
/// In bytes a second.
const USUAL_RATE: u32 = 24_000;
/// The largest packet that UDP carries.
const MAX_PACKET: u32 = 65_507;

/// One end of a connection. See [`World::connect`](crate::World::connect).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ConnectionDef {
    /// The same at both ends, and new for each connection. Nobody who lacks it can forge a packet, so draw it at random.
    pub key: u64,
    /// The most bytes in a packet that this end sends: 1,200 unless it is given, and from 256 to 65,507.
    pub packet_bytes: u32,
    /// The most bytes that this end sends in any second: 24,000 unless it is given, and at least one packet.
    pub bytes_per_second: u32,
}

impl ConnectionDef {
    /// With the usual limits.
    pub fn new(key: u64) -> Self {
        Self { key, packet_bytes: USUAL_PACKET, bytes_per_second: USUAL_RATE }
    }

    /// Sets [`ConnectionDef::packet_bytes`].
    #[must_use]
    pub fn packet_bytes(self, packet_bytes: u32) -> Self {
        Self { packet_bytes, ..self }
    }

    /// Sets [`ConnectionDef::bytes_per_second`].
    #[must_use]
    pub fn bytes_per_second(self, bytes_per_second: u32) -> Self {
        Self { bytes_per_second, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::within("packet_bytes", self.packet_bytes, MIN_PACKET..=MAX_PACKET)?;
        check::within("bytes_per_second", self.bytes_per_second, self.packet_bytes..=u32::MAX)
    }
}

/// How a connection is doing, as one end sees it.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ConnectionInfo {
    /// Whether the client shows the server's game.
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
    pub missing_asset: Option<AssetId>,
}

/// Whether a client shows its server's game.
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ConnectionState {
    /// The server's state has yet to arrive.
    Joining,
    /// It keeps up.
    Live,
    /// It is more than a second behind, or nothing has been heard for that long. It recovers by itself when it can.
    Behind,
}
