//! Contacts as damped springs.

/// How a contact yields in one pass: as a damped spring, or not at all (Catto, "Solver2D", 2024).
#[derive(Clone, Copy)]
pub(crate) struct Softness {
    /// The share of an overlap that it asks to undo each second.
    pub(crate) recovery: f32,
    pub(crate) mass_scale: f32,
    pub(crate) impulse_scale: f32,
}

impl Softness {
    /// It stops pieces and does not push them apart, which takes back the speed that pushing gave them.
    pub(crate) const RIGID: Self = Self { recovery: 0.0, mass_scale: 1.0, impulse_scale: 0.0 };

    /// A spring of this frequency in Hz and this damping ratio, in a substep of so many seconds.
    pub(crate) fn spring(frequency: f32, damping: f32, substep: f32) -> Self {
        let omega = std::f32::consts::TAU * frequency;
        let drag = 2.0 * damping + substep * omega;
        let stiffness = substep * omega * drag;
        Self {
            recovery: omega / drag,
            mass_scale: stiffness / (1.0 + stiffness),
            impulse_scale: 1.0 / (1.0 + stiffness),
        }
    }
}
