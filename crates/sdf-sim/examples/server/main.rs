//! A server brings down a house for two clients, over UDP with loss, delay, repeats and reordering.
//!
//! `cargo run --release --example server [-- LOSS_PERCENT [OUTAGE_SECONDS]]`
//!
//! The game runs on a clock of its own, as fast as it can. Its last line is JSON, with what was measured.

mod house;
mod jumps;
mod network;

use std::error::Error;
use std::hash::{BuildHasher, RandomState};

use house::Kit;
use jumps::{Places, Truth};
use network::{Socket, Weather};
use sdf_sim::{Authority, ConnectionDef, ConnectionId, ConnectionState, DebrisMode, Settings, Vec3, World};

type Outcome<T> = Result<T, Box<dyn Error>>;

const TICK_RATE: u64 = 60;
/// Both ends send 30 times a second.
const TICKS_PER_SEND: u64 = 2;
/// The second client joins while the house is falling, and an outage starts just after the charges go off.
const LATE_JOIN: u64 = house::DEMOLITION + 30;
const OUTAGE: u64 = house::DEMOLITION + 10;
/// The rubble has long been still by the end of play. Packets then go on, for the clients to show the last tick.
const END_OF_PLAY: u64 = 40 * TICK_RATE;
const LAST_FRAME: u64 = END_OF_PLAY + 3 * TICK_RATE;

struct Player {
    /// What the server calls its connection. The client uses the same.
    id: ConnectionId,
    world: World,
    socket: Socket,
    state: ConnectionState,
    drawn: Places,
}

impl Player {
    /// A game would do this in its handshake: the two ends agree on a key, and each opens its end.
    fn join(id: u64, eye: Vec3, kit: &Kit, server: &mut World, weather: Weather) -> Outcome<Self> {
        let mut settings = Settings::default();
        settings.authority = Authority::Client;
        let mut world = World::new(settings)?;
        kit.build(&mut world)?;
        world.set_viewers(&[eye])?;

        let (id, def) = (ConnectionId(id), ConnectionDef::new(RandomState::new().hash_one(id)));
        server.connect(id, def)?;
        world.connect(id, def)?;
        let socket = Socket::open(weather, id.0)?;
        Ok(Self { id, world, socket, state: ConnectionState::Joining, drawn: Places::new() })
    }

    /// Returns the most by which a step that it drew was longer than the true one, in metres.
    fn frame(&mut self, frame: u64, server: &Socket, truth: &Truth) -> Outcome<f32> {
        while let Some((packet, _)) = self.socket.receive()? {
            self.world.receive_packet(self.id, &packet)?;
        }
        self.world.step();
        // A game would draw these, and play those.
        self.world.drain_moved().for_each(drop);
        self.world.drain_all_events().for_each(drop);
        if frame.is_multiple_of(TICKS_PER_SEND) {
            for packet in self.world.take_packets(self.id, seconds(frame))? {
                self.socket.send(packet, server.address, seconds(frame));
            }
        }
        self.socket.flush(seconds(frame))?;

        let info = self.world.connection(self.id)?;
        if std::mem::replace(&mut self.state, info.state) != info.state {
            println!("{:5.2} s: client {} is {:?}", seconds(frame), self.id.0, info.state);
        }
        if info.state == ConnectionState::Joining {
            return Ok(0.0);
        }
        Ok(truth.worst_jump(&self.world, &mut self.drawn))
    }
}

fn seconds(frame: u64) -> f64 {
    frame as f64 / TICK_RATE as f64
}

fn main() -> Outcome<()> {
    let arguments: Vec<f64> = std::env::args().skip(1).map(|word| word.parse()).collect::<Result<_, _>>()?;
    let outage = seconds(OUTAGE)..seconds(OUTAGE) + arguments.get(1).unwrap_or(&0.0);
    let weather = Weather { loss: arguments.first().unwrap_or(&10.0) / 100.0, outage };

    let mut settings = Settings::default();
    (settings.authority, settings.debris) = (Authority::Server, DebrisMode::Off);
    let (mut server, kit) = (World::new(settings)?, Kit::bake()?);
    kit.build(&mut server)?;
    let mut socket = Socket::open(weather.clone(), 0)?;

    let (mut players, mut truth, mut worst_jump) = (Vec::<Player>::new(), Truth::default(), 0.0_f32);
    for frame in 0..LAST_FRAME {
        match frame {
            0 => players.push(Player::join(1, Vec3::new(0.0, 1.7, 9.0), &kit, &mut server, weather.clone())?),
            LATE_JOIN => {
                players.push(Player::join(2, Vec3::new(-12.0, 1.7, 0.0), &kit, &mut server, weather.clone())?)
            }
            _ => {}
        }
        while let Some((packet, from)) = socket.receive()? {
            if let Some(player) = players.iter().find(|player| player.socket.address == from) {
                server.receive_packet(player.id, &packet)?;
            }
        }
        if frame < END_OF_PLAY {
            house::play(&mut server)?;
            server.step();
            truth.note(&server);
        }
        for player in players.iter().filter(|_| frame.is_multiple_of(TICKS_PER_SEND)) {
            for packet in server.take_packets(player.id, seconds(frame))? {
                socket.send(packet, player.socket.address, seconds(frame));
            }
        }
        socket.flush(seconds(frame))?;
        for player in &mut players {
            worst_jump = worst_jump.max(player.frame(frame, &socket, &truth)?);
        }
    }

    let broken = server.props().filter(|prop| !prop.intact).count();
    println!(
        "{broken} of {} props are broken, and {} pieces fell as chunks.",
        server.props().count(),
        truth.fallen()
    );
    let agree = players.iter().all(|player| player.world.hash() == server.hash());
    let sockets = || players.iter().map(|player| &player.socket).chain([&socket]);
    let report = serde_json::json!({
        "agree": agree,
        "largest_packet": sockets().map(Socket::largest_packet).max(),
        "peak_bytes_per_second": sockets().map(Socket::peak_bytes_per_second).max(),
        "worst_jump": worst_jump,
    });
    println!("{report}");
    if agree { Ok(()) } else { Err("a client does not have the server's hash".into()) }
}
