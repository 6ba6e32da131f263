//! A world, driven as a game drives it.

mod attacks;
mod bad_input;
mod budgets;
mod chains;
mod contacts;
mod conventions;
mod debris;
mod debris_life;
mod effects;
mod falls;
mod glass;
mod host;
mod impacts;
mod kit;
mod loot;
mod modes;
mod presentation;
mod recordings;
mod rollback;
mod saves;
mod shards;
mod soak;
mod stages;
mod stress;
mod structures;
mod support;
