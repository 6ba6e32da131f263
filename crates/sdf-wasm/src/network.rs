//! Late join, server-led play and the sync test.

use sdf_sim::{Command, SyncTest, World};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::boundary::{Result, write};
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
