//! Where the props, the ground and the pawn are, the same for every engine.

use sdf_author::Baked;
use sdf_sim::Vec3;

/// The ground reaches this far past the props, in metres.
const APRON: f32 = 30.0;
/// The width of a cell of terrain, in metres. Most pieces lie across several of its triangles.
const CELL: f32 = 0.5;
/// Terrain has hollows of this width and depth, and is rough by the third number, all in metres.
const HOLLOW_WIDTH: f32 = 8.0;
const HOLLOW_DEPTH: f32 = 0.3;
const ROUGHNESS: f32 = 0.04;

/// What the props stand on. It is nowhere above height 0.
#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    /// One box.
    Floor,
    /// A mesh of triangles.
    Terrain,
}

/// Props of one kind on square ground, and a pawn.
#[derive(Clone)]
pub struct Layout<'a> {
    /// What they are.
    pub prop: &'a Baked,
    /// Their pivots.
    pub places: Vec<Vec3>,
    /// Whether they are held static.
    pub fixed: bool,
    /// What they stand on.
    pub ground: Ground,
}

impl<'a> Layout<'a> {
    /// `stacks` stacks in a square, `spacing` metres apart, each of `height` props.
    pub fn grid(prop: &'a Baked, stacks: usize, height: usize, spacing: f32) -> Self {
        let row = stacks.isqrt();
        let heights = prop.asset.intact.positions.iter().map(|point| point[1]);
        let (low, high) = (heights.clone().fold(0.0, f32::min), heights.fold(0.0, f32::max));
        let place = |at: usize| {
            let (stack, level) = (at / height, (at % height) as f32);
            Vec3::new(
                (stack % row) as f32 * spacing,
                level * (high - low) - low,
                (stack / row) as f32 * spacing,
            )
        };
        Self { prop, places: (0..stacks * height).map(place).collect(), fixed: false, ground: Ground::Floor }
    }

    /// The same over terrain, where the props are held so that no stack topples before it breaks.
    #[must_use]
    pub fn on_terrain(self) -> Self {
        Self { ground: Ground::Terrain, fixed: true, ..self }
    }

    /// The floor's size and centre.
    pub(crate) fn floor(&self) -> (Vec3, Vec3) {
        let far = self.places.iter().map(|place| place.x.max(place.z)).fold(0.0, f32::max);
        (Vec3::new(far + 2.0 * APRON, 1.0, far + 2.0 * APRON), Vec3::new(far / 2.0, -0.5, far / 2.0))
    }

    /// The terrain's points, and its triangles wound anticlockwise from above.
    pub(crate) fn terrain(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let side = (self.floor().0.x / CELL) as u32 + 1;
        let points = (0..side * side).map(|at| terrain_point([at % side, at / side]));
        let cells = (0..side * (side - 1)).filter(|at| at % side < side - 1);
        let triangles = cells.flat_map(|at| [[at, at + side, at + 1], [at + 1, at + side, at + side + 1]]);
        (points.collect(), triangles.collect())
    }
}

impl Ground {
    /// How high a point is over it, in metres.
    pub(crate) fn clearance(self, point: &Vec3) -> f32 {
        if self == Self::Floor {
            return point.y;
        }
        let [x, z] = [point.x, point.z].map(|coordinate| (coordinate + APRON) / CELL);
        let height = |across: u32, along: u32| terrain_point([x as u32 + across, z as u32 + along]).y;
        let (u, v) = (x.fract(), z.fract());
        point.y
            - if u + v <= 1.0 {
                height(0, 0) * (1.0 - u - v) + height(1, 0) * u + height(0, 1) * v
            } else {
                height(1, 1) * (u + v - 1.0) + height(1, 0) * (1.0 - v) + height(0, 1) * (1.0 - u)
            }
    }
}

fn terrain_point(cell: [u32; 2]) -> Vec3 {
    let [x, z] = cell.map(|index| index as f32 * CELL);
    let hollow = |coordinate: f32| {
        let share = (coordinate / HOLLOW_WIDTH).fract();
        4.0 * share * (1.0 - share)
    };
    // Any scrambling of the bits will do.
    let scrambled =
        (cell[0].wrapping_mul(0x9E37_79B9) ^ cell[1].wrapping_mul(0x85EB_CA6B)).wrapping_mul(0xC2B2_AE35);
    let depth = HOLLOW_DEPTH * hollow(x) * hollow(z) + ROUGHNESS * (scrambled as f32 / u32::MAX as f32);
    Vec3::new(x - APRON, -depth, z - APRON)
}

/// Where the pawn is on a tick: up and down the first aisle of a 2 m grid, at 3 m/s.
pub(crate) fn pawn_position(tick: u64) -> Vec3 {
    Vec3::new((tick % 600).abs_diff(300) as f32 * 0.05, 0.91, 1.0)
}
