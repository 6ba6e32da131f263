//! The rules of play. They read gameplay through a [`Context`](crate::state::Context), and commit changes to it.

mod aftermath;
mod attack;
mod blame;
mod carrying;
mod chain;
mod chunks;
mod collapse;
mod collision;
mod commands;
mod consequences;
mod crumbling;
mod crushing;
mod fixtures;
mod gates;
mod glass;
mod hits;
mod impacts;
mod landings;
mod loading;
mod masses;
mod rubble;
mod sliding;
mod spawning;
mod standing;
mod strike;
mod structure_hits;
mod support;

pub(crate) use chain::burn_fuses;
pub(crate) use commands::run;
pub(crate) use consequences::act_on;
pub(crate) use glass::crack;
pub(crate) use impacts::strike_what_is_in_the_way;
pub(crate) use support::bear_loads;
