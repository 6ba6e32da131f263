//! Turns the triangles that an artist exported into a solid, without remeshing them.
//!
//! What counts as inside is the generalized winding number of the source (Jacobson, Kavan and Sorkine-Hornung, 2013).

mod holes;
mod interior;
mod leaks;
mod lids;
mod parts;
mod peel;
mod report;
mod seams;
mod sheets;
mod survey;
mod visible;
mod weld;
mod winding;

use sdf_core::{Code, Error, Result};
use sdf_fracture::{Mesh, Origin, Point, Solid, area_vector, map_each};

pub(crate) use peel::peel;
pub use report::RepairReport;

use parts::{Reading, Surface};
use survey::Survey;

use crate::PartKind;

/// How thick a sheet is made, as a share of the prop's diagonal: enough to cut, too little to see.
const SHEET_THICKNESS: f64 = 0.0015;

pub(crate) struct Repaired {
    pub(crate) solid: Solid,
    /// The solids whose union it is; none if they were not asked for, or it has modelled cavities.
    pub(crate) parts: Vec<Solid>,
    pub(crate) report: RepairReport,
}

/// What the rest of the bake asks of repair.
pub(crate) struct Wishes<'a> {
    /// The override for the part that a source triangle is in.
    pub(crate) kind_of: &'a (dyn Fn(u32) -> Option<PartKind> + Sync),
    /// What hollowing will leave, in metres.
    pub(crate) wall: Option<f64>,
    /// Whether the parts are wanted as well as their union.
    pub(crate) parts: bool,
}

/// Repairs these triangles of the mesh.
pub(crate) fn repair(mesh: &Mesh, triangles: &[u32], wishes: &Wishes) -> Result<Repaired> {
    let Wishes { kind_of, wall, .. } = *wishes;
    let mut report = RepairReport::default();
    // First make the triangles into connected surfaces that each face one way.
    let mut soup = weld::weld(mesh, triangles, &mut report);
    let size = soup.extent().diagonal();
    if !soup.faces().any(|corners| area_vector(&corners).norm() > 0.0) {
        return Err(Error::new(Code::Mesh, "the mesh has no triangle with an area"));
    }
    seams::close_seams(&mut soup, size, &mut report);
    let surfaces = parts::split_and_orient(&mut soup, &mut report);
    let surfaces = Vec::from_iter(surfaces.into_iter().map(|surface| {
        let kind = surface.origins.iter().filter_map(Origin::skin).find_map(kind_of);
        (surface, kind)
    }));
    report.parts = surfaces.len() as u32;

    // Then decide what each surface stands for, give it a volume, and unite those.
    let survey = Survey::new(&soup, SHEET_THICKNESS * size);
    let readings = read_surfaces(&surfaces, &survey);
    let Shells { lumps, mut sheets, cavities, openings } =
        build_shells(&surfaces, readings, &survey, wall, &mut report);
    let tangled =
        || Error::new(Code::Mesh, "the mesh's parts could not be united; check it for very thin slivers");
    let all = [&lumps[..], &sheets].concat();
    let mut solid = if cavities.is_empty() { Solid::union(&all) } else { with_cavities(&all, &cavities) }
        .ok_or_else(tangled)?;
    // Open parts may enclose a space together that none of them encloses alone.
    if !openings.is_empty() && surfaces.iter().all(|(_, kind)| *kind != Some(PartKind::Shell)) {
        let mut fillings = interior::fill_cavities(&mut solid, &survey);
        // A prop that is to be hollow may keep the gaps between its lumps.
        if (wall.is_none() || !sheets.is_empty())
            && let Some(cores) = Solid::union(&leaks::fillings(&solid, &survey, openings, wall))
            && !cores.triangles.is_empty()
            && let Some(filled) = Solid::union(&[solid.clone(), cores.clone()])
        {
            solid = filled;
            fillings.extend(cores.islands());
            fillings.extend(interior::fill_cavities(&mut solid, &survey));
        }
        report.interiors_filled = fillings.len() as u32;
        if wishes.parts && !fillings.is_empty() {
            // A filling is one part with the sheets round it.
            sheets.extend(fillings);
            sheets = Solid::union(&sheets).map_or(sheets, |united| united.islands());
        }
    }
    if solid.volume() <= 0.0 {
        return Err(Error::new(Code::Mesh, "the mesh encloses no volume, and could not be thickened"));
    }
    let parts = if wishes.parts && cavities.is_empty() { [lumps, sheets].concat() } else { Vec::new() };
    Ok(Repaired { solid, parts, report })
}

fn read_surfaces(surfaces: &[Surface], survey: &Survey) -> Vec<Reading> {
    let winding = |point: &Point| survey.field().winding_number(point);
    let mut readings =
        map_each(surfaces, |(surface, kind)| parts::read(surface, kind.as_ref(), &winding, survey.thickness));
    lids::spare_skin(surfaces, &mut readings, survey);
    readings
}

#[derive(Default)]
struct Shells {
    lumps: Vec<Solid>,
    sheets: Vec<Solid>,
    cavities: Vec<Solid>,
    /// The triangles whose winding number is what the source's has over that of the closed lumps.
    openings: Vec<[Point; 3]>,
}

fn build_shells(
    surfaces: &[Surface],
    readings: Vec<Reading>,
    survey: &Survey,
    wall: Option<f64>,
    report: &mut RepairReport,
) -> Shells {
    let (mut shells, mut thin) = (Shells::default(), Vec::new());
    for (reading, whole @ (surface, _)) in readings.into_iter().zip(surfaces) {
        match reading {
            Reading::Lump { solid, lids, holes, flipped } => {
                report.holes_closed += holes;
                report.triangles_flipped += if flipped { surface.triangles.len() as u32 } else { 0 };
                shells.openings.extend(lids.into_iter().map(|[a, b, c]| [a, c, b]));
                shells.lumps.push(solid);
            }
            Reading::Sheet => {
                shells.openings.extend(surface.faces());
                thin.push(whole);
            }
            Reading::Cavity(solid) => shells.cavities.push(solid),
        }
    }
    shells.sheets = map_each(&thin, |(surface, kind)| {
        let is_wall =
            |&wall: &f64| *kind == Some(PartKind::Shell) || sheets::has_room_behind(surface, wall, survey);
        sheets::thicken(surface, wall.filter(is_wall).unwrap_or(survey.thickness))
    });
    let kept = Vec::from_iter(shells.lumps.iter().chain(&shells.sheets).chain(&shells.cavities));
    let fins = sheets::stray_fins(survey.soup, &kept, survey.thickness);
    report.sheets_thickened = (thin.len() + fins.len()) as u32;
    shells.sheets.extend(fins);
    shells.sheets.retain(|sheet| !sheet.triangles.is_empty());
    shells
}

/// Adds up windings, so that a part inside a cavity survives it.
fn with_cavities(lumps: &[Solid], cavities: &[Solid]) -> Option<Solid> {
    let mut all = Solid::default();
    for shell in lumps.iter().chain(cavities) {
        all.append(shell);
    }
    all.untangled()
}
