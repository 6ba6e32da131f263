//! Finds the bakes of props that are placed during play, and makes those that are missing.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;

use crate::bake::{DestructionBake, Job, Loaded, Order};
use crate::report::{check, warn};
use crate::subject::Subject;
use crate::wish::Wish;

/// Those that were made during play, by the keys of their contents. They are kept for the next prop of the kind.
#[derive(Default)]
pub struct Bakes(BTreeMap<u64, Vec<Gd<DestructionBake>>>);

enum Found {
    Ready(Gd<DestructionBake>),
    Baking(Arc<Job>),
}

type Started<'a> = (Found, Order<'a>);

impl Bakes {
    /// One for each prop, or `None` and an error. It waits for them all, so that what came together is placed together.
    pub fn find(&mut self, props: &[(Gd<Node3D>, Subject)]) -> Vec<Option<Rc<Loaded>>> {
        let start = |(node, subject)| {
            let order = check(node, Order::new(node, subject))?;
            Some((self.start(node, &order), order))
        };
        let started = Vec::from_iter(props.iter().map(|(node, subject)| (node, subject)).map(start));
        let finish = |((node, _), started): (&(Gd<Node3D>, Subject), Option<Started>)| {
            let bake = match started? {
                (Found::Ready(bake), _) => bake,
                (Found::Baking(job), order) => self.finish(node, &order, &job)?,
            };
            node.clone().set("bake", &bake.to_variant());
            check(node, bake.bind().loaded())
        };
        props.iter().zip(started).map(finish).collect()
    }

    fn known(&self, key: u64, order: &Order) -> Option<Gd<DestructionBake>> {
        self.0.get(&key)?.iter().find(|bake| bake.bind().suits(order)).cloned()
    }

    fn start(&self, node: &Gd<Node3D>, order: &Order) -> Found {
        let stored = Wish(node).get::<Option<Gd<DestructionBake>>>("bake");
        if let Some(bake) = stored.filter(|bake| bake.bind().suits(order)) {
            return Found::Ready(bake);
        }
        let contents = order.contents();
        self.known(contents.key, order)
            .map_or_else(|| Found::Baking(Job::start(order, contents)), Found::Ready)
    }

    fn finish(&mut self, node: &Gd<Node3D>, order: &Order, job: &Job) -> Option<Gd<DestructionBake>> {
        self.known(job.content_key, order).or_else(|| {
            let bake = DestructionBake::new(
                order,
                job.content_key,
                check(node, job.wait().as_ref().map_err(Clone::clone))?,
            );
            bake.bind().warnings.as_slice().iter().for_each(|warning| warn(node, &warning.to_string()));
            self.0.entry(job.content_key).or_default().push(bake.clone());
            Some(bake)
        })
    }
}
