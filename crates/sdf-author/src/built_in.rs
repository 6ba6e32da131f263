//! The files of the built-in presets, by name.

use sdf_core::{Code, Error, Result, json};

macro_rules! built_in {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../presets/", $name, ".json")))),*] };
}

const BUILT_IN: [(&str, &str); 14] = built_in!(
    "generic",
    "ceramic",
    "stone",
    "glass",
    "glass_vessel",
    "glass_window",
    "wood",
    "wooden_crate",
    "wooden_barrel",
    "wooden_furniture",
    "wooden_coffin",
    "metal",
    "soft",
    "organic"
);

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|(name, _)| *name)
}

/// The name as we spell it, and the file.
pub(crate) fn find(name: &str) -> Result<(&'static str, &'static str)> {
    BUILT_IN.into_iter().find(|(known, _)| json::same_name(known, name)).ok_or_else(|| {
        let advice = match json::nearest(name, names()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => {
                format!("use one of {}, or the path of a preset file", Vec::from_iter(names()).join(", "))
            }
        };
        Error::new(Code::Value, format!("unknown preset `{name}`; {advice}"))
    })
}

/// Whether a preset's name is a file's path, which a dot or a slash shows.
pub(crate) fn is_path(name: &str) -> bool {
    name.contains(['.', '/', '\\'])
}
