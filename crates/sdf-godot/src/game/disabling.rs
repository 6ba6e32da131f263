//! Props whose nodes are not processed. As a body of Godot's does, such a prop leaves the physics until it is enabled.

use std::collections::BTreeSet;

use sdf_sim::{Authority, Command, Keep, PropId, PropInfo, Result, World};

use super::scope::MOVED;
use super::state::Game;
use crate::report::check;
use crate::solids::is_switched_off;

impl Game {
    /// Takes those of the props that have been disabled out of the world, and puts back those that have been enabled.
    /// A client leaves that to its server, and only stops showing Godot what is solid of them.
    pub(super) fn follow_process_modes(&mut self, ids: &BTreeSet<PropId>) {
        let (mut leaving, mut returning) = (Vec::new(), Vec::new());
        for (&id, prop) in ids.iter().filter_map(|id| self.props.by_id.get_key_value(id)) {
            match (is_switched_off(&prop.node), &prop.as_disabled) {
                (true, None) => leaving.extend(self.world.prop(id)),
                (false, Some(_)) => returning.push(id),
                _ => {}
            }
        }
        let decides = self.world.settings().authority != Authority::Client;
        if decides && !leaving.is_empty() {
            let left = take_out(&mut self.world, &leaving);
            check(&self.scope.space, left);
        }
        for info in leaving {
            self.opened.extend(self.bounds_of(info.id));
            self.lift_away(info.id);
            let prop = self.props.by_id.get_mut(&info.id).expect("it is placed");
            (prop.as_disabled, prop.colliders) = (Some(info), Default::default());
        }
        if decides && !returning.is_empty() {
            // Their floor may have been disabled with them.
            self.bodies.look_at_all(&mut self.world);
        }
        for &id in &returning {
            let prop = self.props.by_id.get_mut(&id).expect("it is placed");
            let before = prop.as_disabled.take().expect("it was disabled");
            if decides {
                let returned = prop.respawn(&mut self.world, &before);
                check(&prop.node, returned);
                // A script may have put it elsewhere meanwhile.
                MOVED.add(prop.node.instance_id());
            }
            self.awaited.insert(id);
        }
        if !returning.is_empty() {
            self.find_awaited();
        }
    }
}

/// The world remembers their state. What a structure carries stays up, and what rested on any other prop falls.
fn take_out(world: &mut World, props: &[PropInfo]) -> Result<()> {
    let ids = |structure: bool| {
        Vec::from_iter(props.iter().filter(|info| info.structure == structure).map(|info| info.id))
    };
    let state = world.save_region(&ids(false), Keep::DamageAndPoses)?;
    world.apply(Command::Unload { props: ids(true), level: Vec::new() })?;
    world.apply(Command::DespawnMany { props: ids(false) })?;
    world.load(&state).map(drop)
}
