//! A scene file, read and baked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use sdf_author::Files;
use sdf_core::limits::at_most;
use sdf_core::{AssetId, Code, Error, Result, Vec3, json};
use sdf_sim::{Command, PhysicsOverride, PropBody, Settings};
use serde::Deserialize;
use serde_json::Value;

use crate::SceneAsset;
use crate::assets::AssetEntry;
use crate::commands::{Reader, Timed};

const FORMAT: u32 = 1;
const MAX_ASSETS: usize = 4096;
/// 46 hours at 60 a second.
const MAX_TICKS: usize = 10_000_000;

/// What `until` may add to a scene, written out.
const MAX_REPEATED_BYTES: usize = 16 << 20;

/// Assets, and commands at their ticks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The world's settings.
    pub settings: Settings,
    /// The places from which its debris is seen.
    pub viewers: Vec<Vec3>,
    /// How long it runs, in ticks.
    pub ticks: u64,
    /// In order of name.
    pub assets: Vec<SceneAsset>,
    /// What looks doubtful, a sentence each.
    pub warnings: Vec<String>,
    path: PathBuf,
    /// For the lines of faults that only a run finds.
    text: Vec<u8>,
    /// In order of tick. Asset ids are indices into `assets`.
    pub(crate) cues: Vec<Cue>,
}

#[derive(Clone, Debug)]
pub(crate) struct Cue {
    pub(crate) tick: u64,
    /// Where it is written, for errors.
    pub(crate) place: String,
    /// Whether it comes from `level`, `bodies` or `props`, and not from `commands`.
    pub(crate) is_placement: bool,
    pub(crate) command: Command,
}

/// Assets, things and commands. Paths are relative to this file.
#[cfg_attr(feature = "schema", sdf_core::describe(schema))]
#[derive(Deserialize)]
pub(crate) struct SceneFile {
    /// The version of this format.
    #[serde(rename = "format")]
    _format: Option<u32>,
    /// Starts every random stream.
    seed: Option<u64>,
    /// How long to run.
    #[serde(default = "ten_seconds")]
    ticks: u64,
    /// The world's settings.
    #[serde(default)]
    settings: Settings,
    /// The places of cameras or players, near which a full budget spares debris.
    #[serde(default)]
    viewers: Vec<Vec3>,
    /// What props are made from, by name.
    #[serde(default)]
    assets: BTreeMap<String, AssetEntry>,
    /// Fixed shapes. One without an `id` has its place in this list.
    #[serde(default)]
    level: Vec<Value>,
    /// Pawns, platforms and other things that cannot break.
    #[serde(default)]
    bodies: Vec<Value>,
    /// Things that can break.
    #[serde(default)]
    props: Vec<Value>,
    /// What happens, and when.
    #[serde(default)]
    commands: Vec<Value>,
}

fn ten_seconds() -> u64 {
    600
}

impl Scene {
    /// Reads a scene and bakes its assets. Paths in it are relative to it.
    pub fn load(path: &Path, files: &dyn Files) -> Result<Self> {
        let text = files.read(path)?;
        let scene = json::with_lines(&text, |document| Self::read(document, path, files));
        Ok(Self { text, ..scene.map_err(|error| error.in_file(path.display()))? })
    }

    /// Traces a fault to `place` in the scene's file.
    pub(crate) fn blame(&self, error: Error, place: &str) -> Error {
        json::locate(error.at(place), &self.text).in_file(self.path.display())
    }

    fn read(document: Value, path: &Path, files: &dyn Files) -> Result<Self> {
        // Before anything else, since a newer format's fields would be unknown.
        let format = json::field(&document, "format").and_then(Value::as_f64);
        if let Some(format) = format.filter(|&format| format != f64::from(FORMAT)) {
            return Err(Error::new(
                Code::Unsupported,
                format!("is {format}, and this version reads {FORMAT}"),
            )
            .at("format"));
        }
        let mut file: SceneFile = json::read(&document)?;
        drop(document);
        check_ticks(file.ticks)?;
        at_most(file.assets.len(), MAX_ASSETS, "assets").map_err(|error| error.at("assets"))?;
        file.assets.keys().try_for_each(|name| sdf_core::check::name("assets", name))?;
        at_most(file.props.len(), sdf_sim::MAX_PROPS, "props").map_err(|error| error.at("props"))?;
        file.settings.seed = file.seed.unwrap_or(file.settings.seed);
        // A world is made only to check the settings, before any time goes into baking.
        let mut world = sdf_sim::World::new(file.settings.clone()).map_err(|error| error.at("settings"))?;
        world.set_viewers(&file.viewers)?;
        let cues = file.cues(path, files)?;

        let simulated = simulated_assets(&cues);
        let load = |((name, entry), index): ((&String, &AssetEntry), u64)| {
            entry
                .load(name, path, simulated.contains(&AssetId(index)), files)
                .map_err(|error| error.at(format!("assets.{name}")))
        };
        let assets = file.assets.iter().zip(0..).map(load).collect::<Result<Vec<_>>>()?;
        let mut told = BTreeSet::new();
        let late =
            cues.iter().filter(|cue| cue.tick > 0 && cue.tick >= file.ticks && told.insert(&cue.place));
        let late = late.map(|cue| {
            format!("{}: tick {} is past the scene's last, so it never runs", cue.place, cue.tick)
        });
        let doubts = assets.iter().flat_map(|asset| {
            asset.warnings.iter().map(|warning| format!("assets.{}: {warning}", asset.name))
        });
        let warnings = doubts.chain(late).collect();
        let SceneFile { settings, viewers, ticks, .. } = file;
        Ok(Self { settings, viewers, ticks, assets, warnings, path: path.to_owned(), text: Vec::new(), cues })
    }
}

pub(crate) fn check_ticks(ticks: u64) -> Result<()> {
    at_most(ticks.try_into().unwrap_or(usize::MAX), MAX_TICKS, "ticks").map_err(|error| error.at("ticks"))
}

impl SceneFile {
    fn cues(&self, scene: &Path, files: &dyn Files) -> Result<Vec<Cue>> {
        let reader = Reader {
            scene,
            files,
            assets: self.assets.keys().map(String::as_str).zip((0..).map(AssetId)).collect(),
        };
        let mut cues = Vec::new();
        for (list, entries) in [("level", &self.level), ("bodies", &self.bodies), ("props", &self.props)] {
            for (index, entry) in (0..).zip(entries) {
                let place = format!("{list}[{index}]");
                let command = match list {
                    "level" => reader.add_level(entry, "id", Some(index)),
                    "bodies" => reader.add_body(entry, "id"),
                    _ => reader.spawn(entry, "id"),
                };
                let command = command.map_err(|error| error.at(&place))?;
                cues.push(Cue { tick: 0, place, is_placement: true, command });
            }
        }
        let mut repeated = 0;
        for (index, entry) in self.commands.iter().enumerate() {
            let Timed { ticks, name, command } =
                reader.timed(entry).map_err(|error| error.at(format!("commands[{index}]")))?;
            // Each repeat is a copy, which takes about as much memory as its text.
            let copies = (ticks.end() - ticks.start()).try_into().unwrap_or(usize::MAX);
            if copies > 0 {
                repeated = copies.saturating_mul(entry.to_string().len()).saturating_add(repeated);
                at_most(repeated, MAX_REPEATED_BYTES, "bytes of repeated commands")
                    .map_err(|error| error.at(format!("commands[{index}].until")))?;
            }
            let place = format!("commands[{index}].{name}");
            cues.extend(ticks.map(|tick| Cue {
                tick,
                place: place.clone(),
                is_placement: false,
                command: command.clone(),
            }));
        }
        // The sort is stable, so placements come first, and the commands of one tick run as written.
        cues.sort_by_key(|cue| cue.tick);
        Ok(cues)
    }
}

/// The assets of the props that the scene itself makes simulate.
fn simulated_assets(cues: &[Cue]) -> BTreeSet<AssetId> {
    let (mut asset_of, mut simulated) = (BTreeMap::new(), BTreeSet::new());
    for cue in cues {
        for (prop, def) in cue.command.spawns() {
            asset_of.insert(prop, def.asset);
            if def.body == PropBody::Dynamic || def.physics == PhysicsOverride::ForceSimulated {
                simulated.insert(def.asset);
            }
        }
        if let Command::SetPhysics { prop, physics: PhysicsOverride::ForceSimulated } = &cue.command {
            simulated.extend(asset_of.get(prop));
        }
    }
    simulated
}
