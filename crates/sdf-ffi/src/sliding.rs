//! Moving a pawn as far as it gets.

use sdf_sim::{self as sim, Command};

use crate::memory::{Growing, value_or_null};
use crate::{BodyId, Bool, List, Rotation, Status, Touch, Vec3, World};

/// What a pawn's move came to.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    pub struct_size: u32,
    /// Whether it stands on something at `position`.
    pub grounded: Bool,
    /// Where it is after the next step.
    pub position: Vec3,
    /// What it ran into, in order, and what it stands on.
    pub touches: List<Touch>,
}

impl Growing for Slide {}

/// Moves a pawn during the next step as far as it gets, sliding along what is in its way and taking slopes and stairs.
///
/// Call it before each step, after the moves of any platforms, and add gravity to the velocity yourself. Without a
/// rotation the pawn keeps the one that it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_move_and_slide(
    world: World,
    body: BodyId,
    velocity: Vec3,
    rotation_or_null: *const Rotation,
    out: *mut Slide,
) -> Status {
    world.fill(out, |held| {
        let (body, rotation) = (sim::BodyId(body), value_or_null("rotation", rotation_or_null)?);
        held.apply(Command::MoveAndSlide { body, velocity: velocity.into(), rotation })?;
        let slide = held.world.last_slide().cloned().expect("a move that succeeds is reported");
        let slide = held.convention.to_host().convert(slide);
        Ok(Slide {
            struct_size: 0,
            grounded: slide.grounded.into(),
            position: slide.position.into(),
            touches: held.results.renew().list(slide.touches),
        })
    })
}
