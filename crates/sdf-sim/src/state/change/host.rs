//! Changes to the level and to the host's bodies.

use sdf_core::{BodyId, Error, LevelId, Pose, PropId, Result, Vec3, check};
use sdf_physics::{BodySpec, BodyState, Motion};

use crate::state::{Body, Gameplay, Journal, SURFACE, StaticShape};
use crate::collections::digest;
use crate::api::{BodyDef, BodyKind, LevelDef, Object};

impl Gameplay {
    pub(super) fn add_level(&mut self, id: LevelId, def: &LevelDef, journal: &mut Journal) -> Result<()> {
        let (pose, shape) = (def.pose()?, def.shape.build()?);
        let tiles = self.space.add_static(Object::Level(id), &shape, &pose, SURFACE, def.layers);
        self.level.insert(
            id,
            StaticShape {
                def_digest: digest(def),
                pose,
                layers: def.layers,
                shape,
                tiles,
                shape_def: def.shape.clone().into(),
            },
        );
        self.release_what_waits_for(Object::Level(id), journal);
        Ok(())
    }

    pub(super) fn remove_level(&mut self, id: LevelId, unloaded: bool, journal: &mut Journal) {
        let tiles = self.level.remove(id).map(|scenery| scenery.tiles).unwrap_or_default();
        if unloaded {
            self.hold_what_touches(Object::Level(id), &tiles, journal);
        }
        tiles.into_iter().for_each(|tile| self.space.remove(tile));
    }

    pub(super) fn add_body(&mut self, id: BodyId, def: &BodyDef, journal: &mut Journal) -> Result<()> {
        check::vector("velocity", &def.velocity)?;
        let (mut state, shape) =
            (BodyState::at(def.pose()?), def.shape.build().map_err(|error| error.at("shape"))?);
        let motion = match def.kind {
            BodyKind::Dynamic { mass } => {
                state.velocity = def.velocity;
                Motion::Dynamic(def.shape.mass(&shape, mass)?)
            }
            BodyKind::Pawn | BodyKind::Kinematic if def.velocity == Vec3::zeros() => Motion::Kinematic,
            _ => {
                return Err(Error::value(
                    "velocity",
                    "is for dynamic bodies; move this one with `move_body` each tick",
                ));
            }
        };
        let handle =
            self.space.add(Object::Body(id), &BodySpec::new(&shape, motion, state, SURFACE).on(def.layers));
        self.bodies.insert(
            id,
            Body {
                def_digest: digest(def),
                kind: def.kind,
                owner: def.owner,
                state,
                motion,
                handle,
                shape_def: def.shape.clone().into(),
            },
        );
        journal.rebuilt.push(Object::Body(id));
        Ok(())
    }

    pub(super) fn move_body(&mut self, id: BodyId, pose: Pose, teleport: bool, journal: &mut Journal) {
        if teleport {
            self.waiting.remove(Object::Body(id));
            self.rebuild_body(id, pose, self.bodies[id].motion, journal);
            journal.outbox.report_move(Object::Body(id), pose, pose);
        } else {
            self.space.move_kinematic(self.bodies[id].handle, &pose);
        }
        for (prop, offset) in self.carried_by(id) {
            self.move_prop(prop, pose * offset, teleport, journal);
        }
    }

    pub(super) fn rebuild_body(&mut self, id: BodyId, pose: Pose, motion: Motion, journal: &mut Journal) {
        let space = &mut self.space;
        self.bodies.edit(id, |body| {
            let (shape, layers) = (space.shape(body.handle).clone(), space.layers(body.handle));
            space.remove(body.handle);
            body.state = BodyState::at(pose);
            body.handle =
                space.add(Object::Body(id), &BodySpec::new(&shape, motion, body.state, SURFACE).on(layers));
        });
        journal.rebuilt.push(Object::Body(id));
    }

    pub(super) fn remove_body(&mut self, id: BodyId, journal: &mut Journal) {
        for (prop, _) in self.carried_by(id) {
            self.carried.remove(&(id, prop));
            self.edit_prop(prop, |prop| prop.parent = None);
        }
        self.bodies.remove(id).into_iter().for_each(|body| self.space.remove(body.handle));
        journal.rebuilt.push(Object::Body(id));
        journal.outbox.moved.remove(&Object::Body(id));
        self.pressing.remove(Object::Body(id));
        self.waiting.remove(Object::Body(id));
    }

    pub(in crate::gameplay) fn carried_by(&self, id: BodyId) -> Vec<(PropId, Pose)> {
        let carried = self.carried.range((id, PropId(0))..=(id, PropId(u64::MAX)));
        carried.map(|(&(_, prop), &offset)| (prop, offset)).collect()
    }
}
