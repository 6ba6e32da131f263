//! Proposes a preset for a prop, from what it is called and what it looks like.

use crate::parts::{Regions, Substance, is_among, substance_in, words_of};
use crate::{Preset, Source};

/// Kinds of thing, each with the preset that suits it and what it is usually made of.
const THINGS: [(&str, &str, Substance); 11] = [
    ("barrel keg cask bucket", "wooden_barrel", Substance::Wood),
    ("crate box chest trunk pallet", "wooden_crate", Substance::Wood),
    ("coffin casket", "wooden_coffin", Substance::Wood),
    (
        "chair armchair stool bench table desk shelf shelve bookshelf bookcase cabinet cupboard wardrobe dresser bed sofa couch door",
        "wooden_furniture",
        Substance::Wood,
    ),
    ("fence plank beam ladder stump cart wagon ship boat", "wood", Substance::Wood),
    ("bottle flask potion vial jar goblet wineglass", "glass_vessel", Substance::Glass),
    (
        "pot vase urn amphora jug pitcher bowl plate dish cup mug teapot teacup saucer lamp skull",
        "ceramic",
        Substance::Ceramic,
    ),
    (
        "wall pillar column statue bust gravestone tombstone grave boulder arch well fountain altar",
        "stone",
        Substance::Stone,
    ),
    ("pumpkin melon watermelon cabbage mushroom", "organic", Substance::Organic),
    ("anvil cauldron pan trophy sword helmet", "metal", Substance::Metal),
    ("banner flag cushion pillow sack rug carpet", "soft", Substance::Soft),
];

/// The built-in preset that suits a prop best.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proposal {
    /// Its name.
    pub preset: &'static str,
    /// Why, as a clause such as "it is mostly brown".
    pub reason: String,
}

impl Preset {
    /// What the bindings take in place of a preset's name, to have one proposed.
    #[doc(hidden)]
    pub const AUTO: &str = "auto";

    /// Judges a prop by its name, the names of its materials and its look.
    ///
    /// `name` is what the prop is called, such as its file's stem or its node's name.
    pub fn propose(source: &Source, name: &str) -> Proposal {
        let regions = Regions::of(source);
        let named = words_of(name);
        let nodes = Vec::from_iter(source.nodes.iter().flatten().flat_map(|name| words_of(name)));
        if named.iter().any(|word| is_among(word, "window")) && crate::glazing::has_panes(source, &regions) {
            return Proposal { preset: "glass_window", reason: "it is a window with panes".into() };
        }
        let thing_in = |words: &[String]| {
            words.iter().find_map(|word| {
                THINGS.iter().find(|(list, ..)| is_among(word, list)).map(|thing| (word.clone(), thing))
            })
        };
        let thing = thing_in(&named).or_else(|| thing_in(&nodes));
        // What most of its skin is said to be, by the names of its materials or by being transparent.
        let said_of = |slot: u32| {
            let material = &source.materials[slot as usize];
            substance_in(&words_of(material.name()))
                .map(|(it, _)| it)
                .or(material.is_clear().then_some(Substance::Glass))
        };
        let share = |substance| {
            let own = regions.all.iter().filter(|region| said_of(region.slot) == Some(substance));
            own.map(|region| region.swatch.area).sum::<f64>() / regions.area()
        };
        let breakable = [Substance::Glass, Substance::Stone, Substance::Wood, Substance::Ceramic].into_iter();
        let shown = breakable
            .map(|it| (share(it), it))
            .filter(|(share, _)| *share > 0.2)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let called =
            substance_in(&named).filter(|(_, word)| !is_among(word, "lantern candle flower plant flame"));
        let (preset, reason) = match (thing, called, shown) {
            (Some((word, &(_, preset, usual))), ..)
                if called.is_none_or(|(it, _)| it == usual) && (share(usual) > 0.0 || shown.is_none()) =>
            {
                (preset, format!("its name has `{word}`"))
            }
            (_, Some((substance, word)), _) => (preset_of(substance), format!("its name has `{word}`")),
            (_, None, Some((_, substance))) => (preset_of(substance), "its materials say so".into()),
            _ => by_look(&regions),
        };
        Proposal { preset, reason }
    }
}

fn preset_of(substance: Substance) -> &'static str {
    crate::built_in::find(substance.rule().as_str()).map_or("generic", |(name, _)| name)
}

fn by_look(regions: &Regions) -> (&'static str, String) {
    let Some(swatch) = regions.all.first().map(|region| region.swatch) else {
        return ("generic", "it has no skin".into());
    };
    let shade = swatch.shade();
    let (preset, reason) = match () {
        () if swatch.metalness() > 0.6 => ("metal", "it is mostly metallic"),
        () if shade.is_brown() && shade.value < 0.7 => ("wood", "it is mostly brown"),
        () if shade.saturation < 0.2 && regions.all.len() > 1 && shade.value > 0.25 => {
            ("stone", "it is mostly grey")
        }
        () => ("generic", "nothing shows what it is made of"),
    };
    (preset, reason.into())
}
