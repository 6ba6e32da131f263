//! What a sound, an effect or a decal is about.

use sdf_core::{Cue, Hit, Profile, PropId, Purpose, Random};

use crate::state::Gameplay;

/// What a request is about.
#[derive(Clone, Copy)]
pub(crate) struct Occasion<'a> {
    pub(crate) prop: PropId,
    pub(crate) life: u32,
    /// Tells the occasions of one cue in one life apart, the same way whenever the tick is simulated.
    pub(crate) ordinal: u32,
    pub(crate) profile: &'a Profile,
    pub(crate) hit: &'a Hit,
    /// That of the part whose piece it is about, in a prop of several.
    pub(crate) material: Option<&'a str>,
}

impl<'a> Occasion<'a> {
    /// The prop's latest.
    pub(super) fn of_hit(gameplay: &'a Gameplay, id: PropId, hit: &'a Hit) -> Self {
        let prop = &gameplay.props()[id];
        Self {
            prop: id,
            life: prop.life,
            ordinal: prop.occasions.wrapping_sub(1),
            profile: prop.prototype.profile(),
            hit,
            material: None,
        }
    }

    pub(super) fn seed(&self, gameplay: &Gameplay, purpose: Purpose, cue: Cue) -> u32 {
        let random = Random::new(gameplay.settings().seed, purpose, [self.prop.0, self.life.into()]);
        random.for_item((cue as u64) << 32 | u64::from(self.ordinal)).seed()
    }
}
