//! The files that releases wrote open whole. Their saves are opened by `sdf-sim`'s tests of `fixtures/stored`.
//!
//! A later release may add fields and correct results. So these hold that nothing is lost, and pin no hash.

use std::fs;
use std::path::{Path, PathBuf};

use sdf_author::{Disk, Preset, Setup, SetupFolder, fields_of};
use sdf_scene::{RunOptions, Scene};
use sdf_sim::{Profile, SIMULATION_VERSION, replay};
use serde_json::Value;

fn released(name: &str) -> PathBuf {
    sdf_fixtures::path("released").join(name)
}

/// What a folder holds, which must be this many things.
fn entries(folder: &str, count: usize) -> Vec<PathBuf> {
    let entries: Vec<_> =
        fs::read_dir(released(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(entries.len(), count);
    entries
}

fn json_in(file: &Path) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

/// Every value that was `written` is in what was `read`, under the same name.
fn assert_kept(read: &Value, written: &Value, place: &str) {
    match written {
        Value::Object(fields) => {
            for (name, field) in fields {
                let found = read.get(name).unwrap_or_else(|| panic!("{place} has lost `{name}`"));
                assert_kept(found, field, &format!("{place}.{name}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(read.as_array().map(Vec::len), Some(items.len()), "{place}");
            for (index, item) in items.iter().enumerate() {
                assert_kept(&read[index], item, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(read, written, "{place}"),
    }
}

#[test]
fn profiles_keep_every_value() {
    for file in entries("0.1.0/profiles", 4) {
        let profile = Profile::from_json(fs::read(&file).unwrap()).unwrap();
        assert_kept(&fields_of(&profile).into(), &json_in(&file), &file.to_string_lossy());
    }
}

#[test]
fn presets_keep_every_value() {
    for file in [entries("0.1.0/presets", 11), entries("0.2.0/presets", 14)].concat() {
        let (name, written) = (file.to_string_lossy(), json_in(&file));
        let preset = Preset::named(&name, &Disk).unwrap();
        assert_eq!(serde_json::to_value(preset.family()).unwrap(), written["family"], "{name}");
        assert_kept(&fields_of(&preset.profile(None).unwrap()).into(), &written["profile"], &name);
        assert_kept(&fields_of(preset.choices()).into(), &written["bake"], &name);
    }
}

#[test]
fn setups_load_whole_and_their_manifests_still_vouch_for_them() {
    assert!(Setup::read(&released("0.2.0/props/chest"), &Disk).unwrap().asset.parts.len() > 1);
    for folder in [entries("0.1.0/props", 3), entries("0.2.0/props", 4)].concat() {
        let name = folder.to_string_lossy();
        let setup = Setup::read(&folder, &Disk).unwrap();
        assert!(setup.asset.to_bytes() == fs::read(folder.join("asset.sdf")).unwrap(), "{name}");
        assert_kept(&fields_of(&setup.profile).into(), &json_in(&folder.join("profile.json")), &name);

        // A built-in preset may have changed since, which is drift and no fault.
        let report = SetupFolder::new(&folder, &Disk).validate(&[]).unwrap();
        assert!(report.valid && report.can_regenerate && !report.manual_output_changes, "{report:?}");
    }
}

#[test]
fn scenes_run_and_break_what_they_broke() {
    for (file, broken) in
        [("0.1.0/scene.json", &[true, true][..]), ("0.1.0/starter/scene.json", &[true, true, true, false])]
    {
        let scene = Scene::load(&released(file), &Disk).unwrap();
        let report = scene.run(&RunOptions::default(), &mut ()).unwrap();
        let found: Vec<bool> = report.props.iter().map(|prop| prop.destroyed).collect();
        assert_eq!(found, broken, "{file}");
    }
}

#[test]
fn a_recording_plays_to_its_end() {
    let played = replay(&fs::read(released("0.1.0/starter/recording.bin")).unwrap()).unwrap();
    assert_eq!((played.ticks, played.refused, played.cut_short), (120, 0, false));
    // Within one simulation version, every tick is also compared with the one that was recorded.
    assert_eq!(played.difference, None, "simulation version {SIMULATION_VERSION} must go up");
}
