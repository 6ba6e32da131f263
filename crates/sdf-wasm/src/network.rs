//! Late join, server-led play, a rollback's news and the sync test.

use std::collections::VecDeque;

use sdf_sim::{Command, ConnectionDef, SyncTest, World};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::boundary::{Result, argument, overlay, write};
use crate::world::RawWorld;

#[wasm_bindgen]
pub fn simulation_version() -> u32 {
    sdf_sim::SIMULATION_VERSION
}

#[wasm_bindgen]
impl RawWorld {
    pub fn join(&mut self, snapshot: &[u8]) -> Result<()> {
        Ok(self.world.join(snapshot)?)
    }

    pub fn take_update(&mut self) -> Result<Vec<u8>> {
        Ok(self.world.take_update()?)
    }

    pub fn follow(&mut self, update: &[u8]) -> Result<u32> {
        Ok(self.world.follow(update)?)
    }

    pub fn connect(&mut self, connection: &str, key: &str, limits: &str) -> Result<()> {
        let def = overlay(&ConnectionDef::new(argument("key", key)?), limits)?;
        Ok(self.world.connect(argument("connection", connection)?, def)?)
    }

    pub fn disconnect(&mut self, connection: &str) -> Result<()> {
        Ok(self.world.disconnect(argument("connection", connection)?)?)
    }

    pub fn take_packets(&mut self, connection: &str, now: &str) -> Result<RawPackets> {
        let packets = self.world.take_packets(argument("connection", connection)?, argument("now", now)?)?;
        Ok(RawPackets(packets.into()))
    }

    pub fn receive_packet(&mut self, connection: &str, packet: &[u8]) -> Result<()> {
        Ok(self.world.receive_packet(argument("connection", connection)?, packet)?)
    }

    pub fn connection(&self, connection: &str) -> Result<String> {
        Ok(write(&self.world.connection(argument("connection", connection)?)?))
    }

    pub fn drain_news(&mut self) -> String {
        let news = Vec::from_iter(self.world.drain_news());
        write(&self.for_host(news))
    }

    pub fn confirm(&mut self, tick: &str) -> Result<()> {
        Ok(self.world.confirm(argument("tick", tick)?)?)
    }
}

#[wasm_bindgen]
pub struct RawPackets(VecDeque<Vec<u8>>);

#[wasm_bindgen]
impl RawPackets {
    pub fn take_first(&mut self) -> Option<Vec<u8>> {
        self.0.pop_front()
    }
}

#[wasm_bindgen]
pub struct RawSyncTest(SyncTest);

#[wasm_bindgen]
impl RawSyncTest {
    pub fn create(world: &RawWorld) -> Result<RawSyncTest> {
        Ok(Self(SyncTest::new(&world.world)?))
    }

    pub fn check(&mut self, world: &RawWorld, commands: &str) -> Result<String> {
        let commands: Vec<Command> = world.given("commands", commands)?;
        let tick = |shadow: &mut World| {
            commands.iter().try_for_each(|command| shadow.apply(command.clone()).map(drop))?;
            shadow.step();
            Ok(())
        };
        Ok(write(&self.0.check(&world.world, tick)?))
    }
}
