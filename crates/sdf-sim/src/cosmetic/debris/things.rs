//! Gameplay as the solver sees it: the level and the bodies that push debris, read in place.

use sdf_core::{Bounds, Layers, Pose};
use sdf_debris::{Convex, Key, Rest, Surroundings};
use sdf_physics::Shape;

use super::store::Debris;
use crate::api::Object;
use crate::state::Gameplay;

/// A thing that goes farther than this in one tick has jumped, in metres, and sweeps nothing along.
const LONGEST_STRIDE: f32 = 4.0;

impl Key for Object {
    fn is_level(self) -> bool {
        matches!(self, Self::Level(_))
    }
}

/// A thing's whole shape, which for the level is not that of any one of its tiles, and its pose.
pub(super) fn shape_and_pose(gameplay: &Gameplay, object: Object) -> Option<(&Shape, Pose)> {
    match object {
        Object::Level(id) => gameplay.level().get(id).map(|fixed| (&fixed.shape, fixed.pose)),
        _ => gameplay
            .handle(object)
            .map(|body| (gameplay.space().shape(body), gameplay.space().state(body).pose)),
    }
}

impl Surroundings<Object> for Gameplay {
    fn parts_near(
        &self,
        bounds: &Bounds,
        layers: Layers,
        wanted: impl Fn(Object) -> bool,
        found: &mut Vec<(Object, u32)>,
    ) {
        let space = self.space();
        space.for_each_near(bounds, |handle| {
            let object = space.tag(handle);
            if wanted(object)
                && space.layers(handle).meet(layers)
                && let Some((shape, pose)) = shape_and_pose(self, object)
            {
                shape.for_each_part_near(&pose, bounds, |part| found.push((object, part)));
            }
        });
    }

    fn part(&self, object: Object, part: u32) -> Convex {
        shape_and_pose(self, object).expect("it was just found").0.convex_part(part)
    }

    fn pose(&self, object: Object) -> Pose {
        shape_and_pose(self, object).expect("it was just found").1
    }
}

impl Debris {
    /// For an object that appeared, went, jumped or changed shape. What it held up falls.
    pub(super) fn refresh(&mut self, object: Object, gameplay: &Gameplay) {
        self.solver.wake_what_rests_on(object);
        self.look_again_at(object, gameplay);
    }

    /// The same, but what it held up stays as it is.
    pub(super) fn look_again_at(&mut self, object: Object, gameplay: &Gameplay) {
        if !self.slots.is_empty() {
            let bounds = shape_and_pose(gameplay, object).map(|(shape, pose)| shape.bounds(&pose));
            self.solver.change_thing(object, bounds.as_ref());
        }
    }

    /// Takes in gameplay's step, which has `moved` these objects from these poses.
    pub(super) fn follow_things(&mut self, gameplay: &Gameplay, moved: &[(Object, Pose)]) {
        let space = gameplay.space();
        for (object, previous) in moved {
            let Some(body) = gameplay.handle(*object) else { continue };
            let (pose, bounds) = (space.state(body).pose, space.bounds(body));
            if pose == *previous {
                continue;
            }
            if (pose.translation.vector - previous.translation.vector).norm() > LONGEST_STRIDE {
                self.refresh(*object, gameplay);
                continue;
            }
            let stride = self.solver.move_thing(*object, [previous, &pose], &bounds);
            // A sleeper has no contacts, so it is woken by a thing that has come within a stride of it.
            for slot in self.solver.near(&bounds.grown(stride)) {
                let piece = &self.fragments[slot];
                if self.solver.rest(slot) != Rest::Awake
                    && piece.is_tangible()
                    && piece.layers().meet(space.layers(body))
                    && space.within(body, &piece.prototype().shape, &self.solver.motion(slot).pose, stride)
                {
                    self.solver.wake(slot);
                }
            }
        }
    }
}
