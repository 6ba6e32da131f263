//! What passes between a host and a world. It is data only, and each type stands beside its unit conversion.

mod clock;
mod command;
mod connection;
mod convention;
mod cosmetic_event;
mod defs;
mod event;
mod first_save;
mod info;
mod limits;
mod news;
mod object;
mod probe;
mod reports;
mod save;
mod saved;
mod settings;
mod shapes;
mod shared_types;
mod slide;
mod statistics;

pub use clock::TickClock;
#[cfg(feature = "testing")]
pub use command::CommandKind;
pub use command::{Command, Struck};
pub use connection::{ConnectionDef, ConnectionInfo, ConnectionState};
pub use convention::{Convention, Conversion, Convert};
pub use cosmetic_event::{AnyEvent, CosmeticEvent, CosmeticKind, PieceSource, Removal};
pub use defs::{BodyDef, BodyKind, LevelDef, PhysicsOverride, PropBody, PropDef};
pub use event::{BondCause, Bump, Chunk, Event, EventKind};
pub use info::{BondLoad, DebugLine, PieceInfo, PiecePose, PiecePoses, PieceState, PropInfo};
pub use limits::MAX_PROPS;
pub(crate) use limits::{MAX_COUNT, MAX_TICK, check_shape_size};
pub use news::{News, NewsStatus};
pub use object::{Moved, Object};
pub use probe::{Blast, Probe, Reach, Reached, Touch};
pub use reports::{Difference, Replay, SIMULATION_VERSION};
pub use save::{Keep, LoadReport, Save};
pub(crate) use saved::{Damage, Extras, Fate, Layout, SavedChunk, SavedFuse, SavedMotion, SavedProp};
pub(crate) use settings::SharedSettings;
pub use settings::{Authority, Budgets, DebrisMode, Settings};
pub(crate) use shapes::MIN_SHAPE_SIZE;
pub use shapes::ShapeDef;
pub use slide::Slide;
pub use statistics::{DebrisStatistics, DecalStatistics, RequestStatistics, Statistics};
