//! Where an entity is in the world. Bevy's own `GlobalTransform` is a frame late, and is not yet set on a new entity.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// The transforms of an entity and of its ancestors, multiplied. `link` gives an entity's own, with its parent.
pub(crate) fn global(
    entity: Entity,
    link: impl Fn(Entity) -> Option<(Transform, Option<Entity>)>,
) -> Transform {
    let chain = std::iter::successors(link(entity), |(_, parent)| link((*parent)?));
    chain.map(|(own, _)| own).reduce(|below, above| above * below).unwrap_or_default()
}

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's>(Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>);

impl Hierarchy<'_, '_> {
    pub(crate) fn global(&self, entity: Entity) -> Transform {
        global(entity, |entity| {
            self.0.get(entity).ok().map(|(own, above)| (*own, above.map(ChildOf::parent)))
        })
    }
}
