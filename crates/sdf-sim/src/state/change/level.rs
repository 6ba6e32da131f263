//! The level's fixed shapes come and go.

use sdf_core::{LevelId, Result};
use serde::{Deserialize, Serialize};

use super::apply::Apply;
use crate::api::{LevelDef, Object};
use crate::collections::digest;
use crate::prototype::build_shape;
use crate::state::buildings::found_on_level;
use crate::state::gameplay::Gameplay;
use crate::state::holding::{hold_what_touches, release_what_is_over, release_what_waits_for};
use crate::state::journal::Journal;
use crate::state::objects::StaticShape;
use crate::state::physics_bodies::SURFACE;

/// A fixed shape is added, and what waited for it is let go.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LevelAdded {
    pub(crate) level: LevelId,
    pub(crate) def: LevelDef,
}

impl Apply for LevelAdded {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        !gameplay.level.contains(self.level)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let (object, def) = (Object::Level(self.level), &self.def);
        let pose = def.pose()?;
        let shape = build_shape(&def.shape)?;
        let tiles = gameplay.space.add_static(object, &shape, &pose, SURFACE, def.layers);
        let bounds = shape.bounds(&pose);
        let shape_def = def.shape.clone().into();
        let added =
            StaticShape { def_digest: digest(def), pose, layers: def.layers, shape, tiles, shape_def };
        gameplay.level.insert(self.level, added);
        found_on_level(gameplay, &bounds);
        release_what_waits_for(gameplay, object, journal);
        release_what_is_over(gameplay, &bounds, journal);
        Ok(())
    }
}

/// A fixed shape is removed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LevelRemoved {
    pub(crate) level: LevelId,
    /// Whether it will return, so that what touches it is held until then.
    pub(crate) unloaded: bool,
}

impl Apply for LevelRemoved {
    fn is_valid(&self, gameplay: &Gameplay) -> bool {
        gameplay.level.contains(self.level)
    }

    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()> {
        let removed = gameplay.level.remove(self.level).expect("a valid change names a shape that is there");
        if self.unloaded {
            hold_what_touches(gameplay, Object::Level(self.level), &removed.tiles, journal);
        }
        for tile in removed.tiles {
            gameplay.space.remove(tile);
        }
        Ok(())
    }
}
