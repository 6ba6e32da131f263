//! Turns the world's events into C's.

use sdf_sim::{self as sim, CosmeticKind as Cosmetic, EventKind as Gameplay};

use super::cosmetic::*;
use super::gameplay::*;
use super::record::{EventData, EventKind};
use crate::results::Arena;
use crate::{Geometry, Hit};

/// Fills in the event's member of `data`, and returns its kind.
pub(super) fn gameplay(kind: Gameplay, data: &mut EventData, arena: &Arena) -> EventKind {
    match kind {
        Gameplay::HitAccepted { hit, health_lost, health, chain_depth, .. } => {
            data.hit_accepted = HitAccepted { hit: Hit::lend(&hit, arena), health_lost, health, chain_depth };
            EventKind::HitAccepted
        }
        Gameplay::HitRejected { reason, hit, .. } => {
            data.hit_rejected = HitRejected { hit: Hit::lend(&hit, arena), reason: reason.into() };
            EventKind::HitRejected
        }
        Gameplay::Landed { height_cm, damage, .. } => {
            data.landed = Landed { height_cm, damage };
            EventKind::Landed
        }
        Gameplay::StageChanged(change) => {
            data.stage_changed = StageChange::new(&change, arena);
            EventKind::StageChanged
        }
        Gameplay::Destroyed { woken, standing, geometry_collection, wake_bounds, .. } => {
            let (standing, geometry_collection) = (arena.copy(&standing), arena.name(&geometry_collection));
            data.destroyed =
                Destroyed { standing, geometry_collection, woken, wake_bounds: wake_bounds.into() };
            EventKind::Destroyed
        }
        Gameplay::Chipped { pieces, standing, wake_bounds, .. } => {
            let (pieces, standing) = (arena.copy(&pieces), arena.copy(&standing));
            data.chipped = Chipped { pieces, standing, wake_bounds: wake_bounds.into() };
            EventKind::Chipped
        }
        Gameplay::PhysicsRefused { status, .. } => {
            data.physics_refused = PhysicsRefused { status: status.into() };
            EventKind::PhysicsRefused
        }
        Gameplay::Reaction { power, point, direction, impulse, applied, .. } => {
            let (point, direction) = (point.into(), direction.into());
            data.reaction =
                Reaction { power: power.into(), point, direction, impulse, applied: applied.into() };
            EventKind::Reaction
        }
        Gameplay::Loot(loot) => {
            data.loot = Loot {
                mode: loot.mode.into(),
                point: loot.point.into(),
                seed: loot.seed,
                selected_index: loot.selected_index,
                instigator: loot.instigator.into(),
                tags: arena.texts(&loot.tags),
                drops: arena.list(loot.drops),
                reveal: arena.copy(&loot.reveal),
                actor_class: arena.name(&loot.actor_class),
            };
            EventKind::Loot
        }
        Gameplay::BondsBroken { bonds, cause, .. } => {
            data.bonds_broken = BondsBroken { bonds: arena.list(bonds), cause: cause.into() };
            EventKind::BondsBroken
        }
        Gameplay::StructureChanged { from_chunk, chunks, loose, woken, bounds, .. } => {
            let chunks = chunks.iter().map(|chunk| Chunk {
                index: chunk.index,
                reserved: [0; 3],
                pieces: arena.copy(&chunk.pieces),
            });
            data.structure_changed = StructureChanged {
                from_chunk: from_chunk.into(),
                chunks: arena.list(chunks),
                loose: arena.copy(&loose),
                woken,
                bounds: bounds.into(),
            };
            EventKind::StructureChanged
        }
        Gameplay::ChunkSettled { chunk, bounds, .. } => {
            data.chunk_settled = ChunkSettled { chunk, bounds: bounds.into() };
            EventKind::ChunkSettled
        }
        Gameplay::Bumped(bump) => {
            data.bumped = Bumped {
                other: bump.other.into(),
                instigator: bump.instigator.into(),
                point: bump.point.into(),
                normal: bump.normal.into(),
                speed: bump.speed,
                energy: bump.energy,
                is_striker: bump.is_striker.into(),
            };
            EventKind::Bumped
        }
        Gameplay::Unsupported => EventKind::Unsupported,
        Gameplay::Loaded => EventKind::Loaded,
        Gameplay::Reset => EventKind::Reset,
        Gameplay::Lost => EventKind::Lost,
        other => unreachable!("{other:?} has no name in C"),
    }
}

/// Fills in the event's member of `data`, and returns its kind. `outward` is for a shard's geometry.
pub(super) fn cosmetic(
    kind: Cosmetic,
    data: &mut EventData,
    outward: sim::Conversion,
    arena: &Arena,
) -> EventKind {
    match kind {
        Cosmetic::PieceSpawned { piece, source, pose, scale, velocity, spin, mass, .. } => {
            let [scale, velocity, spin] = [scale, velocity, spin].map(Into::into);
            let (piece, source, pose) = (piece.into(), source.into(), pose.into());
            data.piece_spawned = PieceSpawned { piece, source, pose, scale, velocity, spin, mass };
            EventKind::PieceSpawned
        }
        Cosmetic::PieceSettled { piece, .. } => {
            data.piece_settled = piece.into();
            EventKind::PieceSettled
        }
        Cosmetic::PieceThawed { piece, .. } => {
            data.piece_thawed = piece.into();
            EventKind::PieceThawed
        }
        Cosmetic::PieceShrinking { piece, seconds, .. } => {
            data.piece_shrinking = PieceShrinking { piece: piece.into(), seconds };
            EventKind::PieceShrinking
        }
        Cosmetic::PieceRemoved { piece, reason, .. } => {
            data.piece_removed = PieceRemoved { piece: piece.into(), reason: reason.into() };
            EventKind::PieceRemoved
        }
        Cosmetic::ShardMade { piece, geometry, standing, .. } => {
            let geometry = arena.one(Geometry::of_piece(&geometry, outward, arena));
            data.shard_made = ShardMade { piece: piece.into(), geometry, standing: standing.into() };
            EventKind::ShardMade
        }
        Cosmetic::Cracks { pane, lines, .. } => {
            data.cracks = Cracks { lines: arena.list(lines), pane };
            EventKind::Cracks
        }
        Cosmetic::Decal(decal) => {
            data.decal = DecalRequest {
                material: arena.name(&decal.material),
                point: decal.point.into(),
                normal: decal.normal.into(),
                local_point: decal.local_point.into(),
                local_normal: decal.local_normal.into(),
                selected_variation_index: decal.selected_variation_index,
                size: decal.size,
                roll: decal.roll,
                built_in_attempted: decal.built_in_attempted.into(),
            };
            EventKind::Decal
        }
        Cosmetic::DecalRemoved { decal, reason, .. } => {
            data.decal_removed = DecalRemoved { decal: decal.into(), reason: reason.into() };
            EventKind::DecalRemoved
        }
        Cosmetic::Audio(audio) => {
            data.audio = AudioRequest::new(&audio, arena);
            EventKind::Audio
        }
        Cosmetic::Vfx(vfx) => {
            data.vfx = VfxRequest::new(&vfx, arena);
            EventKind::Vfx
        }
        Cosmetic::PresentationSuppressed => EventKind::PresentationSuppressed,
        other => unreachable!("{other:?} has no name in C"),
    }
}
