//! Makes an asset of panes: from an outline, or from the flat glass in a mesh and the frame round it.

mod panes;
mod sheets;

use std::collections::BTreeMap;

use sdf_core::{Result, check};

use panes::{MIN_THICKNESS, bad_pane, find_panes};
use sheets::sheets;

use crate::fit::board_hulls;
use crate::glass::{Corner, FRAMED, FREE, Face, fault_in, loop_area};
use crate::mass::DENSITIES;
use crate::{Asset, AssetData, Collision, Extent, Flat, Mass, Mesh, Outline, Pane, Piece, Point, Solid};

/// That of window glass, in kg/m³.
const GLASS_DENSITY: f64 = 2500.0;

/// A mesh, divided into glass and frame.
#[derive(Clone, Debug)]
pub struct Glazing<'a> {
    /// The whole prop.
    pub mesh: &'a Mesh,
    /// The names of its material slots, with that of broken edges last.
    pub materials: Vec<String>,
    /// The triangles that are glass.
    pub glass: Vec<u32>,
    /// The other triangles, with the volume that they stand for.
    pub frame: Option<(Vec<u32>, Solid)>,
    /// In kg/m³.
    pub density: f32,
}

impl Glazing<'_> {
    /// The asset. Its first pieces are its panes, whole, and its last is the frame if it has one.
    pub fn bake(self) -> Result<Asset> {
        check::within("density", self.density, DENSITIES)?;
        let (mut panes, mut pieces) = (Vec::new(), Vec::new());
        for triangles in sheets(self.mesh, &self.glass) {
            let found =
                find_panes(self.mesh, &triangles, self.density.into(), self.materials.len() as u32 - 1)?;
            for pane in &found {
                let mut piece = pane.whole().ok_or_else(|| bad_pane("is too thin to collide"))?;
                // A sheet that is one pane keeps the artist's own triangles until it cracks.
                if found.len() == 1 {
                    piece.mesh = part_of(self.mesh, &triangles, &piece.mass);
                }
                pieces.push(piece);
            }
            panes.extend(found);
        }
        let mut whole = Solid::default();
        for hull in pieces.iter().flat_map(placed_hulls) {
            whole.append(&hull.to_solid());
        }
        if let Some((triangles, solid)) = &self.frame {
            let mass = solid.mass(self.density.into());
            let hulls = board_hulls(solid)
                .iter()
                .map(|hull| hull.transformed(&[1.0; 3].into(), &-mass.centre()))
                .collect();
            pieces.push(Piece { mesh: part_of(self.mesh, triangles, &mass), hulls, mass, children: 0..0 });
            whole.append(solid);
        }
        let collision = Collision::Hulls(pieces.iter().flat_map(placed_hulls).collect());
        Asset::new(AssetData {
            materials: self.materials,
            intact: self.mesh.clone(),
            collision,
            mass: whole.mass(self.density.into()),
            pieces,
            panes,
            ..AssetData::default()
        })
    }
}

impl Asset {
    /// A pane of 2,500 kg/m³ in the XY plane, framed along `rim`. Lengths are in metres, and loops may run either way.
    ///
    /// Its UVs span its box. Slot 0 is the glass, and slot 1 its edges.
    pub fn pane(rim: &[[f32; 2]], holes: &[Vec<[f32; 2]>], thickness: f32) -> Result<Self> {
        check::within("thickness", f64::from(thickness), MIN_THICKNESS..=1.0)?;
        let ring = |points: &[[f32; 2]], edge: u32| {
            points.iter().try_for_each(|&[x, y]| check::vector("outline", &[x, y, 0.0].into()))?;
            let mut corners =
                Vec::from_iter(points.iter().map(|at| Corner { at: at.map(f64::from).into(), edge }));
            corners.dedup();
            // A loop may be written with its first corner again at the end.
            if corners.len() > 1 && corners.first() == corners.last() {
                corners.pop();
            }
            // The rim must run anticlockwise, and a hole clockwise.
            if (loop_area(&corners) > 0.0) != (edge == FRAMED) {
                corners.reverse();
            }
            Ok(corners)
        };
        let loops = std::iter::once(ring(rim, FRAMED)).chain(holes.iter().map(|hole| ring(hole, FREE)));
        let outline = Outline { loops: loops.collect::<Result<_>>()? };
        if let Some(fault) = fault_in(&outline) {
            return Err(bad_pane(fault.words()));
        }
        let extent = Extent::of(&Vec::from_iter(outline.corners().map(|at| at.push(0.0))));
        let size = extent.size();
        let face = Face {
            slot: 0,
            uvs: [
                Flat::new(-extent.min.x / size.x, extent.max.y / size.y),
                Flat::x() / size.x,
                -Flat::y() / size.y,
            ],
        };
        let pane = Pane {
            origin: Point::zeros(),
            axes: [Point::x(), Point::y()],
            thickness: thickness.into(),
            density: GLASS_DENSITY,
            outline,
            faces: [face; 2],
            edge_slot: 1,
        };
        let piece = pane.whole().ok_or_else(|| bad_pane("is too thin to collide"))?;
        Self::new(AssetData {
            materials: vec!["glass".into(), "interior".into()],
            intact: pane.prism(&pane.outline, &Point::zeros()),
            collision: Collision::Hulls(placed_hulls(&piece).collect()),
            mass: piece.mass,
            pieces: vec![piece],
            panes: vec![pane],
            ..AssetData::default()
        })
    }
}

fn placed_hulls(piece: &Piece) -> impl Iterator<Item = crate::Hull> + '_ {
    piece.hulls.iter().map(|hull| hull.transformed(&[1.0; 3].into(), &piece.mass.centre()))
}

/// These triangles alone, measured from a centre of mass.
fn part_of(mesh: &Mesh, triangles: &[u32], mass: &Mass) -> Mesh {
    let (mut part, mut copied) = (Mesh::default(), BTreeMap::new());
    for &triangle in triangles {
        let corners = mesh.triangles[triangle as usize].map(|index| {
            *copied.entry(index).or_insert_with(|| {
                let mut vertex = mesh.vertex(index);
                vertex.position = (sdf_core::Vec3::from(vertex.position) - mass.centre()).into();
                part.push(vertex)
            })
        });
        part.push_triangle(corners, mesh.slots[triangle as usize]);
    }
    part
}
