//! Tells the world from where its debris is seen.

use bevy::prelude::*;

use crate::{Destruction, vector};

/// Put it on a camera or a player. A full budget then spares the debris near that.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct Viewer;

pub(crate) fn send_viewers(
    mut world: ResMut<Destruction>,
    viewers: Query<&GlobalTransform, With<Viewer>>,
    mut had_any: Local<bool>,
) {
    // A game that has no such entity may give the places itself.
    if std::mem::replace(&mut *had_any, !viewers.is_empty()) || !viewers.is_empty() {
        let places = Vec::from_iter(viewers.iter().map(|at| vector(at.translation())));
        if let Err(error) = world.set_viewers(&places) {
            warn_once!("{error}");
        }
    }
}
