//! How much of each of two things takes part in their collision, and so the energy that it loses.

use sdf_core::Vec3;
use sdf_physics::Handle;

use crate::api::{Object, PropBody};
use crate::state::Gameplay;

/// A kinematic body has no mass, so it is taken to weigh this much for each m³ of its box. A car or a door does.
const KINEMATIC_DENSITY: f32 = 200.0;
/// A push is followed through at most this many things that brace each other: a pot on a tray on a table.
const MAX_BRACES: u32 = 3;

/// One of two things that meet.
#[derive(Clone, Copy)]
pub(super) struct Party {
    pub(super) object: Object,
    /// The way that the other pushes it.
    pub(super) normal: Vec3,
    /// Its own part of the closing speed, in m/s.
    pub(super) speed: f32,
    /// What it weighs by itself. The level's is infinite.
    pub(super) kg: f32,
    /// The diagonal of its box, in metres; 0 for the level.
    pub(super) size: f32,
}

impl Party {
    pub(super) fn new(gameplay: &Gameplay, object: Object, normal: Vec3, speed: f32) -> Self {
        let Some(handle) = gameplay.handle(object) else {
            return Self { object, normal, speed, kg: f32::INFINITY, size: 0.0 };
        };
        let size = gameplay.space().bounds(handle).size();
        let known = gameplay.pawn_kg(object).or(gameplay.space().mass(handle));
        let of_prop = object.prop().map(|id| gameplay.props()[id].prototype.kg).filter(|&kg| kg > 0.0);
        let kg = known.or(of_prop).unwrap_or((size.product() * KINEMATIC_DENSITY).max(1.0));
        Self { object, normal, speed, kg, size: size.norm() }
    }

    /// How fast an object goes along `direction` in the coming step, in m/s.
    pub(super) fn speed_along(gameplay: &Gameplay, object: Object, direction: &Vec3) -> f32 {
        gameplay.handle(object).map_or(0.0, |handle| gameplay.space().next_velocity(handle).dot(direction))
    }

    /// The mass that resists a push, in kg. It is infinite for what cannot be pushed.
    fn inertia(&self, gameplay: &Gameplay) -> f32 {
        let is_hosted =
            matches!(self.object, Object::Prop(id) if gameplay.props()[id].body == PropBody::Host);
        if is_hosted || gameplay.is_pawn(self.object) {
            return self.kg;
        }
        let Some(handle) = gameplay.handle(self.object).filter(|_| gameplay.simulates(self.object)) else {
            return f32::INFINITY;
        };
        // The top of a toppling statue is fast, but not all of the statue is behind it. A body has no more energy to
        // give than is in its motion.
        let energy = gameplay.space().kinetic_energy(handle).unwrap_or(0.0);
        let turns = self.speed > 0.0 && energy > 0.0;
        if turns { self.kg.min(2.0 * energy / (self.speed * self.speed)) } else { self.kg }
    }
}

/// The energy in joules that two things lose when they close in at `speed` m/s and go on together; and
/// whether the struck one is pinned, with more mass in it and behind it than the striker has.
pub(super) fn lost_energy(gameplay: &Gameplay, striker: &Party, struck: &Party, speed: f32) -> (f32, bool) {
    let (mut striker_kg, mut struck_kg) = (striker.inertia(gameplay), struck.inertia(gameplay));
    if gameplay.is_pawn(striker.object) {
        // Legs and arms give way, so a pawn that jumps on a crate does not crush it against the floor.
        struck_kg = struck.kg;
    } else if let Some(handle) = gameplay.handle(struck.object).filter(|_| struck_kg.is_finite()) {
        struck_kg += bracing_kg(gameplay, handle, &struck.normal, striker.object, MAX_BRACES);
    }
    if striker_kg.is_infinite() && struck_kg.is_infinite() {
        striker_kg = striker.kg;
    }
    let reduced_kg = 1.0 / (1.0 / striker_kg + 1.0 / struck_kg);
    debug_assert!(reduced_kg.is_finite(), "the level never strikes");
    (0.5 * reduced_kg * speed * speed, struck_kg > striker.kg)
}

/// The mass behind a body that is pushed along `direction`. A pot that the floor holds cannot get out of the way.
fn bracing_kg(gameplay: &Gameplay, handle: Handle, direction: &Vec3, pusher: Object, depth: u32) -> f32 {
    let space = gameplay.space();
    if depth == 0 || !space.is_dynamic(handle) {
        return 0.0;
    }
    let mut kg = 0.0;
    for brace in space.braces(handle, direction).into_iter().filter(|&brace| space.tag(brace) != pusher) {
        let Some(own) = gameplay.pawn_kg(space.tag(brace)).or(space.mass(brace)) else {
            return f32::INFINITY;
        };
        kg += own + bracing_kg(gameplay, brace, direction, space.tag(handle), depth - 1);
    }
    kg
}
