//! The kinds of space.

/// What a space is for, which decides how its solver is tuned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Many bodies of which few move, with contacts exact enough to measure falls by.
    Gameplay,
    /// Many small bodies that only have to look right. All stay in the active set.
    Debris,
    /// Nothing simulates: bodies are put where another space says, by [`Space::place`](crate::Space::place).
    Replica,
}
