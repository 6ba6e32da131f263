//! Whether what stands would tip off its footing.
//!
//! To the stress solver an anchor is a clamp. But a building only rests on the level, so this is checked apart.

use std::collections::BTreeMap;

use sdf_core::PropId;
use sdf_fracture::DisjointSets;

use super::building::{Building, Condition, Tie};
use super::solver::Point;

/// The pull that holds a piece to the level, in pascals: that of a few nails, or of earth round a foot.
const ADHESION: f64 = 2000.0;
/// The ways of tipping that are tried, each also backwards, along two level axes. They are about 22° apart.
const WAYS: [[f64; 2]; 8] =
    [[1.0, 0.0], [2.4, 1.0], [1.0, 1.0], [1.0, 2.4], [0.0, 1.0], [-1.0, 2.4], [-1.0, 1.0], [-2.4, 1.0]];

/// Pieces that hold together, and the anchors under them.
#[derive(Default)]
pub(super) struct Stance {
    /// In N.
    weight: f64,
    /// Position times weight.
    moment: Point,
    feet: Vec<Foot>,
    /// Whether some piece is held fast: sunk in the level, in one of the host's volumes, or by an unloaded neighbour.
    is_clamped: bool,
}

struct Foot {
    prop: PropId,
    bond: u32,
    at: Point,
    /// In m².
    area: f64,
}

impl Stance {
    pub(super) fn anchors(&self) -> impl Iterator<Item = (PropId, u32)> + '_ {
        self.feet.iter().map(|foot| (foot.prop, foot.bond))
    }

    /// The moment that tips it along the unit vector `way`, as a share of the one that its feet hold it back with.
    fn lean_along(&self, way: &Point, up: &Point) -> f64 {
        let most = |reach: &dyn Fn(&Foot) -> f64| self.feet.iter().map(reach).fold(f64::MIN, f64::max);
        // It would turn about the low, far edge of its feet.
        let edge = most(&|foot| foot.at.dot(way) + foot.area.sqrt() / 2.0);
        let floor = -most(&|foot| -foot.at.dot(up));
        let held = self.feet.iter().map(|foot| {
            let (back, high) = (edge - foot.at.dot(way), foot.at.dot(up) - floor);
            ADHESION * foot.area * (back * back + high * high).sqrt()
        });
        (self.moment.dot(way) - self.weight * edge) / held.sum::<f64>()
    }
}

impl Building<'_> {
    /// Each part of it that holds together in that condition, with how many times harder it pulls at its feet than they hold.
    pub(super) fn leans(&self, condition: Condition) -> Vec<(Stance, f32)> {
        let (mut sets, mut grounded) = (DisjointSets::new(self.nodes as usize), Vec::new());
        self.for_each_tie(condition, |tie| match tie.other {
            Some(other) => sets.join(tie.module.node(tie.edge.pieces[0]), other.node(tie.edge.pieces[1])),
            None => grounded.push(tie),
        });
        let mut stances = BTreeMap::<u32, Stance>::new();
        for Tie { module, bond, edge, .. } in grounded {
            let (structure, piece) = (module.structure, edge.pieces[0]);
            let stance = stances.entry(sets.find(module.node(piece))).or_default();
            let is_held_at_centre = edge.centre == structure.graph.centres[piece as usize];
            let is_stub = bond != structure.anchor_of(piece);
            stance.is_clamped |= is_held_at_centre || (is_stub && condition == Condition::Present);
            stance.feet.push(Foot {
                prop: module.id,
                bond,
                at: module.position(&edge.centre),
                area: edge.area.into(),
            });
        }
        stances.retain(|_, stance| !stance.is_clamped);
        self.for_each_weight(condition, |node, at, weight| {
            if let Some(stance) = stances.get_mut(&sets.find(node)) {
                stance.weight += f64::from(weight);
                stance.moment += at * f64::from(weight);
            }
        });

        // Walls mostly run along the axes of their building's modules.
        let (up, turn) = (self.up().cast::<f64>(), self.modules[0].turn.cast::<f64>());
        let flattest = (turn.transpose() * up).iamin();
        let Some(across) = up.cross(&turn.column(flattest)).try_normalize(0.0) else { return Vec::new() };
        let ways = WAYS.map(|[a, b]| (across * a + up.cross(&across) * b).normalize());
        let lean = |stance: Stance| {
            let each = ways.iter().flat_map(|way| [*way, -way]).map(|way| stance.lean_along(&way, &up));
            let worst = each.fold(0.0, f64::max) as f32;
            (stance, worst)
        };
        stances.into_values().map(lean).collect()
    }
}
