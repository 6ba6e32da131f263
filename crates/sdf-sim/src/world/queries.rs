//! Reading a world. No query alters it.

use sdf_core::{
    Appearance, AssetId, BodyId, PhysicsStatus, PieceId, Pose, Profile, PropId, Result, StageChange, Vec3,
};
use sdf_fracture::{Asset, Collision, Hull, Piece};

use super::facade::World;
use crate::api::{BondLoad, Object, Probe, PropInfo, Reached, Touch};
use crate::prototype::Kind;
use crate::state::Prop;
use crate::structure::{Structure, survey};

impl World {
    /// An asset that was added, with its profile.
    pub fn asset(&self, id: AssetId) -> Result<(&Asset, &Profile)> {
        self.gameplay.catalog().get(id).map(|(asset, rules)| (asset, rules.profile()))
    }

    /// One prop.
    pub fn prop(&self, id: PropId) -> Result<PropInfo> {
        self.gameplay.prop(id).map(|prop| self.describe(id, prop))
    }

    /// Every prop, by id.
    pub fn props(&self) -> impl Iterator<Item = PropInfo> + '_ {
        self.gameplay.props().iter().map(|(id, prop)| self.describe(id, prop))
    }

    /// The pose of a host body.
    pub fn body_pose(&self, id: BodyId) -> Result<Pose> {
        self.gameplay.body(id).map(|body| body.state.pose)
    }

    /// The velocity of a host body, in m/s, with the pushes that it has had since the last step.
    #[doc(hidden)]
    pub fn body_velocity(&self, id: BodyId) -> Result<Vec3> {
        self.gameplay.body(id).map(|body| body.state.velocity)
    }

    /// The level shapes, props and host bodies that a probe finds, nearest first. Debris is never among them.
    pub fn query(&self, probe: &Probe) -> Result<Vec<Touch>> {
        self.gameplay.query(probe)
    }

    /// The first of those within `length` metres along `direction`.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, length: f32) -> Result<Option<Touch>> {
        Ok(self.query(&Probe::ray(origin, direction, length))?.pop())
    }

    /// All that the latest attack on this world touched, with what came of each. It is in the order struck, but a
    /// blast lists the nearest first.
    pub fn last_attack(&self) -> &[Reached] {
        &self.journal.outbox.last_attack
    }

    /// What the standing bonds, anchors and joints of a structure carry at rest; `None` if it is no structure.
    ///
    /// It solves the structure's whole building there and then, unless that is unchanged since it was last asked.
    pub fn bond_loads(&self, id: PropId) -> Result<Option<impl Iterator<Item = BondLoad> + '_>> {
        let is_structure = self.gameplay.prop(id)?.prototype.is_structure();
        let loads = is_structure.then(|| survey(self.gameplay.structures(), id, self.settings().gravity));
        Ok(loads.map(|loads| (0..loads.len()).map(move |index| loads[index])))
    }

    /// The geometry of a shard that stands in its frame, for a host that did not see it made.
    pub fn standing_shard(&self, id: PieceId) -> Option<&Piece> {
        let prop = self.gameplay.props().get(id.prop).filter(|prop| prop.life == id.life)?;
        Some(&prop.shard(id.index)?.built(&prop.prototype)?.piece)
    }

    /// The mesh and materials that a prop's damage stages have given it.
    pub fn appearance(&self, id: PropId) -> Result<Appearance> {
        let mut appearance = Appearance::default();
        for change in self.gameplay.prop(id)?.stage_changes() {
            appearance.apply(&change);
        }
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
        let source = prop.piece_source();
        let hulls_of = |&index: &u32| {
            let shard = || self.standing_shard(PieceId { prop: id, life: prop.life, index });
            match (source.asset.piece(index).or_else(shard), prop.part(index)) {
                (Some(piece), Some(part)) => placed(&piece.hulls, part.centre),
                _ => Vec::new(),
            }
        };
        let hulls = match (&prop.prototype.kind, &prop.standing, &source.asset.collision) {
            (Kind::Structure(_), ..) => {
                let clusters = self.gameplay.sections_of(id).filter(|(_, section)| !section.is_chunk());
                clusters.flat_map(|(_, section)| section.pieces.iter()).flat_map(hulls_of).collect()
            }
            (_, Some(standing), _) => standing.iter().flat_map(hulls_of).collect(),
            (_, None, Collision::Hulls(hulls))
                if source.mass.err() != Some(PhysicsStatus::RefusedNoSimpleCollision) =>
            {
                placed(hulls, Vec3::zeros())
            }
            _ => return Ok(Collision::Triangles),
        };
        Ok(Collision::Hulls(hulls))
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
            structure: prop.prototype.is_structure(),
            intact: prop.is_whole() && self.gameplay.structures().get(id).is_none_or(Structure::is_intact),
            body: prop.body,
            physics_mode: prop.mode(),
            physics_status: prop.status,
            last_support_wake_count: prop.last_wake_count,
            last_fall_height_cm: prop.last_fall_height_cm,
            last_fall_damage: prop.last_fall_damage,
            mass: prop.prototype.kg,
            carrier: prop.parent,
        }
    }
}
