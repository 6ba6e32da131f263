//! Parts a prop from the body that has picked it up.

use sdf_core::PropId;

use super::gameplay::Gameplay;
use super::journal::Journal;
use super::physics_bodies::rebuild_prop;

/// Drops a prop that was picked up where it is.
pub(super) fn let_go(gameplay: &mut Gameplay, id: PropId, journal: &mut Journal) {
    loosen_grip(gameplay, id);
    rebuild_prop(gameplay, id, journal);
}

/// Parts a prop from the body that picked it up, if one did. Its physics body has yet to be rebuilt.
pub(super) fn loosen_grip(gameplay: &mut Gameplay, id: PropId) {
    let prop = &gameplay.props[id];
    let Some(carrier) = prop.parent.filter(|_| prop.picked_up) else { return };
    gameplay.carried.remove(&(carrier, id));
    gameplay.props.edit(id, |prop| {
        (prop.parent, prop.picked_up) = (None, false);
        prop.apply_mode();
    });
}
