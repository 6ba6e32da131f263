use std::fs;

use crate::setups::{document, expect};

#[test]
fn the_starter_scene_runs_as_printed_and_everything_in_it_breaks() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    let [printed, _] = expect(here, 0, "init first/try");
    let next = printed.lines().find_map(|line| line.strip_prefix("  sdf ")).unwrap();
    let [timeline, warnings] = expect(here, 0, next);
    for words in ["crate 1 ignores", "crate 1 breaks", "jar 2 breaks", "window 3 breaks", "wall 4 sheds"] {
        assert!(timeline.contains(words), "{timeline}");
    }
    assert_eq!(warnings, "");
    let schema = fs::read(here.join("first/try/scene.schema.json")).unwrap();
    assert_eq!(schema, expect(here, 0, "schema scene")[0].as_bytes());
}

#[test]
fn init_replaces_nothing() {
    for name in ["scene.json", "scene.schema.json"] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), "mine").unwrap();
        assert!(expect(folder.path(), 1, "init")[1].contains(name));
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), b"mine");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn each_shell_gets_completions_and_the_presets_can_be_listed() {
    let here = ".".as_ref();
    for shell in ["bash", "elvish", "fish", "PowerShell", "zsh"] {
        let [script, _] = expect(here, 0, &format!("completions {shell}"));
        assert!(script.contains("regenerate") && script.contains("replace-edits"), "{shell}");
    }
    assert!(expect(here, 2, "completions cmd")[1].contains("zsh"));
    assert_eq!(document(here, 0, "preset")["presets"][1], "ceramic");
}

#[test]
fn a_prop_that_is_away_from_its_origin_and_the_shot_that_misses_it_are_told_of() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    let spike = "v 3 0 0\nv 4 0 0\nv 3 1 0\nv 3 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    fs::write(here.join("spike.obj"), spike).unwrap();
    assert!(expect(here, 0, "bake spike.obj --out spike")[0].contains("its origin is 3.00 m outside it"));
    assert!(!expect(here, 0, "bake spike.obj --out based --pivot base")[0].contains("its origin"));
    let scene = r#"{"format": 1, "ticks": 5, "assets": {"spike": {"setup": "spike"}}, "props": [{"id": 1, "asset": "spike"}],
        "commands": [{"tick": 1, "attack": {"blast": {"centre": [0, 0, 0], "radius": 1}, "power": "heavy"}}]}"#;
    fs::write(here.join("scene.json"), scene).unwrap();
    assert!(expect(here, 0, "run scene.json")[0].contains("an attack reaches no prop"));
}
