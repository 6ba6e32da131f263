//! Gives the world what has come, gone, moved or been retuned in the scene tree.

use std::collections::{BTreeMap, BTreeSet};

use godot::prelude::*;
use sdf_sim::{PropBody, PropId};

use super::props::unload;
use super::scope::{MOVED, Notes, RETUNED};
use super::state::Game;
use crate::report::check;
use crate::subject::{DESTRUCTIBLE, Subject};

impl Game {
    /// A command that follows this finds all as the tree has it.
    pub fn sync(&mut self) {
        let arrived = self.arrivals.take();
        if !arrived.is_empty() {
            self.place(arrived);
        }
        let retuned = self.noted(&RETUNED);
        self.follow_process_modes(&retuned);
        for id in retuned {
            let Some(prop) = self.props.by_id.get_mut(&id) else { continue };
            let retuned = match self.awaited.contains(&id) || prop.as_disabled.is_some() {
                true => prop.add_asset(&mut self.world).map(drop),
                false => prop.retune(&mut self.world, id),
            };
            check(&prop.node, retuned);
            self.changed.insert(id);
        }
        let moved = self.noted(&MOVED);
        if !self.has_joined {
            self.follow_roots(moved);
        }
    }

    /// Takes this world's props out of the notes, in the order of their ids, which is the same on every peer.
    fn noted(&self, notes: &Notes) -> BTreeSet<PropId> {
        notes.take(|node| self.props.id_of(node))
    }

    fn follow_roots(&mut self, ids: BTreeSet<PropId>) {
        let (mut respawned, mut has_level_moved) = (Vec::new(), false);
        for id in ids {
            let prop = self.props.by_id.get_mut(&id).expect("it is placed");
            let Some(info) = self.world.prop(id).ok().filter(|info| info.carrier.is_none()) else { continue };
            let Some(change) = check(&prop.node, prop.root.take_change()).flatten() else { continue };
            let is_animated = info.body == PropBody::Host;
            // The world can neither move a structure nor scale a prop. It can keep their damage while they are away.
            let is_respawned = change.is_rescaled || (info.structure && change.is_moved);
            if is_respawned {
                respawned.extend(check(&prop.node, unload(&mut self.world, id)).map(|()| id));
            } else if change.is_moved || is_animated {
                check(&prop.node, self.world.move_prop(id, change.pose));
            }
            if is_respawned || (change.is_moved && !is_animated) {
                has_level_moved |= change.is_carried && (info.structure || info.body == PropBody::Dynamic);
                self.lift_away(id);
                // A body that was sent there would sweep through all that is on the way.
                self.props.by_id.get_mut(&id).expect("it is placed").colliders = Default::default();
            }
        }
        if has_level_moved {
            self.bodies.look_at_all(&mut self.world);
        }
        for id in respawned {
            self.spawn(id);
        }
    }

    fn place(&mut self, arrived: BTreeSet<InstanceId>) {
        let (mut new_props, mut new_bodies, mut adopted) = (Vec::new(), Vec::new(), BTreeSet::new());
        for key in arrived {
            match (self.scope.own(key), self.props.id_of(key)) {
                (None, Some(id)) => self.remove_prop(id),
                (None, None) => self.bodies.remove(&mut self.world, key),
                (Some(node), None) if node.is_class(DESTRUCTIBLE) => {
                    new_props.push((node.clone(), Subject::of(&node)))
                }
                (Some(node), None) if !self.bodies.has(key) => new_bodies.push(node),
                // It has only been given another parent.
                (Some(_), id) => adopted.extend(id),
            }
        }
        let bakes = self.bakes.find(&new_props);
        let take_over =
            |((node, subject), bake): (_, Option<_>)| self.props.take_over(node, subject, bake?, &self.scope);
        let ids = BTreeSet::from_iter(new_props.into_iter().zip(bakes).filter_map(take_over));
        for (body, _) in ids.iter().flat_map(|id| &self.props.by_id[id].subject.bodies) {
            self.bodies.look_at(&mut self.world, body.instance_id());
        }
        let in_order = new_bodies
            .into_iter()
            .map(|node| ((self.scope.id_of(&node.clone().upcast()), node.instance_id()), node));
        for ((_, key), node) in BTreeMap::from_iter(in_order).into_iter().filter(|_| !self.has_joined) {
            let id = self.bodies.add(&mut self.world, &self.scope, node);
            self.instigators.insert(id, key);
        }
        for &id in &ids {
            self.spawn(id);
        }
        self.find_awaited();
        self.follow_process_modes(&(&ids | &adopted));
    }

    /// A client that has joined only adds the asset, and waits for its server to spawn the prop.
    fn spawn(&mut self, id: PropId) {
        let prop = self.props.by_id.get_mut(&id).expect("it has been taken over");
        let spawned = if self.has_joined {
            prop.add_asset(&mut self.world).map(drop)
        } else {
            prop.spawn(&mut self.world, id)
        };
        match check(&prop.node, spawned) {
            Some(()) => _ = self.awaited.insert(id),
            None => self.remove_prop(id),
        }
    }

    pub(super) fn find_awaited(&mut self) {
        for id in std::mem::take(&mut self.awaited) {
            match (self.world.prop(id), self.props.by_id.get_mut(&id)) {
                (Ok(info), Some(prop)) => {
                    if info.body == PropBody::Dynamic {
                        prop.root.lead();
                    }
                    self.changed.insert(id);
                }
                (Err(_), Some(_)) => _ = self.awaited.insert(id),
                (_, None) => {}
            }
        }
    }

    fn remove_prop(&mut self, id: PropId) {
        self.opened.extend(self.bounds_of(id));
        self.props.remove(&mut self.world, id, false);
        self.drawing.forget(id);
        self.shrinking.retain(|piece| piece.prop != id);
    }

    /// Leaves every node as it was before it was placed. Roots go back there too if they are to be placed again.
    pub fn close(mut self, is_restart: bool) {
        for id in Vec::from_iter(self.props.by_id.keys().copied()) {
            self.props.remove(&mut self.world, id, is_restart);
        }
    }
}
