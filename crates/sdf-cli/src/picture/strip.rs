//! The strip of a run: frames round what happened, then close-ups of how things ended.

use std::collections::BTreeMap;

use rayon::prelude::*;
use sdf_core::{Bounds, PropId, Vec3};
use sdf_scene::Report;
use sdf_sim::{EventKind, Object, PieceState};

use super::look::Look;
use super::render::{Shot, Thing};
use super::sheet;
use crate::film::{Film, Track};

pub(super) const FRAME_SIZE: [u32; 2] = [560, 420];
pub(super) const COLUMNS: usize = 3;
const OVERVIEWS: usize = 6;
/// Seconds after a break at which it is most telling.
const AFTER_BREAK: [f32; 3] = [0.1, 0.3, 0.6];
/// A collapse that takes this many seconds is shown by the clock, and not by its first breaks.
const LONG_FALL: f32 = 0.8;
/// The share of loose pieces that a frame must show. The rest have flown too far to be worth the room.
const PIECES_SHOWN: f32 = 0.85;
/// Frames are at least this many seconds apart, or they would look alike.
const MIN_INTERVAL: f32 = 0.08;

/// One frame to draw.
struct Frame {
    tick: u64,
    /// The one prop to show, for a close-up.
    alone: Option<PropId>,
    shot: Shot,
    caption: String,
}

/// The strip as a PNG file.
pub fn strip(film: &Film, report: &Report) -> Vec<u8> {
    let mut looks = BTreeMap::new();
    for (_, materials, palette) in film.tracks.iter().map(|track| film.model(track.model)) {
        looks.entry(palette).or_insert_with(|| Look::all(materials));
    }
    let thing = |track: &Track, tick: u64| {
        let (mesh, _, palette) = film.model(track.model);
        let tiled = matches!(track.object, Object::Level(_));
        Some(Thing { mesh, looks: &looks[&palette], pose: track.pose_at(tick)?, scale: track.scale, tiled })
    };
    let subject = |tick: u64, prop: Option<PropId>| {
        let tracks = film.tracks.iter().filter(|track| {
            !matches!(track.object, Object::Level(_)) && prop.is_none_or(|id| owner(track) == Some(id))
        });
        let boxes =
            tracks.filter_map(|track| Some((track.object, Bounds::of(thing(track, tick)?.corners())?)));
        without_strays(boxes.collect())
    };
    let last = report.ticks;
    let mut overall = subject(0, None);
    // What fell out of the world would shrink the rest to a dot.
    let nearby =
        Bounds::of(overall.iter().copied()).map(|start| start.grown(5.0 + 3.0 * start.size().norm()));
    overall.extend(
        subject(last, None)
            .into_iter()
            .filter(|&min| nearby.is_none_or(|nearby| nearby.contains(&Bounds { min, max: min }))),
    );

    let overview = |tick: u64| Frame {
        tick,
        alone: None,
        shot: Shot::framing(&overall, Vec3::new(0.9, 0.62, 1.0), FRAME_SIZE),
        caption: caption(film, report, tick),
    };
    let mut shots = Vec::from_iter(telling_ticks(film, report).into_iter().map(overview));
    let mut props = Vec::from_iter(&report.props);
    props.sort_by_key(|prop| !prop.destroyed);
    props.truncate(COLUMNS);
    for prop in props {
        let stands = |track: &&Track| {
            report.pieces.iter().any(|piece| {
                piece.state == PieceState::Attached
                    && piece.id.prop == prop.id
                    && track.object == Object::Piece(piece.id)
            })
        };
        let standing = Vec::from_iter(
            film.tracks
                .iter()
                .filter(stands)
                .filter_map(|track| thing(track, last))
                .flat_map(|thing| Vec::from_iter(thing.corners())),
        );
        // Eight corners a piece. A stump would be lost in its own rubble.
        if standing.len() > 8 * report.pieces.iter().filter(|piece| piece.id.prop == prop.id).count() / 5 {
            let shot = Shot::framing(
                &standing,
                prop.pose.rotation * Vec3::new(0.2, 0.0, 1.0) + Vec3::new(0.0, 0.25, 0.0),
                FRAME_SIZE,
            );
            let caption = format!("at the end: what stands of {}", film.prop_name(prop.id));
            shots.push(Frame { tick: last, alone: Some(prop.id), shot, caption });
        }
        let close = subject(last, Some(prop.id));
        let (state, height) = if prop.structure {
            ("from above", 1.5)
        } else if prop.destroyed {
            ("broken", 1.5)
        } else {
            ("whole", 0.6)
        };
        let shot = Shot::framing(&close, Vec3::new(0.7, height, 1.0), FRAME_SIZE);
        if !close.is_empty() {
            let caption = format!("at the end: {}, {state} (shown alone)", film.prop_name(prop.id));
            shots.push(Frame { tick: last, alone: Some(prop.id), shot, caption });
        }
    }
    let frames = shots.into_par_iter().map(|Frame { tick, alone, shot, caption }| {
        let shown = film.tracks.iter().filter(|track| {
            alone.is_none() || alone == owner(track) || matches!(track.object, Object::Level(_))
        });
        (shot.render(&Vec::from_iter(shown.filter_map(|track| thing(track, tick)))), caption)
    });
    sheet::png(&sheet::grid(&frames.collect::<Vec<_>>(), COLUMNS as u32))
}

fn owner(track: &Track) -> Option<PropId> {
    match track.object {
        Object::Prop(prop) => Some(prop),
        Object::Piece(piece) => Some(piece.prop),
        _ => None,
    }
}

/// The corners of all but the farthest pieces.
fn without_strays(boxes: Vec<(Object, Bounds)>) -> Vec<Vec3> {
    let (mut pieces, others): (Vec<_>, Vec<_>) =
        boxes.into_iter().partition(|(object, _)| matches!(object, Object::Piece(_)));
    let middle = pieces.iter().map(|(_, bounds)| bounds.centre()).sum::<Vec3>() / pieces.len().max(1) as f32;
    pieces.sort_by(|a, b| (a.1.centre() - middle).norm().total_cmp(&(b.1.centre() - middle).norm()));
    pieces.truncate((pieces.len() as f32 * PIECES_SHOWN).ceil() as usize);
    pieces.iter().chain(&others).flat_map(|(_, bounds)| bounds.corners()).collect()
}

/// The start, the end, moments just after breaks, and even steps to make up the number.
pub(super) fn telling_ticks(film: &Film, report: &Report) -> Vec<u64> {
    let rate = film.scene.settings.tick_rate as f32;
    let breaks = report.gameplay_events().filter(|event| {
        matches!(
            event.kind,
            EventKind::Destroyed { .. } | EventKind::Chipped { .. } | EventKind::StructureChanged { .. }
        )
    });
    let after_breaks = AFTER_BREAK
        .into_iter()
        .flat_map(|seconds| breaks.clone().map(move |event| event.tick + (seconds * rate) as u64));
    // A building takes seconds to fall, and breaks all the way. It is shown at even steps through most of that.
    let falls = breaks.clone().filter(|event| matches!(event.kind, EventKind::StructureChanged { .. }));
    let falls = Vec::from_iter(falls.map(|event| event.tick));
    let span = falls.first().map(|&first| (first, falls[falls.len() * 9 / 10] - first));
    let span = span.filter(|(_, ticks)| *ticks as f32 >= LONG_FALL * rate);
    let parts = OVERVIEWS as u64 - 2;
    let through_fall =
        span.into_iter().flat_map(|(first, ticks)| (1..=parts).map(move |part| first + ticks * part / parts));
    let steps = OVERVIEWS as u64 - 1;
    let mut ticks = Vec::new();
    for tick in [0, report.ticks]
        .into_iter()
        .chain(through_fall)
        .chain(after_breaks)
        .chain((1..steps).map(|step| report.ticks * step / steps))
    {
        let apart = |other: &u64| {
            tick.abs_diff(*other) as f32 >= MIN_INTERVAL * rate || (tick == report.ticks && tick != *other)
        };
        if ticks.len() < OVERVIEWS && tick <= report.ticks && ticks.iter().all(apart) {
            ticks.push(tick);
        }
    }
    ticks.sort_unstable();
    ticks
}

fn caption(film: &Film, report: &Report, tick: u64) -> String {
    let recent = |at: u64| at <= tick && film.seconds(tick - at) < 1.5 * AFTER_BREAK[0];
    let broke = report
        .gameplay_events()
        .find(|event| matches!(event.kind, EventKind::Destroyed { .. }) && recent(event.tick));
    let news = broke.map_or_else(String::new, |event| format!("  {} breaks", film.prop_name(event.id.prop)));
    format!("{:.2} s (tick {tick}){news}", film.seconds(tick))
}
