//! Chooses what the intact prop collides as.

use sdf_core::{Code, Error, Result};
use sdf_fracture::{Asset, Collision, Fit, Hull, Mesh, Point, Solid, fitted_hulls, simplest_fit};
use sdf_physics::{dop26, spans_enough};
use serde::Serialize;

use crate::repair::{Wishes, repair};
use crate::source::Proxy;
use crate::{Choices, IntactCollision, Source};

/// Corners kept of a hull that an artist made.
const AUTHORED_CORNERS: usize = 64;
/// An artist's collision mesh that fills this share of its hull is taken as that hull.
const CONVEX_ENOUGH: f64 = 0.98;

/// What a bake chose for the intact prop to collide as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CollisionKind {
    /// The hulls that came with the source.
    Authored,
    /// One 26-DOP: its box, with the edges and corners planed off.
    Hull,
    /// Hulls that follow its shape, of which the widest are round.
    Round,
    /// Hulls that follow its shape.
    Hulls,
    /// Its triangles, with which it cannot simulate.
    Mesh,
}

impl CollisionKind {
    pub(crate) fn is_generated(self) -> bool {
        !matches!(self, Self::Authored | Self::Mesh)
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
    let authored = authored_hulls(source);
    let lack = if choices.collision == IntactCollision::Mesh {
        "it collides as its triangles"
    } else if source.proxies.is_empty() {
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
        return Ok((collision, CollisionKind::Mesh));
    }
    let (hulls, kind) = generate(&source.mesh, body, choices.collision).ok_or_else(|| {
        Error::new(
            Code::CollisionFailed,
            "no hull fits this mesh, which is as thin as a line; make it static",
        )
    })?;
    Ok((Collision::Hulls(hulls), kind))
}

/// The hulls of the nodes that the artist has marked as collision.
pub(crate) fn authored_hulls(source: &Source) -> Vec<Hull> {
    source.proxies.iter().flat_map(|proxy| hulls_of(proxy).unwrap_or_default()).collect()
}

/// `None` if it has no volume.
fn hulls_of(Proxy { mesh, is_convex }: &Proxy) -> Option<Vec<Hull>> {
    let points = Vec::from_iter(mesh.positions.iter().map(|position| Point::from(position.map(f64::from))));
    let outer = Hull::around(&points, AUTHORED_CORNERS)?;
    if *is_convex {
        return Some(vec![outer]);
    }
    // Only convex shapes can simulate, so a doorway or an open box is fitted with several.
    let solid = solid_of(mesh)?;
    let is_nearly_convex = solid.volume() >= CONVEX_ENOUGH * outer.to_solid().volume();
    Some(if is_nearly_convex {
        vec![outer]
    } else {
        fitted_hulls(&solid, &solid.mass(1.0).centre().cast(), &outer)
    })
}

fn solid_of(mesh: &Mesh) -> Option<Solid> {
    let all = Vec::from_iter(0..mesh.triangles.len() as u32);
    Some(repair(mesh, &all, &Wishes { kind_of: &|_| None, wall: None, parts: false }).ok()?.solid)
}

/// The hulls for an asset that was baked without any, fitted to its own copy of the mesh. `None` if none fits.
pub(crate) fn generate_for(asset: &Asset, wanted: IntactCollision) -> Option<Vec<Hull>> {
    let body = Body { solid: &solid_of(&asset.intact)?, centre: asset.mass.centre().cast() };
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
        _ => (vec![dop], CollisionKind::Hull),
    })
}
