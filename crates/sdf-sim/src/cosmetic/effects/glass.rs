//! Hands the host the shards that stand, and the cracks between them.

use sdf_core::{PieceId, PropId};
use sdf_fracture::Joints;

use crate::api::CosmeticKind;
use crate::state::{Crack, Gameplay, Outbox};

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
        let crack = Crack { pane, shards, first_new: 0, next_crack: prop.next_crack, lines };
        announce_crack(id, &crack, gameplay, outbox);
    }
}

pub(super) fn announce_crack(id: PropId, crack: &Crack, gameplay: &Gameplay, outbox: &mut Outbox) {
    let prop = &gameplay.props()[id];
    let mut post = |ordinal, kind| outbox.post_cosmetic(gameplay.tick(), (id, prop.life), ordinal, kind);
    for shard in crack.new_shards() {
        // Debris announces a shard that falls as it launches it, so that one which is never shown is never built.
        if prop.shard(shard.index).is_some()
            && let Some(built) = shard.built(&prop.prototype)
        {
            let piece = PieceId { prop: id, life: prop.life, index: shard.index };
            post(
                shard.index,
                CosmeticKind::ShardMade { piece, geometry: built.piece.clone(), standing: true },
            );
        }
    }
    let ordinal = crack.shards.last().map_or(0, |shard| shard.index);
    post(ordinal, CosmeticKind::Cracks { pane: crack.pane, lines: crack.lines.clone() });
}
