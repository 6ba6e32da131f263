//! Which nodes belong to a world, what they are called there, and which of them have changed.

use std::cell::RefCell;
use std::collections::BTreeSet;

use godot::prelude::*;

use crate::convert::id_of;

/// The group of every `DestructionSpace`.
const GROUP: &str = "_destruction_spaces";
/// A body with this in its metadata has that id, whatever its path.
const ID_METADATA: &str = "destruction_id";

/// Nodes to look at again. Godot tells of them at any moment, so this is apart from the state that is borrowed in a tick.
#[derive(Default)]
pub struct Inbox {
    /// They have entered the tree or left it.
    pub arrived: RefCell<BTreeSet<InstanceId>>,
    pub moved: RefCell<BTreeSet<InstanceId>>,
    /// Their profile, their motion or their visibility has changed.
    pub retuned: RefCell<BTreeSet<InstanceId>>,
}

/// A world has all that is under its node's parent, but for what a nearer world has. So an autoload has the whole tree.
pub struct Scope {
    pub space: Gd<Node>,
}

impl Scope {
    pub fn enter(mut space: Gd<Node>) {
        space.add_to_group(GROUP);
    }

    /// The node of the world that has this one.
    pub fn space_of(node: &Gd<Node3D>) -> Option<Gd<Node>> {
        let spaces = node.get_tree_or_null()?.get_nodes_in_group(GROUP);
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
