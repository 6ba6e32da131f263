//! A prop's parts: which of its skin is of which material, by the user's word or by a guess.

mod divide;
mod guess;
mod regions;
mod swatch;
mod words;

use std::collections::BTreeSet;

use sdf_core::{Error, Result, json};

pub(crate) use divide::{Materials, Share, divide};
pub(crate) use regions::{Region, Regions, linked};
pub(crate) use swatch::Swatch;
pub(crate) use words::{Substance, is_among, substance_in, words_of};

use crate::{Bake, PartKind, Source};

/// All of a prop that follows one rule.
pub(crate) struct Assigned {
    /// `None` for the bake's own preset.
    pub(crate) rule: Option<PartKind>,
    /// The names that chose it, or the regions that were guessed.
    pub(crate) names: BTreeSet<String>,
    /// Why they were guessed, if any was.
    pub(crate) reasons: BTreeSet<String>,
}

pub(crate) struct Plan {
    /// The first follows the bake's own preset, and may have no skin.
    pub(crate) parts: Vec<Assigned>,
    /// For each triangle, its place in `parts`.
    pub(crate) of: Vec<u32>,
}

/// Looks up the `parts` choice for a triangle: by its region, its nodes from the innermost, its material, and `*`.
pub(crate) struct Rules<'a> {
    bake: &'a Bake,
    source: &'a Source,
    regions: &'a Regions,
    region_names: Vec<String>,
}

impl<'a> Rules<'a> {
    /// Refuses a name that matches nothing.
    pub(crate) fn new(bake: &'a Bake, source: &'a Source, regions: &'a Regions) -> Result<Self> {
        let region_names = regions.names();
        source.check_names("parts", bake.choices.parts.keys().filter(|name| *name != "*"), &region_names)?;
        Ok(Self { bake, source, regions, region_names })
    }

    /// The first name with a rule that is about how the triangle is read, or else about how it breaks.
    pub(crate) fn at(&self, triangle: u32, is_about_reading: bool) -> Option<(&'a String, &'a PartKind)> {
        let region = self.region_names[self.regions.of[triangle as usize] as usize].as_str();
        let nodes = self.source.nodes_at(triangle).iter().rev().map(String::as_str);
        let names = [region].into_iter().chain(nodes).chain([self.source.material_at(triangle).name(), "*"]);
        let mut rules = names.filter_map(|name| self.bake.choices.parts.get_key_value(name));
        rules.find(|(_, kind)| matches!(kind, PartKind::Solid | PartKind::Shell) == is_about_reading)
    }

    /// A warning for each rule that has no face, since rules for other names come first.
    pub(crate) fn overruled(&self, plan: &Plan) -> Vec<String> {
        let is_idle = |(name, rule): &(&String, &PartKind)| {
            !matches!(rule, PartKind::Solid | PartKind::Shell)
                && !plan.parts.iter().any(|part| part.names.contains(*name))
        };
        let warning = |(name, _)| {
            format!("the rule for {name} has no effect, since all of it has a rule by another name")
        };
        self.bake.choices.parts.iter().filter(is_idle).map(warning).collect()
    }

    pub(crate) fn plan(&self) -> Result<Plan> {
        let Self { bake, source, regions, .. } = *self;
        // A cut during play knows only one material.
        let may_guess = bake.choices.guess_parts && !bake.choices.runtime_cutting;
        let family = bake.preset.family().filter(|_| may_guess && regions.all.len() > 1);
        let guesses = family.map(|family| guess::guesses(source, regions, family)).unwrap_or_default();
        let guessed = Vec::from_iter(
            guesses.iter().map(|guess| guess.as_ref().map(|guess| (guess.substance.rule(), &guess.reason))),
        );
        let is_speck =
            if guessed.iter().any(Option::is_some) { guess::specks(source, regions) } else { Vec::new() };
        let main = Assigned { rule: None, names: BTreeSet::new(), reasons: BTreeSet::new() };
        let mut plan = Plan { parts: vec![main], of: Vec::with_capacity(regions.of.len()) };
        for (triangle, &region) in (0..).zip(&regions.of) {
            let (name, rule, reason) = match (self.at(triangle, false), guessed.get(region as usize)) {
                (Some((name, rule)), _) => (name, Some(rule), None),
                (None, Some(Some((rule, reason)))) if !is_speck[triangle as usize] => {
                    (&self.region_names[region as usize], Some(rule), Some(*reason))
                }
                (None, _) => (&self.region_names[region as usize], None, None),
            };
            let rule = rule.filter(|rule| !json::same_name(rule.as_str(), bake.preset.name()));
            // Two things that are each told to stay whole do not become one.
            let is_alone = reason.is_none() && rule == Some(&PartKind::Whole);
            let is_its_part =
                |part: &Assigned| part.rule.as_ref() == rule && (!is_alone || part.names.contains(name));
            let index = plan.parts.iter().position(is_its_part).unwrap_or_else(|| {
                plan.parts.push(Assigned {
                    rule: rule.cloned(),
                    names: BTreeSet::new(),
                    reasons: BTreeSet::new(),
                });
                plan.parts.len() - 1
            });
            let part = &mut plan.parts[index];
            let is_stray = rule.is_none()
                && is_speck.get(triangle as usize) == Some(&true)
                && guessed[region as usize].is_some();
            if !part.names.contains(name) && (!is_stray || bake.choices.parts.contains_key(name)) {
                part.names.insert(name.clone());
                part.reasons.extend(reason.cloned());
            }
            plan.of.push(index as u32);
        }
        if bake.choices.runtime_cutting && plan.parts.len() > 1 {
            return Err(Error::value(
                "parts",
                "a prop that is cut during play is of one material; drop these rules, or `runtime_cutting`",
            ));
        }
        Ok(plan)
    }
}
