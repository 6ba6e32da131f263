//! Which nodes belong to a world, what they are called there, and which of them have changed.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

use crate::convert::id_of;
use crate::solids::can_collide;
use crate::subject::{DESTRUCTIBLE, descendants};

/// The group of every `DestructionSpace`.
const GROUP: &str = "_destruction_spaces";
/// A body with this in its metadata has that id, whatever its path.
const ID_METADATA: &str = "destruction_id";

/// Props whose transforms have changed.
pub static MOVED: Notes = Notes(Mutex::new(BTreeSet::new()));
/// Props whose profile, motion, layers, process mode or visibility has.
pub static RETUNED: Notes = Notes(Mutex::new(BTreeSet::new()));

/// Props to look at again, of any world. Godot tells of them at any moment, so this is apart from a world's state.
pub struct Notes(Mutex<BTreeSet<InstanceId>>);

impl Notes {
    fn lock(&self) -> MutexGuard<'_, BTreeSet<InstanceId>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, node: InstanceId) {
        self.lock().insert(node);
    }

    pub fn forget(&self, node: InstanceId) {
        self.lock().remove(&node);
    }

    /// Takes those for which `own` has an answer, and gives the answers.
    pub fn take<T: Ord>(&self, own: impl Fn(InstanceId) -> Option<T>) -> BTreeSet<T> {
        let mut found = BTreeSet::new();
        self.lock().retain(|&node| own(node).map(|it| found.insert(it)).is_none());
        found
    }
}

/// Props and bodies that have entered the tree or left it, or whose world may have changed.
#[derive(Default)]
pub struct Arrivals(RefCell<BTreeSet<InstanceId>>);

impl Arrivals {
    pub fn note(&self, node: &Gd<Node>) {
        if node.is_class("Node3D") && (node.is_class(DESTRUCTIBLE) || can_collide(node)) {
            self.0.borrow_mut().insert(node.instance_id());
        }
    }

    /// All that the world of this node could have.
    pub fn note_all_beside(&self, space: &Gd<Node>) {
        space.get_parent().iter().flat_map(descendants).for_each(|node| self.note(&node));
    }

    pub fn take(&self) -> BTreeSet<InstanceId> {
        self.0.take()
    }
}

/// A world has all that is under its node's parent, but for what a nearer world has. So an autoload has the whole tree.
pub struct Scope {
    pub space: Gd<Node>,
}

impl Scope {
    pub fn enter(mut space: Gd<Node>) {
        space.add_to_group(GROUP);
    }

    /// The nodes of all the worlds in the tree that this one is in.
    pub fn spaces(node: &Gd<Node>) -> Array<Gd<Node>> {
        node.get_tree_or_null().map(|tree| tree.get_nodes_in_group(GROUP)).unwrap_or_default()
    }

    /// The node of the world that has this one.
    pub fn space_of(node: &Gd<Node3D>) -> Option<Gd<Node>> {
        let spaces = Self::spaces(&node.clone().upcast());
        let has_it = |space: &Gd<Node>| {
            let world = space.get_viewport().and_then(|viewport| viewport.find_world_3d());
            space.get_parent().is_some_and(|top| top == node.clone().upcast() || top.is_ancestor_of(node))
                && world == node.get_world_3d()
        };
        spaces.iter_shared().filter(has_it).max_by_key(|space| space.get_path().get_name_count())
    }

    /// The node, if it is alive, in the tree and in this world.
    pub fn own(&self, id: InstanceId) -> Option<Gd<Node3D>> {
        let node = Gd::<Node3D>::try_from_instance_id(id).ok()?;
        (Self::space_of(&node)? == self.space).then_some(node)
    }

    /// It is the same in saves and on other peers for as long as the node's path is.
    pub fn id_of(&self, node: &Gd<Node>) -> u64 {
        let given =
            node.has_meta(ID_METADATA).then(|| node.get_meta(ID_METADATA).try_to::<u32>().ok()).flatten();
        given.map_or_else(
            || match self.space.get_parent().filter(|_| node.is_inside_tree()) {
                Some(top) => id_of(&top.get_path_to(node).to_string()),
                None => id_of(&node.get_name().to_string()),
            },
            u64::from,
        )
    }
}
