//! Hands the host the shards that stand, and the cracks between them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sdf_core::{PieceId, PropId};
use sdf_fracture::Joints;

use crate::api::CosmeticKind;
use crate::prototype::Shard;
use crate::state::{Crack, Gameplay, Outbox, Prop};

/// Announces each pane that has shards, as if they had all just been made.
pub(super) fn announce_glass(id: PropId, gameplay: &Gameplay, outbox: &mut Outbox) {
    let prop = &gameplay.props()[id];
    for pane in prop.pane_indices() {
        let shards = Vec::from_iter(prop.shards.iter().filter(|shard| shard.pane == pane).cloned());
        if shards.is_empty() {
            continue;
        }
        let joints = Joints::between(shards.iter().map(|shard| &shard.outline));
        let lines = prop.crack_lines(pane, &joints, &vec![true; shards.len()]);
        let ordinal = shards.last().map_or(0, |shard| shard.index);
        announce_shards(id, &shards, gameplay, outbox);
        outbox.post_cosmetic(gameplay.tick(), (id, prop.life), ordinal, CosmeticKind::Cracks { pane, lines });
    }
}

/// The glass of which the host may have been told something that a rollback has taken back.
#[derive(Clone, Default)]
pub(super) struct DoubtfulGlass(BTreeMap<PropId, Told>);

#[derive(Clone)]
struct Told {
    /// The prop as the host saw it. `None` if it has been told of several states since.
    prop: Option<Prop>,
    /// The panes that had cracks in any of those.
    panes: BTreeSet<u32>,
}

impl DoubtfulGlass {
    /// Call it when `restored` takes the place of `abandoned`.
    pub(super) fn rewind(&mut self, abandoned: &Gameplay, restored: &Gameplay) {
        for (id, prop) in restored.props().unshared(abandoned.props()) {
            let before = abandoned.props().get(id);
            if before.map_or(prop.shards.is_empty(), |before| before.has_shards_of(prop)) {
                continue;
            }
            let told = self.0.entry(id).and_modify(|told| told.prop = None);
            let told = told.or_insert_with(|| Told { prop: before.cloned(), panes: BTreeSet::new() });
            told.panes.extend(before.iter().flat_map(|before| before.shards.iter().map(|shard| shard.pane)));
        }
    }

    /// Announces the glass that has not come to be cracked in the same way again.
    pub(super) fn catch_up(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        for (id, told) in std::mem::take(&mut self.0) {
            let is_news = |prop: &&Prop| told.prop.as_ref().is_none_or(|seen| !seen.has_shards_of(prop));
            let Some(prop) = gameplay.props().get(id).filter(is_news) else { continue };
            for pane in
                told.panes.into_iter().filter(|&pane| prop.shards.iter().all(|shard| shard.pane != pane))
            {
                outbox.post_cosmetic(
                    gameplay.tick(),
                    (id, prop.life),
                    pane,
                    CosmeticKind::Cracks { pane, lines: Vec::new() },
                );
            }
            announce_glass(id, gameplay, outbox);
        }
    }
}

pub(super) fn announce_crack(id: PropId, crack: &Crack, gameplay: &Gameplay, outbox: &mut Outbox) {
    announce_shards(id, crack.new_shards(), gameplay, outbox);
    let ordinal = crack.shards.last().map_or(0, |shard| shard.index);
    let cracks = CosmeticKind::Cracks { pane: crack.pane, lines: crack.lines.clone() };
    outbox.post_cosmetic(gameplay.tick(), (id, gameplay.props()[id].life), ordinal, cracks);
}

fn announce_shards<'a>(
    id: PropId,
    shards: impl IntoIterator<Item = &'a Arc<Shard>>,
    gameplay: &Gameplay,
    outbox: &mut Outbox,
) {
    let prop = &gameplay.props()[id];
    for shard in shards {
        // Debris announces a shard that falls as it launches it, so that one which is never shown is never built.
        if prop.shard(shard.index).is_some()
            && let Some(built) = shard.built(&prop.prototype)
        {
            let piece = PieceId { prop: id, life: prop.life, index: shard.index };
            let made = CosmeticKind::ShardMade { piece, geometry: built.piece.clone(), standing: true };
            outbox.post_cosmetic(gameplay.tick(), (id, prop.life), shard.index, made);
        }
    }
}
