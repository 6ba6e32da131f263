//! Setups on a real disk: baked, validated, regenerated, modified, adopted, restored and migrated.

mod adopt;
mod batch;
mod drift;
mod faults;
mod kit;
mod manifest;
mod migrate;
mod modify;
mod physics;
mod regenerate;
mod restore;
mod storage;
mod studio;
mod writers;
