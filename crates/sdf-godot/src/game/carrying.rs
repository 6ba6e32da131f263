//! Picking props up and throwing them.

use godot::prelude::*;
use sdf_sim::{Command, PropId, Result, Vec3};

use super::state::Game;

impl Game {
    /// Holds the prop's centre of mass at the node. The nearest body above that answers for what the prop does.
    pub fn pick_up(&mut self, prop: PropId, hand: &Gd<Node3D>) -> Result<()> {
        let mut ancestors =
            std::iter::successors(Some(hand.clone().upcast::<Node>()), |node| node.get_parent());
        let holder =
            ancestors.find(|node| node.is_class("PhysicsBody3D")).unwrap_or_else(|| hand.clone().upcast());
        let (instigator, info) = (self.instigator(&holder), self.world.prop(prop)?);
        let no_hand = || {
            sdf_sim::Error::value("hand", "cannot carry anything; use a Marker3D under the player's camera")
        };
        let body =
            self.bodies.hand(&mut self.world, &self.scope, hand.clone(), instigator).ok_or_else(no_hand)?;
        let turn = self.world.body_pose(body)?.rotation.inverse() * info.pose.rotation;
        let centre = self.world.asset(info.asset)?.0.mass.centre().component_mul(&info.scale);
        self.world.pick_up(prop, body, -(turn * centre))?;
        self.lift_away(prop);
        Ok(())
    }

    pub fn throw(&mut self, prop: PropId, velocity: Vec3, spin: Vec3) -> Result<()> {
        self.world.apply(Command::Throw { prop, velocity, spin, instigator: None })?;
        self.changed.insert(prop);
        Ok(())
    }
}
