//! What engines' naming conventions make of a file's nodes, in every format.

use sdf_author::{Baked, CollisionKind, Source, Vec3};
use sdf_fracture::{Collision, Solid};
use serde_json::{Value, json};

use crate::kit::*;

type Nodes<'a> = [(&'a str, Vec<Triangle>)];

fn larger() -> Vec<Triangle> {
    box_faces([-0.1; 3], [1.1; 3])
}

fn cube_at(x: f64) -> Vec<Triangle> {
    box_faces([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0])
}

/// `heading` has `NAME` where each node's name goes.
fn text(nodes: &Nodes, heading: &str, [vertex, face, end]: [&str; 3]) -> Vec<u8> {
    let facet = |corners: &Triangle| {
        corners.map(|at| format!("{vertex} {} {} {}\n", at.x, at.y, at.z)).concat() + face
    };
    let node = |(name, faces): &(&str, Vec<Triangle>)| {
        heading.replace("NAME", name) + &String::from_iter(faces.iter().map(facet)) + end
    };
    String::from_iter(nodes.iter().map(node)).into_bytes()
}

fn in_every_format(nodes: &Nodes, choices: &Value) -> Vec<Source> {
    let obj = |heading| ("a.obj", text(nodes, heading, ["v", "f -3 -2 -1\n", ""]));
    let files = [
        ("a.glb", glb(nodes)),
        obj("o NAME\n"),
        obj("o NAME\ng Cube_Mesh\n"),
        obj("g default\ng NAME props\n"),
        ("a.stl", text(nodes, "solid NAME\n", ["vertex", "endloop\n", "endsolid\n"])),
        #[cfg(feature = "fbx")]
        ("a.fbx", crate::fbx::File::of(nodes).text().into_bytes()),
    ];
    files.iter().map(|(name, bytes)| read(&[(name, bytes)], choices.clone()).unwrap()).collect()
}

fn quick_bake(source: &Source) -> Baked {
    bake(source, "generic", json!({ "pieces": 2 }))
}

/// The least x of each hull that came with the source, in tenths of a metre.
fn authored(baked: &Baked) -> Vec<f32> {
    let (Collision::Hulls(hulls), CollisionKind::Authored) = (&baked.asset.collision, baked.collision) else {
        return Vec::new();
    };
    hulls.iter().map(|hull| (hull.bounds().unwrap().min.x * 10.0).round()).collect()
}

#[test]
fn a_helper_is_never_part_of_the_prop_and_the_summary_names_it() {
    let collision = [
        "UCX_Crate",
        "UBX_Crate_00",
        "UCP_Crate.001",
        "USP_Crate_01",
        "Crate-colonly",
        "Crate_convcolonly.002",
    ];
    let others = ["Guide-noimp", "Crate_LOD1", "LOD2_Crate", "Crate-occonly", "Top-navmesh", "SOCKET_Lid"];
    for name in collision.iter().chain(&others) {
        for source in in_every_format(&[("Crate", unit_cube()), (name, larger())], &json!({})) {
            let baked = quick_bake(&source);
            assert_near(volume(&baked), 1.0, 1.0e-6);
            assert_eq!(authored(&baked), Vec::from_iter(collision.contains(name).then_some(-1.0)), "{name}");
            assert!(baked.notes.iter().any(|note| note.contains(name)), "{:?}", baked.notes);
        }
    }
}

#[test]
fn collision_goes_to_the_mesh_that_it_names() {
    let names = [
        ("Crate", "UCX_Crate_00"),
        ("Crate_02", "UCX_Crate_02_00"),
        ("Crate.001", "UCX_Crate_00.001"),
        ("Box_LOD0", "Box-colonly"),
    ];
    let places = [0.0, 5.0, 10.0, 15.0];
    let nodes = Vec::from_iter(
        names.iter().zip(places).flat_map(|((mesh, hull), x)| [(*mesh, cube_at(x)), (*hull, cube_at(x))]),
    );
    for (wanted, x) in ["Crate", "Crate_02", "Crate.001", "Box"].into_iter().zip(places) {
        for source in in_every_format(&nodes, &json!({ "node": wanted })) {
            assert_eq!(authored(&quick_bake(&source)), [10.0 * x as f32], "{wanted}");
        }
    }
    for source in in_every_format(&nodes, &json!({})) {
        assert_eq!(source.props(), ["Box", "Crate", "Crate.001", "Crate_02"]);
        assert!(quick_bake(&source).warnings[0].contains("--each-node"));
    }
}

#[test]
fn the_finest_level_that_is_there_is_cut_with_what_has_no_level() {
    let nodes = [("Crate_LOD2", larger()), ("Crate_LOD1", unit_cube()), ("Lid", cube_at(1.0))];
    for (choices, expected) in
        [(json!({}), 2.0), (json!({ "node": "Crate" }), 1.0), (json!({ "node": "Crate_LOD2" }), 1.728)]
    {
        for source in in_every_format(&nodes, &choices) {
            assert_near(volume(&quick_bake(&source)), expected, 1.0e-5);
        }
    }
}

#[test]
fn godots_drawn_suffixes_stay_drawn() {
    for (name, hulls) in [("Crate-col", 0), ("Crate-convcol", 1), ("Crate-rigid", 0)] {
        for source in in_every_format(&[(name, unit_cube())], &json!({ "node": "Crate" })) {
            assert_eq!(authored(&quick_bake(&source)).len(), hulls);
        }
    }
}

#[test]
fn a_concave_collider_keeps_its_opening() {
    let posts_and_lintel = [
        block([0.0; 3], [1.0, 3.0, 1.0]),
        block([2.0, 0.0, 0.0], [3.0, 3.0, 1.0]),
        block([0.0, 2.0, 0.0], [3.0, 3.0, 1.0]),
    ];
    let arch = Vec::from_iter(Solid::union(&posts_and_lintel).unwrap().faces());
    let source =
        read(&[("a.glb", &glb(&[("Arch", arch.clone()), ("Arch-colonly", arch)]))], json!({})).unwrap();
    let baked = quick_bake(&source);
    let Collision::Hulls(hulls) = &baked.asset.collision else { panic!("it has hulls") };
    let hulls = Vec::from_iter(hulls.iter().map(|hull| hull.to_solid()));
    assert_eq!([0.5, 1.5, 2.5].map(|x| holders(&hulls, &point(x, 1.0, 0.5))), [1, 0, 1]);
    assert_eq!(baked.collision, CollisionKind::Authored);
}

#[test]
fn a_file_of_helpers_alone_is_refused_unless_one_is_asked_for() {
    let file = glb(&[("USP_Pistol", unit_cube())]);
    let error = read(&[("a.glb", &file)], json!({})).unwrap_err();
    assert!(
        error.message().contains("collision: USP_Pistol") && error.message().contains("--node"),
        "{error}"
    );
    assert_eq!(
        read(&[("a.glb", &file)], json!({ "node": "USP_Pistol" })).unwrap().mesh().triangles.len(),
        12
    );
}

#[test]
fn a_size_that_no_prop_has_names_the_flag_that_mends_it() {
    let warnings = |side: f64, preset: &str, choices: Value| {
        let source =
            read(&[("a.glb", &glb(&[("a", box_faces([0.0; 3], [side; 3]))]))], choices.clone()).unwrap();
        try_bake(&source, preset, choices).unwrap().warnings.concat()
    };
    assert!(
        warnings(80.0, "generic", json!({})).contains("centimetres, `--source-scale 0.01` makes it 0.8 m")
    );
    assert!(warnings(12.0, "wooden_crate", json!({})).contains("`--source-scale 0.01` makes it 0.12 m"));
    assert!(
        warnings(0.8, "generic", json!({ "source_scale": 0.01 }))
            .contains("`--source-scale 1` makes it 0.8 m")
    );
    assert_eq!(warnings(80.0, "generic", json!({ "source_scale": 0.01 })), "");
}

#[test]
fn a_node_that_has_no_origin_near_it_stands_on_its_base() {
    for source in
        in_every_format(&[("A", unit_cube()), ("B", cube_at(9.0))], &json!({ "node": "B", "pivot": "node" }))
    {
        assert_eq!(source.mesh().bounds().unwrap().min, Vec3::new(-0.5, 0.0, -0.5));
    }
}

#[test]
fn each_thing_keeps_its_own_finest_level_and_one_that_is_only_coarse_goes() {
    let names = ["Table_LOD0", "Chair_LOD1", "Chair_LOD2", "Merged_LOD3"];
    let nodes = Vec::from_iter(names.into_iter().zip([0.0, 1.0, 5.0, 9.0].map(cube_at)));
    for source in in_every_format(&nodes, &json!({})) {
        assert_bounds(&source, [0.0; 3], [2.0, 1.0, 1.0]);
    }
}

#[test]
fn collision_that_goes_to_no_prop_is_named() {
    for source in
        in_every_format(&[("Crate", unit_cube()), ("UCX_Box", larger())], &json!({ "node": "Crate" }))
    {
        assert_eq!(quick_bake(&source).notes[0], "left out as collision for nothing that is baked: UCX_Box");
    }
}

#[test]
fn groups_that_are_no_tree_are_names_with_spaces() {
    let names = ["Iron Crate", "Wooden Barrel", "Wooden Crate"];
    for heading in ["g NAME\n", "g default\ng NAME\n"] {
        let file = text(&names.map(|name| (name, unit_cube())), heading, ["v", "f -3 -2 -1\n", ""]);
        assert_eq!(read(&[("a.obj", &file)], json!({})).unwrap().props(), names);
    }
}
