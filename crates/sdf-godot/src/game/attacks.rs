//! Hits and attacks, from the arguments that a script gives.

use godot::prelude::*;
use sdf_core::json;
use sdf_sim::{Blast, Error, Hit, HitOutcome, Object, Pose, Power, Probe, PropId, Result, ShapeDef, Vec3};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::state::Game;
use crate::convert::vector3;
use crate::variants::Names;

const POWERS: [Power; 5] = [Power::VeryLight, Power::Light, Power::Medium, Power::Heavy, Power::Massive];

pub fn power(number: i32) -> Result<Power> {
    let known = usize::try_from(number).ok().and_then(|index| POWERS.get(index));
    known
        .copied()
        .ok_or_else(|| Error::value("power", "must be one of the constants from VERY_LIGHT to MASSIVE"))
}

/// Where an attack reaches.
pub enum Aim {
    Ray { origin: Vec3, direction: Vec3 },
    Sweep { shape: ShapeDef, from: Pose, to: Pose },
    Blast { centre: Vec3, radius: f32 },
}

/// The options that are an attack's own, and not its hit's.
#[derive(Deserialize)]
#[serde(default)]
struct Reach {
    collision_mask: u32,
    range: f32,
    pierce: f32,
    inner_radius: f32,
    occlusion: bool,
}

impl Reach {
    const FIELDS: [&str; 5] = ["collision_mask", "range", "pierce", "inner_radius", "occlusion"];
}

impl Default for Reach {
    fn default() -> Self {
        // A player expects a wall to be cover from a grenade.
        Self { collision_mask: u32::MAX, range: 1000.0, pierce: 0.0, inner_radius: 0.0, occlusion: true }
    }
}

/// A script's options: its nodes, and the rest as JSON.
struct Given {
    instigator: Option<Gd<Node>>,
    exclude: Vec<Gd<Node>>,
    rest: Value,
}

impl Given {
    fn read(options: &VarDictionary, power: Power) -> Result<Self> {
        let mut rest = options.duplicate_shallow();
        let not_a_node = |place: &str| Error::value(place, "must be a node that has not been freed");
        let instigator =
            rest.remove("instigator").unwrap_or_default().try_to().map_err(|_| not_a_node("instigator"))?;
        let mut exclude = Vec::new();
        if let Some(list) = rest.remove("exclude") {
            let list = list
                .try_to::<AnyArray>()
                .map_err(|_| Error::value("exclude", "must be an array of nodes"))?;
            exclude = list
                .iter_shared()
                .map(|node| node.try_to().map_err(|_| not_a_node("exclude")))
                .collect::<Result<_>>()?;
        }
        let mut rest = Names::default().json_of(&rest.to_variant())?;
        rest["power"] = serde_json::json!(power);
        Ok(Self { instigator, exclude, rest })
    }
}

impl Game {
    pub fn hit(&mut self, prop: PropId, power: Power, options: &VarDictionary) -> Result<HitOutcome> {
        let given = Given::read(options, power)?;
        let mut hit: Hit = json::read(&given.rest)?;
        hit.instigator = given.instigator.map(|node| self.instigator(&node));
        self.world.hit(prop, hit)
    }

    /// Returns a dictionary for each thing that the attack touched.
    pub fn attack(
        &mut self,
        aim: Aim,
        power: Power,
        options: &VarDictionary,
    ) -> Result<Array<VarDictionary>> {
        let Given { instigator, exclude, rest } = Given::read(options, power)?;
        let fields = rest.as_object().cloned().unwrap_or_default().into_iter();
        let (own, of_hit): (Map<_, _>, Map<_, _>) =
            fields.partition(|(name, _)| Reach::FIELDS.contains(&name.as_str()));
        let mut hit: Hit = json::read_beside(&of_hit.into(), &Reach::FIELDS)?;
        let reach: Reach = json::read(&own.into())?;
        let mut probe = match aim {
            Aim::Ray { origin, direction } => Probe::ray(origin, direction, reach.range).pierce(reach.pierce),
            Aim::Sweep { shape, from, to } => Probe::sweep(shape, from, to),
            Aim::Blast { centre, radius } => Probe::blast(
                Blast::new(centre, radius).inner_radius(reach.inner_radius).occlusion(reach.occlusion),
            ),
        }
        .layers(reach.collision_mask);
        // A ray starts inside the one who fires it. A blast can hurt whoever threw it.
        let attacker = instigator.iter().filter(|_| !matches!(probe.reach, sdf_sim::Reach::Blast(_)));
        for node in exclude.iter().chain(attacker).map(Gd::instance_id) {
            probe.ignore.extend(self.bodies.objects_of(node).chain(self.props.id_of(node).map(Object::Prop)));
        }
        hit.instigator = instigator.map(|node| self.instigator(&node));
        let is_blast = matches!(probe.reach, sdf_sim::Reach::Blast(_));
        let before = if is_blast { self.bodies.velocities(&self.world) } else { Vec::new() };
        self.world.attack(probe, hit)?;
        self.bodies.pass_on_pushes(&self.world, &before);

        let directory = self.directory();
        let row = |reached: &sdf_sim::Reached| {
            let mut row = VarDictionary::new();
            row.set("collider", &directory.node_of(reached.touch.object));
            row.set("point", vector3(&reached.touch.point));
            row.set("normal", vector3(&reached.touch.normal));
            row.set("strength", reached.touch.strength);
            row.set("outcome", reached.outcome.map_or("touched", HitOutcome::name));
            if let Some(HitOutcome::Rejected(reason)) = reached.outcome {
                row.set("reason", json::name_of(&reason).as_str());
            }
            row
        };
        Ok(self.world.last_attack().iter().map(row).collect())
    }
}
