//! Profiles and the decisions made from them.

mod defaults;
mod hits;
mod reading;
