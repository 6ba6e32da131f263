//! Which pieces of a broken prop come loose, and which stay as its parts.

use std::collections::BTreeSet;

use sdf_core::{LevelId, Pose, PropId, Result, Vec3};
use sdf_fracture::DisjointSets;
use sdf_physics::Handle;

use super::{Break, Change, Gameplay, Journal, Prop};
use crate::form::{Form, PieceForm};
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
        self.grounded(prop, form, present, |piece| distance(piece) > radius)
    }

    /// Divides pieces into those that fall, and those that are `spared` and are joined to the level by such pieces.
    fn grounded(
        &self,
        prop: &Prop,
        form: &Form,
        present: Vec<u32>,
        is_spared: impl Fn(u32) -> bool,
    ) -> (Vec<u32>, Vec<u32>) {
        let pieces = &form.pieces[..form.asset.pieces.len()];
        let mut spared = vec![false; pieces.len()];
        present.iter().for_each(|&piece| spared[piece as usize] = is_spared(piece));
        let ground = pieces.len() as u32;
        let mut joined = DisjointSets::new(pieces.len() + 1);
        for [a, b] in form.asset.bonds.iter().map(|bond| bond.pieces) {
            if spared[a as usize] && spared[b as usize] {
                joined.join(a, b);
            }
        }
        for &piece in present.iter().filter(|&&piece| spared[piece as usize]) {
            let (part, apart) = (&pieces[piece as usize], joined.find(piece) != joined.find(ground));
            if apart && self.level_under(&(prop.state.pose * Pose::from(part.centre)), part).is_some() {
                joined.join(piece, ground);
            }
        }
        present.into_iter().partition(|&piece| joined.find(piece) != joined.find(ground))
    }

    /// The fixed props that reach into the box of a level shape.
    pub(super) fn fixed_props_on(&self, level: LevelId) -> BTreeSet<PropId> {
        let (scenery, mut found) = (&self.level[level], BTreeSet::new());
        self.space.for_each_near(&scenery.shape.bounds(&scenery.pose).grown(1.0), |handle| {
            found.extend(self.space.tag(handle).prop().filter(|_| self.space.is_fixed(handle)));
        });
        found
    }

    /// Lets fall what stood on a level shape that has gone.
    pub(super) fn undermine(&mut self, id: PropId, journal: &mut Journal) -> Result<()> {
        let prop = &self.props[id];
        if prop.form.graph.is_some() {
            return self.review_anchors(id, journal);
        }
        if prop.is_whole() || prop.form.cracks() {
            return Ok(());
        }
        let (loose, standing) = self.grounded(prop, prop.broken_form(), prop.present(), |_| true);
        if loose.is_empty() {
            return Ok(());
        }
        let plan = Break { standing, ..self.plan_crumbling(id, None, &loose, None) };
        self.apply(Change::Broke(id, plan), journal)
    }

    /// A level shape that holds a piece at `pose`.
    pub(super) fn level_under(&self, pose: &Pose, piece: &PieceForm) -> Option<Handle> {
        let (reach, mut found) = (ANCHOR_REACH + HULL_SLACK * piece.radius, None);
        self.space.for_each_near(&piece.shape.bounds(pose).grown(reach), |other| {
            if found.is_none()
                && matches!(self.space.tag(other), Object::Level(_))
                && self.space.within(other, &piece.shape, pose, reach)
            {
                found = Some(other);
            }
        });
        found
    }
}
