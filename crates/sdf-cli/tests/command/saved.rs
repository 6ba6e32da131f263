//! Presets, manifests and profiles as people save them.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::setups::{document, expect, spike};

const SETUP: &str = "cuit/vase";
const PRESET: &str = "arté/mon préréglage.JSON";
const MANIFEST: &str = "cuit/vase/manifest.json";
const PROFILE: &str = "cuit/vase/profile.json";

/// Each writes the same document in another way.
const WAYS: [fn(&Value) -> Vec<u8>; 4] = [
    |json| format!("\u{FEFF}// Mine\n{json:#}").replace("\n}", ",\n}").replace('\n', "\r\n").into_bytes(),
    |json| format!("\u{FEFF}{json} /* é */").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |json| format!("// Mine\n{json:#}").replace('\n', "\r").into_bytes(),
    |json| format!("{:#}", retyped(json, "")).into_bytes(),
];

/// With names and enum values in capitals, `1.0` for `1`, and backslashes.
fn retyped(value: &Value, key: &str) -> Value {
    const WORDS: [&str; 7] = ["extends", "family", "pattern", "mode", "physics", "physics_mode", "kind"];
    match value {
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| (key.to_uppercase(), retyped(value, key))).collect()
        }
        Value::Array(items) => items.iter().map(|item| retyped(item, key)).collect(),
        Value::String(word) if WORDS.contains(&key) => word.to_uppercase().into(),
        Value::String(text) => text.replace('/', "\\").into(),
        Value::Number(number) => number.as_f64().into(),
        _ => value.clone(),
    }
}

fn project() -> tempfile::TempDir {
    let project = tempfile::tempdir().unwrap();
    fs::create_dir(project.path().join("arté")).unwrap();
    fs::write(project.path().join("arté/un vase.OBJ"), spike(1)).unwrap();
    let preset =
        json!({ "extends": "glass_vessel", "bake": { "pattern": "slices", "pieces": 3, "hollow": 0 } });
    fs::write(project.path().join(PRESET), preset.to_string()).unwrap();
    let scene =
        r#"{"ticks": 3, "assets": {"a": {"setup": "cuit\\vase"}}, "props": [{"id": 1, "asset": "a"}]}"#;
    fs::write(project.path().join("scene.json"), scene).unwrap();
    let choices = "--physics keep_existing --pattern uniform --set glass_settings.Kind=Tempered --set Seed=2";
    let bake = ["bake", "arté/un vase.OBJ", "--out", SETUP, "--preset", PRESET];
    let baked = crate::sdf(project.path(), &Vec::from_iter(bake.into_iter().chain(choices.split(' '))));
    assert!(baked.status.success(), "{baked:?}");
    project
}

fn read(folder: &Path, path: &str) -> Value {
    sdf_core::json::parse(&fs::read(folder.join(path)).unwrap()).unwrap()
}

/// What each command says and leaves, when `save` has written every file again before it.
fn story(save: fn(&Value) -> Vec<u8>) -> Vec<Value> {
    let project = project();
    let here = project.path();
    let resave = |path: &str| fs::write(here.join(path), save(&read(here, path))).unwrap();
    let step = |line: &str| {
        let legacy = json!({ "source": "../../arté/un vase.OBJ", "preset": format!("../../{PRESET}") });
        if line.starts_with("adopt") {
            fs::write(here.join(MANIFEST), legacy.to_string()).unwrap();
        }
        [PRESET, MANIFEST, PROFILE].into_iter().for_each(resave);
        let said = document(here, 0, line);
        let (setup, run) = (&said["setups"][0], document(here, 0, "run scene.json"));
        json!([line, setup["action"], setup["drift"], setup["written"], run["hash"]])
    };
    let lines = [
        "validate cuit",
        "regenerate cuit/vase --yes",
        "modify cuit/vase --yes --set max_health=4",
        "modify cuit/vase --yes --pieces 2",
        "restore cuit/vase --yes",
        "validate cuit",
        "migrate cuit",
        "validate cuit",
        "adopt cuit --yes",
        "validate cuit",
    ];
    lines.map(step).into()
}

#[test]
fn every_command_reads_them_as_it_reads_clean_ones() {
    let clean = story(|json| format!("{json:#}\n").into_bytes());
    assert_eq!([&clean[1][1], &clean[2][1], &clean[6][1]], ["current", "modified", "migrated"]);
    for (way, save) in WAYS.into_iter().enumerate() {
        for (step, expected) in story(save).iter().zip(&clean) {
            assert_eq!(step, expected, "way {way}");
        }
    }
}

#[test]
fn a_preset_has_one_name_however_it_is_written() {
    let project = project();
    let here = project.path();
    expect(here, 0, "modify cuit/vase --yes --preset GlassVessel --pieces 2 --hollow 0");
    let mut manifest = read(here, MANIFEST);
    assert_eq!(manifest["preset"], "glass_vessel");
    manifest["preset"] = "GLASS_VESSEL".into();
    fs::write(here.join(MANIFEST), manifest.to_string()).unwrap();
    assert_eq!(document(here, 0, "regenerate cuit/vase --yes")["setups"][0]["action"], "current");
    manifest["Preset"] = "stone".into();
    fs::write(here.join(MANIFEST), manifest.to_string()).unwrap();
    assert!(expect(here, 2, "validate cuit")[1].contains("`Preset` is written twice"));
}

#[test]
fn comments_stay_in_a_manifest_and_in_a_profile() {
    let project = project();
    let here = project.path();
    let text = |path: &str| fs::read_to_string(here.join(path)).unwrap();
    for path in [MANIFEST, PROFILE] {
        fs::write(here.join(path), format!("// Tuned for the cellar\n{}", text(path))).unwrap();
    }
    let noted =
        text(MANIFEST).replacen("\"choices\": {", "\"choices\": { // Few, as there are many vases", 1);
    fs::write(
        here.join(MANIFEST),
        noted.replace("\"format\": 3", "\"format\": 2").replace("vases}", "vases\n}"),
    )
    .unwrap();
    let profile = text(PROFILE);

    let reseeded = expect(here, 0, "modify cuit/vase --yes --seed 5");
    assert!(text(PROFILE) == profile && !reseeded[1].contains("comments"), "{reseeded:?}");
    let manifest = text(MANIFEST);
    for kept in ["// Tuned for the cellar", "// Few, as there are many vases", "\"seed\": 5", "\"format\": 3"]
    {
        assert!(manifest.contains(kept), "{kept} is not in {manifest}");
    }
    expect(here, 0, "validate cuit/vase");
}

#[test]
fn a_profile_keeps_its_comments_its_order_and_its_schema_through_every_command() {
    let project = project();
    let here = project.path();
    let text = || fs::read_to_string(here.join(PROFILE)).unwrap();
    expect(here, 0, "modify cuit/vase --yes --physics keep_existing --set debris_lifetime=3");
    let mut fields = read(here, PROFILE);
    fields.as_object_mut().unwrap().sort_keys();
    let own = format!("{fields:#}")
        .replacen('{', "// Tuned for the cellar\n{\n  \"$schema\": \"profile.schema.json\",", 1)
        .replace("\"debris_lifetime\": 3.0,", "\"debris_lifetime\": 3.0, # Short, as there are many");
    fs::write(here.join(PROFILE), &own).unwrap();

    expect(here, 0, "modify cuit/vase --yes --set debris_lifetime=4");
    let own = own.replace("3.0, # Short", "4.0, # Short");
    assert!(text() == own && own.contains("4.0, # Short"));
    fs::write(here.join(PROFILE), own.replace("4.0, # Short", "9.0, # Short")).unwrap();
    expect(here, 0, "regenerate cuit/vase --yes --replace-edits");
    assert_eq!(text(), own);
    expect(here, 0, "migrate cuit/vase");
    let names =
        |text: &str| Vec::from_iter(text.lines().map(|line| line.split(':').next().unwrap().to_owned()));
    assert!(names(&text()) == names(&own) && text().contains("\"simulated\"") && text().contains("# Short"));
}
