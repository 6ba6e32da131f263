//! Where the things that are unloaded were, so that nothing falls through their places before they return.

use sdf_core::{Bounds, SectionId, Vec3};

use crate::api::Object;
use crate::collections::PagedMap;

/// A box is filed under the cube of this many metres that its middle is in, unless it is larger than that.
const CELL: f32 = 16.0;
/// A search that would look in more cells looks at every box instead.
const MOST_CELLS: f32 = 512.0;

/// `None` is for the large boxes.
type Cell = Option<[i32; 3]>;

/// Only rules read it, so it is not hashed.
#[derive(Clone, Default)]
pub(super) struct Vacancies {
    cells: PagedMap<Object, Cell>,
    /// The object is never absent, but a search starts from `None`.
    boxes: PagedMap<(Cell, Option<Object>), (Object, Bounds)>,
}

impl Vacancies {
    pub(super) fn is_empty(&self) -> bool {
        self.cells.len() == 0
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Object, Bounds)> + '_ {
        self.boxes.range(..).map(|(_, vacancy)| *vacancy)
    }

    pub(super) fn insert(&mut self, object: Object, bounds: Bounds) {
        self.remove(object);
        let cell = (bounds.size().amax() <= CELL).then(|| cell_of(&bounds.centre()));
        self.cells.insert(object, cell);
        self.boxes.insert((cell, Some(object)), (object, bounds));
    }

    /// Removes the object's place, and those of a prop's chunks.
    pub(super) fn fill(&mut self, object: Object) {
        self.remove(object);
        if let Object::Prop(prop) = object {
            let [first, last] = [0, u32::MAX].map(|index| Object::Section(SectionId { prop, index }));
            for chunk in Vec::from_iter(self.cells.range(first..=last).map(|(chunk, _)| chunk)) {
                self.remove(chunk);
            }
        }
    }

    fn remove(&mut self, object: Object) {
        if let Some(cell) = self.cells.remove(object) {
            self.boxes.remove((cell, Some(object)));
        }
    }

    /// Those that overlap `bounds`, in an order that follows from them alone.
    pub(super) fn near(&self, bounds: &Bounds) -> Vec<(Object, Bounds)> {
        let (reach, overlaps) =
            (bounds.grown(CELL / 2.0), |(_, own): &(Object, Bounds)| own.overlaps(bounds));
        if (reach.size() / CELL).add_scalar(1.0).product() > MOST_CELLS {
            return self.iter().filter(overlaps).collect();
        }
        let [low, high] = [reach.min, reach.max].map(|corner| cell_of(&corner));
        let columns = (low[0]..=high[0]).flat_map(|x| (low[1]..=high[1]).map(move |y| [x, y]));
        let cells = columns.flat_map(|[x, y]| (low[2]..=high[2]).map(move |z| Some([x, y, z])));
        let filed = |cell: Cell| {
            let from_first = self.boxes.range((cell, None)..);
            from_first.take_while(move |((own, _), _)| *own == cell).map(|(_, vacancy)| *vacancy)
        };
        cells.chain([None]).flat_map(filed).filter(overlaps).collect()
    }
}

impl FromIterator<(Object, Bounds)> for Vacancies {
    fn from_iter<I: IntoIterator<Item = (Object, Bounds)>>(all: I) -> Self {
        let mut vacancies = Self::default();
        all.into_iter().for_each(|(object, bounds)| vacancies.insert(object, bounds));
        vacancies
    }
}

fn cell_of(point: &Vec3) -> [i32; 3] {
    (point / CELL).map(|cells| cells.floor() as i32).into()
}
