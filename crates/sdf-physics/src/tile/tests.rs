use sdf_core::{Bounds, Pose};

use super::*;
use crate::testing::{point, random};

fn windows(tiles: &[(Vec3, Shape)]) -> Vec<Bounds> {
    tiles.iter().map(|(offset, tile)| tile.bounds(&Pose::from(*offset))).collect()
}

#[test]
fn the_windows_of_a_box_fill_it_once_with_no_seam_in_the_middle() {
    let mut random = random(4);
    for size in [[100.0, 1.0, 60.0], [500.0, 80.0, 30.0], [1.0e5, 2.0, 1.0e5]].map(Vec3::from) {
        let windows = windows(&tiles(&Shape::cuboid(&size)));
        assert!((2..=MAX_TILES as usize).contains(&windows.len()));
        let volume: f64 = windows.iter().map(|window| f64::from(window.size().product())).sum();
        assert!((volume / f64::from(size.product()) - 1.0).abs() < 1.0e-4);

        let holding = |spot: Bounds| windows.iter().filter(|window| window.overlaps(&spot)).count();
        assert_eq!(holding(Bounds::of([Vec3::zeros()]).unwrap().grown(1.0)), 1);
        for _ in 0..100 {
            assert_eq!(holding(Bounds::of([point(&mut random, 0.5).component_mul(&size)]).unwrap()), 1);
        }
    }
}

#[test]
fn a_tile_is_the_same_solid_as_its_box_well_past_its_window() {
    let floor = Shape::cuboid(&Vec3::new(200.0, 1.0, 100.0));
    let mut random = random(5);
    for (offset, tile) in tiles(&floor) {
        let pose = Pose::from(offset);
        for _ in 0..20 {
            let spot = tile.bounds(&pose).corners()[random.index(8)] + point(&mut random, 10.0);
            assert!((tile.distance(&pose, &spot) - floor.distance(&Pose::identity(), &spot)).abs() < 1.0e-4);
        }
    }
}

#[test]
fn a_mesh_has_tiles_only_where_it_has_triangles() {
    let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [119.0, 119.0], [118.0, 119.0], [119.0, 118.0]];
    let points = corners.map(|[x, z]| Vec3::new(x, 0.0, z));
    let windows = windows(&tiles(&Shape::triangles(&points, &[[0, 1, 2], [3, 4, 5]]).unwrap()));
    assert_eq!(windows.len(), 2);
    assert!(windows[0].grown(1.0e-3).contains(&Bounds::of(points[..3].to_vec()).unwrap()));
    assert!(windows[1].grown(1.0e-3).contains(&Bounds::of(points[3..].to_vec()).unwrap()));
}

#[test]
fn small_or_round_shapes_stay_whole() {
    for shape in [Shape::cuboid(&Vec3::repeat(47.0)), Shape::ball(500.0)] {
        assert_eq!(windows(&tiles(&shape)), [shape.bounds(&Pose::identity())]);
    }
}
