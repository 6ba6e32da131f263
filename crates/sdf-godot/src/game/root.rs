//! The node whose transform is a prop's. The world moves it, and so may a script.

use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;
use sdf_sim::{Pose, Result, Vec3};

use crate::convert::{decompose, transform};
use crate::subject::is_a_prop;

/// A node has been moved by a script if it is this many metres from where it was put, or turned or scaled by this share.
const MOVED: f32 = 1.0e-3;

pub struct Root {
    node: Gd<Node3D>,
    /// Where it was last put or found, in the world.
    pose: Pose,
    scale: Vec3,
    /// In its parent's space, when it was placed.
    placed_at: Transform3D,
    /// The same when it was last put or found.
    last_local: Transform3D,
    /// Its `top_level` and its interpolation, once the world has moved it.
    before: Option<(bool, PhysicsInterpolationMode)>,
}

/// What a script has done to a root.
pub struct Change {
    pub pose: Pose,
    /// Whether that is more than rounding would explain.
    pub is_moved: bool,
    pub is_rescaled: bool,
    /// Whether it was an ancestor that moved, and so probably the level too.
    pub is_carried: bool,
}

impl Root {
    pub fn new(node: Gd<Node3D>) -> Result<Self> {
        let ((pose, scale), local) = (decompose(&node.get_global_transform())?, node.get_transform());
        Ok(Self { node, pose, scale, placed_at: local, last_local: local, before: None })
    }

    fn is_in_tree(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }

    fn change(&self) -> Result<(Change, Vec3)> {
        let (pose, scale) = decompose(&self.node.get_global_transform())?;
        // Far from the origin a position is rounded more coarsely.
        let slack = MOVED.max(4.0 * f32::EPSILON * pose.translation.vector.amax());
        let turn = (pose.rotation * self.pose.rotation.inverse()).imag().norm();
        let is_moved =
            (pose.translation.vector - self.pose.translation.vector).norm() > slack || turn > MOVED;
        let is_rescaled = (scale.component_div(&self.scale).add_scalar(-1.0)).amax() > MOVED;
        Ok((
            Change { pose, is_moved, is_rescaled, is_carried: self.node.get_transform() == self.last_local },
            scale,
        ))
    }

    /// How it differs from where it was last put or found; `None` if not at all.
    pub fn take_change(&mut self) -> Result<Option<Change>> {
        if !self.is_in_tree() {
            return Ok(None);
        }
        let (change, scale) = self.change()?;
        if change.pose == self.pose && !change.is_rescaled {
            return Ok(None);
        }
        if change.is_moved || change.is_rescaled {
            (self.pose, self.scale, self.last_local) = (change.pose, scale, self.node.get_transform());
        }
        Ok(Some(change))
    }

    /// Puts it where the world has the prop, unless a script has moved it and the world has yet to hear of that.
    pub fn follow(&mut self, pose: &Pose) {
        if *pose != self.pose
            && self.is_in_tree()
            && self.change().is_ok_and(|(it, _)| !it.is_moved && !it.is_rescaled)
        {
            self.put(pose);
        }
    }

    pub fn put(&mut self, pose: &Pose) {
        if *pose != self.pose && self.is_in_tree() {
            self.lead();
            self.node.set_global_transform(transform(pose, &self.scale));
            (self.pose, self.last_local) = (*pose, self.node.get_transform());
        }
    }

    /// From now on it is blended between ticks here and not by Godot. If it is under something that moves by itself, it
    /// takes no notice of that: a pot on a crate falls by its own physics.
    pub fn lead(&mut self) {
        if self.before.is_some() || !self.is_in_tree() {
            return;
        }
        self.before = Some((self.node.is_set_as_top_level(), self.node.get_physics_interpolation_mode()));
        self.node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        let mut ancestors =
            std::iter::successors(self.node.get_parent_node_3d(), |node| node.get_parent_node_3d());
        let moves = |node: &Gd<Node3D>| {
            ["CharacterBody3D", "RigidBody3D", "AnimatableBody3D"].iter().any(|it| node.is_class(*it))
        };
        if ancestors.any(|node| moves(&node) || is_a_prop(&node)) {
            self.node.set_as_top_level(true);
        }
        self.last_local = self.node.get_transform();
    }

    /// Gives the node its own settings back. It stays where it has got to, unless it `returns` to where it was placed.
    pub fn release(&mut self, returns: bool) {
        let Some((was_top_level, interpolation)) =
            self.before.take().filter(|_| self.node.is_instance_valid())
        else {
            return;
        };
        // Outside the tree, a place in the world cannot be turned into one under its parent.
        let is_stranded = !self.node.is_inside_tree() && self.node.is_set_as_top_level() != was_top_level;
        let is_untouched = self.node.get_transform() == self.last_local;
        self.node.set_as_top_level(was_top_level);
        self.node.set_physics_interpolation_mode(interpolation);
        if returns || (is_stranded && is_untouched) {
            self.node.set_transform(self.placed_at);
        }
    }
}
