//! A connection that loses nothing, with both of its ends kept as they were before each packet.

use sdf_sim::{ConnectionDef, ConnectionId, World};

/// Both ends use it.
pub const ID: ConnectionId = ConnectionId(1);
/// Whoever has it can forge packets that are believed.
pub const KEY: u64 = 7;

/// A packet each way.
pub struct Exchange {
    /// The server's, which holds one whole message.
    pub down: Vec<u8>,
    /// The client as it was before that.
    pub client: World,
    /// The client's answer.
    pub up: Vec<u8>,
    /// The server as it was before that.
    pub server: World,
}

/// A client, and the clock of its connection.
pub struct Exchanger {
    client: World,
    now: f64,
}

impl Exchanger {
    /// Connects the two, and tells the server what the client has placed. The first exchange is the welcome.
    pub fn new(server: &mut World, mut client: World) -> Self {
        let def = ConnectionDef::new(KEY).packet_bytes(65_000).bytes_per_second(10_000_000);
        server.connect(ID, def).and(client.connect(ID, def)).expect("they are a server and a client");
        server.receive_packet(ID, &only_packet(&mut client, 0.0)).expect("it is the client's own");
        Self { client, now: 0.0 }
    }

    /// Brings the client up to date.
    pub fn exchange(&mut self, server: &mut World) -> Exchange {
        self.now += 0.1;
        let (down, client) = (only_packet(server, self.now), self.client.clone());
        self.client.receive_packet(ID, &down).expect("it is the server's own");
        while self.client.tick() < server.tick() {
            self.client.step();
        }
        let exchange =
            Exchange { down, client, up: only_packet(&mut self.client, self.now), server: server.clone() };
        server.receive_packet(ID, &exchange.up).expect("it is the client's own");
        exchange
    }
}

fn only_packet(world: &mut World, now: f64) -> Vec<u8> {
    let packets = world.take_packets(ID, now).expect("it is connected");
    <[_; 1]>::try_from(packets).map(|[packet]| packet).expect("all fits in one packet")
}
