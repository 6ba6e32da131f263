//! Reports and outcomes, in words and in JSON.

use std::collections::BTreeSet;
use std::path::Path;

use sdf_author::{Action, Baked, CollisionKind, DriftReport, Outcome, fields_of};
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
        let decimals = if mass < 10.0 { 3 } else { 1 };
        facts.push(format!("{}, {triangles} triangles, {mass:.decimals$} kg", counted(pieces, "piece")));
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

fn under(heading: String, lines: Vec<String>) -> Vec<String> {
    [heading].into_iter().chain(lines.iter().map(|line| format!("  {line}"))).collect()
}

#[derive(Serialize)]
struct Figures<'a> {
    pieces: usize,
    bonds: usize,
    triangles: usize,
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
        Self {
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

    fn collision_in_words(&self) -> String {
        let hulls = counted(self.hulls, "hull");
        match self.collision {
            CollisionKind::Authored => format!("{hulls} from the source"),
            CollisionKind::Dop26 => "one 26-DOP".into(),
            CollisionKind::Round => format!("a round shape of {hulls}"),
            CollisionKind::Triangles => "its triangles".into(),
            _ => format!("{hulls} fitted to its shape"),
        }
    }
}
