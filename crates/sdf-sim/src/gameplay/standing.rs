//! Which pieces of a broken prop come loose, and which stay as its parts.

use sdf_core::{Pose, Vec3};
use sdf_fracture::DisjointSets;

use super::{Gameplay, Prop};
use crate::catalog::{Form, PieceForm};
use crate::{Object, PropBody};

/// A piece this near the level is held by it, in metres.
const ANCHOR_REACH: f32 = 0.02;
/// Added to that, as a share of the piece's radius, because its hull is a little smaller than it is.
const HULL_SLACK: f32 = 0.1;

impl Gameplay {
    /// The loose and the standing pieces after a hit at `point`, in the prop's space.
    ///
    /// A piece stands if the prop is fixed, the piece is beyond `radius`, and bonds join it to one on the level.
    pub(super) fn split(&self, prop: &Prop, form: &Form, point: &Vec3, radius: f32) -> (Vec<u32>, Vec<u32>) {
        let pieces = &form.pieces[..form.asset.pieces.len()];
        let present = if prop.is_whole() { (0..pieces.len() as u32).collect() } else { prop.present() };
        if prop.body != PropBody::Fixed {
            return (present, Vec::new());
        }
        let distance = |piece: u32| (pieces[piece as usize].centre - point).norm();
        // The nearest piece always goes, or a fatal hit could leave the prop looking whole.
        let radius = present.iter().map(|&piece| distance(piece)).fold(f32::MAX, f32::min).max(radius);
        let mut spared = vec![false; pieces.len()];
        present.iter().for_each(|&piece| spared[piece as usize] = distance(piece) > radius);

        let ground = pieces.len() as u32;
        let mut joined = DisjointSets::new(pieces.len() + 1);
        for [a, b] in form.asset.bonds.iter().map(|bond| bond.pieces) {
            if spared[a as usize] && spared[b as usize] {
                joined.join(a, b);
            }
        }
        for &piece in present.iter().filter(|&&piece| spared[piece as usize]) {
            if joined.find(piece) != joined.find(ground) && self.touches_level(prop, &pieces[piece as usize])
            {
                joined.join(piece, ground);
            }
        }
        present.into_iter().partition(|&piece| joined.find(piece) != joined.find(ground))
    }

    fn touches_level(&self, prop: &Prop, piece: &PieceForm) -> bool {
        let (pose, reach) =
            (prop.state.pose * Pose::from(piece.centre), ANCHOR_REACH + HULL_SLACK * piece.radius);
        let mut touches = false;
        self.space.for_each_near(&piece.shape.bounds(&pose).grown(reach), |other| {
            touches = touches
                || matches!(self.space.tag(other), Object::Level(_))
                    && self.space.within(other, &piece.shape, &pose, reach);
        });
        touches
    }
}
