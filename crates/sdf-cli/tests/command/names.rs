//! Names and paths from users' files stay plain text, and stay on this machine.

use std::fs;

use serde_json::json;

use crate::setups::{BAKE, document, expect, project};

const ODD: &str = "a\u{1B}[2J\n\r\u{9B}\u{202E}\"\\z";
const SHOWN: &str = r#"a\u001b[2J\u000a\u000d\u009b\u202e"\z"#;

#[track_caller]
fn assert_plain(printed: &[String; 2]) {
    let is_odd = |letter: char| (letter.is_control() && letter != '\n') || letter == '\u{202E}';
    assert!(!printed.concat().contains(is_odd), "{printed:?}");
}

#[test]
fn a_name_cannot_steer_the_terminal_and_reads_back_from_json_and_gltf() {
    let project = project();
    let here = project.path();
    let profile = json!({ "loot_mode": "spawn_loot", "loot_actors": [{ "actor_class": ODD }] });
    let scene = json!({
        "ticks": 2,
        "assets": { ODD: { "box": [1, 1, 1], "profile": profile } },
        "props": [{ "id": 1, "asset": ODD }],
        "commands": [{ "tick": 1, "hit": { "prop": 1, "power": "heavy" } }],
    });
    fs::write(here.join("scene.json"), scene.to_string()).unwrap();
    let timeline = expect(here, 0, "run scene.json --gltf run.glb");
    assert_plain(&timeline);
    assert!(timeline[0].contains(&format!("{SHOWN} 1 drops 1 {SHOWN}")), "{timeline:?}");
    let glb = fs::read(here.join("run.glb")).unwrap();
    let root = serde_json::Deserializer::from_slice(&glb[20..]).into_iter::<serde_json::Value>().next();
    assert_eq!(root.unwrap().unwrap()["nodes"][0]["name"], format!("{ODD} 1"));

    fs::write(here.join("profile.json"), profile.to_string()).unwrap();
    assert_plain(&expect(here, 0, "profile profile.json"));
    assert_eq!(document(here, 0, "profile profile.json")["loot_actors"][0]["actor_class"], ODD);

    fs::write(here.join("profile.json"), json!({ ODD: 1 }).to_string()).unwrap();
    let refusal = expect(here, 2, "profile profile.json");
    assert!(refusal[1].contains(SHOWN) && refusal[1].lines().count() == 1, "{refusal:?}");
    assert_plain(&expect(here, 2, &format!("profile profile.json {ODD}")));

    expect(here, 0, BAKE);
    fs::write(here.join("baked/a/manifest.json"), json!({ "source": ODD, "preset": "wood" }).to_string())
        .unwrap();
    assert_plain(&expect(here, 1, "validate baked"));
    assert_plain(&expect(here, 1, "validate baked --json"));
}

#[cfg(unix)]
#[test]
fn a_mesh_cannot_name_a_folder_outside_the_output() {
    let project = project();
    let here = project.path();
    fs::write(here.join("art/...obj"), crate::setups::spike(1)).unwrap();
    let baked = document(here, 2, "bake art/a.obj art/...obj --out out/in --preset generic --pieces 2");
    assert_eq!(baked["summary"], json!({ "baked": 1, "failed": 1 }));
    assert_eq!(here.join("out").read_dir().unwrap().count(), 1);
}

#[test]
fn a_path_in_a_file_never_leads_to_the_network() {
    let project = project();
    let here = project.path();
    for path in ["https://host.invalid/a.png", "//host.invalid/share/a.png", r"\\host.invalid\share\a.png"] {
        fs::write(here.join("preset.json"), json!({ "bake": { "interior": path } }).to_string()).unwrap();
        let [_, refusal] = expect(here, 2, "preset preset.json");
        assert!(refusal.contains("bake.interior") && refusal.contains("not a local file"), "{refusal}");
        for (key, value) in [
            ("source", json!(path)),
            ("preset", json!(path)),
            ("choices", json!({ "interior": path })),
            ("fingerprints", json!({ "side_files": [{ "path": path }] })),
        ] {
            let mut manifest = json!({ "source": "art/a.obj", "preset": "generic" });
            manifest[key] = value;
            fs::write(here.join("manifest.json"), manifest.to_string()).unwrap();
            let [_, refusal] = expect(here, 2, "validate manifest.json");
            assert!(refusal.contains(key) && refusal.contains("not a local file"), "{refusal}");
        }
    }
}

#[test]
fn a_file_or_a_choice_past_its_limit_is_refused_by_name() {
    let project = project();
    let here = project.path();
    // It takes no room on a disk with sparse files.
    fs::File::create(here.join("huge.glb")).unwrap().set_len((1 << 30) + 1).unwrap();
    for line in
        ["bake huge.glb --out out --preset generic", "run huge.glb", "replay huge.glb", "profile huge.glb"]
    {
        assert!(expect(here, 2, line)[1].contains("limit of 1 GiB"), "{line}");
    }
    for (choices, words) in [
        ("--pieces 16385", "16384, not 16385"),
        ("--pieces 9000 --choice fracture_density=high", "doubled by `fracture_density`"),
        ("--pieces 3000 --second-level-pieces 32", "65536"),
        ("--choice noise_octaves=7", "1 to 6"),
    ] {
        let [_, refusal] = expect(here, 2, &format!("bake art --out out --preset generic {choices}"));
        assert!(refusal.contains(words) && !here.join("out").exists(), "{refusal}");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_neither_read_nor_replaced() {
    let project = project();
    let here = project.path();
    fs::write(here.join("scene.json"), r#"{"ticks": 1}"#).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(here.join("pipe")).status().unwrap().success());
    for line in ["run pipe", "run scene.json --record pipe"] {
        assert!(expect(here, 2, line)[1].contains("not an ordinary file"), "{line}");
    }
    assert!(!here.join("pipe").is_file());
}
