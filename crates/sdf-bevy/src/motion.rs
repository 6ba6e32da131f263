//! The transforms of what the world moves, blended between ticks.

use bevy::prelude::*;

use crate::pieces::Shown;
use crate::placing::{Directory, Kinematic};
use crate::sdf::Moved;
use crate::{Destruction, transform};

/// The moves of the last tick.
#[derive(Resource, Default)]
pub(crate) struct Moving(Vec<Moved>);

#[derive(bevy::ecs::system::SystemParam)]
pub(crate) struct Poser<'w, 's> {
    directory: Res<'w, Directory>,
    shown: Res<'w, Shown>,
    transforms: Query<'w, 's, &'static mut Transform, Without<Kinematic>>,
}

impl Poser<'_, '_> {
    fn pose(&mut self, moves: &[Moved], share: f32) {
        for moved in moves {
            let carrier = transform(&moved.blended(share));
            let own = self.directory.entities.get(&moved.object).map(|&entity| (entity, Vec3::ZERO));
            for &(entity, offset) in self.shown.riders.get(&moved.object).into_iter().flatten().chain(&own) {
                if let Ok(mut at) = self.transforms.get_mut(entity) {
                    (at.translation, at.rotation) = (carrier.transform_point(offset), carrier.rotation);
                }
            }
        }
    }
}

pub(crate) fn take_moves(mut world: ResMut<Destruction>, mut moving: ResMut<Moving>, mut poser: Poser) {
    // What does not move again would otherwise be left part of the way.
    poser.pose(&moving.0, 1.0);
    moving.0.clear();
    moving.0.extend(world.drain_moved());
}

pub(crate) fn blend(time: Res<Time<Fixed>>, moving: Res<Moving>, mut share: Local<f32>, mut poser: Poser) {
    // While ticks are paused the share keeps wrapping round, and things must not shake with it.
    *share = time.overstep_fraction().max(if moving.is_changed() { 0.0 } else { *share });
    poser.pose(&moving.0, *share);
}
