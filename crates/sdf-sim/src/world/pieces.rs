//! Listing pieces, wherever they are.

use sdf_core::{PieceId, Pose, PropId, SectionId, Vec3};
use serde::Serialize;

use crate::debris::piece_ids;
use crate::{Object, PieceSource, World};

/// What a piece is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PieceState {
    /// It is debris or in a chunk, and simulates.
    Moving,
    /// It is debris or in a chunk, and has come to rest.
    Settled,
    /// It still stands as a part of its prop, and is gameplay state.
    Attached,
}

/// A piece as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PieceInfo {
    /// Which one.
    pub id: PieceId,
    /// Where its mesh and hulls are.
    pub source: PieceSource,
    /// Of its centre of mass. Draw its mesh here.
    pub pose: Pose,
    /// Of its mesh and hulls.
    pub scale: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// In kg.
    pub mass: f32,
    /// What it is doing.
    pub state: PieceState,
    /// What [`World::drain_moved`] names when it moves: its prop, its section, or itself once loose.
    pub carrier: Object,
    /// Where it sits on that, along the carrier's axes, in metres.
    pub offset: Vec3,
}

impl World {
    /// Every piece: those left standing, those of structures, and then the loose ones.
    pub fn pieces(&self) -> impl Iterator<Item = PieceInfo> + '_ {
        self.pieces_between(PropId(0), PropId(u64::MAX))
    }

    /// The same for one prop. It costs what that prop has.
    pub fn pieces_of(&self, prop: PropId) -> impl Iterator<Item = PieceInfo> + '_ {
        self.pieces_between(prop, prop)
    }

    fn pieces_between(&self, first: PropId, last: PropId) -> impl Iterator<Item = PieceInfo> + '_ {
        let standing = self.gameplay.props.range(first..=last).flat_map(|(id, prop)| {
            prop.standing.iter().flat_map(|standing| standing.iter()).filter_map(move |&index| {
                let (id, part) = (PieceId { prop: id, life: prop.life, index }, prop.part(index)?);
                let source = prop
                    .shard(index)
                    .map_or(PieceSource::Baked { asset: prop.broken_form().id, index }, |_| {
                        PieceSource::Shard(id)
                    });
                let pose = prop.state.pose * Pose::from(part.centre);
                Some(PieceInfo {
                    id,
                    source,
                    scale: prop.scale,
                    pose,
                    velocity: Vec3::zeros(),
                    mass: part.kg,
                    state: PieceState::Attached,
                    carrier: Object::Prop(id.prop),
                    offset: part.centre,
                })
            })
        });
        let sections = SectionId { prop: first, index: 0 }..=SectionId { prop: last, index: u32::MAX };
        let sections = self.gameplay.sections.range(sections).flat_map(|(id, section)| {
            let prop = &self.gameplay.props[id.prop];
            let state = match section.fall {
                None => PieceState::Attached,
                Some(_) if section.state.asleep => PieceState::Settled,
                Some(_) => PieceState::Moving,
            };
            section.pieces.iter().map(move |&index| {
                let (part, body) = (&prop.form.pieces[index as usize], &section.state);
                PieceInfo {
                    id: PieceId { prop: id.prop, life: prop.life, index },
                    source: PieceSource::Baked { asset: prop.asset, index },
                    scale: prop.scale,
                    pose: body.pose * Pose::from(part.centre),
                    velocity: body.velocity
                        + body.spin.cross(&(body.pose.rotation * (part.centre - section.centre))),
                    mass: part.kg,
                    state,
                    carrier: Object::Section(id),
                    offset: part.centre,
                }
            })
        });
        let loose = piece_ids(first..=last);
        standing.chain(sections).chain(self.debris.pieces.range(loose).map(|(&id, piece)| PieceInfo {
            id,
            source: piece.makeup.source,
            scale: piece.makeup.scale,
            pose: piece.state.pose,
            velocity: piece.state.velocity,
            mass: piece.form().kg,
            state: if piece.settled { PieceState::Settled } else { PieceState::Moving },
            carrier: Object::Piece(id),
            offset: Vec3::zeros(),
        }))
    }
}
