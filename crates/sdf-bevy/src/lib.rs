//! SDF as a Bevy plugin: add [`SdfPlugin`], load a [`Setup`], and spawn entities with [`Destructible`].
//!
//! Send [`Strike`] and [`Attack`], and read [`Happened`]. For all else, [`Destruction`] is the [`sdf::World`] itself.

mod convert;
mod destruction;
mod following;
mod hierarchy;
mod hits;
mod inbox;
mod messages;
mod motion;
mod pieces;
mod placing;
mod setup;
mod skin;
mod viewers;

use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::prelude::*;
pub use convert::{pose, transform, vector};
pub use destruction::Destruction;
pub use messages::{Attack, Attacked, Failed, Happened, Redraw, Strike};
pub use pieces::Piece;
pub use placing::{Destructible, HostBody, Placed, Scenery};
pub use sdf_sim as sdf;
pub use setup::Setup;
pub use viewers::Viewer;

/// Steps one world in `FixedUpdate`, whose rate it sets. Add it after Bevy's own plugins.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SdfPlugin {
    /// If they are refused, the error is logged and the plugin does nothing.
    pub settings: sdf::Settings,
}

impl SdfPlugin {
    /// A plugin whose world has these settings.
    pub fn new(settings: sdf::Settings) -> Self {
        Self { settings }
    }
}

/// The plugin's systems in `FixedUpdate`. Put a run condition on it to pause, or to wait for other peers.
///
/// Hits that are sent meanwhile land on the next tick.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct SdfTick;

impl Plugin for SdfPlugin {
    fn build(&self, app: &mut App) {
        let world = match sdf::World::new(self.settings.clone()) {
            Ok(world) => world,
            Err(error) => return error!("SDF is off: {error}"),
        };
        if !app.world().contains_resource::<Assets<Mesh>>() {
            app.init_asset::<Mesh>();
        }
        if !app.world().contains_resource::<Assets<SkinnedMeshInverseBindposes>>() {
            app.init_asset::<SkinnedMeshInverseBindposes>();
        }
        let tick = (
            inbox::collect,
            placing::place_scenery,
            placing::place_bodies,
            placing::place_props,
            following::send_host_moves,
            hits::send_hits,
            viewers::send_viewers,
            step,
            pieces::redraw,
            pieces::shrink,
            motion::take_moves,
        );
        // What is drawn follows the world even while ticks are held.
        let between_ticks = (
            inbox::collect,
            placing::follow_reloads,
            (pieces::redraw, motion::add_moves).chain().run_if(pieces::is_stale),
        );
        app.insert_resource(Destruction(world))
            .insert_resource(Time::<Fixed>::from_hz(self.settings.tick_rate.into()))
            .init_resource::<placing::Directory>()
            .init_resource::<inbox::Inbox>()
            .init_resource::<pieces::Shown>()
            .init_resource::<motion::Moving>()
            .init_asset::<Setup>()
            .register_asset_loader(setup::Loader)
            .add_message::<Strike>()
            .add_message::<Attack>()
            .add_message::<Attacked>()
            .add_message::<Redraw>()
            .add_message::<Happened>()
            .add_message::<Failed>()
            .add_observer(placing::remove)
            .add_systems(FixedUpdate, tick.chain().in_set(SdfTick))
            .add_systems(FixedLast, between_ticks.chain())
            .add_systems(
                RunFixedMainLoop,
                (
                    following::before_ticks.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
                    (following::after_ticks, motion::blend)
                        .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
                ),
            );
    }
}

fn step(
    mut world: ResMut<Destruction>,
    directory: Res<placing::Directory>,
    mut happened: MessageWriter<Happened>,
) {
    world.step();
    happened.write_batch(world.drain_all_events().map(|event| Happened::new(event, &directory.entities)));
}

/// The manual's examples, which `cargo test` compiles.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
