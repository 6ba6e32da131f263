//! Random commands.

use std::sync::LazyLock;

use sdf_core::{Purpose, Random};

use crate::kit::*;

pub const EVERYTHING: &str = r#""allow_destruction_propagation": true, "loot_mode": "spawn_loot", "loot_actors": [{"actor_class": "coin"}],
    "enable_hit_reactions": true, "enable_impact_decals": true, "break_by_pawn_collision": true, "break_by_body_collision": true,
    "enable_fall_damage": true, "damage_stages": [{}], "disable_collision_after_settling": false, "debris_lifetime": 0.3,
    "geometry_collection_damage_radius_cm": 40, "debris": [{"maximum_count": 5}], "break_sounds": [{"sound": "crash"}]"#;

/// Mostly sound, with ids that may or may not exist and now and then a number that is none.
pub struct Dice(pub Random, Vec<AssetId>);

impl Dice {
    /// Gives each room the assets that its commands name.
    pub fn for_rooms<const N: usize>(seed: u64, rooms: [&mut Room; N]) -> Self {
        let ids = rooms.map(|room| {
            Vec::from_iter(
                ASSETS.iter().map(|(asset, profile)| room.add_asset(asset.clone(), profile.clone()).unwrap()),
            )
        });
        Self(Random::new(seed, Purpose::Probe, [0, 0]), ids[0].clone())
    }

    fn id(&mut self) -> u64 {
        self.0.index(8) as u64
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.0.index(count) == 0
    }

    fn number(&mut self, most: f32) -> f32 {
        if self.one_in(150) {
            [f32::NAN, f32::INFINITY, -1.0, 0.0, 1.0e30][self.0.index(5)]
        } else {
            self.0.amount(0.05, most)
        }
    }

    fn vector(&mut self, most: f32) -> Vec3 {
        v(self.number(most), self.number(most), self.number(most))
    }

    fn shape(&mut self) -> ShapeDef {
        match self.0.index(5) {
            0 => ShapeDef::Box(self.vector(2.0)),
            1 => ShapeDef::Ball(self.number(0.6)),
            2 => ShapeDef::Capsule { radius: self.number(0.4), height: self.number(2.0) },
            3 => ShapeDef::Hull((0..6).map(|_| self.vector(1.0)).collect()),
            _ => ShapeDef::Heightfield {
                heights: (0..3).map(|_| self.vector(0.5).as_slice().into()).collect(),
                size: [3.0, self.number(3.0)],
            },
        }
    }

    fn def(&mut self) -> PropDef {
        let mut def = PropDef::new(self.1[self.0.index(self.1.len())]).at(self.vector(3.0));
        def.body = [PropBody::Fixed, PropBody::Dynamic, PropBody::Host][self.0.index(3)];
        def.anchors = vec![Bounds { min: Vec3::repeat(-9.0), max: v(9.0, 1.0, 9.0) }];
        (def.group, def.parent) = (Some(self.id()), self.one_in(6).then(|| BodyId(self.id())));
        if self.one_in(3) { def.scale(-self.vector(2.0)) } else { def }
    }

    pub fn command(&mut self) -> Command {
        let (prop, body, level) = (PropId(self.id()), BodyId(self.id()), LevelId(1 + self.id()));
        let (position, rotation, teleport) =
            (self.vector(3.0), Some(Rotation::new(self.vector(2.0))), self.one_in(2));
        let hit = blow(self.number(120.0)).impulse(self.number(20.0)).attack(self.0.index(40) as u64);
        match self.0.index(24) {
            0..=1 => Command::Spawn { prop, def: self.def() },
            2 => Command::SpawnMany { props: vec![(prop, self.def()), (PropId(self.id()), self.def())] },
            3 => Command::Despawn { prop },
            4 => Command::DespawnMany { props: vec![prop, PropId(self.id())] },
            5 => Command::Unload { props: vec![prop], level: Vec::from_iter(teleport.then_some(level)) },
            6 => Command::Hit { prop, hit: hit.point(position) },
            7 => Command::Attack { probe: Probe::ray(position, -self.vector(1.0), 9.0), hit },
            8 => Command::Attack {
                probe: Probe::sweep(self.shape(), position, Pose::new(self.vector(3.0), self.vector(1.0))),
                hit,
            },
            9 => {
                let blast =
                    Blast::new(position, self.number(3.0)).occlusion(teleport).push(self.number(90.0));
                Command::Attack { probe: Probe::blast(blast), hit }
            }
            10 => Command::Heal { prop, amount: self.number(50.0) },
            11 => Command::Reset { prop },
            12 => Command::ResetGroup { group: teleport.then(|| self.id()) },
            13 => Command::SetPhysics {
                prop,
                physics: if teleport {
                    PhysicsOverride::ForceStatic
                } else {
                    PhysicsOverride::ForceSimulated
                },
            },
            14 => Command::MoveProp { prop, position, rotation, teleport },
            15 => Command::Push { prop, impulse: self.vector(900.0), point: teleport.then_some(position) },
            16 => Command::ReportLanding { prop, drop: self.number(4.0), point: None },
            17 => Command::AddLevel { level, def: LevelDef::new(self.shape()).at(position) },
            18 => Command::RemoveLevel { level },
            19 => {
                let kind =
                    [BodyKind::Pawn, BodyKind::Kinematic, BodyKind::Dynamic { mass: self.number(50.0) }]
                        [self.0.index(3)];
                Command::AddBody { body, def: BodyDef::new(kind, self.shape()).at(position) }
            }
            20 => Command::MoveBody { body, position, rotation, teleport },
            21 => Command::PushBody { body, impulse: self.vector(300.0), point: None },
            22 => Command::RemoveBody { body },
            _ => Command::AddToReveal { prop, thing: self.id() },
        }
    }
}

static ASSETS: LazyLock<[(Asset, Profile); 5]> = LazyLock::new(|| {
    [
        (cube(0.5), generic(EVERYTHING)),
        (block(v(0.3, 2.0, 0.3), 10), sturdy(&format!(r#"{EVERYTHING}, "physics_mode": "keep_existing""#))),
        (block(v(1.0, 0.1, 1.0), 0), generic(EVERYTHING)),
        (
            block(v(0.6, 3.0, 0.6), 40),
            generic(&format!(
                r#"{EVERYTHING}, "structure": true, "structure_settings": {{"bond_health": 10}}"#
            )),
        ),
        (
            Asset::pane(&SQUARE, &[], 0.004).unwrap(),
            sturdy(&format!(
                r#"{EVERYTHING}, "destruction_mode": "glass", "glass_settings": {{"maximum_shards": 20}}"#
            )),
        ),
    ]
});
