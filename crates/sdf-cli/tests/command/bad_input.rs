use crate::{fixture, sdf};

/// Runs the command in a folder of these files. It must fail with status 2, say `words`, and write nothing.
#[track_caller]
fn refused(files: &[(&str, &[u8])], arguments: &[&str], words: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    let output = sdf(folder.path(), arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{message}");
    assert!(words.iter().all(|word| message.contains(word)) && output.stdout.is_empty(), "{message}");
    assert_eq!(folder.path().read_dir().unwrap().count(), files.len(), "{message}");
}

#[test]
fn a_bad_scene_is_named_with_the_place_of_its_fault() {
    let run = ["run", "scene.json", "--json", "--png", "out/a.png", "--gltf", "a.glb"];
    refused(&[], &run, &["scene.json", "no such file"]);
    let cube = r#""assets": {"cube": {"box": [1, 1, 1]}}"#;
    for (text, words) in [
        (String::new(), "empty"),
        (r#"{"ticks": 5, "props": ["#.into(), "cut short"),
        (r#"{"tiks": 5}"#.into(), "did you mean `ticks`"),
        (r#"{"format": 2, "novelty": 1}"#.into(), "format"),
        (r#"{"settings": {"gravity": [0, NaN, 0]}}"#.into(), "settings.gravity"),
        (r#"{"level": [{"box": [1, 1e999, 1]}]}"#.into(), "level[0].box"),
        (r#"{"assets": {"a": {"box": [1, 1, 1], "profile": {"max_helth": 1}}}}"#.into(), "assets.a.profile"),
        (format!(r#"{{{cube}, "props": [{{"id": 1, "asset": "cub"}}]}}"#), "did you mean `cube`"),
        (
            format!(r#"{{{cube}, "props": [{{"id": 1, "asset": "cube", "position": [0, 1e30, 0]}}]}}"#),
            "props[0].position",
        ),
        (r#"{"commands": [{"tick": 9, "hit": {"prop": 4, "power": "light"}}]}"#.into(), "commands[0].hit"),
    ] {
        refused(&[("scene.json", text.as_bytes())], &run, &["scene.json", words]);
    }
    refused(&[("scene.json", br#"{"assets": {"a": {"mesh": "gone.glb"}}}"#)], &run, &["gone.glb"]);
}

#[test]
fn a_bad_mesh_or_choice_bakes_nothing() {
    let bake = ["bake", "pot.glb", "--out", "out/pot", "--preset", "ceramic", "--png", "a.png"];
    let pot = std::fs::read(fixture("meshes/pot.glb")).unwrap();
    refused(&[], &bake, &["pot.glb", "no such file"]);
    refused(&[("pot.glb", b"")], &bake, &["pot.glb", "empty"]);
    for length in [7, 100, pot.len() - 1] {
        refused(&[("pot.glb", &pot[..length])], &bake, &["pot.glb", "cut short"]);
    }
    refused(&[("pot.glb", &pot)], &[&bake[..], &["--grout", "nan"]].concat(), &["--grout", "finite"]);
    refused(
        &[("pot.glb", &pot)],
        &["bake", "pot.glb", "--out", "out", "--preset", "ceramik"],
        &["`ceramic`"],
    );
}

#[test]
fn an_output_that_cannot_be_written_leaves_no_other() {
    let files: [(&str, &[u8]); 2] = [("scene.json", br#"{"ticks": 1}"#), ("file", b"")];
    refused(&files, &["run", "scene.json", "--gltf", "a.glb", "--png", "file/a.png"], &["cannot be written"]);
}

#[test]
fn a_bad_profile_is_named() {
    refused(
        &[("p.json", br#"{"debris_lifetime": -1}"#)],
        &["profile", "p.json"],
        &["p.json", "debris_lifetime"],
    );
}

#[test]
fn an_output_replaces_its_own_kind_and_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let status = |arguments: &[&str]| sdf(folder.path(), arguments).status.code();
    std::fs::copy(fixture("meshes/pane.glb"), at("mesh.glb")).unwrap();
    std::fs::write(at("scene.json"), r#"{"ticks": 1, "level": [{"mesh": "mesh.glb"}]}"#).unwrap();
    image::RgbImage::new(2, 2).save(at("texture.png")).unwrap();
    let bake = |out, png| status(&["bake", "mesh.glb", "--out", out, "--preset", "glass", "--png", png]);
    assert_eq!([bake("a", "own.png"), bake("b", "own.png")], [Some(0); 2]);

    for name in ["mesh.glb", "scene.json", "texture.png", "a/fragments.glb", "a/asset.sdf"] {
        let before = std::fs::read(at(name)).unwrap();
        for flag in ["--gltf", "--png", "--record"] {
            assert_eq!(status(&["run", "scene.json", flag, name]), Some(1), "{flag} {name}");
        }
        assert_eq!(bake("c", name), Some(1), "{name}");
        assert!(std::fs::read(at(name)).unwrap() == before && !at("c").exists(), "{name}");
    }
    let run = ["run", "scene.json", "--gltf", "own.glb", "--png", "own.png", "--record", "own.bin"];
    assert_eq!([status(&run), status(&run)], [Some(0); 2]);
}

#[test]
fn a_misleading_file_is_refused_with_its_cause() {
    let bake = |name| ["bake", name, "--out", "out", "--preset", "ceramic"];
    refused(&[("a.glb", b"version https://git-lfs.github.com/spec/v1\n")], &bake("a.glb"), &["git lfs pull"]);
    refused(&[("a.obj", b"v 0 0 0 # a, b\nv 1,5 0 0\n")], &bake("a.obj"), &["a.obj:2:", "decimal comma"]);
    refused(&[("s.json", br#"{"level": [{"mesh": "new\thing.obj"}]}"#)], &["run", "s.json"], &["backslash"]);
}
