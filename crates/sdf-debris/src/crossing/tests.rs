use sdf_core::Vec3;

use crate::testing::*;
use crate::{Convex, Material};

/// Rooms from which nothing can get out but through a floor, a wall or the ceiling.
#[derive(Clone, Copy, Debug)]
enum Room {
    /// Of boxes 1 cm thick.
    Boards,
    /// The same, of things that are not the level.
    Props,
    /// Of two triangles a side.
    Sheets,
    /// With rough terrain for its floor.
    Terrain,
}

const HALF: f32 = 3.0;
/// The thinnest pieces are under a millimetre thick, and their centres may lie this far in, in metres.
const SUNK: f32 = 0.001;

/// Ridges and hollows with slopes of up to 45°, on a grid of half a metre.
fn ground(x: f32, z: f32) -> f32 {
    let node = |x: f32, z: f32| ((x * 2.0 + 16.0) as u32 * 7 + ((z * 2.0 + 16.0) as u32).pow(2) * 3) % 5;
    -HALF + 0.1 * node(x, z) as f32
}

fn build(room: Room, rate: u32) -> Yard {
    let mut yard = Yard::new(rate, GRAVITY);
    for side in 0..6 {
        let (axis, sign) = (side / 2, [-1.0, 1.0][side % 2]);
        let board = Vec3::from_fn(|own, _| if own == axis { 0.01 } else { 2.0 * HALF + 0.02 });
        let centre = Vec3::ith(axis, sign * (HALF + 0.005));
        let on_side = |a: f32, b: f32| {
            Vec3::ith(axis, sign * HALF) + Vec3::ith((axis + 1) % 3, a) + Vec3::ith((axis + 2) % 3, b)
        };
        let sheet: Vec<Convex> = match room {
            Room::Boards | Room::Props => {
                yard.add_box(
                    if matches!(room, Room::Props) { Name::Body(side) } else { Name::Level(side) },
                    board,
                    centre,
                );
                continue;
            }
            Room::Terrain if side == 2 => grid(14, 0.5, |x, z| v(x, ground(x, z), z)),
            Room::Terrain | Room::Sheets => grid(1, 2.0 * HALF, on_side),
        };
        yard.add_thing(Name::Level(side), sheet, Vec3::zeros());
    }
    yard
}

/// How high a point is over the terrain.
fn clearance(point: &Vec3) -> f32 {
    let [x, z] = [point.x, point.z].map(|part| (part * 2.0).floor() / 2.0);
    let (u, w) = ((point.x - x) * 2.0, (point.z - z) * 2.0);
    let (across, along) = (ground(x + 0.5, z), ground(x, z + 0.5));
    let (near, far) = (ground(x, z), ground(x + 0.5, z + 0.5));
    point.y
        - if u + w <= 1.0 {
            near + (across - near) * u + (along - near) * w
        } else {
            far + (along - far) * (1.0 - u) + (across - far) * (1.0 - w)
        }
}

/// Throws `rounds` lots of 125 pieces in each room at each rate, where they also strike each other.
fn none_gets_out(rounds: u64) {
    for room in [Room::Boards, Room::Props, Room::Sheets, Room::Terrain] {
        for (rate, round) in [30, 60].into_iter().flat_map(|rate| (0..rounds).map(move |round| (rate, round)))
        {
            let (random, mut yard) = (&mut random(round), build(room, rate));
            for place in 0..125 {
                yard.material = Material { restitution: [0.0, 0.0, 0.6][place % 3], ..ROUGH };
                let cell = v((place % 5) as f32, (place / 5 % 5) as f32, (place / 25) as f32);
                let radius = [0.01, 0.05, 0.15, 0.4][random.count(0, 3) as usize];
                let pose = sdf_core::Pose::from_parts((cell.add_scalar(-2.0) * 0.9).into(), any_turn(random));
                let velocity = in_ball(random).normalize() * random.amount(1.0, 60.0).min(50.0);
                yard.throw(&shape(&any_hull(random, radius)), pose, velocity, in_ball(random) * 30.0);
            }
            yard.run(2.0);
            for &slot in &yard.slots {
                let at = yard.at(slot);
                let is_inside =
                    at.amax() < HALF + SUNK && (!matches!(room, Room::Terrain) || clearance(&at) > -SUNK);
                assert!(is_inside, "{room:?} at {rate} Hz, round {round}: {slot:?} is at {at:?}");
            }
        }
    }
}

#[test]
fn no_piece_goes_through_a_thin_floor_a_wall_or_terrain() {
    none_gets_out(2);
}

#[test]
#[ignore = "takes a minute"]
fn none_of_a_hundred_thousand_pieces_goes_through() {
    none_gets_out(100);
}

#[test]
fn a_speck_under_a_boulder_stays_on_top_of_a_sheet() {
    let mut yard = Yard::new(30, GRAVITY);
    yard.add_thing(Name::Level(0), grid(2, 4.0, |x, z| v(x, 0.0, z)), Vec3::zeros());
    let speck = yard.put(&block(v(0.02, 0.004, 0.02)), v(0.0, 0.002, 0.0));
    yard.throw(&block(Vec3::repeat(2.0)), v(0.1, 3.0, 0.0), v(0.0, -30.0, 0.0), Vec3::zeros());
    let at = yard.run(10.0).at(speck);
    assert!(at.y > 0.0 && yard.solver.is_at_rest(), "{at:?}");
}
