//! What every change can do.

use sdf_core::{EventId, PropId, Result};

use crate::api::{Event, EventKind};
use crate::state::gameplay::Gameplay;
use crate::state::journal::Journal;

pub(in crate::state) trait Apply {
    /// Whether the rules could have decided it in this state. A client asks this of each change in an update.
    ///
    /// `apply` takes the change's ids, indices and numbers on trust, as do debris and effects. Only the definition of
    /// something new is left out here, since it is checked as it is built.
    fn is_valid(&self, gameplay: &Gameplay) -> bool;

    /// Carries it out. It fails, with nothing altered, only when something to be added cannot be built.
    fn apply(&self, gameplay: &mut Gameplay, journal: &mut Journal) -> Result<()>;
}

/// Posts an event about a prop, under the next id of its kind.
pub(super) fn announce(gameplay: &mut Gameplay, prop: PropId, kind: EventKind, journal: &mut Journal) {
    let number = kind.number();
    let id = gameplay.props.edit(prop, |own| EventId {
        prop,
        life: own.life,
        kind: number,
        ordinal: own.next_ordinal(number),
    });
    journal.outbox.post(Event {
        tick: gameplay.tick,
        id: id.expect("a valid change names a prop that is there"),
        kind,
    });
}
