//! Weighted choices, each a pure function of its entries and a seed.

use crate::{Purpose, Random, WeightedDecal, WeightedEffect, WeightedSound};

/// A chosen sound.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoundChoice {
    /// Its place in the list.
    pub index: u32,
    /// A multiplier within the entry's bounds.
    pub volume: f32,
    /// A multiplier within the entry's bounds.
    pub pitch: f32,
}

/// A chosen effect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EffectChoice {
    /// Its place in the list.
    pub index: u32,
    /// A multiplier within the entry's bounds.
    pub scale: f32,
}

/// The choice that a world makes with this seed. `None` if no entry has both a sound and a weight.
pub fn select_sound(entries: &[WeightedSound], seed: u32) -> Option<SoundChoice> {
    let (index, entry, mut random) = pick(entries, |entry| (&entry.sound, entry.weight), seed)?;
    Some(SoundChoice {
        index: index as u32,
        volume: random.amount(entry.minimum_volume, entry.maximum_volume),
        pitch: random.amount(entry.minimum_pitch, entry.maximum_pitch),
    })
}

/// The choice that a world makes with this seed. `None` if no entry has both an effect and a weight.
pub fn select_effect(entries: &[WeightedEffect], seed: u32) -> Option<EffectChoice> {
    let (index, entry, mut random) = pick(entries, |entry| (&entry.effect, entry.weight), seed)?;
    Some(EffectChoice { index: index as u32, scale: random.amount(entry.minimum_scale, entry.maximum_scale) })
}

/// The index, the width in cm, and the roll in radians.
pub(crate) fn select_decal(entries: &[WeightedDecal], seed: u32) -> Option<(usize, f32, f32)> {
    let (index, entry, mut random) = pick(entries, |entry| (&entry.material, entry.weight), seed)?;
    Some((
        index,
        random.amount(entry.minimum_size_cm, entry.maximum_size_cm),
        random.amount(0.0, std::f32::consts::TAU),
    ))
}

/// One of the entries that have a name and a weight, with the stream to draw its details from.
pub(crate) fn pick<T>(
    entries: &[T],
    name_and_weight: impl Fn(&T) -> (&Option<String>, f32),
    seed: u32,
) -> Option<(usize, &T, Random)> {
    let weights = entries.iter().map(&name_and_weight).enumerate().filter_map(|(index, (name, weight))| {
        (named(name).is_some() && weight > 0.0 && weight.is_finite()).then_some((index, f64::from(weight)))
    });
    let (last, _) = weights.clone().next_back()?;
    let mut random = Random::new(seed.into(), Purpose::Choice, [0, 0]);
    let mut left = random.unit() * weights.clone().map(|(_, weight)| weight).sum::<f64>();
    let chosen = weights.into_iter().find(|(_, weight)| {
        left -= weight;
        left < 0.0
    });
    let index = chosen.map_or(last, |(index, _)| index);
    Some((index, &entries[index], random))
}

/// An empty name is no name.
pub(crate) fn named(name: &Option<String>) -> Option<&String> {
    name.as_ref().filter(|name| !name.is_empty())
}
