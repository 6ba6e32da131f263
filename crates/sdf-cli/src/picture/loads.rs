//! A sheet of a run's structures, coloured by how near each piece is to giving way, with their joints and anchors.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use sdf_author::{Material, Mesh, Source};
use sdf_core::{Pose, Result, Vec3};
use sdf_scene::{Observer, Report, RunOptions};
use sdf_sim::{DebrisMode, Object, PieceSource, PieceState, PropInfo, ShapeDef, World};

use super::look::Look;
use super::render::{Shot, Thing};
use super::sheet;
use super::strip::{COLUMNS, FRAME_SIZE, telling_ticks};
use crate::console::counted;
use crate::film::{Film, Model};
use crate::shapes::outline;

/// Pieces are drawn at this share of their size, so that the marks between them can be seen.
const PIECE_SHARE: f32 = 0.8;
/// A mark is this share of the whole subject's size.
const MARK_SHARE: f32 = 0.009;
/// In linear RGB.
const JOINT_BLUE: Vec3 = Vec3::new(0.0, 0.08, 1.0);
const ANCHOR_BLACK: Vec3 = Vec3::new(0.01, 0.01, 0.01);
const CHUNK_GREY: Vec3 = Vec3::new(0.3, 0.3, 0.3);

/// The structures at one tick.
#[derive(Default)]
struct Survey {
    /// Each with its pose, its scale and its colour.
    pieces: Vec<(Model, Pose, Vec3, Vec3)>,
    /// In the world.
    joints: Vec<Vec3>,
    anchors: Vec<Vec3>,
    /// The highest utilisation.
    peak: f32,
}

/// Solving every tick would take long, so the scene is run again once it is known which ticks are worth showing.
struct Surveyor<'a> {
    film: &'a Film<'a>,
    surveys: BTreeMap<u64, Survey>,
}

impl Observer for Surveyor<'_> {
    fn frame(&mut self, world: &World) {
        if let Some(survey) = self.surveys.get_mut(&world.tick()) {
            world.props().filter(|prop| prop.structure).for_each(|prop| survey.add(self.film, world, &prop));
        }
    }
}

impl Survey {
    fn add(&mut self, film: &Film, world: &World, prop: &PropInfo) {
        let mut worst = BTreeMap::<u32, f32>::new();
        for load in world.bond_loads(prop.id).ok().flatten().into_iter().flatten() {
            let at = prop.pose.transform_point(&load.centre.into()).coords;
            let own = if load.other.is_some() { &load.pieces[..1] } else { &load.pieces[..] };
            for &piece in own {
                let known = worst.entry(piece).or_default();
                *known = known.max(load.utilisation);
            }
            self.peak = self.peak.max(load.utilisation);
            match load.other {
                // Both of its props list a joint.
                Some(other) => self.joints.extend((other > prop.id).then_some(at)),
                None => self.anchors.extend((load.pieces[0] == load.pieces[1]).then_some(at)),
            }
        }
        for piece in world.pieces_of(prop.id) {
            let PieceSource::Baked { asset, index } = piece.source else { continue };
            let colour = match piece.state {
                PieceState::Attached => heat(worst.get(&index).copied().unwrap_or(0.0)),
                _ => CHUNK_GREY,
            };
            self.pieces.push((film.piece_model(asset, index), piece.pose, piece.scale * PIECE_SHARE, colour));
        }
    }
}

/// From green through yellow, at a quarter of what a bond bears, to red at all of it.
fn heat(utilisation: f32) -> Vec3 {
    let share = utilisation.clamp(0.0, 1.0).sqrt();
    Vec3::new((2.0 * share).min(1.0), (2.0 - 2.0 * share).min(1.0), 0.1).map(|part| 0.8 * part * part)
}

/// The sheet as a PNG file.
pub fn loads(film: &Film, report: &Report) -> Result<Vec<u8>> {
    let surveys = telling_ticks(film, report).into_iter().map(|tick| (tick, Survey::default())).collect();
    let mut surveyor = Surveyor { film, surveys };
    let options =
        RunOptions { ticks: Some(report.ticks), debris: Some(DebrisMode::Off), ..RunOptions::default() };
    film.scene.run(&options, &mut surveyor)?;

    let mut cube = Mesh::default();
    (cube.positions, cube.triangles) = outline(&ShapeDef::Box(Vec3::repeat(1.0)));
    let cube = Source::from_mesh(cube, vec![Material::plain("mark", [1.0; 4])])?;
    let structures =
        BTreeSet::from_iter(report.props.iter().filter(|prop| prop.structure).map(|prop| prop.id));
    // Debris weighs on nothing, and would hide what does.
    let others = Vec::from_iter(film.tracks.iter().filter_map(|track| {
        let is_shown = !matches!(track.object, Object::Piece(_))
            && track.object.prop().is_none_or(|prop| !structures.contains(&prop));
        is_shown.then(|| (track, Look::all(film.model(track.model).1)))
    }));
    let centres = surveyor
        .surveys
        .values()
        .flat_map(|survey| &survey.pieces)
        .filter(|(.., colour)| *colour != CHUNK_GREY);
    let bounds = sdf_core::Bounds::of(centres.map(|(_, pose, ..)| pose.translation.vector));
    let subject = Vec::from_iter(bounds.into_iter().flat_map(|bounds| bounds.grown(0.5).corners()));
    let mark_size = Vec3::repeat(bounds.map_or(1.0, |bounds| bounds.size().norm()) * MARK_SHARE);
    let shot = Shot::framing(&subject, Vec3::new(0.9, 0.62, 1.0), FRAME_SIZE);

    let frames = surveyor.surveys.par_iter().map(|(&tick, survey)| {
        let tints =
            survey.pieces.iter().map(|&(model, .., colour)| Look::plain(colour, film.model(model).1.len()));
        let (tints, mark_looks) =
            (Vec::from_iter(tints), [JOINT_BLUE, ANCHOR_BLACK].map(|own| Look::plain(own, 1)));
        let pieces = survey.pieces.iter().zip(&tints);
        let pieces = pieces.map(|(&(model, pose, scale, _), looks)| Thing {
            mesh: film.model(model).0,
            looks,
            pose,
            scale,
            tiled: false,
        });
        let marks =
            [&survey.joints, &survey.anchors].into_iter().zip(&mark_looks).flat_map(|(points, looks)| {
                points.iter().map(|&at| Thing {
                    mesh: cube.mesh(),
                    looks,
                    pose: at.into(),
                    scale: mark_size,
                    tiled: false,
                })
            });
        let others = others.iter().filter_map(|(track, looks)| {
            let (mesh, tiled) = (film.model(track.model).0, matches!(track.object, Object::Level(_)));
            Some(Thing { mesh, looks, pose: track.pose_at(tick)?, scale: track.scale, tiled })
        });
        // Past the limit the figure is that of some sliver, and says nothing.
        let peak =
            if survey.peak > 1.0 { "overload".into() } else { format!("peak {:.0}%", 100.0 * survey.peak) };
        let caption = format!(
            "tick {tick}: {peak}, {} (blue), {} (black)",
            counted(survey.joints.len(), "joint"),
            counted(survey.anchors.len(), "anchor")
        );
        (shot.render(&Vec::from_iter(pieces.chain(marks).chain(others))), caption)
    });
    Ok(sheet::png(&sheet::grid(&frames.collect::<Vec<_>>(), COLUMNS as u32)))
}
