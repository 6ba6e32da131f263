//! A server and its clients, with a bad network between them.

use sdf_core::{Purpose, Random};

use crate::kit::*;

pub const KEY: u64 = 0x5EC2E7;

pub fn server() -> Room {
    Room::with(|settings| (settings.authority, settings.debris) = (Authority::Server, DebrisMode::Off))
}

/// With the floor that a server has.
pub fn client() -> Room {
    Room::with(|settings| settings.authority = Authority::Client)
}

/// One client, and the packets that are on their way between it and its server.
pub struct Link {
    pub client: Room,
    pub id: ConnectionId,
    /// The share of packets that are lost.
    pub loss: f64,
    /// The least and the most, in ticks.
    pub delay: [u32; 2],
    pub ticks_per_send: u32,
    /// The frame and the length of each packet that the server has sent, and of each that the client has.
    pub down: Vec<(u32, usize)>,
    pub up: Vec<(u32, usize)>,
    pub frame: u32,
    /// Each with the frame at which it arrives, and whether it is for the client.
    flying: Vec<(u32, bool, Vec<u8>)>,
    random: Random,
}

impl Link {
    /// It loses one packet in ten, repeats one in twenty, and takes 100 to 200 ms.
    pub fn new(server: &mut World, client: Room, id: u64) -> Self {
        Self::with(server, client, id, ConnectionDef::new(KEY + id))
    }

    pub fn with(server: &mut World, mut client: Room, id: u64, def: ConnectionDef) -> Self {
        let (random, id) = (Random::new(id, Purpose::Probe, [0, 0]), ConnectionId(id));
        server.connect(id, def).unwrap();
        client.connect(id, def).unwrap();
        let (down, up, flying) = Default::default();
        Self { client, id, loss: 0.1, delay: [6, 12], ticks_per_send: 2, down, up, frame: 0, flying, random }
    }

    pub fn now(&self) -> f64 {
        f64::from(self.frame) / 60.0
    }

    /// Sends and delivers what is due, and steps the client.
    pub fn frame(&mut self, server: &mut World) {
        self.carry(server);
        self.client.step();
    }

    pub fn carry(&mut self, server: &mut World) {
        let (id, now, frame) = (self.id, self.now(), self.frame);
        if frame.is_multiple_of(self.ticks_per_send) {
            let down = server.take_packets(id, now).unwrap().into_iter().map(|packet| (true, packet));
            let up = self.client.take_packets(id, now).unwrap().into_iter().map(|packet| (false, packet));
            for (is_down, packet) in down.chain(up) {
                if is_down { &mut self.down } else { &mut self.up }.push((frame, packet.len()));
                let copies = if self.random.between(0.0, 1.0) < self.loss {
                    0
                } else {
                    1 + self.random.index(20) / 19
                };
                for _ in 0..copies {
                    self.flying.push((
                        frame + self.random.count(self.delay[0], self.delay[1]),
                        is_down,
                        packet.clone(),
                    ));
                }
            }
        }
        for (_, is_down, packet) in self.flying.extract_if(.., |(due, ..)| *due <= frame) {
            if is_down { &mut self.client.0 } else { &mut *server }.receive_packet(id, &packet).unwrap();
        }
        self.frame += 1;
    }

    /// With the server stepping too.
    pub fn play(&mut self, server: &mut World, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            server.step();
            self.frame(server);
        }
        self
    }

    /// With the server paused, until the client has its hash. Returns how many frames that took.
    #[track_caller]
    pub fn agree(&mut self, server: &mut World) -> u32 {
        let agrees = (0..3000).find(|_| {
            self.frame(server);
            self.client.hash() == server.hash()
        });
        agrees.unwrap_or_else(|| {
            panic!("{:?} at tick {} of {}", self.info(), self.client.tick(), server.tick())
        })
    }

    pub fn info(&self) -> ConnectionInfo {
        self.client.connection(self.id).unwrap()
    }

    /// The most that the server has sent in any second.
    pub fn peak(&self) -> usize {
        let from = |first: u32| {
            self.down
                .iter()
                .filter(|(frame, _)| (first..=first + 60).contains(frame))
                .map(|sent| sent.1)
                .sum()
        };
        self.down.iter().map(|&(frame, _)| from(frame)).max().unwrap()
    }
}
