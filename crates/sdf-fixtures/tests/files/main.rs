//! Tests that need both the fixtures and the readers of every kind of file.

mod released;
mod scenes;
