//! A prop comes, goes, moves, or starts a new life.

use sdf_core::{Code, Error, PhysicsMode, PhysicsStatus, Pose, PropId, Result, Vec3, check, json};
use sdf_physics::Fall;
use serde::{Deserialize, Serialize};

use super::apply::{Apply, announce};
use crate::api::{BodyKind, EventKind, Object, PhysicsOverride, PropBody, PropDef};
use crate::state::buildings::{erect, mend, take_down};
use crate::state::gameplay::Gameplay;
use crate::state::grip::loosen_grip;
use crate::state::holding::{hold_what_touches, release_what_is_over, release_what_waits_for};
use crate::state::journal::Journal;
use crate::state::physics_bodies::{forget, rebuild_prop};
use crate::state::prop::Prop;
use crate::state::supports::judge_as_it_stands;
use crate::state::validate::is_pose;
use crate::structure::Structure;

/// A prop is added, and its physics mode is applied.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Spawned {
    pub(crate) prop: PropId,
    pub(crate) def: PropDef,
}

impl Apply for Spawned {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        !gameplay.props.contains(self.prop)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let id = self.prop;
        let prop = self.build(gameplay)?;
        if let Some(parent) = prop.parent {
            let offset = gameplay.bodies[parent].state.pose.inv_mul(&prop.placed);
            gameplay.carried.insert((parent, id), offset);
        }
        gameplay.catalog.hold(&prop.prototype);
        gameplay.props.insert(id, prop);
        apply_mode(gameplay, id, journal);
        rebuild_prop(gameplay, id, journal);
        erect(gameplay, id, &self.def.anchors, journal);
        release_what_waits_for(gameplay, Object::Prop(id), journal);
        if let Some(bounds) = gameplay.structures.get(id).map(Structure::bounds) {
            release_what_is_over(gameplay, &bounds, journal);
        }
        Ok(())
    }
}

impl Spawned {
    /// The prop that it would add, or why it cannot be added.
    pub(crate) fn build(&self, gameplay: &Gameplay) -> Result<Prop> {
        let Self { prop: id, def } = self;
        check::vector("loot_point", &def.loot_point)?;
        check::list("reveal", &def.reveal)?;
        check::list("anchors", &def.anchors)?;
        let pose = def.pose()?;
        let prop =
            Prop::new(def, pose, gameplay.catalog.prototype(def.asset, &def.scale)?, gameplay.first_life);
        if let (PropBody::Dynamic, Some(refusal)) = (def.body, prop.refusal()) {
            let message =
                format!("{id} cannot simulate ({}); make it `fixed` or `host`", json::name_of(&refusal));
            return Err(Error::new(Code::WrongState, message).at("body"));
        }
        check::vector("velocity", &def.velocity)?;
        check::vector("spin", &def.spin)?;
        if def.velocity != Vec3::zeros() || def.spin != Vec3::zeros() {
            let mut placed = prop.clone();
            placed.apply_mode();
            if !placed.is_loose() {
                let message = format!("{id} will not simulate, so it cannot start moving");
                return Err(Error::new(Code::WrongState, message).at("velocity"));
            }
        }
        if let Some(parent) = def.parent
            && let BodyKind::Dynamic { .. } = gameplay.body(parent).map_err(|error| error.at("parent"))?.kind
        {
            let message = format!("{parent} is dynamic; only a pawn or a kinematic body can carry props");
            return Err(Error::new(Code::WrongState, message).at("parent"));
        }
        for volume in &def.anchors {
            check::vector("anchors", &volume.min)?;
            check::vector("anchors", &volume.max)?;
        }
        if prop.prototype.is_structure() && (def.body != PropBody::Fixed || def.parent.is_some()) {
            let message = format!("{id} is a structure, so it must be `fixed` and have no parent");
            return Err(Error::new(Code::WrongState, message));
        }
        Ok(prop)
    }
}

/// A prop is removed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Despawned {
    pub(crate) prop: PropId,
    /// Whether it will return, so that what touches it is held until then.
    pub(crate) unloaded: bool,
}

impl Apply for Despawned {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.props.contains(self.prop)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let (id, object) = (self.prop, Object::Prop(self.prop));
        if self.unloaded {
            let mut bodies = Vec::from_iter(gameplay.handle(object));
            bodies.extend(gameplay.sections_of(id).map(|(_, section)| section.handle));
            hold_what_touches(gameplay, object, &bodies, journal);
        } else {
            journal.rebuilt.push(object);
            judge_as_it_stands(gameplay, id);
        }
        take_down(gameplay, id, self.unloaded, journal);
        let prop = gameplay.props.remove(id).expect("a valid change names a prop that is there");
        if let Some(handle) = prop.handle {
            gameplay.space.remove(handle);
        }
        if let Some(parent) = prop.parent {
            gameplay.carried.remove(&(parent, id));
        }
        gameplay.fuses.remove(id);
        gameplay.catalog.release(&prop.prototype);
        gameplay.first_life = gameplay.first_life.max(prop.life.wrapping_add(1));
        forget(gameplay, object, journal);
        Ok(())
    }
}

/// A prop is whole again, in a new life.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Reset {
    pub(crate) prop: PropId,
}

impl Apply for Reset {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.props.contains(self.prop)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let id = self.prop;
        loosen_grip(gameplay, id);
        gameplay.fuses.remove(id);
        let had_fallen = gameplay.props[id].cut_loose;
        gameplay.props.edit(id, Prop::start_new_life);
        announce(gameplay, id, EventKind::Reset, journal);
        mend(gameplay, id, journal);
        apply_mode(gameplay, id, journal);
        let prop = &gameplay.props[id];
        if had_fallen {
            teleport_prop(gameplay, id, prop.placed, journal);
            // Its wall may still be missing.
            gameplay.unchecked.insert(id);
        } else if prop.status == PhysicsStatus::AppliedSimulated {
            teleport_prop(gameplay, id, prop.placed, journal);
        } else if gameplay.simulates(Object::Prop(id)) {
            // A body that its mode only kept goes on as it was moving, and its fall starts here.
            let apex = prop.centre().dot(&gameplay.space.up());
            gameplay.props.edit(id, |prop| prop.fall = Fall::from_height(apex));
        } else {
            rebuild_prop(gameplay, id, journal);
        }
        Ok(())
    }
}

/// What a fixed prop was fixed to has gone, and it simulates until it is reset.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CutLoose {
    pub(crate) prop: PropId,
}

impl Apply for CutLoose {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.props.get(self.prop).is_some_and(|prop| !prop.prototype.is_structure())
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let mode = gameplay.props[self.prop].mode();
        gameplay.props.edit(self.prop, |prop| prop.cut_loose = true);
        reapply_mode(gameplay, self.prop, mode, journal);
        Ok(())
    }
}

/// A prop's exception to its physics mode is changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PhysicsOverridden {
    pub(crate) prop: PropId,
    pub(crate) physics: PhysicsOverride,
}

impl Apply for PhysicsOverridden {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.props.contains(self.prop)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let id = self.prop;
        let mode = gameplay.props[id].mode();
        gameplay.props.edit(id, |prop| prop.physics = self.physics);
        reapply_mode(gameplay, id, mode, journal);
        Ok(())
    }
}

/// Applies the mode of a prop whose mode was `before`.
pub(super) fn reapply_mode(gameplay: &mut Gameplay, id: PropId, before: PhysicsMode, journal: &mut Journal) {
    let body = gameplay.props[id].body;
    if gameplay.props[id].is_whole() {
        apply_mode(gameplay, id, journal);
        if gameplay.props[id].body != body {
            rebuild_prop(gameplay, id, journal);
        }
    } else if gameplay.props[id].mode() != before {
        // A broken prop takes its new mode when it is reset.
        gameplay.props.edit(id, |prop| prop.status = PhysicsStatus::NotApplied);
    }
}

/// A prop jumps to a pose, or moves there during the next step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PropMoved {
    pub(crate) prop: PropId,
    pub(crate) pose: Pose,
    pub(crate) teleport: bool,
}

impl Apply for PropMoved {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.props.get(self.prop).is_some_and(|prop| !prop.prototype.is_structure())
            && is_pose(&self.pose)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        match gameplay.props[self.prop].handle {
            Some(handle) if !self.teleport => gameplay.space.move_kinematic(handle, &self.pose),
            // A prop with nothing solid left has no body for a step to move.
            _ => teleport_prop(gameplay, self.prop, self.pose, journal),
        }
        Ok(())
    }
}

/// A prop's loot reveals one more thing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RevealAdded {
    pub(crate) prop: PropId,
    pub(crate) thing: u64,
}

impl Apply for RevealAdded {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.props.contains(self.prop)
    }

    fn apply(&self, gameplay: &mut Gameplay, _: &mut Journal) -> Result<()> {
        gameplay.props.edit(self.prop, |prop| {
            if !prop.reveal.contains(&self.thing) {
                prop.reveal.push(self.thing);
            }
        });
        Ok(())
    }
}

/// Puts the prop at `pose`, still. It no longer waits for anything that it touched.
pub(super) fn teleport_prop(gameplay: &mut Gameplay, id: PropId, pose: Pose, journal: &mut Journal) {
    gameplay.waiting.remove(Object::Prop(id));
    gameplay.props.edit(id, |prop| prop.state.pose = pose);
    rebuild_prop(gameplay, id, journal);
    journal.outbox.report_move(Object::Prop(id), pose, pose);
}

fn apply_mode(gameplay: &mut Gameplay, id: PropId, journal: &mut Journal) {
    gameplay.props.edit(id, Prop::apply_mode);
    let prop = &gameplay.props[id];
    if prop.mode() == PhysicsMode::Simulated && prop.body != PropBody::Dynamic && !prop.picked_up {
        announce(gameplay, id, EventKind::PhysicsRefused { status: prop.status }, journal);
    }
}
