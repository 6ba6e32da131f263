//! Plays a recording, and compares it with how it came out before.

use std::collections::BTreeMap;

use sdf_core::Result;

use super::facade::World;
use super::recording::{Reader, Recorded, damaged};
use crate::api::{Authority, DebrisMode, Difference, Replay, SIMULATION_VERSION, Settings};

/// Plays a recording without debris, and compares every tick's hash if it is of this simulation version.
pub fn replay(bytes: &[u8]) -> Result<Replay> {
    let (mut reader, settings) = Reader::open(bytes)?;
    let mut world = World::new(Settings { authority: Authority::Peer, debris: DebrisMode::Off, ..settings })?;
    let compares = reader.simulation_version == SIMULATION_VERSION;
    // An asset's id changes when profiles gain a property, so each recorded one is mapped to today's.
    let mut ids = BTreeMap::new();
    let (mut difference, mut refused) = (None, 0);
    while difference.is_none()
        && let Some(recorded) = reader.next()?
    {
        let tick = world.tick();
        let fault = match recorded {
            Recorded::AssetAdded(id, asset, profile) => {
                ids.insert(id, world.add_asset(asset, *profile)?);
                None
            }
            Recorded::AssetRemoved(id) => {
                let id = *ids.get(&id).ok_or_else(damaged)?;
                world.remove_asset(id).err().map(|error| error.to_string())
            }
            Recorded::Command(mut command) => {
                command.rename_assets(|id| ids.get(&id).copied().unwrap_or(id));
                world.apply(*command).err().map(|error| format!("a command was refused: {error}"))
            }
            Recorded::Tick(hash, parts) => {
                world.step();
                world.drain_all_events().for_each(drop);
                let differs = compares && hash != world.hash();
                differs.then(|| {
                    world.gameplay.differing_parts(parts.into_iter().map(u64::from), u16::MAX.into())
                })
            }
        };
        match fault {
            Some(what) if compares => difference = Some(Difference { tick, what }),
            Some(_) => refused += 1,
            None => {}
        }
    }
    Ok(Replay {
        simulation_version: reader.simulation_version,
        ticks: world.tick(),
        hash: world.hash(),
        cut_short: difference.is_none() && reader.is_cut_short,
        refused,
        difference,
    })
}
