//! Lines that show what collides.

use sdf_core::{Bounds, Result, check};
use sdf_physics::Space;

use super::facade::World;
use crate::api::{DebugLine, Object, PieceState};
use crate::structure::{Structure, survey};

const FROZEN_BROWN: [u8; 3] = [140, 100, 60];
const DEBRIS_ORANGE: [u8; 3] = [255, 160, 40];
const FIXED_GREY: [u8; 3] = [160, 160, 160];
const ASLEEP_BLUE: [u8; 3] = [80, 130, 255];
const MOVING_GREEN: [u8; 3] = [70, 220, 90];

impl World {
    /// The edges of the props, host bodies and pieces, and the bonds and joints of the structures, that reach into `bounds`.
    pub fn debug_lines(&self, bounds: &Bounds) -> Result<Vec<DebugLine>> {
        check::vector("bounds.min", &bounds.min)?;
        check::vector("bounds.max", &bounds.max)?;
        let mut lines = Vec::new();
        draw_bodies(self.gameplay.space(), bounds, &mut lines);
        for (piece, shape) in self.observers.debris.shapes_near(bounds) {
            let colour = if piece.state == PieceState::Settled { FROZEN_BROWN } else { DEBRIS_ORANGE };
            let edges = shape.outline(&piece.pose).into_iter();
            lines.extend(edges.map(|ends| DebugLine { ends, object: piece.carrier, colour }));
        }
        let structures = self.gameplay.structures();
        let is_near = |own: &Structure| own.bounds().overlaps(bounds);
        for (id, structure) in structures.iter().filter(|(_, structure)| is_near(structure)) {
            for load in survey(structures, id, self.settings().gravity).iter() {
                let [a, b] = load.pieces;
                // An anchor's line ends where it is held, and each side of a joint draws its own half.
                let end = if a == b || load.other.is_some() {
                    load.centre
                } else {
                    structure.graph.centres[b as usize]
                };
                let ends = [structure.graph.centres[a as usize], end].map(|end| structure.point(&end));
                let colour = [2.0 * load.utilisation, 2.0 - 2.0 * load.utilisation, 0.0]
                    .map(|part| (part * 255.0) as u8);
                if Bounds::of(ends).is_some_and(|own| own.overlaps(bounds)) {
                    lines.push(DebugLine { ends, object: Object::Prop(id), colour });
                }
            }
        }
        Ok(lines)
    }
}

fn draw_bodies(space: &Space<Object>, bounds: &Bounds, lines: &mut Vec<DebugLine>) {
    space.for_each_near(bounds, |handle| {
        let (object, state) = (space.tag(handle), space.state(handle));
        if let Object::Level(_) = object {
            return;
        }
        let colour = match space.is_fixed(handle) {
            true => FIXED_GREY,
            false if state.asleep => ASLEEP_BLUE,
            false => MOVING_GREEN,
        };
        lines.extend(space.shape(handle).outline(&state.pose).into_iter().map(|ends| DebugLine {
            ends,
            object,
            colour,
        }));
    });
}
