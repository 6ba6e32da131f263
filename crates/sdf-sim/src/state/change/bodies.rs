//! The host's bodies come, move and go; and any moving body is pushed, or presses on props.

use sdf_core::{BodyId, Error, Pose, Result, Vec3, check};
use sdf_physics::{BodySpec, BodyState, Gait, Motion};
use serde::{Deserialize, Serialize};

use super::apply::Apply;
use super::props::PropMoved;
use crate::api::{BodyDef, BodyKind, Object};
use crate::collections::digest;
use crate::prototype::{build_footwork, build_mass, build_shape, build_strength};
use crate::state::gameplay::Gameplay;
use crate::state::journal::Journal;
use crate::state::objects::{Body, Pressed};
use crate::state::physics_bodies::{SURFACE, forget, rebuild_body, set_motion};
use crate::state::validate::is_pose;

/// A host body is added.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BodyAdded {
    pub(crate) body: BodyId,
    pub(crate) def: BodyDef,
}

impl Apply for BodyAdded {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        !gameplay.bodies.contains(self.body)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let (object, def) = (Object::Body(self.body), &self.def);
        check::vector("velocity", &def.velocity)?;
        let mut state = BodyState::at(def.pose()?);
        let shape = build_shape(&def.shape).map_err(|error| error.at("shape"))?;
        let strength = build_strength(def)?;
        let footwork = build_footwork(def, &shape, &state.pose, &gameplay.space.up())?;
        let motion = match def.kind {
            BodyKind::Dynamic { mass } => {
                state.velocity = def.velocity;
                Motion::Dynamic(build_mass(&def.shape, &shape, mass)?)
            }
            BodyKind::Pawn if def.velocity == Vec3::zeros() => Motion::Pawn(strength),
            BodyKind::Kinematic if def.velocity == Vec3::zeros() => Motion::Kinematic,
            BodyKind::Pawn | BodyKind::Kinematic => {
                let message = "is for dynamic bodies; move this one with `move_body` each tick";
                return Err(Error::value("velocity", message));
            }
        };
        let handle =
            gameplay.space.add(object, &BodySpec::new(&shape, motion, state, SURFACE).on(def.layers));
        let (def_digest, shape_def) = (digest(def), def.shape.clone().into());
        let BodyDef { kind, owner, instigator, .. } = *def;
        let body = Body { def_digest, kind, owner, instigator, footwork, state, motion, handle, shape_def };
        gameplay.bodies.insert(self.body, body);
        journal.rebuilt.push(object);
        Ok(())
    }
}

/// A host body jumps to a pose, or moves there during the next step. The props that it carries go along.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BodyMoved {
    pub(crate) body: BodyId,
    pub(crate) pose: Pose,
    pub(crate) teleport: bool,
    /// For a pawn that slides there.
    pub(crate) gait: Option<Gait>,
}

impl Apply for BodyMoved {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.bodies.contains(self.body)
            && is_pose(&self.pose)
            && self.gait.is_none_or(|gait| gait.is_valid())
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let Self { body: id, pose, teleport, gait } = *self;
        if teleport {
            gameplay.waiting.remove(Object::Body(id));
            rebuild_body(gameplay, id, pose, gameplay.bodies[id].motion, journal);
            journal.outbox.report_move(Object::Body(id), pose, pose);
        } else if let Some(gait) = gait {
            gameplay.space.move_pawn(gameplay.bodies[id].handle, &pose, gait);
        } else {
            gameplay.space.move_kinematic(gameplay.bodies[id].handle, &pose);
        }
        for (prop, offset) in gameplay.carried_by(id) {
            PropMoved { prop, pose: pose * offset, teleport }.apply(gameplay, journal)?;
        }
        Ok(())
    }
}

/// A dynamic body left the world, and stays put until the host moves it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BodyParked {
    pub(crate) body: BodyId,
}

impl Apply for BodyParked {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.bodies.contains(self.body)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        rebuild_body(gameplay, self.body, gameplay.bodies[self.body].state.pose, Motion::Fixed, journal);
        Ok(())
    }
}

/// A host body is removed. The props that it carried stay where they are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BodyRemoved {
    pub(crate) body: BodyId,
}

impl Apply for BodyRemoved {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.bodies.contains(self.body)
            && gameplay.carried_by(self.body).iter().all(|&(prop, _)| !gameplay.props[prop].picked_up)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let id = self.body;
        for (prop, _) in gameplay.carried_by(id) {
            gameplay.carried.remove(&(id, prop));
            gameplay.props.edit(prop, |prop| prop.parent = None);
        }
        let body = gameplay.bodies.remove(id).expect("a valid change names a body that is there");
        gameplay.space.remove(body.handle);
        journal.rebuilt.push(Object::Body(id));
        forget(gameplay, Object::Body(id), journal);
        Ok(())
    }
}

/// Something gets an impulse, if it simulates.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pushed {
    pub(crate) object: Object,
    /// In N·s.
    pub(crate) impulse: Vec3,
    /// In the world; its centre of mass if absent.
    pub(crate) point: Option<Vec3>,
}

impl Apply for Pushed {
    fn is_valid(&self, _: &Gameplay) -> bool {
        // It never comes from bytes: a server sends the move that comes of it, and a client refuses the push itself.
        false
    }

    fn apply(&self, gameplay: &mut Gameplay, _: &mut Journal) -> Result<()> {
        if let Some(handle) = gameplay.handle(self.object)
            && gameplay.space.is_dynamic(handle)
        {
            gameplay.space.push(handle, &self.impulse, self.point.as_ref());
            set_motion(gameplay, self.object, gameplay.space.state(handle), None);
        }
        Ok(())
    }
}

/// A prop or a chunk that simulates is given this motion.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Launched {
    pub(crate) object: Object,
    /// In m/s and rad/s.
    pub(crate) velocity: Vec3,
    pub(crate) spin: Vec3,
}

impl Apply for Launched {
    fn is_valid(&self, _: &Gameplay) -> bool {
        // As with a push, a server sends only the move that comes of it.
        false
    }

    fn apply(&self, gameplay: &mut Gameplay, _: &mut Journal) -> Result<()> {
        let object = self.object;
        if let Some(handle) = gameplay.handle(object)
            && gameplay.space.is_dynamic(handle)
        {
            gameplay.space.launch(handle, &self.velocity, &self.spin);
            set_motion(gameplay, object, gameplay.space.state(handle), None);
        }
        Ok(())
    }
}

/// These are the things that a moving body has run into and not yet left.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pressing {
    pub(crate) mover: Object,
    pub(crate) others: Vec<Pressed>,
}

impl Apply for Pressing {
    fn is_valid(&self, _: &Gameplay) -> bool {
        // They are only ever compared, so a wrong one does no harm.
        true
    }

    fn apply(&self, gameplay: &mut Gameplay, _: &mut Journal) -> Result<()> {
        if self.others.is_empty() {
            gameplay.pressing.remove(self.mover);
        } else {
            gameplay.pressing.insert(self.mover, self.others.clone());
        }
        Ok(())
    }
}
