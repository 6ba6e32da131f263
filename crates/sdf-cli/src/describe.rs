//! Reports and outcomes, in words and in JSON.

use std::collections::BTreeSet;
use std::path::Path;

use sdf_author::{Action, Baked, CollisionKind, DriftReport, Outcome, PartReport, RegionReport, fields_of};
use sdf_core::json::name_of;
use sdf_sim::Collision;
use serde::Serialize;
use serde_json::json;

use crate::batch::Entry;
use crate::console::counted;

pub fn report(folder: &Path, report: DriftReport) -> Entry {
    let state = match (report.valid, report.has_drift) {
        (false, _) => "invalid",
        (true, true) => "drifted",
        (true, false) => "current",
    };
    let prospect = match (report.has_drift, report.can_regenerate, report.needs_second_consent) {
        (false, ..) => "",
        (true, false, _) => "; it cannot be regenerated as it is",
        (true, true, true) => "; it has hand edits, so regenerating needs a second consent",
        (true, true, false) => "; it can be regenerated",
    };
    let mut lines = vec![format!("{}: {state}{prospect}", folder.display())];
    for drift in &report.drift {
        let (severity, kind) = (name_of(&drift.severity), name_of(&drift.kind));
        lines.push(format!("  {severity}: {kind}: {}: {}", drift.asset.display(), drift.explanation));
        lines.push(format!("    {}", drift.suggested_action));
    }
    Entry {
        state: state.into(),
        is_problem: report.has_drift,
        lines,
        json: fields_of(&report),
        warnings: report.warnings,
    }
}

pub fn backups(folder: &Path, names: Vec<String>) -> Entry {
    let listed = if names.is_empty() { vec!["no backups".into()] } else { names.clone() };
    Entry {
        state: "listed".into(),
        is_problem: false,
        lines: under(format!("{}:", folder.display()), listed),
        json: fields_of(&json!({ "backups": names })),
        warnings: Vec::new(),
    }
}

/// `heading` names the setup.
pub fn entry_of(heading: &str, outcome: Outcome, dry_run: bool) -> Entry {
    let state = name_of(&outcome.action);
    let acts = !matches!(outcome.action, Action::Current | Action::LeftStatic);
    let mut facts =
        vec![format!("{}{}", if dry_run && acts { "would be " } else { "" }, state.replace('_', " "))];
    let mut lines = Vec::new();
    let mut json = fields_of(&json!({
        "action": outcome.action,
        "drift": outcome.drift,
        "written": outcome.written,
        "removed": outcome.removed,
        "backup": outcome.backup.as_ref().map(|backup| backup.to_string_lossy()),
        "notes": outcome.notes,
    }));
    if let Some(baked) = &outcome.baked {
        let figures = Figures::of(baked);
        let Figures { pieces, triangles, mass, .. } = figures;
        facts.push(format!("{}, {triangles} triangles, {}", counted(pieces, "piece"), in_kg(mass)));
        lines.push(figures.sizes_in_words());
        lines.extend(parts_in_words(baked));
        let changes =
            [baked.repairs.changes(), Vec::from_iter(baked.hollowed.then(|| "hollowed".into()))].concat();
        if !changes.is_empty() {
            lines.push(changes.join(", "));
        }
        lines.push(format!("collides as {}", figures.collision_in_words()));
        json.extend(fields_of(&figures));
    }
    lines.extend(outcome.notes);
    let kinds = Vec::from_iter(BTreeSet::from_iter(outcome.drift.iter().map(|drift| name_of(&drift.kind))));
    let written = if outcome.action == Action::Baked { Vec::new() } else { outcome.written };
    let backup = Vec::from_iter(outcome.backup.map(|backup| backup.display().to_string()));
    for (label, names) in
        [("drift found", kinds), ("wrote", written), ("removed", outcome.removed), ("backup", backup)]
    {
        if !names.is_empty() {
            lines.push(format!("{label}: {}", names.join(", ")));
        }
    }
    let lines = under(format!("{heading}: {}", facts.join(", ")), lines);
    Entry { state, is_problem: false, lines, warnings: outcome.warnings, json }
}

fn in_kg(mass: f32) -> String {
    format!("{mass:.0$} kg", if mass < 10.0 { 3 } else { 1 })
}

/// The regions by which parts can be named, and what each part was taken for.
fn parts_in_words(baked: &Baked) -> Vec<String> {
    let region = |region: &RegionReport| {
        format!(
            "{} ({} {:.0}%)",
            region.name,
            format!("{} {}", region.material, region.colour).trim_start(),
            region.share * 100.0
        )
    };
    let mut lines = Vec::new();
    if baked.regions.len() > 1 {
        lines.push(format!("regions: {}", Vec::from_iter(baked.regions.iter().map(region)).join(", ")));
    }
    for part in baked.parts.iter().filter(|_| baked.parts.len() > 1) {
        let guess = if part.guess_reasons.is_empty() {
            String::new()
        } else {
            let is_guessed = |name: &String| baked.regions.iter().any(|region| region.name == *name);
            let extent = if part.names.iter().all(is_guessed) { "" } else { "partly " };
            format!("; {extent}a guess, since {}", part.guess_reasons.join(" and "))
        };
        lines.push(format!(
            "{}: {}, {}, of {}{guess}",
            part.rule,
            counted(part.pieces as usize, "piece"),
            in_kg(part.mass),
            part.names.join(", ")
        ));
    }
    if let Some(part) = baked.parts.iter().find(|part| !part.guess_reasons.is_empty()) {
        lines.push(format!(
            "to overrule a guess, give it a preset, `whole` or `discard`: `--part {}={}`",
            part.names[0], baked.parts[0].rule
        ));
    }
    lines
}

fn under(heading: String, lines: Vec<String>) -> Vec<String> {
    [heading].into_iter().chain(lines.iter().map(|line| format!("  {line}"))).collect()
}

#[derive(Serialize)]
struct Figures<'a> {
    pieces: usize,
    bonds: usize,
    triangles: usize,
    source_triangles: usize,
    /// Of the prop's box, in metres.
    size: [f32; 3],
    /// The longest side of the smallest, the middle and the largest piece, in metres.
    piece_sizes: [f32; 3],
    regions: &'a [RegionReport],
    parts: &'a [PartReport],
    /// In kg.
    mass: f32,
    hollowed: bool,
    collision: CollisionKind,
    /// Of the intact prop.
    hulls: usize,
    repairs: &'a sdf_author::RepairReport,
}

impl<'a> Figures<'a> {
    fn of(baked: &'a Baked) -> Self {
        let asset = &baked.asset;
        let size_of = |mesh: &sdf_author::Mesh| mesh.bounds().map(|bounds| bounds.size()).unwrap_or_default();
        let mut lengths = Vec::from_iter(asset.pieces.iter().map(|piece| size_of(&piece.mesh).max()));
        lengths.sort_by(f32::total_cmp);
        Self {
            source_triangles: asset.intact.triangles.len(),
            size: size_of(&asset.intact).into(),
            piece_sizes: [lengths.first(), lengths.get(lengths.len() / 2), lengths.last()]
                .map(|length| length.copied().unwrap_or(0.0)),
            regions: &baked.regions,
            parts: &baked.parts,
            pieces: asset.pieces.len(),
            bonds: asset.bonds.len(),
            triangles: asset.pieces.iter().map(|piece| piece.mesh.triangles.len()).sum(),
            mass: asset.mass.kg(),
            hollowed: baked.hollowed,
            collision: baked.collision,
            hulls: if let Collision::Hulls(hulls) = &asset.collision { hulls.len() } else { 0 },
            repairs: &baked.repairs,
        }
    }

    fn sizes_in_words(&self) -> String {
        let decimals = if self.size.iter().all(|&side| side < 0.3) { 3 } else { 2 };
        let [[x, y, z], [least, middle, most]] =
            [self.size, self.piece_sizes].map(|sizes| sizes.map(|size| format!("{size:.decimals$}")));
        format!(
            "{x} x {y} x {z} m in {} triangles; pieces {least} to {most} m long, half under {middle}",
            self.source_triangles
        )
    }

    fn collision_in_words(&self) -> String {
        let hulls = counted(self.hulls, "hull");
        match self.collision {
            CollisionKind::Authored => format!("{hulls} from the source"),
            CollisionKind::Hull => "one 26-DOP".into(),
            CollisionKind::Round => format!("a round shape of {hulls}"),
            CollisionKind::Mesh => "its triangles".into(),
            _ => format!("{hulls} fitted to its shape"),
        }
    }
}
