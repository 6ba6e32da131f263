//! Where a structure is held: by the level, or inside the host's volumes.

use sdf_core::{Bounds, Code, Error, Pose, PropId, Result, Vec3, check};

use super::{Gameplay, Journal, Prop};
use crate::structure::{Footing, Graph, Link, Place};
use crate::vectors::unit;
use crate::{BondCause, PropBody, PropDef};

impl Gameplay {
    /// The anchors of a structure that is about to be spawned.
    pub(super) fn footing(&self, id: PropId, prop: &Prop, graph: &Graph, def: &PropDef) -> Result<Footing> {
        def.anchors
            .iter()
            .flat_map(|volume| [volume.min, volume.max])
            .try_for_each(|corner| check::vector("anchors", &corner))?;
        if def.body != PropBody::Fixed || def.parent.is_some() {
            return Err(Error::new(
                Code::WrongState,
                format!("{id} is a structure, so it must be `fixed` and have no parent"),
            ));
        }
        let anchors = Vec::from_iter(
            (0..graph.centres.len() as u32).map(|piece| self.anchor(prop, piece, &def.anchors)),
        );
        if anchors.iter().all(Option::is_none) {
            let message = format!(
                "{id} is a structure with no anchor; add the level first and place it on that, or give it `anchors`"
            );
            return Err(Error::new(Code::WrongState, message));
        }
        Ok(Footing::new(graph, anchors, def.anchors.clone()))
    }

    fn anchor(&self, prop: &Prop, piece: u32, volumes: &[Bounds]) -> Option<Link> {
        let (part, pose) = (&prop.form.pieces[piece as usize], prop.state.pose);
        let centre = prop.state.point(&part.centre);
        let held = volumes.iter().any(|volume| volume.contains(&Bounds { min: centre, max: centre }));
        let at = if held {
            centre
        } else {
            self.space.nearest_point(self.level_under(&(pose * Pose::from(part.centre)), part)?, &centre)
        };
        let normal =
            Some(unit(at - centre)).filter(|normal| *normal != Vec3::zeros()).unwrap_or(-self.space.up());
        // About the area of the piece's side.
        Some(Link {
            pieces: [piece; 2],
            centre: pose.inverse_transform_point(&at.into()).coords,
            normal: pose.inverse_transform_vector(&normal),
            area: 2.0 * part.radius * part.half_thickness,
        })
    }

    /// Breaks the anchors that nothing holds any more.
    pub(super) fn review_anchors(&mut self, id: PropId, journal: &mut Journal) -> Result<()> {
        let (prop, structure) = (&self.props[id], &self.structures[id]);
        let lost = |&piece: &u32| {
            structure.holds(structure.anchor_of(piece))
                && self.anchor(prop, piece, &structure.footing.volumes).is_none()
        };
        let bonds = (0..structure.places.len() as u32)
            .filter(lost)
            .map(|piece| (structure.anchor_of(piece), 0.0))
            .collect();
        self.wear(id, Place::Standing, bonds, BondCause::Level, None, journal).map(drop)
    }
}
