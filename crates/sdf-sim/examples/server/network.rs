//! A UDP socket on loopback, behind as bad a network as is asked for.

use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::ops::Range;

use sdf_core::{Purpose, Random};

/// Each way, in seconds. Packets overtake each other within it.
const DELAY: [f64; 2] = [0.1, 0.2];
/// The share of packets that arrive twice.
const REPEATS: f64 = 0.05;

#[derive(Clone)]
pub struct Weather {
    /// The share of packets that are lost.
    pub loss: f64,
    /// All are lost during these seconds.
    pub outage: Range<f64>,
}

pub struct Socket {
    pub address: SocketAddr,
    socket: UdpSocket,
    weather: Weather,
    random: Random,
    /// Each with the time at which it is let out.
    delayed: Vec<(f64, SocketAddr, Vec<u8>)>,
    /// For each address, when each packet was sent to it, and its length.
    sent: BTreeMap<SocketAddr, Vec<(f64, usize)>>,
}

impl Socket {
    pub fn open(weather: Weather, seed: u64) -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        let (address, random) = (socket.local_addr()?, Random::new(seed, Purpose::Probe, [0, 0]));
        Ok(Self { address, socket, weather, random, delayed: Vec::new(), sent: BTreeMap::new() })
    }

    pub fn send(&mut self, packet: Vec<u8>, to: SocketAddr, now: f64) {
        self.sent.entry(to).or_default().push((now, packet.len()));
        if self.weather.outage.contains(&now) || self.random.between(0.0, 1.0) < self.weather.loss {
            return;
        }
        if self.random.between(0.0, 1.0) < REPEATS {
            self.delayed.push((now + self.random.between(DELAY[0], DELAY[1]), to, packet.clone()));
        }
        self.delayed.push((now + self.random.between(DELAY[0], DELAY[1]), to, packet));
    }

    /// Lets out the packets whose delay is over.
    pub fn flush(&mut self, now: f64) -> io::Result<()> {
        for (_, to, packet) in self.delayed.extract_if(.., |(due, ..)| *due <= now) {
            self.socket.send_to(&packet, to)?;
        }
        Ok(())
    }

    /// `None` if no packet waits.
    pub fn receive(&self) -> io::Result<Option<(Vec<u8>, SocketAddr)>> {
        let mut buffer = [0; 2048];
        match self.socket.recv_from(&mut buffer) {
            Ok((length, from)) => Ok(Some((buffer[..length].to_vec(), from))),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn largest_packet(&self) -> usize {
        self.sent.values().flatten().map(|&(_, length)| length).max().unwrap_or(0)
    }

    /// The most that one address was sent in any second, lost packets included.
    pub fn peak_bytes_per_second(&self) -> usize {
        let in_first_second = |packets: &[(f64, usize)]| {
            packets.iter().take_while(|(time, _)| *time <= packets[0].0 + 1.0).map(|(_, length)| length).sum()
        };
        let seconds =
            self.sent.values().flat_map(|packets| (0..packets.len()).map(|first| &packets[first..]));
        seconds.map(in_first_second).max().unwrap_or(0)
    }
}
