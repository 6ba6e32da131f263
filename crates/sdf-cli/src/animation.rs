//! A run as an animated GLB.

use std::collections::BTreeMap;

use sdf_author::{GlbWriter, Keyframe};
use sdf_core::Pose;
use sdf_sim::Object;

use crate::film::{Film, Track};
use crate::outputs::ANIMATION_MARK;

pub fn glb(film: &Film) -> Vec<u8> {
    let mut writer = GlbWriter::default();
    let (mut palettes, mut meshes) = (BTreeMap::new(), BTreeMap::new());
    for track in &film.tracks {
        let (mesh, materials, palette) = film.model(track.model);
        let first_material = *palettes.entry(palette).or_insert_with(|| writer.add_materials(materials));
        let name = match track.object {
            Object::Prop(prop) => film.prop_name(prop),
            Object::Piece(piece) => format!("{} piece {}", film.prop_name(piece.prop), piece.index),
            Object::Body(body) => body.to_string(),
            _ => "level".into(),
        };
        if let Some(mesh) =
            *meshes.entry(track.model).or_insert_with(|| writer.add_mesh(mesh, first_material))
        {
            writer.add_node(&name, mesh, track.scale, &keyframes(film, track));
        }
    }
    // The mark that lets a later run replace it.
    writer.finish_with_extras(Some(serde_json::json!({ ANIMATION_MARK: true })))
}

fn keyframes(film: &Film, track: &Track) -> Vec<Keyframe> {
    let key = |tick: u64, pose: Pose, visible: bool| Keyframe { time: film.seconds(tick), pose, visible };
    let (born, first) = track.poses[0];
    let mut keys = Vec::from_iter((born > 0).then(|| key(0, first, false)));
    let mut previous = (born, first);
    for &(tick, pose) in &track.poses {
        // Holds a resting pose until the tick before the next move.
        if tick > previous.0 + 1 {
            keys.push(key(tick - 1, previous.1, true));
        }
        keys.push(key(tick, pose, true));
        previous = (tick, pose);
    }
    keys.extend(track.gone.map(|gone| key(gone, previous.1, false)));
    keys
}
