//! The world, as a resource.

use bevy::prelude::*;

use crate::sdf;

/// The world, for queries, saves and any command. Leave stepping it, and taking its events and moves, to the plugin.
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct Destruction(pub(crate) sdf::World);
