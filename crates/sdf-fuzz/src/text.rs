//! JSON: profiles, presets, scenes, and a setup's manifest, journal and backup index.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use sdf_author::{Changes, Files, Preset, Setup, SetupFolder, SetupRequest, Storage};
use sdf_scene::{RunOptions, Scene};
use sdf_sim::{Asset, LevelId, Profile, PropDef, PropId, Settings, Vec3, World};

use crate::memory::{Memory, Tree};
use crate::{fixture, frugally, game, seed};

const FOLDER: &str = "/baked";
const MANIFEST: &str = "/baked/manifest.json";
const STAGING: &str = "/baked/.sdf-staging";
const MESH: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
const JOURNAL: &str = r#"{"entries": [{"path": "profile.json", "existed": true, "new_blake3": null}], "backup": "0002-00000000"}"#;
const SCENE: &str = r#"{"format": 1, "seed": 1, "ticks": 9, "settings": {"tick_rate": 60, "gravity": [0, -9, 0]},
"assets": {"a": {"setup": "baked", "profile": {"max_health": 5}}, "b": {"pane": [1, 1, 0.004], "preset": "glass"}},
"level": [{"box": [9, 1, 9], "position": [0, -0.5, 0]}, {"heightfield": {"heights": [[0, 0], [0, 1]], "size": [2, 2]}}],
"bodies": [{"id": 1, "kind": "pawn", "ball": 0.3}],
"props": [{"id": 1, "asset": "a", "scale": [1, 2, 1]}, {"id": 2, "asset": "b", "position": [2, 1, 0], "rotation": [0, 0, 0, 1]}],
"commands": [{"tick": 0, "hit": {"prop": 1, "power": "heavy", "damage": 90}}, {"tick": 1, "reset": {"prop": 1}},
{"tick": 1, "attack": {"blast": {"centre": [0, 1, 0], "radius": 1}, "power": "massive"}}]}"#;

/// A setup that has been changed once, and so has a backup.
static TREE: LazyLock<Tree> = LazyLock::new(|| {
    let memory = Memory::new(Tree::from([("/a.obj".into(), Some(MESH.into()))]));
    let (folder, request) = (SetupFolder::new(FOLDER, &memory), SetupRequest::confirmed());
    folder
        .bake(&Changes::default().source("/a.obj").preset("generic").choice("pieces", 2), &request)
        .unwrap();
    folder.modify(&Changes::default().set("max_health", 7), &request).unwrap();
    memory.tree().clone()
});

fn backup_index() -> &'static PathBuf {
    TREE.keys().find(|path| path.ends_with(".sdf-index.json")).unwrap()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let stored = |path: &Path| TREE[path].clone().unwrap();
    let mut seeds = vec![
        seed(0, fixture("profiles/fragile_pot.json")),
        seed(0, fixture("profiles/resistant_crate.json")),
        seed(0, stored("/baked/profile.json".as_ref())),
        seed(2, SCENE),
        seed(
            2,
            r#"{"assets": {"a": {"mesh": "a.obj", "preset": "generic", "pieces": 2, "bake": {"seed": 1}}}}"#,
        ),
        seed(2, fixture("scenes/window.json")),
        seed(3, stored(MANIFEST.as_ref())),
        seed(3, fixture("released/0.1.0/props/pot/manifest.json")),
        seed(4, JOURNAL),
        seed(5, stored(backup_index())),
    ];
    seeds.extend(Preset::names().map(|name| seed(1, Preset::built_in_text(name).unwrap())));
    seeds
}

pub fn run(input: &[u8]) {
    let [kind, text @ ..] = input else { return };
    let memory = Memory::new(TREE.clone());
    let put = |path: &Path| memory.write(path, text).unwrap();
    match kind % 6 {
        0 => frugally(input, || Profile::from_json(text))
            .into_iter()
            .for_each(|profile| play(profile, &memory)),
        1 => {
            put("/preset.json".as_ref());
            let _ = frugally(input, || Preset::named("/preset.json", &memory)?.profile(Some(1.0)));
        }
        2 if !asks_for_many_pieces(text) => {
            put("/scene.json".as_ref());
            let options = RunOptions { ticks: Some(3), threads: Some(1), ..RunOptions::default() };
            let _ =
                Scene::load("/scene.json".as_ref(), &memory).and_then(|scene| scene.run(&options, &mut ()));
        }
        2 => {}
        kind => {
            match kind {
                3 => put(MANIFEST.as_ref()),
                4 => memory
                    .create_folder(STAGING.as_ref())
                    .map(|()| put(&Path::new(STAGING).join("journal.json")))
                    .unwrap(),
                _ => put(backup_index()),
            }
            frugally(input, || maintain(&memory));
        }
    }
}

/// Such a scene is valid, and only slow to bake.
fn asks_for_many_pieces(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text).to_lowercase();
    text.split("pieces").skip(1).any(|rest| rest.bytes().take(12).filter(u8::is_ascii_digit).count() > 1)
}

fn play(profile: Profile, files: &dyn Files) {
    let asset = Asset::from_bytes(&files.bytes("/baked/asset.sdf".as_ref()).unwrap()).unwrap();
    let mut world = World::new(Settings::default()).unwrap();
    world.add_level(LevelId(0), game::floor()).unwrap();
    let spawned = world
        .add_asset(asset, profile)
        .and_then(|asset| world.spawn(PropId(1), PropDef::new(asset).at(Vec3::zeros())));
    if spawned.is_ok() {
        game::exercise(&mut world);
    }
}

/// All that reads a setup's records without baking.
fn maintain(memory: &Memory) {
    let (folder, request) = (SetupFolder::new(FOLDER, memory), SetupRequest::confirmed());
    let _ = Setup::read(FOLDER.as_ref(), memory);
    let _ = folder.validate(&[]);
    let _ = folder.migrate(&request);
    let _ = folder.restore(None, &request);
}
