//! Bakes flat glass, which is not cut until it is hit.

use sdf_core::{Code, Error, Family, PhysicsMode, Result};
use sdf_fracture::{Asset, Glazing, area_vector};

use crate::cutting::Cutting;
use crate::parts::{Region, Regions};
use crate::repair::{Wishes, repair};
use crate::source::listed;
use crate::{Baked, CollisionKind, Material, Source};

/// A region is flat if this share of its skin looks along one line, either way.
const FLAT_SHARE: f64 = 0.9;
/// A pane has at least this share of its window's skin.
const MIN_PANE_SHARE: f64 = 0.01;

/// Bakes a pane, or a window with its frame.
pub(crate) fn glaze(cutting: Cutting) -> Result<Baked> {
    let Cutting { bake, source, regions, files, mut profile, warnings } = cutting;
    let (choices, framed) = (&bake.choices, bake.preset.family() == Some(Family::GlassWindow));
    let mut notes = Vec::new();
    let (glass, frame) = if framed || !choices.glass.is_empty() {
        divide(source, regions, &choices.glass, &mut notes)?
    } else {
        ((0..source.mesh.triangles.len() as u32).collect(), Vec::new())
    };
    let (frame, report) = if frame.is_empty() {
        Default::default()
    } else {
        let repaired =
            repair(&source.mesh, &frame, &Wishes { kind_of: &|_| None, wall: None, parts: false })?;
        (Some((frame, repaired.solid)), repaired.report)
    };
    let skin = glass
        .first()
        .map(|&triangle| regions.all[regions.of[triangle as usize] as usize].swatch.colour().cast());
    let interior =
        Material::interior("interior", choices, skin.unwrap_or_default(), source.diagonal(), files)?;
    let materials = [&source.materials[..], &[interior]].concat();
    let names = materials.iter().map(|material| material.name().to_owned()).collect();
    let glazing = Glazing { mesh: &source.mesh, materials: names, glass, frame, density: choices.density };
    let mut asset: Asset = glazing.clone().bake()?;
    if let Some(kg) = choices.mass {
        asset = Glazing { density: choices.density * kg / asset.mass.kg(), ..glazing }
            .bake()
            .map_err(|error| error.at("mass"))?;
    }
    if framed || asset.pieces.len() > 1 {
        profile.physics_mode = PhysicsMode::Static;
    }
    Ok(Baked {
        asset,
        profile,
        materials,
        generated_collision: false,
        collision: CollisionKind::Hulls,
        hollowed: false,
        repairs: report,
        regions: Vec::new(),
        parts: Vec::new(),
        notes,
        warnings,
        region_of: Vec::new(),
        piece_names: Vec::new(),
    })
}

pub(crate) fn has_panes(source: &Source, regions: &Regions) -> bool {
    divide(source, regions, &[], &mut Vec::new()).is_ok()
}

/// The triangles of glass and those of the frame. Without `named` ones, the first sign that divides them decides.
fn divide(
    source: &Source,
    regions: &Regions,
    named: &[String],
    notes: &mut Vec<String>,
) -> Result<(Vec<u32>, Vec<u32>)> {
    let region_names = regions.names();
    source.check_names("glass", named, &region_names)?;
    let region = |triangle: u32| regions.of[triangle as usize] as usize;
    let (material, nodes) = (|triangle| source.material_at(triangle), |triangle| source.nodes_at(triangle));
    let all = 0..source.mesh.triangles.len() as u32;
    if !named.is_empty() {
        return Ok(all.partition(|&triangle| {
            named.contains(&region_names[region(triangle)])
                || named
                    .iter()
                    .any(|name| nodes(triangle).contains(name) || material(triangle).name() == name)
        }));
    }
    let signs: [&dyn Fn(u32) -> bool; 3] = [
        &|triangle| says_glass(material(triangle).name()) || material(triangle).is_clear(),
        &|triangle| nodes(triangle).last().is_some_and(|name| says_glass(name)),
        &|triangle| says_glass(material(triangle).name()),
    ];
    let divisions = signs.map(|is_glass| all.clone().partition::<Vec<_>, _>(|&triangle| is_glass(triangle)));
    let found = divisions
        .into_iter()
        .filter(|(glass, _)| !glass.is_empty())
        .min_by_key(|(_, frame)| frame.is_empty());
    if let Some(found) = found {
        return Ok(found);
    }
    let looks_glazed =
        Vec::from_iter(regions.all.iter().map(|own| looks_like_panes(source, own, regions.area())));
    let panes = region_names
        .iter()
        .zip(&looks_glazed)
        .filter(|(_, is_glass)| **is_glass)
        .map(|(name, _)| name.as_str());
    if looks_glazed.contains(&true) && looks_glazed.contains(&false) {
        notes.push(format!(
            "taken for glass, as it is flat and pale blue: {}; `--glass NAME` overrules that",
            listed(panes)
        ));
        return Ok(all.partition(|&triangle| looks_glazed[region(triangle)]));
    }
    let advice = format!(
        "name its node, material or region in the `glass` choice (there are: {})",
        source.listed_names(&region_names)
    );
    Err(Error::new(Code::Mesh, format!("no part looks like glass; {advice}")))
}

/// Stylised windows have opaque panes, in the colour of the sky.
fn looks_like_panes(source: &Source, region: &Region, whole_area: f64) -> bool {
    let (shade, mesh) = (region.swatch.shade(), &source.mesh);
    let facing = |&triangle: &u32| area_vector(&mesh.corners(triangle as usize));
    let largest =
        region.triangles.iter().map(facing).max_by(|a, b| a.norm_squared().total_cmp(&b.norm_squared()));
    let normal = largest.and_then(|facing| facing.try_normalize(0.0)).unwrap_or_default();
    let flat_area: f64 = region.triangles.iter().map(|triangle| facing(triangle).dot(&normal).abs()).sum();
    let is_sky = (175.0..235.0).contains(&shade.hue) && shade.saturation > 0.15 && shade.value > 0.6;
    is_sky && flat_area > FLAT_SHARE * region.swatch.area && region.swatch.area > MIN_PANE_SHARE * whole_area
}

fn says_glass(name: &str) -> bool {
    let name = name.to_lowercase();
    let glassy = ["glass", "glaz", "pane"].iter().any(|word| name.replace("panel", "").contains(word));
    glassy && !name.contains("frame")
}
