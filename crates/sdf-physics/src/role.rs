//! The kinds of space.

/// What a space is for, which decides whether it simulates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Many bodies of which few move, with contacts exact enough to measure falls by.
    Gameplay,
    /// Nothing simulates: bodies are put where another space says, by [`Space::place`](crate::Space::place).
    Replica,
}
