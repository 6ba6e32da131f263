//! The transforms of what the world moves, blended between ticks.

use bevy::prelude::*;

use crate::hierarchy::global;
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
    transforms: Query<'w, 's, (&'static mut Transform, Option<&'static ChildOf>, Has<Kinematic>)>,
}

impl Poser<'_, '_> {
    fn pose(&mut self, moves: &[Moved], share: f32) {
        for moved in moves {
            let carrier = transform(&moved.blended(share));
            let own = self.directory.entities.get(&moved.object).map(|&entity| (entity, Vec3::ZERO));
            for &(entity, offset) in self.shown.riders.get(&moved.object).into_iter().flatten().chain(&own) {
                place(
                    &mut self.transforms,
                    entity,
                    carrier.with_translation(carrier.transform_point(offset)),
                );
            }
        }
    }
}

/// Gives an entity a pose in the world, whatever its parent's. One that the host moves is left alone.
fn place(
    transforms: &mut Query<(&mut Transform, Option<&ChildOf>, Has<Kinematic>)>,
    entity: Entity,
    mut pose: Transform,
) {
    let Ok((_, parent, false)) = transforms.get(entity) else { return };
    if let Some(parent) = parent {
        let link =
            |entity| transforms.get(entity).ok().map(|(own, above, _)| (*own, above.map(ChildOf::parent)));
        pose = GlobalTransform::from(pose).reparented_to(&global(parent.parent(), link).into());
    }
    if let Ok((mut at, ..)) = transforms.get_mut(entity) {
        (at.translation, at.rotation) = (pose.translation, pose.rotation);
    }
}

/// Takes the moves that a restore or a reload has made between two ticks.
pub(crate) fn add_moves(mut world: ResMut<Destruction>, mut moving: ResMut<Moving>) {
    moving.bypass_change_detection().0.extend(world.drain_moved());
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
