//! A world, driven as a game drives it.

mod bad_input;
mod contacts;
mod debris;
mod falls;
mod kit;
mod modes;
mod support;
