//! Turns the world's events into what signals carry.

use std::collections::BTreeMap;

use godot::classes::RigidBody3D;
use godot::prelude::*;
use sdf_sim::{AnyEvent, CosmeticKind, EventId, EventKind, Object};
use serde_json::Value;

use super::host_bodies::HostBodies;
use super::props::{Prop, Props};
use crate::convert::{aabb, id_of, vector3};
use crate::wish::Wish;

/// One event, ready to be emitted once the game is no longer borrowed.
pub struct Announcement {
    pub prop: Gd<Node3D>,
    /// The prop's own signal for it, if it is an event of gameplay's.
    pub signal: Option<String>,
    pub event: VarDictionary,
    /// Round the space in which what is solid has changed.
    pub bounds: Option<Aabb>,
    /// A body that asks to hear of its contacts, and has broken the prop.
    pub went_through: Option<Gd<RigidBody3D>>,
}

/// Finds the nodes and resources behind the world's ids and names.
pub struct Directory<'a> {
    pub props: &'a Props,
    pub bodies: &'a HostBodies,
    pub instigators: &'a BTreeMap<u64, InstanceId>,
}

fn node(id: Option<InstanceId>) -> Variant {
    id.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok()).to_variant()
}

impl Directory<'_> {
    /// The node of a prop, a body or a level shape; null if it has none.
    pub fn node_of(&self, object: Object) -> Variant {
        node(match object.prop() {
            Some(prop) => self.props.by_id.get(&prop).map(|prop| prop.node.instance_id_unchecked()),
            None => self.bodies.node_of(object),
        })
    }

    pub fn announce_all(&self, events: &[AnyEvent]) -> Vec<Announcement> {
        let (mut all, mut last_hits) = (Vec::new(), BTreeMap::new());
        for mut own in events.iter().filter_map(|event| self.announce(event)) {
            let key = own.prop.instance_id();
            match own.signal.as_deref() {
                Some("hit_accepted") => _ = last_hits.insert(key, own.event.clone()),
                // A script wants to know at the break who broke it, and where.
                Some("destroyed") => {
                    for field in ["point", "instigator", "tags"] {
                        own.event.set(
                            field,
                            &last_hits.get(&key).and_then(|hit| hit.get(field)).unwrap_or_default(),
                        );
                    }
                }
                _ => {}
            }
            all.push(own);
        }
        // A rigid body that has broken a prop goes through it, and so Godot's physics never sees the two touch.
        let is_broken = |own: &Announcement| own.signal.as_deref() == Some("destroyed");
        let broken = Vec::from_iter(all.iter().filter(|own| is_broken(own)).map(|own| own.prop.clone()));
        for own in all.iter_mut().filter(|own| broken.contains(&own.prop)) {
            let body = own.event.get("other").and_then(|other| other.try_to::<Gd<RigidBody3D>>().ok());
            own.went_through = body.filter(|body| body.is_contact_monitor_enabled());
        }
        all
    }

    /// `None` for the comings and goings of pieces, which are far too many for scripts.
    fn announce(&self, event: &AnyEvent) -> Option<Announcement> {
        let id = match event {
            AnyEvent::Gameplay(event) => event.id,
            AnyEvent::Cosmetic(event) if event.kind.piece().is_some() => return None,
            AnyEvent::Cosmetic(event) if matches!(event.kind, CosmeticKind::ShardMade { .. }) => return None,
            AnyEvent::Cosmetic(event) => event.id,
        };
        let prop = self.props.by_id.get(&id.prop).filter(|prop| prop.node.is_instance_valid())?;
        let Ok(Value::Object(mut fields)) = serde_json::to_value(event) else { return None };
        fields.retain(|name, _| {
            !["prop", "kind", "ordinal", "lines", "geometry_collection"].contains(&name.as_str())
        });
        let mut announcement = Announcement {
            prop: prop.node.clone(),
            signal: None,
            event: prop.names.to_dictionary(&fields),
            bounds: None,
            went_through: None,
        };
        if let Some(instigator) = fields.get("instigator").and_then(Value::as_u64) {
            announcement.event.set("instigator", &node(self.instigators.get(&instigator).copied()));
        }
        match event {
            AnyEvent::Gameplay(event) => {
                let name = fields["type"].as_str().unwrap_or_default();
                // `reset` is a method.
                announcement.signal = Some(if name == "reset" { "was_reset" } else { name }.into());
                self.add_gameplay(&event.kind, prop, &mut announcement);
            }
            AnyEvent::Cosmetic(event) => add_cosmetic(&event.kind, id, prop, &mut announcement.event),
        }
        Some(announcement)
    }

    fn add_gameplay(&self, kind: &EventKind, prop: &Prop, announcement: &mut Announcement) {
        match kind {
            EventKind::Bumped(bump) => announcement.event.set("other", &self.node_of(bump.other)),
            EventKind::Loot(loot) => {
                let paths = Wish(&prop.node).get::<Array<NodePath>>("reveal");
                let found = |&index: &u64| {
                    Some(prop.node.get_node_or_null(&paths.get(index as usize)?)?.to_variant())
                };
                announcement.event.set("reveal", &VarArray::from_iter(loot.reveal.iter().filter_map(found)));
            }
            EventKind::Destroyed { wake_bounds, .. } | EventKind::Chipped { wake_bounds, .. } => {
                announcement.bounds = wake_bounds.as_ref().map(aabb);
            }
            EventKind::StructureChanged { bounds, .. } | EventKind::ChunkSettled { bounds, .. } => {
                announcement.bounds = Some(aabb(bounds));
            }
            _ => {}
        }
    }
}

fn add_cosmetic(kind: &CosmeticKind, id: EventId, prop: &Prop, event: &mut VarDictionary) {
    let mark = |id: &EventId| id_of(&format!("{id:?}")).cast_signed();
    match kind {
        CosmeticKind::Decal(_) => event.set("decal", mark(&id)),
        CosmeticKind::DecalRemoved { decal, .. } => event.set("decal", mark(decal)),
        CosmeticKind::Cracks { lines, .. } => {
            let in_root =
                lines.as_flattened().iter().map(|end| vector3(&end.component_div(&prop.bake.scale)));
            event.set("lines", &PackedVector3Array::from_iter(in_root));
        }
        _ => {}
    }
}
