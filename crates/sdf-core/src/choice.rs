//! Weighted choices, each a pure function of its entries and a seed.

use crate::{Purpose, Random, WeightedDecal, WeightedEffect, WeightedSound};

/// A chosen sound.
#[cfg_attr(feature = "schema", crate::describe(typescript))]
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
#[cfg_attr(feature = "schema", crate::describe(typescript))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EffectChoice {
    /// Its place in the list.
    pub index: u32,
    /// A multiplier within the entry's bounds.
    pub scale: f32,
}

/// A chosen decal.
#[derive(Clone, Copy)]
pub(crate) struct DecalChoice {
    pub(crate) index: usize,
    pub(crate) size_cm: f32,
    /// In radians.
    pub(crate) roll: f32,
}

/// A chosen entry, with the stream to draw its details from.
pub(crate) struct Pick<'a, T> {
    pub(crate) index: usize,
    pub(crate) entry: &'a T,
    pub(crate) random: Random,
}

/// The choice that a world makes with this seed, among the entries with no `material`. `None` if none has both a sound and a weight.
pub fn select_sound(entries: &[WeightedSound], seed: u32) -> Option<SoundChoice> {
    select_sound_for(entries, None, seed)
}

/// The same for a piece of a part of this material, which has the entries that name it if there are any.
pub(crate) fn select_sound_for(
    entries: &[WeightedSound],
    material: Option<&str>,
    seed: u32,
) -> Option<SoundChoice> {
    let material = material.filter(|_| entries.iter().any(|entry| entry.material.as_deref() == material));
    let weight =
        |entry: &WeightedSound| if entry.material.as_deref() == material { entry.weight } else { 0.0 };
    let Pick { index, entry, mut random } = pick(entries, |entry| (&entry.sound, weight(entry)), seed)?;
    Some(SoundChoice {
        index: index as u32,
        volume: random.amount(entry.minimum_volume, entry.maximum_volume),
        pitch: random.amount(entry.minimum_pitch, entry.maximum_pitch),
    })
}

/// The choice that a world makes with this seed. `None` if no entry has both an effect and a weight.
pub fn select_effect(entries: &[WeightedEffect], seed: u32) -> Option<EffectChoice> {
    let Pick { index, entry, mut random } = pick(entries, |entry| (&entry.effect, entry.weight), seed)?;
    Some(EffectChoice { index: index as u32, scale: random.amount(entry.minimum_scale, entry.maximum_scale) })
}

pub(crate) fn select_decal(entries: &[WeightedDecal], seed: u32) -> Option<DecalChoice> {
    let Pick { index, entry, mut random } = pick(entries, |entry| (&entry.material, entry.weight), seed)?;
    Some(DecalChoice {
        index,
        size_cm: random.amount(entry.minimum_size_cm, entry.maximum_size_cm),
        roll: random.amount(0.0, std::f32::consts::TAU),
    })
}

/// One of the entries that have a name and a weight.
pub(crate) fn pick<T>(
    entries: &[T],
    name_and_weight: impl Fn(&T) -> (&Option<String>, f32),
    seed: u32,
) -> Option<Pick<'_, T>> {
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
    // Rounding can leave a little over after the last weight.
    let index = chosen.map_or(last, |(index, _)| index);
    Some(Pick { index, entry: &entries[index], random })
}

/// An empty name is no name.
pub(crate) fn named(name: &Option<String>) -> Option<&String> {
    name.as_ref().filter(|name| !name.is_empty())
}
