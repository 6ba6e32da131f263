use crate::{fixture, json};

fn hashes(scene: &str, options: &[&str]) -> String {
    let report = json(&[&["run", &fixture(&format!("scenes/{scene}"))], options].concat());
    format!("{} {}", report["hash"].as_str().unwrap(), report["debris_hash"].as_str().unwrap())
}

fn pinned() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("../../../../fixtures/scenes/hashes.txt")
        .lines()
        .map(|line| line.split_once(' ').unwrap())
        .map(|(scene, rest)| (scene, &rest[..33]))
}

#[test]
fn the_scenes_and_their_recordings_give_the_pinned_hashes() {
    let files = std::fs::read_dir(fixture("scenes")).unwrap().map(|file| file.unwrap().path());
    assert_eq!(pinned().count(), files.filter(|path| path.extension().unwrap() == "json").count());
    let recording = tempfile::tempdir().unwrap();
    let path = recording.path().join("run.rec").display().to_string();
    for (scene, expected) in pinned() {
        assert_eq!(hashes(scene, &["--threads", "1", "--record", &path]), expected, "{scene}");
        assert_eq!(json(&["replay", &path])["hash"], expected[..16], "{scene}");
    }
}

#[test]
fn rolling_back_joining_and_cloning_at_every_tick_change_nothing() {
    for (scene, expected) in pinned() {
        assert_eq!(hashes(scene, &["--sync-test", "--threads", "3"]), expected, "{scene}");
    }
}

#[test]
fn a_client_that_loses_packets_ends_as_its_server_does() {
    for (scene, _) in pinned() {
        let traffic = &json(&[
            "run",
            &fixture(&format!("scenes/{scene}")),
            "--network",
            "30",
            "--debris",
            "off",
        ])["traffic"];
        let peak = traffic["peak_bytes_per_second"].as_u64().unwrap();
        assert!(
            traffic["agree"] == true && traffic["restarts"] == 0 && (1..=24_000).contains(&peak),
            "{scene}: {traffic}"
        );
    }
}

#[test]
fn gameplay_is_the_same_whoever_simulates_debris() {
    for (scene, expected) in pinned() {
        for mode in ["off", "host"] {
            let found = hashes(scene, &["--debris", mode]);
            assert!(found[..16] == expected[..16] && found[16..] != expected[16..], "{scene} {mode}");
        }
    }
}
