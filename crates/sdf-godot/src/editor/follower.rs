//! Follows a prop's meshes and choices, and bakes it again when they change.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use godot::classes::Engine;
use godot::prelude::*;
use sdf_sim::{Error, Result};

use super::preview::Preview;
use crate::bake::{DestructionBake, Job, Order};
use crate::report::{explained, reworded};
use crate::subject::{DESTRUCTIBLE, Subject};
use crate::variants::Names;
use crate::wish::Wish;

/// Seconds between two looks at a prop. A change is baked once two looks have found it, so a drag starts no bakes.
const LOOK_INTERVAL: f64 = 0.2;
/// The method of the node that hears when a mesh or a material changes in place.
const ON_CHANGE: &str = "_on_source_changed";

type SceneAndKey = (Option<InstanceId>, u64);

thread_local! {
    /// By the edited scene and the content's key, so that a scene saves one bake for all the copies of a prop.
    static BAKES: RefCell<BTreeMap<SceneAndKey, Vec<InstanceId>>> = RefCell::default();
}

#[derive(Default)]
pub struct Follower {
    /// Seconds until the next look.
    wait: f64,
    /// The order's signature at the last look.
    seen: Option<u64>,
    /// That of the order which the node's bake, its job or its failure is for.
    settled: Option<u64>,
    /// Whether the next bake is to be made even if nothing seems to have changed.
    is_forced: bool,
    job: Option<Arc<Job>>,
    failure: Option<Error>,
    preview: Preview,
    pub warnings: Vec<String>,
}

impl Follower {
    /// Has the next look read the meshes again.
    pub fn doubt(&mut self, is_forced: bool) {
        (self.seen, self.settled) = (None, None);
        self.is_forced |= is_forced;
    }

    /// What the bake is doing and how far it is, unless it is done.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        let is_pending = self.settled.is_none() && self.failure.is_none();
        self.job.as_ref().map(|job| job.progress()).or(is_pending.then_some(("Waiting", 0.0)))
    }

    /// Returns whether the warnings have changed.
    pub fn update(&mut self, node: &Gd<Node3D>, seconds: f64) -> bool {
        self.wait -= seconds;
        if self.wait > 0.0 && !self.preview.is_active(node) {
            return false;
        }
        let (subject, before) = (Subject::of(node), self.warnings.clone());
        if self.wait <= 0.0 {
            self.wait = LOOK_INTERVAL;
            if let Err(error) = Order::new(node, &subject).map(|order| self.look(node, &order)) {
                (self.failure, self.settled, self.job) = (Some(error), None, None);
            }
            self.preview.survey(node, &subject);
            self.warnings = self.warnings_for(node, &subject);
        }
        self.preview.explode(node, subject);
        self.warnings != before
    }

    fn look(&mut self, node: &Gd<Node3D>, order: &Order) {
        let stored =
            Wish(node).get::<Option<Gd<DestructionBake>>>("bake").filter(|bake| bake.bind().suits(order));
        // The scale counts only once the bake no longer serves it.
        let scale = stored.is_none().then(|| order.scale.map(f32::to_bits));
        let signature =
            Some(crate::convert::signature((order.signature(), scale, stored.as_ref().map(Gd::instance_id))));
        if std::mem::replace(&mut self.seen, signature) != signature {
            (self.settled, self.job, self.failure) = (None, None, None);
        } else if self.settled != signature {
            self.settled = signature;
            listen(node, order);
            let contents = order.contents();
            let key = (edited_scene(node), contents.key);
            let known = stored
                .filter(|bake| bake.bind().content_key() == contents.key)
                .or_else(|| shared(key, order));
            match known.filter(|_| !self.is_forced) {
                Some(bake) => keep(node, key, &bake),
                None => self.job = Some(Job::start(order, contents)),
            }
        } else if let Some(job) = self.job.take_if(|job| job.outcome().is_some()) {
            let key = (edited_scene(node), job.content_key);
            match job.wait() {
                Ok(product) => {
                    let known = shared(key, order).filter(|_| !self.is_forced);
                    keep(node, key, &known.unwrap_or_else(|| DestructionBake::new(order, key.1, product)));
                }
                Err(error) => self.failure = Some(error.clone()),
            }
            self.is_forced = false;
        }
    }

    fn warnings_for(&self, node: &Gd<Node3D>, subject: &Subject) -> Vec<String> {
        if let Some(error) = &self.failure {
            return vec![format!("This cannot break. {}.", explained(error))];
        }
        let mut warnings = self.preview.warnings.clone();
        let siblings = node
            .get_parent()
            .iter()
            .flat_map(|parent| parent.get_children().iter_shared().collect::<Vec<_>>())
            .collect::<Vec<_>>();
        let shares_it = |other: &Gd<Node>| {
            other.is_class(DESTRUCTIBLE)
                && other.instance_id() != node.instance_id()
                && Subject::of(&other.clone().cast()).root == subject.root
        };
        if subject.root != *node && siblings.iter().any(shares_it) {
            warnings.push("Another Destructible3D is on the same mesh. Keep one of them.".into());
        }
        if subject.root.is_class("CharacterBody3D") {
            warnings.push(
                "A character moves itself. Put this node on its mesh, and set Motion to Animated.".into(),
            );
        }
        if let Some(bake) =
            Wish(node).get::<Option<Gd<DestructionBake>>>("bake").filter(|_| self.progress().is_none())
        {
            let bake = bake.bind();
            warnings.extend(bake.warnings.as_slice().iter().map(|warning| format!("{warning}.")));
            let profile: Result<_> =
                bake.loaded().and_then(|loaded| Wish(node).profile(&loaded.profile, &mut Names::default()));
            match profile {
                Ok(profile) => warnings
                    .extend(profile.warnings().iter().map(|warning| format!("{}.", reworded(warning)))),
                Err(error) => warnings.push(format!("This cannot break. {}.", explained(&error))),
            }
        }
        warnings
    }
}

fn edited_scene(node: &Gd<Node3D>) -> Option<InstanceId> {
    Some(node.get_tree_or_null()?.get_edited_scene_root()?.instance_id())
}

fn shared(key: (Option<InstanceId>, u64), order: &Order) -> Option<Gd<DestructionBake>> {
    let known = BAKES.with_borrow(|bakes| bakes.get(&key).cloned())?;
    let mut alive =
        known.into_iter().rev().filter_map(|id| Gd::<DestructionBake>::try_from_instance_id(id).ok());
    alive.find(|bake| bake.bind().suits(order))
}

fn keep(node: &Gd<Node3D>, key: (Option<InstanceId>, u64), bake: &Gd<DestructionBake>) {
    BAKES.with_borrow_mut(|bakes| {
        let known = bakes.entry(key).or_default();
        known.retain(|id| id.lookup_validity() && *id != bake.instance_id());
        known.push(bake.instance_id());
    });
    if Wish(node).get::<Option<Gd<DestructionBake>>>("bake").as_ref() != Some(bake) {
        node.clone().set("bake", &bake.to_variant());
        if let Some(mut editor) = Engine::singleton().get_singleton("EditorInterface") {
            editor.call_deferred("mark_scene_as_unsaved", &[]);
        }
    }
}

/// An import changes a mesh in place, which no signature shows.
fn listen(node: &Gd<Node3D>, order: &Order) {
    let meshes = order.subject.meshes.iter().map(|shown| shown.mesh.clone().upcast::<Resource>());
    let callable = node.callable(ON_CHANGE);
    for mut resource in meshes.chain(order.materials().0.into_iter().flatten().map(Gd::upcast)) {
        if !resource.is_connected("changed", &callable) {
            resource.connect_flags("changed", &callable, godot::classes::object::ConnectFlags::DEFERRED);
        }
    }
}
