//! Server-led play over packets that may be lost.

use sdf_core::{Code, ConnectionId, Error, Result};

use super::facade::World;
use crate::api::{ConnectionDef, ConnectionInfo};
use crate::net::{Client, Feed, Receiver};

impl World {
    /// Opens this end of a connection under a free id. A server has one for each client, and a client has one.
    ///
    /// A client first adds its assets, and places the level and its props as the server did. It is then sent only what
    /// differs from that, and hears [`Loaded`](crate::EventKind::Loaded) for each prop that looks otherwise.
    pub fn connect(&mut self, id: ConnectionId, def: ConnectionDef) -> Result<()> {
        def.check()?;
        match (&mut self.observers.server, &self.client, &self.receiver) {
            (Some(server), ..) if server.feeds.contains_key(&id) => {
                return Err(Error::new(
                    Code::DuplicateId,
                    format!("there is a {id} already; pick another id"),
                ));
            }
            (Some(server), ..) => _ = server.feeds.insert(id, Feed::new(def, self.gameplay.settings())),
            (None, Some(_), None) => {
                self.receiver = Some(Box::new(Receiver::new(id, def, &self.gameplay)));
                // Whatever updates it has followed, it is about to leave their state.
                self.client = Some(Client::new(&self.gameplay));
            }
            (None, Some(_), Some(receiver)) => {
                return Err(Error::new(
                    Code::WrongState,
                    format!("a client has one server; disconnect {} first", receiver.id),
                ));
            }
            (None, None, _) => {
                return Err(Error::new(
                    Code::WrongState,
                    "only a world whose authority is `server` or `client` has connections",
                ));
            }
        }
        Ok(())
    }

    /// Closes this end of a connection. The other is not told. A client stays as it is, and can connect again.
    pub fn disconnect(&mut self, id: ConnectionId) -> Result<()> {
        let was_open = match &mut self.observers.server {
            Some(server) => server.feeds.remove(&id).is_some(),
            None => self.receiver.take_if(|receiver| receiver.id == id).is_some(),
        };
        if was_open { Ok(()) } else { Err(unknown(id)) }
    }

    /// The packets to send now, within the connection's limits. Call it at both ends, 10 to 60 times a second.
    ///
    /// `now` is in seconds, on any clock that runs evenly. It paces the packets, and has no effect on gameplay.
    pub fn take_packets(&mut self, id: ConnectionId, now: f64) -> Result<Vec<Vec<u8>>> {
        if !now.is_finite() {
            return Err(Error::value("now", "must be a finite number of seconds"));
        }
        let packets = match &mut self.observers.server {
            Some(server) => server.take_packets(id, now, &self.gameplay),
            None => {
                let receiver = self.receiver.as_mut().filter(|receiver| receiver.id == id);
                receiver.map(|receiver| receiver.take_packets(now, self.observers.debris.viewers()))
            }
        };
        packets.ok_or_else(|| unknown(id))
    }

    /// Takes in a packet from the other end. A client plays what it holds in the steps that follow.
    ///
    /// Packets may be lost, repeated or out of order. One that is damaged or forged is refused, and changes nothing.
    pub fn receive_packet(&mut self, id: ConnectionId, packet: &[u8]) -> Result<()> {
        let received = match &mut self.observers.server {
            Some(server) => server.feeds.get_mut(&id).map(|feed| feed.receive(packet)),
            None => {
                self.receiver.as_mut().filter(|receiver| receiver.id == id).map(|own| own.receive(packet))
            }
        };
        received.ok_or_else(|| unknown(id))?
    }

    /// How a connection is doing.
    pub fn connection(&self, id: ConnectionId) -> Result<ConnectionInfo> {
        let info = match &self.observers.server {
            Some(server) => server.feeds.get(&id).map(Feed::info),
            None => self
                .receiver
                .as_ref()
                .filter(|receiver| receiver.id == id)
                .map(|own| own.info(&self.gameplay)),
        };
        info.ok_or_else(|| unknown(id))
    }
}

fn unknown(id: ConnectionId) -> Error {
    Error::new(Code::UnknownId, format!("there is no {id} in this world"))
}
