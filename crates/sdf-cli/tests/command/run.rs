use crate::{fixture, json, sdf};

#[test]
fn the_pot_shatters_the_statue_survives_and_the_pieces_rest() {
    let report = json(&["run", &fixture("scenes/pot_on_crate.json")]);
    let [crate_, pot, statue] = &report["props"].as_array().unwrap()[..] else { panic!("three props") };
    assert!(crate_["destroyed"] == true && crate_["last_support_wake_count"] == 2);
    assert!(pot["destroyed"] == true && (pot["last_fall_height_cm"].as_f64().unwrap() - 100.0).abs() < 1.0);
    assert!(statue["destroyed"] == false && statue["position"][1].as_f64().unwrap().abs() < 0.01);
    let pieces = report["pieces"].as_array().unwrap();
    assert!(pieces.len() > 40);
    for piece in pieces {
        let height = piece["position"][1].as_f64().unwrap();
        assert!(piece["state"] == "settled" && (0.0..0.5).contains(&height), "{piece}");
    }
}

#[test]
fn a_run_prints_a_timeline_and_writes_its_picture_and_animation() {
    let folder = tempfile::tempdir().unwrap();
    let output = sdf(
        folder.path(),
        &["run", &fixture("scenes/pot_on_crate.json"), "--png", "a.png", "--gltf", "a.glb"],
    );
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        text.contains("crate 1 breaks, and wakes 2 bodies") && text.contains("pot 2 lands after 100 cm"),
        "{text}"
    );
    assert!(image::open(folder.path().join("a.png")).unwrap().width() > 1000);
    let glb = std::fs::read(folder.path().join("a.glb")).unwrap();
    assert!(glb.starts_with(b"glTF") && String::from_utf8_lossy(&glb).contains(r#""animations""#));
}

#[test]
fn a_baked_folder_breaks_in_a_scene() {
    let folder = tempfile::tempdir().unwrap();
    let baked =
        sdf(folder.path(), &["bake", &fixture("meshes/pot.glb"), "--out", "pot", "--preset", "ceramic"]);
    assert!(baked.status.success());
    let scene = folder.path().join("scene.json");
    let text = r#"{"ticks": 90, "assets": {"pot": {"setup": "pot"}}, "level": [{"box": [9, 1, 9], "position": [0, -0.5, 0]}],
                   "props": [{"id": 1, "asset": "pot", "position": [0, 1.6, 0]}]}"#;
    std::fs::write(&scene, text).unwrap();
    let report = json(&["run", scene.to_str().unwrap()]);
    assert!((report["props"][0]["last_fall_damage"].as_f64().unwrap() - 50.0).abs() < 0.5);
    assert!(report["pieces"].as_array().unwrap().len() > 12);
}

#[test]
fn the_bridge_stands_on_two_piers_and_falls_on_one() {
    let deck_height = |ticks: &str| {
        let report = json(&["run", &fixture("scenes/bridge.json"), "--ticks", ticks]);
        let standing =
            report["pieces"].as_array().unwrap().iter().filter(|piece| piece["state"] == "attached");
        let between = standing.filter(|piece| (0.0..3.0).contains(&piece["position"][0].as_f64().unwrap()));
        between.map(|piece| piece["position"][1].as_f64().unwrap()).fold(0.0, f64::max)
    };
    assert!(deck_height("239") > 3.0 && deck_height("400") < 1.0);
}

#[test]
fn profile_prints_every_resolved_value() {
    let (plain, wood) = (json(&["profile"]), json(&["profile", "--preset", "wooden_crate"]));
    assert!(plain["destroy_on_single_valid_hit"] == true && plain["minimum_fall_height_cm"] == 80.0);
    assert!(wood["destroy_on_single_valid_hit"] == false && wood["max_health"] == 100.0);
}

#[test]
fn stats_share_the_time_out_among_the_phases() {
    let scene = fixture("scenes/pot_on_crate.json");
    let (timed, plain) = (json(&["run", &scene, "--stats"]), json(&["run", &scene]));
    assert!(timed["hash"] == plain["hash"] && plain.get("phases").is_none());
    let phases = timed["phases"].as_object().unwrap();
    let total = |name: &str| phases[name]["total_ms"].as_f64().unwrap();
    let parts: f64 = phases.keys().filter(|name| *name != "all").map(|name| total(name)).sum();
    assert!((parts / total("all") - 1.0).abs() < 1.0e-6 && total("debris_physics") > 0.0);
    let text = String::from_utf8(sdf(".".as_ref(), &["run", &scene, "--stats"]).stdout).unwrap();
    assert!(text.contains("Worst ms") && text.contains("\ngameplay_physics "), "{text}");
}
