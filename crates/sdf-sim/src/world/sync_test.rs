//! Finds state that a copy of a world leaves behind.

use sdf_core::{Code, Error, Result};

use super::facade::World;
use crate::api::{Authority, Difference};

/// Shadows a world three ways: rolled back and simulated again at every tick, joined anew from bytes at every tick,
/// and cloned at every tick. It costs about five times what the world does.
///
/// Besides faults in SDF, it finds host code that sends other commands when a tick is simulated again.
#[derive(Clone, Debug)]
pub struct SyncTest {
    rolled_back: World,
    joined: World,
    cloned: World,
}

impl SyncTest {
    /// Starts from a world whose authority is `peer`.
    pub fn new(world: &World) -> Result<Self> {
        if world.settings().authority != Authority::Peer {
            return Err(Error::new(Code::WrongState, "only a world whose authority is `peer` can roll back"));
        }
        let mut copy = World { recorder: None, ..world.clone() };
        copy.drain_all_events().for_each(drop);
        Ok(Self { rolled_back: copy.clone(), joined: copy.clone(), cloned: copy })
    }

    /// Call it after each step of `world`. `tick` must give a world the commands that led up to that step, and step it.
    pub fn check(
        &mut self,
        world: &World,
        mut tick: impl FnMut(&mut World) -> Result<()>,
    ) -> Result<Option<Difference>> {
        let mut play = |shadow: &mut World| {
            tick(shadow)?;
            shadow.drain_cosmetic_events().for_each(drop);
            Ok(Vec::from_iter(shadow.drain_events()))
        };
        let snapshot = self.rolled_back.snapshot();
        let expected = play(&mut self.rolled_back)?;
        self.rolled_back.restore(&snapshot)?;
        self.joined.join(&self.joined.snapshot().to_bytes_without_level())?;
        self.cloned = self.cloned.clone();

        let differs = |what| Ok(Some(Difference { tick: snapshot.tick(), what }));
        for (shadow, way) in [
            (&mut self.rolled_back, "a rollback"),
            (&mut self.joined, "a join"),
            (&mut self.cloned, "a clone"),
        ] {
            let events = play(shadow)?;
            if shadow.hash() != world.hash() {
                let parts = world
                    .gameplay
                    .differing_parts(shadow.gameplay.part_hashes().map(|(_, hash)| hash), u64::MAX);
                return differs(format!("{parts}, after {way}"));
            }
            if events != expected {
                return differs(format!("events, after {way}"));
            }
        }
        if self.cloned.debris_hash() == world.debris_hash() {
            Ok(None)
        } else {
            differs("debris, after a clone".into())
        }
    }
}
