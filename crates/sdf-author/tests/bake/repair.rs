//! Each kind of fault in an exported mesh gives closed pieces of the right volume, and a line in the report.

use sdf_author::{Baked, Code};
use serde_json::json;

use crate::kit::*;

fn repaired(triangles: &[Triangle]) -> Baked {
    bake(&source(triangles), "generic", json!({ "pieces": 20 }))
}

#[test]
fn a_cube_that_lacks_a_face_gets_a_lid() {
    let baked = repaired(&open_box([0.0; 3], [1.0; 3], &[2]));
    assert_eq!((baked.repairs.holes_closed, baked.asset.pieces.len()), (1, 20));
    assert_near(volume(&baked), 1.0, 1.0e-6);
    assert_near(area_in_slot(&baked, 0), 5.0, 1.0e-6);
}

#[test]
fn overlapping_and_nested_parts_count_once() {
    let overlapping = repaired(&[unit_cube(), box_faces([0.5; 3], [1.5; 3])].concat());
    assert_eq!(overlapping.repairs.parts, 2);
    assert_near(volume(&overlapping), 1.875, 1.0e-6);
    assert_near(volume(&repaired(&[unit_cube(), box_faces([0.2; 3], [0.8; 3])].concat())), 1.0, 1.0e-6);
}

#[test]
fn an_unwelded_cube_with_a_t_junction_and_needless_triangles_is_a_cube() {
    assert_eq!(repaired(&unit_cube()).repairs.vertices_welded, 28);
    let mut triangles = unit_cube();
    let [a, b, c] = triangles.remove(0);
    let middle = (a + b) / 2.0;
    triangles.extend([[a, middle, c], [middle, b, c], [a, a, b], triangles[5]]);
    let baked = repaired(&triangles);
    let report = &baked.repairs;
    assert_eq!([report.t_junctions, report.degenerate_triangles, report.duplicate_triangles], [1, 1, 1]);
    assert_eq!(report.holes_closed + report.sheets_thickened, 0);
    assert_near(volume(&baked), 1.0, 1.0e-6);
    assert!(report.changes().contains(&"T-junctions closed: 1".to_owned()));
}

#[test]
fn flipped_faces_are_turned_and_so_is_a_whole_mesh() {
    for count in [3, 12] {
        let mut triangles = unit_cube();
        triangles[..count].iter_mut().for_each(|triangle| *triangle = flipped(*triangle));
        let baked = repaired(&triangles);
        assert_eq!(baked.repairs.triangles_flipped as usize, count);
        assert_near(volume(&baked), 1.0, 1.0e-6);
    }
}

#[test]
fn cubes_that_share_an_edge_or_a_face_are_solid() {
    for corner in [[1.0, 1.0, 0.0], [1.0, 0.0, 0.0]] {
        let baked = repaired(&[unit_cube(), box_faces(corner, corner.map(|at| at + 1.0))].concat());
        assert!(baked.repairs.non_manifold_edges > 0);
        assert_near(volume(&baked), 2.0, 1.0e-6);
    }
}

#[test]
fn a_modelled_cavity_stays_with_its_piece() {
    let cavity = box_faces([0.45; 3], [0.55; 3]).into_iter().map(flipped);
    let baked = bake(&source(&[unit_cube(), cavity.collect()].concat()), "generic", json!({ "pieces": 2 }));
    assert_eq!(baked.asset.pieces.len(), 2);
    assert_near(volume(&baked), 0.999, 1.0e-6);
}

#[test]
fn a_sheet_is_thickened_behind_its_visible_side() {
    let baked = repaired(&unit_cube()[6..8]);
    assert_eq!((baked.repairs.sheets_thickened, baked.asset.pieces.len()), (1, 20));
    for extent in solids(&baked).iter().map(|solid| solid.extent()) {
        assert!((extent.max.y - 1.0).abs() < 1.0e-6 && extent.min.y > 0.995, "{extent:?}");
    }
}

#[test]
fn a_fin_on_a_closed_body_is_kept() {
    let fin = [point(1.0, 1.0, 0.0), point(1.0, 1.0, 1.0), point(2.0, 2.0, 0.5)];
    let baked = repaired(&[unit_cube(), vec![fin]].concat());
    assert!(solids(&baked).iter().any(|solid| solid.extent().max.x > 1.99));
    assert_near(volume(&baked), 1.0, 0.01);
}

#[test]
fn loose_boards_that_enclose_a_space_are_filled_without_covering_them() {
    let boards = unit_cube().into_iter().map(|face| {
        let normal = sdf_fracture::area_vector(&face).normalize();
        let middle = sdf_fracture::Point::repeat(0.5) + normal / 2.0;
        face.map(|corner| middle + (corner - middle) * 0.98)
    });
    let boards = Vec::from_iter(boards);
    let baked = repaired(&boards);
    assert_eq!((baked.repairs.sheets_thickened, baked.repairs.interiors_filled), (6, 1));
    assert_near(volume(&bake(&source(&boards), "wood", json!({}))), volume(&baked), 1.0e-5);
    assert_near(volume(&baked), 1.0, 0.01);
    assert!(
        solids(&baked)
            .iter()
            .flat_map(|solid| &solid.points)
            .flatten()
            .all(|at| (-1.0e-6..1.000_001).contains(at))
    );
    let triangles: usize = baked.asset.pieces.iter().map(|piece| piece.mesh.triangles.len()).sum();
    assert!(triangles < 3000, "{triangles} triangles");
}

#[test]
fn an_open_shaft_on_an_open_base_is_one_solid_column() {
    let base = open_box([-0.3, 0.0, -0.3], [0.3, 0.1, 0.3], &[2]);
    let shaft = open_box([-0.08, 0.1, -0.08], [0.08, 2.1, 0.08], &[2]);
    let column = source(&[base, shaft].concat());
    let baked = bake(&column, "generic", json!({ "pieces": 1 }));
    assert_eq!((baked.repairs.sheets_thickened, baked.asset.pieces.len()), (0, 1));
    assert_near(volume(&baked), 0.036 + 0.0512, 0.002);
    assert!(
        area_in_slot(&baked, 0) > 0.995 * slot_area(column.mesh(), 0),
        "the skin under the shaft is lost"
    );
}

#[test]
fn a_part_can_be_named_a_shell_or_a_solid() {
    let file = glb(&[
        ("cup", open_box([0.0; 3], [1.0; 3], &[3])),
        ("block", box_faces([2.0, 0.0, 0.0], [3.0, 1.0, 1.0])),
    ]);
    let both = read(&[("both.glb", &file)], json!({})).unwrap();
    let shell = solids(&bake(&both, "generic", json!({ "parts": { "cup": "shell" } })));
    assert_eq!([0.5, 2.5].map(|x| holders(&shell, &point(x, 0.5, 0.5))), [0, 1]);

    let room = source(&Vec::from_iter(open_box([0.0; 3], [1.0; 3], &[3]).into_iter().map(flipped)));
    assert!(volume(&bake(&room, "generic", json!({}))) < 0.02);
    assert_near(volume(&bake(&room, "generic", json!({ "parts": { "*": "solid" } }))), 1.0, 1.0e-6);

    let error = try_bake(&both, "generic", json!({ "parts": { "cupp": "shell" } })).unwrap_err();
    assert!(error.message().contains("did you mean `cup`"), "{error}");
}

#[test]
fn a_mesh_with_no_area_is_refused() {
    let line = source(&[[0.0, 1.0, 2.0].map(|x| point(x, 0.0, 0.0))]);
    assert_eq!(try_bake(&line, "generic", json!({})).unwrap_err().code(), Code::Mesh);
}
