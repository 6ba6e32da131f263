//! Small assets, and a world with a floor whose top is at height 0.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::LazyLock;

use sdf_author::{Bake, Choices, Disk, Preset, Source};
pub use sdf_sim::*;

pub const A: PropId = PropId(1);
pub const B: PropId = PropId(2);
pub const C: PropId = PropId(3);
pub const FLOOR: LevelId = LevelId(0);

pub fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

pub fn up(y: f32) -> Vec3 {
    v(0.0, y, 0.0)
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, within: f32) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}

/// A box of 1,000 kg/m³, centred on its pivot.
pub fn block(size: Vec3, pieces: u32) -> Asset {
    let mut bake = Bake::new(Preset::named("generic", &Disk).unwrap());
    bake.choices.pieces = pieces;
    bake.run(&Source::cuboid(size).unwrap(), &Disk).unwrap().asset
}

/// Stone that carries load, with these `structure_settings`.
pub fn masonry(settings: &str) -> Profile {
    tuned(Family::Stone, &format!(r#""structure": true, "structure_settings": {{{settings}}}"#))
}

pub fn cube(side: f32) -> Asset {
    block(Vec3::repeat(side), 8)
}

pub fn fixture(mesh: &str, preset: &str) -> (Asset, Profile) {
    fixture_with(mesh, preset, |_| {})
}

pub fn fixture_with(mesh: &str, preset: &str, edit: impl FnOnce(&mut Choices)) -> (Asset, Profile) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../fixtures/meshes/{mesh}.glb"));
    let mut bake = Bake::new(Preset::named(preset, &Disk).unwrap());
    edit(&mut bake.choices);
    let baked = bake.run(&Source::read(&path, &bake.choices, &Disk).unwrap(), &Disk).unwrap();
    (baked.asset, baked.profile)
}

/// Hollow, 40 cm high, with its pivot at its base.
pub static POT: LazyLock<(Asset, Profile)> = LazyLock::new(|| fixture("pot", "ceramic"));

/// 1 m each way and 80 kg, with its pivot at its base.
pub static CRATE: LazyLock<(Asset, Profile)> = LazyLock::new(|| fixture("crate", "wooden_crate"));

/// A box as a preset bakes it, centred on its pivot.
pub fn made_of(preset: &str, size: Vec3) -> (Asset, Profile) {
    let baked =
        Bake::new(Preset::named(preset, &Disk).unwrap()).run(&Source::cuboid(size).unwrap(), &Disk).unwrap();
    (baked.asset, baked.profile)
}

pub fn edited(asset: &Asset, edit: impl FnOnce(&mut AssetData)) -> Asset {
    let mut data = AssetData::clone(asset);
    edit(&mut data);
    Asset::new(data).unwrap()
}

/// The family's profile with some fields, written as in a file, replaced.
///
/// What presets add to the basic rules is off, so that a test of one of those sees it alone.
pub fn tuned(family: Family, fields: &str) -> Profile {
    let basic = r#"{"breaking_speed_cm_s": null, "toughens_above_mass": null, "damage_from_power": false,
        "enable_rejected_hit_effects": false, "blow_strength": 0, "debris_shrink_time": 0, "max_propagation_depth": 2,
        "rubble_size_cm": null, "structure_settings": {"chip_mass": null}}"#;
    family.profile().with_json(basic).unwrap().with_json(format!("{{{fields}}}")).unwrap()
}

/// A prop that simulates, and that any hit breaks.
pub fn generic(fields: &str) -> Profile {
    tuned(Family::Generic, fields)
}

/// A fixed prop with 100 health.
pub fn sturdy(fields: &str) -> Profile {
    let sturdy = generic(r#""use_health": true, "max_health": 100, "physics_mode": "static""#);
    sturdy.with_json(format!("{{{fields}}}")).unwrap()
}

pub fn blow(damage: f32) -> Hit {
    Hit::new(Power::Light).damage(damage)
}

pub const SQUARE: [[f32; 2]; 4] = [[-0.6, -0.8], [0.6, -0.8], [0.6, 0.8], [-0.6, 0.8]];

/// Fixed glass with these `glass_settings`.
pub fn glass(settings: &str) -> Profile {
    tuned(Family::Glass, &format!(r#""physics_mode": "static", "glass_settings": {{{settings}}}"#))
}

pub fn smash() -> Hit {
    Hit::new(Power::Massive)
}

pub fn pawn() -> BodyDef {
    BodyDef::new(BodyKind::Pawn, ShapeDef::Capsule { radius: 0.3, height: 1.8 })
}

pub fn slab(size: Vec3, centre: Vec3) -> LevelDef {
    LevelDef::new(ShapeDef::Box(size)).at(centre)
}

/// 40 m square, in triangles of 2 m.
pub fn mesh_floor() -> LevelDef {
    let points =
        (0..21 * 21).map(|at| v((at % 21 * 2 - 20) as f32, 0.0, (at / 21 * 2 - 20) as f32)).collect();
    let corners = (0..20 * 21).filter(|at| at % 21 < 20);
    let triangles = corners.flat_map(|at| [[at, at + 21, at + 1], [at + 1, at + 21, at + 22]]).collect();
    LevelDef::new(ShapeDef::Mesh { points, triangles })
}

pub fn box_floor() -> LevelDef {
    slab(v(40.0, 1.0, 40.0), up(-0.5))
}

#[derive(Clone)]
pub struct Room(pub World);

impl Room {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(edit: impl FnOnce(&mut Settings)) -> Self {
        Self::on(box_floor(), edit)
    }

    pub fn on(floor: LevelDef, edit: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::default();
        edit(&mut settings);
        let mut world = World::new(settings).unwrap();
        world.add_level(FLOOR, floor).unwrap();
        Self(world)
    }

    /// With a 1 m cube as prop `A`, standing on the origin.
    pub fn with_cube(profile: Profile) -> Self {
        let mut room = Self::new();
        room.put(A, &cube(1.0), profile, up(0.5));
        room
    }

    /// Hits `A`.
    pub fn strike(&mut self, hit: Hit) -> &mut Self {
        self.hit(A, hit).unwrap();
        self
    }

    pub fn def(&mut self, asset: &Asset, profile: Profile, at: impl Into<Pose>) -> PropDef {
        PropDef::new(self.add_asset(asset.clone(), profile).unwrap()).at(at)
    }

    pub fn put(&mut self, id: PropId, asset: &Asset, profile: Profile, at: impl Into<Pose>) {
        let def = self.def(asset, profile, at);
        self.spawn(id, def).unwrap();
    }

    pub fn place(
        &mut self,
        id: PropId,
        (asset, profile): &(Asset, Profile),
        at: impl Into<Pose>,
    ) -> &mut Self {
        self.put(id, asset, profile.clone(), at);
        self
    }

    pub fn is_broken(&self, id: PropId) -> bool {
        self.info(id).destroyed
    }

    /// Takes all events, and keeps the valid hits.
    pub fn hits(&mut self) -> Vec<(PropId, Hit)> {
        let accepted = |event: Event| match event.kind {
            EventKind::HitAccepted { hit, .. } => Some((event.id.prop, hit)),
            _ => None,
        };
        self.drain_events().filter_map(accepted).collect()
    }

    pub fn send(&mut self, command: Command) {
        self.apply(command).unwrap();
    }

    pub fn push(&mut self, prop: PropId, impulse: Vec3) {
        self.0.push(prop, impulse).unwrap();
    }

    pub fn run(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.step());
        self
    }

    pub fn info(&self, id: PropId) -> PropInfo {
        self.prop(id).unwrap()
    }

    pub fn position(&self, id: PropId) -> Vec3 {
        self.info(id).pose.translation.vector
    }

    pub fn events(&mut self) -> Vec<EventKind> {
        self.drain_events().map(|event| event.kind).collect()
    }

    pub fn cosmetics(&mut self) -> Vec<CosmeticKind> {
        self.drain_cosmetic_events().map(|event| event.kind).collect()
    }

    pub fn count(&self, state: PieceState) -> usize {
        self.pieces().filter(|piece| piece.state == state).count()
    }

    pub fn hashes(&self) -> (u64, u64) {
        (self.hash(), self.debris_hash())
    }
}

impl Deref for Room {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}

impl DerefMut for Room {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.0
    }
}
