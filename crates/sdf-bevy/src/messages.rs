//! Hits going in, and events and errors coming out.

use std::collections::BTreeMap;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::sdf;

/// Hits one prop, on the next tick.
#[derive(Message, Clone, Debug)]
pub struct Strike {
    /// An entity with [`Destructible`](crate::Destructible), or a [`Piece`](crate::Piece) of one.
    pub target: Entity,
    /// The blow.
    pub hit: sdf::Hit,
}

/// Hits all that a ray, a sweep or a blast finds, on the next tick and after its [`Strike`]s.
#[derive(Message, Clone, Debug)]
pub struct Attack {
    /// Where it reaches.
    pub probe: sdf::Probe,
    /// The blow.
    pub hit: sdf::Hit,
}

/// What came of an [`Attack`].
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Attacked {
    /// The attack as it was sent.
    pub attack: Attack,
    /// All that it touched, the level and bodies too, with the points for sparks and bullet holes.
    pub reached: Vec<sdf::Reached>,
}

/// Makes all entities match the world again. Send it after `restore` or `join`, which send no events.
#[derive(Message, Clone, Copy, Debug)]
pub struct Redraw;

/// An event of the world's: a hit, a break, a sound to play, loot to give.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Happened {
    /// The prop that it happened to.
    pub prop: sdf::PropId,
    /// That prop's entity, if it has one.
    pub entity: Option<Entity>,
    /// What happened.
    pub event: sdf::AnyEvent,
}

impl Happened {
    pub(crate) fn new(event: sdf::AnyEvent, entities: &BTreeMap<sdf::Object, Entity>) -> Self {
        let (sdf::AnyEvent::Gameplay(sdf::Event { id, .. })
        | sdf::AnyEvent::Cosmetic(sdf::CosmeticEvent { id, .. })) = event;
        Self { prop: id.prop, entity: entities.get(&sdf::Object::Prop(id.prop)).copied(), event }
    }
}

/// The world refused a component or a message. It is logged too.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Failed {
    /// The entity that it concerns.
    pub entity: Option<Entity>,
    /// Why.
    pub error: sdf::Error,
}

#[derive(SystemParam)]
pub(crate) struct Failures<'w>(MessageWriter<'w, Failed>);

impl Failures<'_> {
    pub(crate) fn check<T>(&mut self, entity: Option<Entity>, result: sdf::Result<T>) -> Option<T> {
        let report = |error| {
            warn!(?entity, "SDF: {error}");
            self.0.write(Failed { entity, error });
        };
        result.map_err(report).ok()
    }
}
