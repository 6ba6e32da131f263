//! A kit of walls, pillars and floors as the presets bake them, and a house of it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use sdf_author::{Bake, Disk, Preset, Source};

use crate::kit::*;

pub type Module = (Asset, Profile);

/// A box that carries load, centred on its pivot.
pub fn module(preset: &str, size: Vec3) -> Module {
    let preset = Preset::named(preset, &Disk).unwrap();
    let bake = Bake::new(preset.with_profile(serde_json::json!({"structure": true})).unwrap());
    let baked = bake.run(&Source::cuboid(size).unwrap(), &Disk).unwrap();
    (baked.asset, baked.profile)
}

/// 3 m long along X, 2.5 m high and 0.3 m thick.
pub static WALL: LazyLock<Module> = LazyLock::new(|| module("stone", v(3.0, 2.5, 0.3)));
/// 2.5 m high and 0.5 m square.
pub static PILLAR: LazyLock<Module> = LazyLock::new(|| module("stone", v(0.5, 2.5, 0.5)));
/// 3 m square and 0.2 m thick.
pub static SLAB: LazyLock<Module> = LazyLock::new(|| module("stone", v(3.0, 0.2, 3.0)));
/// 3 m long along X, 0.6 m wide and 4 cm thick.
pub static BOARD: LazyLock<Module> = LazyLock::new(|| module("wood", v(3.0, 0.04, 0.6)));

pub const STOREY: f32 = 2.7;
pub const HOUSE: u64 = 9;
pub const SAPPER: u64 = 7;

pub fn turned(at: Vec3) -> Pose {
    Pose::from_parts(at.into(), Rotation::new_normalize([0.0, 1.0, 0.0, 1.0].into()))
}

/// Each storey has walls at -Z, +Z, -X and +X, and then a slab. They are numbered from 10 for the first storey, 20 for
/// the second, and so on.
pub fn house(room: &mut Room, storeys: u64) -> Vec<(PropId, PropDef)> {
    let [wall, slab] = [&WALL, &SLAB].map(|kind| room.def(&kind.0, kind.1.clone(), up(0.0)).group(HOUSE));
    let mut modules = Vec::new();
    for storey in 0..storeys {
        let middle = storey as f32 * STOREY + 1.25;
        let defs = [
            wall.clone().at(v(0.0, middle, -1.35)),
            wall.clone().at(v(0.0, middle, 1.35)),
            wall.clone().at(turned(v(-1.35, middle, 0.0))),
            wall.clone().at(turned(v(1.35, middle, 0.0))),
            slab.clone().at(up(middle + 1.35)),
        ];
        modules.extend((10 * (storey + 1)..).map(PropId).zip(defs));
    }
    modules
}

pub fn build_house(room: &mut Room, storeys: u64) {
    let props = house(room, storeys);
    room.send(Command::SpawnMany { props });
}

/// A charge that leaves nothing within `radius`.
pub fn charge(centre: Vec3, radius: f32) -> Command {
    let mut blast = Blast::new(centre, radius);
    blast.inner_radius = radius;
    Command::Attack { probe: Probe::blast(blast), hit: smash().damage(5000.0).instigator(SAPPER) }
}

impl Room {
    /// How many of the prop's pieces stand.
    pub fn standing(&self, id: PropId) -> usize {
        self.pieces_of(id).filter(|piece| piece.state == PieceState::Attached).count()
    }

    pub fn is_all_intact(&self) -> bool {
        self.props().all(|prop| prop.intact)
    }

    /// The height of the highest thing that gameplay has over a place.
    pub fn top_at(&self, x: f32, z: f32) -> f32 {
        self.cast_ray(v(x, 30.0, z), up(-1.0), 31.0).unwrap().unwrap().point.y
    }

    /// Takes all events, and keeps the props that were reported to have no support.
    pub fn unsupported(&mut self) -> Vec<PropId> {
        let reports = self.drain_events().filter(|event| event.kind == EventKind::Unsupported);
        reports.map(|event| event.id.prop).collect()
    }

    /// The chunks that are in the world.
    pub fn chunks(&self) -> Vec<SectionId> {
        let fallen = self.pieces().filter(|piece| piece.state != PieceState::Attached);
        let ids =
            fallen.filter_map(|piece| if let Object::Section(id) = piece.carrier { Some(id) } else { None });
        BTreeSet::from_iter(ids).into_iter().collect()
    }
}
