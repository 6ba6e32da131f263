//! What the rules have decided. A change holds its result, so applying it needs no rule.
//!
//! Each is a struct that stands beside its validation and its application, and has a line in the list below.

mod apply;
mod bodies;
mod breaks;
mod carrying;
mod causes;
mod health;
mod level;
mod loading;
mod notices;
mod profiles;
mod props;
mod streaming;
mod structures;

use sdf_core::Result;
use serde::{Deserialize, Serialize};

pub(super) use self::apply::Apply;
pub(crate) use self::{
    bodies::*, breaks::*, carrying::*, causes::*, health::*, level::*, loading::*, notices::*, profiles::*,
    props::*, streaming::*, structures::*,
};
use super::gameplay::Gameplay;
use super::journal::Journal;

macro_rules! changes {
    ($($name:ident,)*) => {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub(crate) enum Change {
            $($name($name),)*
        }

        $(impl From<$name> for Change {
            fn from(change: $name) -> Self {
                Self::$name(change)
            }
        })*

        impl Apply for Change {
            fn is_valid(&self, gameplay: &Gameplay) -> bool {
                match self {
                    $(Self::$name(change) => change.is_valid(gameplay),)*
                }
            }

            fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
                match self {
                    $(Self::$name(change) => change.apply(gameplay, journal),)*
                }
            }
        }
    };
}

// An update names a change by its place here, so a new one goes last.
changes! {
    Spawned,
    Despawned,
    ConditionSet,
    HitTaken,
    PaneWorn,
    Swept,
    Pressing,
    RevealAdded,
    Broke,
    BondsWorn,
    Regrouped,
    Crumbled,
    Fell,
    Lost,
    Reset,
    Loaded,
    PhysicsOverridden,
    PropMoved,
    Pushed,
    LevelAdded,
    LevelRemoved,
    BodyAdded,
    BodyMoved,
    BodyParked,
    BodyRemoved,
    Noticed,
    PickedUp,
    LetGo,
    Blamed,
    FuseSet,
    ProfileSet,
    Launched,
    CutLoose,
    RubbleWorn,
    Remembered,
    Held,
}
