//! Chooses what the intact prop collides as.

use sdf_core::{Code, Error, Result};
use sdf_fracture::{Collision, Hull, Solid, fitted_hulls};
use sdf_physics::{dop26, spans_enough};

use crate::{Choices, IntactCollision, Source};

/// Corners kept of a hull that an artist made.
const AUTHORED_CORNERS: usize = 64;

/// The collision, and whether it was generated.
pub(crate) fn choose(
    source: &Source,
    solid: &Solid,
    choices: &Choices,
    simulates: bool,
    warnings: &mut Vec<String>,
) -> Result<(Collision, bool)> {
    let authored =
        Vec::from_iter(source.hulls.iter().filter_map(|points| Hull::around(points, AUTHORED_CORNERS)));
    let lack = if choices.collision == IntactCollision::Mesh {
        "it collides as its triangles"
    } else if source.hulls.is_empty() {
        "it has no simple collision"
    } else if source.mesh.bounds().is_some_and(|bounds| spans_enough(&authored, &bounds)) {
        return Ok((Collision::Hulls(authored), false));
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
    let hulls = match choices.collision {
        IntactCollision::Hulls if choices.generate_collision => fitted_hulls(solid),
        _ if simulates => Vec::from_iter(dop26(Vec::from_iter(source.mesh.faces()).as_flattened())),
        IntactCollision::Mesh => return Ok((Collision::Triangles, false)),
        _ => return Ok((Collision::Hulls(Vec::new()), false)),
    };
    if hulls.is_empty() {
        return Err(Error::new(
            Code::CollisionFailed,
            "no hull fits this mesh, which is as thin as a line; make it static",
        ));
    }
    Ok((Collision::Hulls(hulls), true))
}
