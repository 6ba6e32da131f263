//! The hold of a body on a prop that it has picked up.

use sdf_core::PropId;

use super::gameplay::Gameplay;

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
