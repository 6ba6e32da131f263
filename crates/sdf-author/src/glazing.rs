//! Bakes flat glass, which is not cut until it is hit.

use sdf_core::{Code, Error, Result};
use sdf_fracture::{Asset, Glazing};

use crate::repair::{Wishes, repair};
use crate::{Choices, Material, RepairReport, Source};

/// The asset of a pane, or of a `framed` window, and what repair did to the frame.
pub(crate) fn glaze(
    source: &Source,
    choices: &Choices,
    framed: bool,
    materials: &[Material],
) -> Result<(Asset, RepairReport)> {
    let all = 0..source.mesh.triangles.len() as u32;
    let (glass, frame) = if framed || !choices.glass.is_empty() {
        divide(source, &choices.glass)?
    } else {
        (all.collect(), Vec::new())
    };
    let (frame, report) = if frame.is_empty() {
        Default::default()
    } else {
        let repaired =
            repair(&source.mesh, &frame, &Wishes { kind_of: &|_| None, wall: None, parts: false })?;
        (Some((frame, repaired.solid)), repaired.report)
    };
    let materials = materials.iter().map(|material| material.name().to_owned()).collect();
    Ok((Glazing { mesh: &source.mesh, materials, glass, frame, density: choices.density }.bake()?, report))
}

/// The triangles of glass and those of the frame. Without `named` ones, the first sign that divides them decides.
fn divide(source: &Source, named: &[String]) -> Result<(Vec<u32>, Vec<u32>)> {
    source.check_names("glass", named)?;
    let (material, nodes) = (|triangle| source.material_at(triangle), |triangle| source.nodes_at(triangle));
    let all = 0..source.mesh.triangles.len() as u32;
    if !named.is_empty() {
        return Ok(all.partition(|&triangle| {
            named.iter().any(|name| nodes(triangle).contains(name) || material(triangle).name() == name)
        }));
    }
    let signs: [&dyn Fn(u32) -> bool; 3] = [
        &|triangle| says_glass(material(triangle).name()) || is_clear(material(triangle)),
        &|triangle| nodes(triangle).last().is_some_and(|name| says_glass(name)),
        &|triangle| says_glass(material(triangle).name()),
    ];
    let divisions = signs.map(|is_glass| all.clone().partition::<Vec<_>, _>(|&triangle| is_glass(triangle)));
    let found = divisions
        .into_iter()
        .filter(|(glass, _)| !glass.is_empty())
        .min_by_key(|(_, frame)| frame.is_empty());
    found.ok_or_else(|| {
        let some = Vec::from_iter(source.names().filter(|name| !name.is_empty()).take(12)).join(", ");
        let advice = format!("name its node or material in the `glass` choice (there are: {some})");
        Error::new(Code::Mesh, format!("no part looks like glass; {advice}"))
    })
}

fn says_glass(name: &str) -> bool {
    let name = name.to_lowercase();
    let glassy = ["glass", "glaz", "pane"].iter().any(|word| name.replace("panel", "").contains(word));
    glassy && !name.contains("frame")
}

fn is_clear(material: &Material) -> bool {
    let definition = &material.definition;
    definition["alphaMode"] == "BLEND" || definition["extensions"].get("KHR_materials_transmission").is_some()
}
