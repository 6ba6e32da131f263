//! Reading a world. No query alters it.

use sdf_core::{
    Appearance, AssetId, BodyId, PhysicsMode, PhysicsStatus, PieceId, Pose, Profile, PropId, Result,
    StageChange, Vec3,
};
use sdf_fracture::{Asset, Collision, Hull, Piece};

use crate::gameplay::Prop;
use crate::{BondLoad, Object, Probe, PropBody, Touch, World};

/// A prop as it is now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PropInfo {
    /// The host's name for it.
    pub id: PropId,
    /// What it was placed from.
    pub asset: AssetId,
    /// Each reset starts a new one.
    pub life: u32,
    /// Whether it is broken or lost.
    pub destroyed: bool,
    /// Health left; 0 once destroyed.
    pub health: f32,
    /// The worst damage stage reached, by rank.
    pub stage: Option<u32>,
    /// Of its pivot.
    pub pose: Pose,
    /// Along its own axes.
    pub scale: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// Whether it costs a step nothing.
    pub asleep: bool,
    /// Whether it is kept still because something that it touched is unloaded.
    pub held: bool,
    /// Whether it is a structure, which is drawn as its pieces from the start.
    pub structure: bool,
    /// What moves it.
    pub body: PropBody,
    /// The profile's mode with the prop's override applied.
    pub physics_mode: PhysicsMode,
    /// What applying that mode did.
    pub physics_status: PhysicsStatus,
    /// How many bodies its last destruction woke.
    pub last_support_wake_count: u32,
    /// The drop of its last damaging landing; 0 before one.
    pub last_fall_height_cm: f32,
    /// The damage of that landing.
    pub last_fall_damage: f32,
}

impl World {
    /// An asset that was added, with its profile.
    pub fn asset(&self, id: AssetId) -> Result<(&Asset, &Profile)> {
        self.gameplay.catalog.get(id).map(|(asset, rules)| (asset, rules.profile()))
    }

    /// One prop.
    pub fn prop(&self, id: PropId) -> Result<PropInfo> {
        self.gameplay.prop(id).map(|prop| self.describe(id, prop))
    }

    /// Every prop, by id.
    pub fn props(&self) -> impl Iterator<Item = PropInfo> + '_ {
        self.gameplay.props.range(..).map(|(id, prop)| self.describe(id, prop))
    }

    /// The pose of a host body.
    pub fn body_pose(&self, id: BodyId) -> Result<Pose> {
        self.gameplay.body(id).map(|body| body.state.pose)
    }

    /// The level shapes, props and host bodies that a probe finds, nearest first. Debris is never among them.
    pub fn query(&self, probe: &Probe) -> Result<Vec<Touch>> {
        self.gameplay.query(probe)
    }

    /// The first of those within `length` metres along `direction`.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, length: f32) -> Result<Option<Touch>> {
        Ok(self.query(&Probe::ray(origin, direction, length))?.pop())
    }

    /// What the standing bonds of a structure carry; `None` while that is being solved, or if it is no structure.
    pub fn bond_loads(&self, id: PropId) -> Result<Option<impl Iterator<Item = BondLoad> + '_>> {
        let settings = &self.gameplay.prop(id)?.form.rules.profile().structure_settings;
        let solved = self.gameplay.structures.get(id).filter(|structure| structure.stress.is_solved());
        Ok(solved.map(|structure| structure.loads(settings).map(|(_, load)| load)))
    }

    /// The geometry of a shard that stands in its frame, for a host that did not see it made.
    pub fn standing_shard(&self, id: PieceId) -> Option<&Piece> {
        let prop = self.gameplay.props.get(id.prop).filter(|prop| prop.life == id.life)?;
        Some(&prop.shard(id.index)?.built(&prop.form)?.piece)
    }

    /// The mesh and materials that a prop's damage stages have given it.
    pub fn appearance(&self, id: PropId) -> Result<Appearance> {
        let mut appearance = Appearance::default();
        self.gameplay.prop(id)?.stage_changes().for_each(|change| appearance.apply(&change));
        Ok(appearance)
    }

    /// A prop's latest change of stage since it was last reset.
    pub fn last_stage_change(&self, id: PropId) -> Result<Option<StageChange>> {
        Ok(self.gameplay.prop(id)?.stage_changes().last())
    }

    /// What is solid of a prop, scaled and measured from its pivot, for a host with its own physics.
    ///
    /// It changes only with the events `Destroyed`, `Chipped`, `StructureChanged`, `Lost`, `Reset` and `Loaded`, and
    /// when the world joins or restores a snapshot.
    pub fn collision(&self, id: PropId) -> Result<Collision> {
        let prop = self.gameplay.prop(id)?;
        let placed = |hulls: &[Hull], offset: Vec3| {
            Vec::from_iter(hulls.iter().map(|hull| hull.transformed(&prop.scale, &offset)))
        };
        let form = prop.broken_form();
        let piece = |&index: &u32| {
            let piece = form
                .asset
                .piece(index)
                .or_else(|| self.standing_shard(PieceId { prop: id, life: prop.life, index }));
            piece
                .zip(prop.part(index))
                .map_or_else(Vec::new, |(piece, part)| placed(&piece.hulls, part.centre))
        };
        let clusters = self.gameplay.sections_of(id).filter(|(_, section)| section.fall.is_none());
        Ok(match (&prop.standing, &form.asset.collision) {
            _ if form.graph.is_some() => Collision::Hulls(
                clusters.flat_map(|(_, section)| section.pieces.iter()).flat_map(piece).collect(),
            ),
            (Some(standing), _) => Collision::Hulls(standing.iter().flat_map(piece).collect()),
            (None, Collision::Hulls(hulls))
                if form.mass.err() != Some(PhysicsStatus::RefusedNoSimpleCollision) =>
            {
                Collision::Hulls(placed(hulls, Vec3::zeros()))
            }
            _ => Collision::Triangles,
        })
    }

    fn describe(&self, id: PropId, prop: &Prop) -> PropInfo {
        PropInfo {
            id,
            asset: prop.asset,
            life: prop.life,
            destroyed: !prop.is_whole(),
            health: prop.condition.health,
            stage: prop.condition.stage,
            pose: prop.state.pose,
            scale: prop.scale,
            velocity: prop.state.velocity,
            asleep: prop.state.asleep,
            held: self.gameplay.is_held(Object::Prop(id)),
            structure: prop.form.graph.is_some(),
            body: prop.body,
            physics_mode: prop.mode(),
            physics_status: prop.status,
            last_support_wake_count: prop.last_wake_count,
            last_fall_height_cm: prop.last_fall_height_cm,
            last_fall_damage: prop.last_fall_damage,
        }
    }
}
