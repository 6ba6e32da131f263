//! Listing pieces, wherever they are.

use sdf_core::{PieceId, Pose, PropId, Result, SectionId, Vec3};

use super::facade::World;
use crate::api::{Object, PieceInfo, PiecePose, PiecePoses, PieceSource, PieceState};
use crate::state::{Prop, Section};

impl World {
    /// Every piece: those left standing, those of structures and large rubble, and then the loose ones.
    pub fn pieces(&self) -> impl Iterator<Item = PieceInfo> + '_ {
        self.pieces_between(PropId(0), PropId(u64::MAX))
    }

    /// The same for one prop. It costs what that prop has.
    pub fn pieces_of(&self, prop: PropId) -> impl Iterator<Item = PieceInfo> + '_ {
        self.pieces_between(prop, prop)
    }

    /// The same as a flat array, with which a whole break takes one draw call for each material.
    #[doc(alias = "skinning")]
    pub fn piece_poses(&self, prop: PropId) -> Result<PiecePoses> {
        let (info, source) = (self.prop(prop)?, self.gameplay.prop(prop)?.piece_source());
        let hidden = PiecePose { pose: info.pose, scale: Vec3::zeros() };
        let (mut poses, mut others) = (vec![hidden; source.asset.all_pieces().count()], Vec::new());
        // An intact structure has pieces too, but its one mesh shows them all.
        for piece in self.pieces_of(prop).filter(|piece| !info.intact || piece.state != PieceState::Attached)
        {
            let PieceId { life, index, .. } = piece.id;
            if life == info.life && piece.source == (PieceSource::Baked { asset: source.id, index }) {
                poses[index as usize] = PiecePose { pose: piece.pose, scale: piece.scale };
            } else {
                others.push(piece);
            }
        }
        Ok(PiecePoses { asset: source.id, poses, others })
    }

    fn pieces_between(&self, first: PropId, last: PropId) -> impl Iterator<Item = PieceInfo> + '_ {
        let props = self.gameplay.props();
        let standing = props.range(first..=last).flat_map(|(id, prop)| standing_pieces(id, prop));
        let sections = SectionId { prop: first, index: 0 }..=SectionId { prop: last, index: u32::MAX };
        let sections = self.gameplay.sections().range(sections);
        let in_sections = sections.flat_map(|(id, section)| section_pieces(id, section, &props[id.prop]));
        standing.chain(in_sections).chain(self.observers.debris.pieces_of(first..=last))
    }
}

fn standing_pieces(id: PropId, prop: &Prop) -> impl Iterator<Item = PieceInfo> {
    prop.standing.as_deref().unwrap_or_default().iter().filter_map(move |&index| {
        let part = prop.part(index)?;
        let piece = PieceId { prop: id, life: prop.life, index };
        let source = match prop.shard(index) {
            Some(_) => PieceSource::Shard(piece),
            None => PieceSource::Baked { asset: prop.piece_source().id, index },
        };
        Some(PieceInfo {
            id: piece,
            source,
            scale: prop.scale,
            pose: prop.state.pose * Pose::from(part.centre),
            velocity: Vec3::zeros(),
            mass: part.kg,
            state: PieceState::Attached,
            carrier: Object::Prop(id),
            offset: part.centre,
        })
    })
}

fn section_pieces(id: SectionId, section: &Section, prop: &Prop) -> impl Iterator<Item = PieceInfo> {
    let body = &section.state;
    let state = match (section.is_chunk(), body.asleep) {
        (false, _) => PieceState::Attached,
        (true, true) => PieceState::Settled,
        (true, false) => PieceState::Moving,
    };
    section.pieces.iter().map(move |&index| {
        let part = &prop.piece_source().pieces[index as usize];
        let arm = body.pose.rotation * (part.centre - section.centre);
        PieceInfo {
            id: PieceId { prop: id.prop, life: prop.life, index },
            source: PieceSource::Baked { asset: prop.piece_source().id, index },
            scale: prop.scale,
            pose: body.pose * Pose::from(part.centre),
            velocity: body.velocity + body.spin.cross(&arm),
            mass: part.kg,
            state,
            carrier: Object::Section(id),
            offset: part.centre,
        }
    })
}
