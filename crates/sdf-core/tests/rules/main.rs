//! Profiles and the decisions made from them.

mod choices;
mod defaults;
mod hits;
mod reading;
