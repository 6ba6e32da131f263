//! Chooses what the intact prop collides as.

use sdf_core::{Code, Error, Result};
use sdf_fracture::{Asset, Collision, Fit, Hull, Mesh, Point, Solid, fitted_hulls, simplest_fit};
use sdf_physics::{dop26, spans_enough};
use serde::Serialize;

use crate::repair::{Wishes, repair};
use crate::{Choices, IntactCollision, Source};

/// Corners kept of a hull that an artist made.
const AUTHORED_CORNERS: usize = 64;

/// What a bake chose for the intact prop to collide as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CollisionKind {
    /// The hulls that came with the source.
    Authored,
    /// One 26-DOP: its box, with the edges and corners planed off.
    Dop26,
    /// Hulls that follow its shape, of which the widest are round.
    Round,
    /// Hulls that follow its shape.
    Hulls,
    /// Its triangles, with which it cannot simulate.
    Triangles,
}

impl CollisionKind {
    pub(crate) fn is_generated(self) -> bool {
        !matches!(self, Self::Authored | Self::Triangles)
    }
}

/// What collision is fitted to.
pub(crate) struct Body<'a> {
    /// The repaired solid before any hollowing, which would only add faces that nothing can reach.
    pub(crate) solid: &'a Solid,
    /// The centre of mass, which it must hold up.
    pub(crate) centre: Point,
}

pub(crate) fn choose(
    source: &Source,
    body: &Body,
    choices: &Choices,
    simulates: bool,
    warnings: &mut Vec<String>,
) -> Result<(Collision, CollisionKind)> {
    let authored =
        Vec::from_iter(source.hulls.iter().filter_map(|points| Hull::around(points, AUTHORED_CORNERS)));
    let lack = if choices.collision == IntactCollision::Mesh {
        "it collides as its triangles"
    } else if source.hulls.is_empty() {
        "it has no simple collision"
    } else if source.mesh.bounds().is_some_and(|bounds| spans_enough(&authored, &bounds)) {
        return Ok((Collision::Hulls(authored), CollisionKind::Authored));
    } else {
        let lack = "its simple collision spans under a quarter of it along an axis";
        warnings.push(format!("{lack}, and is not used"));
        lack
    };
    if simulates && !choices.generate_collision {
        let message = format!(
            "the prop cannot simulate: {lack}; add `UCX_` hulls, let collision be generated, or make it static"
        );
        return Err(Error::new(Code::CollisionNeeded, message));
    }
    let is_wanted = simulates || (choices.collision == IntactCollision::Hulls && choices.generate_collision);
    if !is_wanted {
        let by_choice = choices.collision == IntactCollision::Mesh;
        let collision = if by_choice { Collision::Triangles } else { Collision::Hulls(Vec::new()) };
        return Ok((collision, CollisionKind::Triangles));
    }
    let (hulls, kind) = generate(&source.mesh, body, choices.collision).ok_or_else(|| {
        Error::new(
            Code::CollisionFailed,
            "no hull fits this mesh, which is as thin as a line; make it static",
        )
    })?;
    Ok((Collision::Hulls(hulls), kind))
}

/// The hulls for an asset that was baked without any, fitted to its own copy of the mesh. `None` if none fits.
pub(crate) fn generate_for(asset: &Asset, wanted: IntactCollision) -> Option<Vec<Hull>> {
    let all = Vec::from_iter(0..asset.intact.triangles.len() as u32);
    let repaired =
        repair(&asset.intact, &all, &Wishes { kind_of: &|_| None, wall: None, parts: false }).ok()?;
    let body = Body { solid: &repaired.solid, centre: asset.mass.centre().cast() };
    Some(generate(&asset.intact, &body, wanted)?.0)
}

/// `None` if no hull fits.
fn generate(mesh: &Mesh, body: &Body, wanted: IntactCollision) -> Option<(Vec<Hull>, CollisionKind)> {
    let dop = dop26(Vec::from_iter(mesh.faces()).as_flattened())?;
    let fit = match wanted {
        IntactCollision::Auto => simplest_fit(body.solid, &body.centre, &dop),
        IntactCollision::Hulls => Fit::Hulls(fitted_hulls(body.solid, &body.centre, &dop)),
        IntactCollision::Hull | IntactCollision::Mesh => Fit::Offered,
    };
    // Hulls that have lost most of a wispy mesh would be refused at spawn, as an artist's would.
    let will_do = |hulls: &[Hull]| mesh.bounds().is_some_and(|bounds| spans_enough(hulls, &bounds));
    Some(match fit {
        Fit::Round(hulls) if will_do(&hulls) => (hulls, CollisionKind::Round),
        Fit::Hulls(hulls) if will_do(&hulls) => (hulls, CollisionKind::Hulls),
        _ => (vec![dop], CollisionKind::Dop26),
    })
}
