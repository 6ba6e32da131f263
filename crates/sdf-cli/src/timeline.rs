//! A run in a few readable lines.

use sdf_core::{BODY_TAG, CHAIN_TAG, FALL_TAG, Hit, Loot, PAWN_TAG, PropId, Rejection, StageChange, json};
use sdf_scene::Report;
use sdf_sim::{BondCause, Bump, CosmeticKind, Event, EventKind, Object, PieceState, PropInfo, SectionId};

use crate::console::counted;
use crate::film::Film;

/// Past these, the middle of the timeline and the end of the list of props are left to `--json`.
const MAX_EVENTS: usize = 40;
const MAX_PROPS: usize = 12;

pub fn describe(film: &Film, report: &Report) -> Vec<String> {
    let mut lines = vec![format!("{:>6} {:>8}  event", "tick", "time")];
    let line = |tick: u64, text: String| format!("{tick:>6} {:>6.2} s  {text}", film.seconds(tick));
    let mut events = Vec::from_iter(
        report
            .gameplay_events()
            // The last piece that comes to rest speaks for them.
            .filter(|event| !matches!(event.kind, EventKind::ChunkSettled { .. }))
            .map(|event| (event.tick, format!("{} {}", film.prop_name(event.id.prop), phrase(event)))),
    );
    // No event tells of an attack that reaches no prop.
    let misses = report
        .attacks
        .iter()
        .filter(|(_, reached)| reached.iter().all(|it| it.touch.object.prop().is_none()));
    events.extend(misses.map(|(tick, _)| (*tick, "an attack reaches no prop".into())));
    events.sort_by_key(|(tick, _)| *tick);
    let last_settled =
        report.debris_events.iter().rfind(|event| matches!(event.kind, CosmeticKind::PieceSettled { .. }));
    if let Some(event) =
        last_settled.filter(|_| report.pieces.iter().all(|piece| piece.state != PieceState::Moving))
    {
        events.insert(
            events.partition_point(|(tick, _)| *tick <= event.tick),
            (event.tick, "the last piece comes to rest".into()),
        );
    }
    lines.extend(events.into_iter().map(|(tick, text)| line(tick, text)));
    if lines.len() > MAX_EVENTS + 1 {
        let skipped = MAX_EVENTS - 9..lines.len() - 9;
        lines.splice(skipped.clone(), [format!("{:17}({} more; --json lists all)", "", skipped.len())]);
    }
    lines.extend([String::new(), format!("After {} ticks:", report.ticks)]);
    lines.extend(
        report
            .props
            .iter()
            .take(MAX_PROPS)
            .map(|prop| format!("  {}: {}", film.prop_name(prop.id), outcome(prop, report))),
    );
    if report.props.len() > MAX_PROPS {
        let broken = report.props.iter().filter(|prop| prop.destroyed).count();
        lines.push(format!(
            "  in all, {} props of which {broken} broken; {}",
            report.props.len(),
            pieces(report, None)
        ));
    }
    lines.push(format!("hash {:016x}  debris hash {:016x}", report.hash, report.debris_hash));
    lines
}

fn phrase(event: &Event) -> String {
    let blow = |hit: &Hit| {
        let causes = [
            (CHAIN_TAG, " from a neighbour"),
            (FALL_TAG, " from the fall"),
            (PAWN_TAG, " from a pawn"),
            (BODY_TAG, " from a collision"),
        ];
        let cause = causes
            .into_iter()
            .find(|(tag, _)| hit.tags.iter().any(|own| own == tag))
            .map_or("", |(_, words)| words);
        format!("a {} hit{cause}", json::name_of(&hit.power).replace('_', " "))
    };
    match &event.kind {
        EventKind::HitAccepted { hit, health_lost, health, .. } if *health_lost > 0.0 => {
            format!(
                "takes {} and loses {} health, leaving {}",
                blow(hit),
                rounded(*health_lost),
                rounded(*health)
            )
        }
        EventKind::HitAccepted { hit, .. } => format!("takes {}", blow(hit)),
        EventKind::HitRejected { reason, hit, .. } => format!("ignores {}: {}", blow(hit), explain(*reason)),
        EventKind::Landed { height_cm, damage, .. } => {
            format!("lands after {height_cm:.0} cm, for {} damage", rounded(*damage))
        }
        EventKind::StageChanged(StageChange { stage, name: Some(name), .. }) => {
            format!("reaches stage {stage} ({name})")
        }
        EventKind::Reaction { applied: true, impulse, .. } => {
            format!("is pushed by {} N·s", rounded(*impulse))
        }
        EventKind::Reaction { .. } => "flinches".into(),
        EventKind::Loot(Loot { actor_class: Some(name), drops, .. }) => {
            format!("drops {} {name}", drops.len())
        }
        EventKind::Loot(loot) => format!("gives loot ({})", json::name_of(&loot.mode)),
        EventKind::StageChanged(StageChange { stage, .. }) => format!("reaches stage {stage}"),
        EventKind::Destroyed { woken: 0, .. } => "breaks".into(),
        EventKind::Destroyed { woken, .. } => {
            format!("breaks, and wakes {woken} {}", if *woken == 1 { "body" } else { "bodies" })
        }
        EventKind::Chipped { pieces, .. } => format!("loses {} more of its pieces", pieces.len()),
        EventKind::BondsBroken { bonds, cause, .. } => format!(
            "loses {} to {}",
            counted(bonds.len(), "bond"),
            match cause {
                BondCause::Hit => "the hit",
                BondCause::Stress => "stress",
                BondCause::Landing => "a landing",
                _ => "the level's going",
            }
        ),
        EventKind::StructureChanged { chunks, loose, .. } => {
            let shed = [(chunks.len(), "chunk"), (loose.len(), "loose piece")];
            let shed =
                shed.into_iter().filter(|(count, _)| *count > 0).map(|(count, name)| counted(count, name));
            format!("sheds {}", Vec::from_iter(shed).join(" and "))
        }
        EventKind::Bumped(Bump { other, speed, is_striker, .. }) => {
            let other = match other {
                own if own.prop() == Some(event.id.prop) => "another part of itself".into(),
                Object::Prop(id) | Object::Section(SectionId { prop: id, .. }) => id.to_string(),
                Object::Body(id) => id.to_string(),
                _ => "the level".into(),
            };
            let verb = if *is_striker { "runs into" } else { "is struck by" };
            format!("{verb} {other} at {speed:.1} m/s")
        }
        EventKind::Unsupported => {
            "is held up by nothing: it touches neither the level nor a structure that does".into()
        }
        EventKind::Loaded => "is loaded from a save".into(),
        EventKind::Reset => "is reset".into(),
        EventKind::PhysicsRefused { status, .. } => format!("cannot simulate: {}", json::name_of(status)),
        EventKind::Lost => "falls out of the world".into(),
        other => format!("{other:?}"),
    }
}

fn explain(reason: Rejection) -> &'static str {
    match reason {
        Rejection::Destroyed => "it is destroyed already",
        Rejection::RepeatedAttack => "that attack has hit it before",
        Rejection::NoGlass => "there is no glass there",
        Rejection::Invulnerable => "it is invulnerable",
        Rejection::Speed => "too slow",
        Rejection::Power => "too weak",
        _ => "it has no pieces to break into, and no fallback",
    }
}

fn outcome(prop: &PropInfo, report: &Report) -> String {
    if prop.structure {
        return pieces(report, Some(prop.id));
    }
    if prop.destroyed {
        return format!("broken; {}", pieces(report, Some(prop.id)));
    }
    // Adding zero turns -0 into 0.
    let [x, y, z] =
        <[f32; 3]>::from(prop.pose.translation.vector).map(|metres| (metres * 100.0).round() / 100.0 + 0.0);
    format!("whole, {} at ({x:.2}, {y:.2}, {z:.2})", if prop.asleep { "at rest" } else { "moving" })
}

fn pieces(report: &Report, prop: Option<PropId>) -> String {
    let counts = [
        (PieceState::Settled, "at rest"),
        (PieceState::Moving, "still live"),
        (PieceState::Attached, "left standing"),
    ];
    let counts = counts.into_iter().filter_map(|(state, words)| {
        let count = report
            .pieces
            .iter()
            .filter(|piece| piece.state == state && prop.is_none_or(|id| id == piece.id.prop))
            .count();
        (count > 0).then(|| format!("{} {words}", counted(count, "piece")))
    });
    Some(Vec::from_iter(counts).join(", ")).filter(|text| !text.is_empty()).unwrap_or("no pieces".into())
}

fn rounded(amount: f32) -> f32 {
    (amount * 10.0).round() / 10.0
}
