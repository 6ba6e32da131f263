//! What a game is made of.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use godot::prelude::*;
use sdf_sim::{Bounds, Moved, PieceId, PropId, Result, Settings, World};

use super::bakes::Bakes;
use super::clock::Clock;
use super::colliders::ShapeCache;
use super::events::Directory;
use super::host_bodies::HostBodies;
use super::props::Props;
use super::scope::{Arrivals, Scope};
use crate::convert::{aabb, vec3};
use crate::drawing::{Drawing, Lines};

pub struct Game {
    pub world: World,
    pub props: Props,
    /// A client that has connected takes no commands, so its nodes only show what the server has.
    pub has_joined: bool,
    /// The time that the library's steps have taken, and that of all else here. Neither has any effect on play.
    pub spent: [Duration; 2],
    pub(super) bodies: HostBodies,
    pub(super) scope: Scope,
    pub(super) arrivals: Rc<Arrivals>,
    pub(super) bakes: Bakes,
    pub(super) clock: Clock,
    pub(super) instigators: BTreeMap<u64, InstanceId>,
    pub(super) drawing: Drawing,
    pub(super) shapes: ShapeCache,
    pub(super) lines: Option<Lines>,
    /// Props whose colliders and intact meshes are to be looked at again.
    pub(super) changed: BTreeSet<PropId>,
    /// Props that have their nodes, and have not yet been seen in the world. A client's server has yet to tell of them.
    pub(super) awaited: BTreeSet<PropId>,
    pub(super) shrinking: BTreeSet<PieceId>,
    /// The last tick's moves of props and chunks, each with whether it leads the prop's root.
    pub(super) moving: Vec<(PropId, Moved, bool)>,
    /// Round the props that have gone, been mended or been loaded since the last tick.
    pub(super) opened: Vec<Aabb>,
}

impl Game {
    /// Everything in the scope is placed at the next [`Game::sync`].
    pub fn new(settings: Settings, scope: Scope, arrivals: Rc<Arrivals>) -> Result<Self> {
        arrivals.note_all_beside(&scope.space);
        Ok(Self {
            world: World::new(settings)?,
            props: Props::default(),
            has_joined: false,
            spent: Default::default(),
            bodies: HostBodies::default(),
            scope,
            arrivals,
            bakes: Bakes::default(),
            clock: Clock::default(),
            instigators: BTreeMap::new(),
            drawing: Drawing::default(),
            shapes: ShapeCache::default(),
            lines: None,
            changed: BTreeSet::new(),
            awaited: BTreeSet::new(),
            shrinking: BTreeSet::new(),
            moving: Vec::new(),
            opened: Vec::new(),
        })
    }

    /// Round what is solid of a prop, as Godot has it.
    pub(super) fn bounds_of(&self, id: PropId) -> Option<Aabb> {
        Bounds::of(self.props.by_id.get(&id)?.colliders.faces().map(vec3)).as_ref().map(aabb)
    }

    /// Says that a prop is suddenly no longer where Godot has it, so that what lay on it falls.
    pub(super) fn lift_away(&mut self, id: PropId) {
        self.bounds_of(id).into_iter().for_each(|bounds| self.bodies.wake(&self.world, bounds));
        self.moving.retain(|(moving, ..)| *moving != id);
        self.changed.insert(id);
    }

    pub(super) fn directory(&self) -> Directory<'_> {
        Directory { props: &self.props, bodies: &self.bodies, instigators: &self.instigators }
    }

    /// The world's name for a node that does something.
    pub(super) fn instigator(&mut self, node: &Gd<Node>) -> u64 {
        let id = self.bodies.id_of(node.instance_id()).unwrap_or_else(|| self.scope.id_of(node));
        self.instigators.insert(id, node.instance_id());
        id
    }

    pub fn batch_count(&self) -> usize {
        self.drawing.batch_count()
    }
}
