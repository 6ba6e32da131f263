//! The ways in which a setup can differ from what its manifest recorded.

use std::path::{Path, PathBuf};

use sdf_core::{Code, Error, Result};
use serde::{Serialize, Serializer};

/// What differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DriftKind {
    /// The manifest has no fingerprints.
    LegacyManifest,
    /// The mesh, or a buffer, material library or texture that it uses.
    SourceChanged,
    /// The preset.
    PresetChanged,
    /// The texture of the inner faces.
    InteriorMaterialChanged,
    /// The choices, profile values or physics mode in the manifest itself.
    ChoicesChanged,
    /// `fragments.glb`.
    GeometryCollectionChanged,
    /// `profile.json`.
    RuntimeProfileChanged,
    /// `asset.sdf`.
    DestructibleActorChanged,
    /// `simulation.glb`.
    SimulationHullChanged,
    /// An output is gone.
    OutputMissing,
    /// An output belongs to another setup, or its path names a file that has another use.
    ReferenceMismatch,
    /// An editor has unsaved changes to an input or an output.
    UnsavedChanges,
}

/// How much a drift matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// The setup works, but is not what a bake would make now.
    Warning,
    /// The setup cannot be loaded, trusted or rebuilt as it is.
    Error,
}

/// What a drift means for regeneration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    /// Regenerating puts it right.
    Outdated,
    /// Regenerating would replace somebody's work.
    Edit,
    /// The bake would fail, unless it is given another input.
    BadInput,
    /// Regenerating is refused with this code.
    Blocks(Code),
}

/// One difference between a setup and its manifest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Drift {
    /// What differs.
    pub kind: DriftKind,
    /// How much it matters.
    pub severity: Severity,
    /// The file, or the name of a built-in preset.
    #[serde(serialize_with = "as_text")]
    pub asset: PathBuf,
    /// What is the matter with it.
    pub explanation: String,
    /// What to do about it.
    pub suggested_action: String,
    #[serde(skip)]
    pub(super) effect: Effect,
}

fn as_text<S: Serializer>(path: &Path, out: S) -> std::result::Result<S::Ok, S::Error> {
    out.collect_str(&path.display())
}

impl Drift {
    pub(super) fn new(
        kind: DriftKind,
        effect: Effect,
        asset: &Path,
        explanation: &str,
        action: &str,
    ) -> Self {
        let is_mild =
            matches!(effect, Effect::Outdated | Effect::Edit | Effect::Blocks(Code::LegacyManifest));
        Self {
            kind,
            severity: if is_mild { Severity::Warning } else { Severity::Error },
            asset: asset.to_owned(),
            explanation: explanation.into(),
            suggested_action: action.into(),
            effect,
        }
    }

    pub(super) fn severe(self) -> Self {
        Self { severity: Severity::Error, ..self }
    }

    pub(super) fn to_error(&self, code: Code) -> Error {
        Error::new(code, format!("{}; {}", self.explanation, self.suggested_action))
            .in_file(self.asset.display())
    }
}

/// Refuses with the first of `codes` that some drift blocks with.
pub(super) fn refuse_blocked(drift: &[Drift], codes: &[Code]) -> Result<()> {
    let blocker = |code: &Code| {
        drift.iter().find(|drift| drift.effect == Effect::Blocks(*code)).map(|drift| drift.to_error(*code))
    };
    codes.iter().find_map(blocker).map_or(Ok(()), Err)
}

/// What [`SetupFolder::validate`](crate::SetupFolder::validate) found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DriftReport {
    /// No drift is an error.
    pub valid: bool,
    /// There is some drift.
    pub has_drift: bool,
    /// An output was changed by something other than SDF.
    pub manual_output_changes: bool,
    /// Nothing that validation can see stands in the way of regenerating, given the consents.
    pub can_regenerate: bool,
    /// Regenerating also needs [`SetupRequest::replace_edits`](crate::SetupRequest::replace_edits).
    pub needs_second_consent: bool,
    /// Every difference: the manifest's, the inputs', the outputs', then unsaved changes.
    pub drift: Vec<Drift>,
    /// What is not drift but worth knowing, a sentence each.
    pub warnings: Vec<String>,
}

impl DriftReport {
    pub(super) fn new(drift: Vec<Drift>, warnings: Vec<String>) -> Self {
        let edited = drift.iter().any(|drift| drift.effect == Effect::Edit);
        Self {
            valid: drift.iter().all(|drift| drift.severity != Severity::Error),
            has_drift: !drift.is_empty(),
            manual_output_changes: edited,
            can_regenerate: drift.iter().all(|drift| matches!(drift.effect, Effect::Outdated | Effect::Edit)),
            needs_second_consent: edited,
            drift,
            warnings,
        }
    }
}
