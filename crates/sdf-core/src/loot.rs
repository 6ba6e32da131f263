//! What a break gives.

use serde::{Deserialize, Serialize};

use crate::choice::{Pick, pick};
use crate::math::CM_PER_M;
use crate::{Hit, LootMode, Profile, Vec3};

/// The loot of one break.
#[cfg_attr(feature = "schema", crate::describe(typescript))]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Loot {
    /// The profile's.
    pub mode: LootMode,
    /// The prop's loot point plus the profile's offset, in the world.
    pub point: Vec3,
    /// The same on every peer, for a host that rolls its own loot.
    pub seed: u32,
    /// Who struck the fatal hit.
    pub instigator: Option<u64>,
    /// That hit's tags.
    pub tags: Vec<String>,
    /// The chosen entry's place in `loot_actors`; -1 if none was chosen.
    pub selected_index: i32,
    /// What the chosen entry names.
    pub actor_class: Option<String>,
    /// Where to spawn each one; empty if the entry failed its chance.
    pub drops: Vec<Vec3>,
    /// The host's things to reveal.
    pub reveal: Vec<u64>,
}

impl Loot {
    /// The loot of a prop whose loot point is at `origin`; `None` if the profile gives none.
    #[doc(hidden)]
    pub fn roll(
        profile: &Profile,
        hit: &Hit,
        origin: Vec3,
        up: Vec3,
        hidden: &[u64],
        seed: u32,
    ) -> Option<Self> {
        let mut loot = Self {
            mode: profile.loot_mode,
            point: origin + profile.loot_spawn_offset_cm / CM_PER_M,
            seed,
            instigator: hit.instigator,
            tags: hit.tags.clone(),
            selected_index: -1,
            actor_class: None,
            drops: Vec::new(),
            reveal: Vec::new(),
        };
        match profile.loot_mode {
            LootMode::Disabled => return None,
            LootMode::ExternalOnly => {}
            LootMode::SpawnLoot => loot.choose(profile, up),
            LootMode::RevealExistingActor => loot.reveal = hidden.to_vec(),
        }
        Some(loot)
    }

    fn choose(&mut self, profile: &Profile, up: Vec3) {
        let picked = pick(&profile.loot_actors, |entry| (&entry.actor_class, entry.weight), self.seed);
        let Some(Pick { index, entry, mut random }) = picked else { return };
        self.selected_index = index as i32;
        self.actor_class = entry.actor_class.clone();
        if random.unit() >= f64::from(entry.spawn_chance) {
            return;
        }
        let across = Vec3::ith(up.iamin(), 1.0).cross(&up).normalize();
        for _ in 0..random.count(entry.minimum_quantity, entry.maximum_quantity) {
            let [x, z] = random.in_disc().map(|share| share as f32 * entry.scatter_radius_cm);
            let y = random.amount(-entry.vertical_scatter_cm, entry.vertical_scatter_cm);
            self.drops.push(self.point + (across * x + up * y + up.cross(&across) * z) / CM_PER_M);
        }
    }
}
