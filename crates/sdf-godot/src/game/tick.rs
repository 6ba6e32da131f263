//! The order of a physics frame: take in what Godot has changed, step, and show what SDF has.

use std::time::Instant;

use godot::prelude::*;

use super::events::Announcement;
use super::state::Game;
use crate::convert::vec3;

/// What has been freed is forgotten once in this many ticks.
const TICKS_BETWEEN_SWEEPS: u64 = 600;

impl Game {
    /// One of Godot's physics frames, which lasts this many ticks. Returns its events, and the boxes in which what is
    /// solid has changed.
    pub fn frame(&mut self, length: f64) -> (Vec<Announcement>, Vec<Aabb>) {
        let (start, ticks) = (Instant::now(), self.clock.advance(length));
        if ticks > 0 && !self.has_joined {
            self.bodies.look_round(&mut self.world);
            self.bodies.follow(&mut self.world);
        }
        let camera = self.scope.space.get_viewport().and_then(|viewport| viewport.get_camera_3d());
        _ = self.world.set_viewers(camera.map(|camera| vec3(camera.get_global_position())).as_slice());

        let before_steps = Instant::now();
        (0..ticks).for_each(|_| self.world.step());
        let events = Vec::from_iter(self.world.drain_all_events());
        let moves = (ticks > 0).then(|| Vec::from_iter(self.world.drain_moved()));
        let stepping = before_steps.elapsed();

        self.find_awaited();
        if let Some(moves) = &moves {
            self.take_solid_moves(moves);
        }
        self.show_changes(&events);
        if let Some(moves) = &moves {
            self.drawing.take_moves(moves);
        }
        self.pose_solids(self.clock.share(1.0), true);
        let announcements = self.directory().announce_all(&events);
        let mut boxes = std::mem::take(&mut self.opened);
        boxes.extend(announcements.iter().filter_map(|announcement| announcement.bounds));
        let boxes = merged(boxes);
        boxes.iter().for_each(|bounds| self.bodies.wake(&self.world, *bounds));
        if ticks > 0 && self.world.tick().is_multiple_of(TICKS_BETWEEN_SWEEPS) {
            self.shapes.forget_unused();
            self.instigators.retain(|_, node| node.lookup_validity());
        }
        self.spent[0] += stepping;
        self.spent[1] += start.elapsed() - stepping;
        (announcements, boxes)
    }
}

/// Boxes that overlap, as one each.
fn merged(boxes: Vec<Aabb>) -> Vec<Aabb> {
    let mut apart: Vec<Aabb> = Vec::new();
    for mut next in boxes {
        while let Some(index) = apart.iter().position(|other| other.intersects(next)) {
            next = next.merge(apart.swap_remove(index));
        }
        apart.push(next);
    }
    apart
}
