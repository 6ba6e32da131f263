//! The MTL files of an OBJ file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use sdf_core::Result;

use crate::Material;
use crate::import::builder::Builder;
use crate::import::references::References;
use crate::import::surface::{Map, Mapping, Surface};
use crate::import::text::{first_word, number, statements, text_of};

/// Blender writes `Ns` as this times the square of 1 - roughness, and the format allows no more.
const MAX_SHININESS: f32 = 1000.0;

/// The statements that follow a `newmtl`.
struct Definition {
    /// Its place in `Libraries::paths`.
    library: usize,
    /// By keyword, in lower case.
    statements: BTreeMap<String, String>,
}

pub(super) struct Libraries<'a> {
    obj: &'a Path,
    references: &'a References<'a>,
    paths: Vec<PathBuf>,
    definitions: BTreeMap<String, Definition>,
}

impl<'a> Libraries<'a> {
    /// `statements` has what follows each `mtllib`. A library that cannot be found has no materials.
    pub(super) fn load(
        obj: &'a Path,
        statements: &[String],
        references: &'a References<'a>,
        builder: &mut Builder,
    ) -> Result<Self> {
        let mut libraries = Self { obj, references, paths: Vec::new(), definitions: BTreeMap::new() };
        let (mut seen, mut missing) = (BTreeSet::new(), Vec::new());
        for name in statements.iter().flat_map(|rest| names_in(rest)).filter(|name| seen.insert(*name)) {
            match references.find(obj, name) {
                Some((path, bytes)) => libraries.add(path, &text_of(&bytes)),
                None => missing.push(name),
            }
            references.check()?;
        }
        // When a pair of files is renamed, the name inside stays as it was.
        let twin = obj.with_extension("mtl");
        if seen.len() == 1
            && libraries.paths.is_empty()
            && let Some((path, bytes)) =
                references.find(obj, &twin.file_name().unwrap_or_default().to_string_lossy())
        {
            libraries.add(path, &text_of(&bytes));
            missing.clear();
        }
        for name in missing {
            builder.warn(format!("{}, so its materials are plain", References::not_found(name)));
        }
        Ok(libraries)
    }

    fn add(&mut self, path: PathBuf, text: &str) {
        let library = self.paths.len();
        self.paths.push(path);
        let mut current = None;
        for statement in statements(text) {
            let (keyword, rest) = statement.parts();
            if keyword == "newmtl" {
                // Of two with one name, the first counts.
                current = (!self.definitions.contains_key(rest)).then(|| {
                    self.definitions
                        .entry(rest.into())
                        .or_insert(Definition { library, statements: BTreeMap::new() })
                });
            } else if let Some(definition) = &mut current {
                definition.statements.insert(keyword.into(), rest.into());
            }
        }
    }

    /// One that no library has is plain, and keeps its name.
    pub(super) fn material(&self, name: &str, builder: &mut Builder) -> Material {
        let Some(definition) = self.definitions.get(name) else {
            if !self.paths.is_empty() {
                builder.warn(format!("no MTL file has the material {name}, so it is plain"));
            }
            return Material::plain(name, Material::GREY);
        };
        let mut warnings = Vec::new();
        let mut map = |keywords: &[&str]| {
            let (file, mapping) =
                with_options(keywords.iter().find_map(|keyword| definition.statements.get(*keyword))?);
            let image = self.references.image(&[&self.paths[definition.library], self.obj], &[file]);
            image.map(|image| Map { image, mapping }).map_err(|why| warnings.push(why)).ok()
        };
        let surface = Surface {
            colour_map: map(&["map_kd"]),
            opacity_map: map(&["map_d"]),
            emission_map: map(&["map_ke"]),
            normal_map: map(&["norm", "map_norm", "map_kn"]),
            bump_map: map(&["map_bump", "bump"]),
            roughness_map: map(&["map_pr"]),
            metalness_map: map(&["map_pm"]),
            ..definition.plain_surface()
        };
        let material = surface.into_material(name, self.references, &mut warnings);
        warnings.into_iter().for_each(|warning| builder.warn(warning));
        material
    }
}

impl Definition {
    /// The numbers of a statement, after any word such as `-halo` or `xyz`. A decimal comma can mean nothing else here.
    fn numbers(&self, keyword: &str) -> Vec<f32> {
        let words = self.statements.get(keyword).map_or("", String::as_str).split_whitespace();
        words
            .filter_map(|word| number(&word.replace(',', ".")).ok())
            .filter(|number| number.is_finite())
            .collect()
    }

    fn colour(&self, keyword: &str) -> Option<[f32; 3]> {
        match self.numbers(keyword)[..] {
            [grey] => Some([grey; 3]),
            [red, green, blue, ..] => Some([red, green, blue]),
            _ => None,
        }
    }

    fn plain_surface(&self) -> Surface {
        let scalar = |keyword| self.numbers(keyword).first().copied();
        let from_shininess = |shininess: f32| 1.0 - (shininess / MAX_SHININESS).clamp(0.0, 1.0).sqrt();
        // Maya writes only this, and means by it how much light is stopped.
        let filter = self
            .colour("tf")
            .filter(|_| scalar("illum") == Some(4.0))
            .map(|parts| parts.iter().sum::<f32>() / 3.0);
        Surface {
            colour: self.colour("kd").map(|parts| {
                parts.map(|part| if parts.iter().any(|&part| part > 2.0) { part / 255.0 } else { part })
            }),
            opacity: scalar("d").or(scalar("tr").map(|transparency| 1.0 - transparency)).or(filter),
            emission: self.colour("ke"),
            roughness: scalar("pr").or(scalar("ns").map(from_shininess)),
            metalness: scalar("pm"),
            ..Surface::default()
        }
    }
}

/// The files that an `mtllib` names. Spaces part them, but may be in a name too, so each ends at its `.mtl`.
fn names_in(rest: &str) -> Vec<&str> {
    let (lower, mut names, mut start) = (rest.to_ascii_lowercase(), Vec::new(), 0);
    let ends = lower.match_indices(".mtl").map(|(at, extension)| at + extension.len());
    for end in ends.filter(|&end| rest[end..].starts_with([' ', '\t', '"'])).chain([rest.len()]) {
        names.push(rest[start..end].trim_matches([' ', '\t', '"']));
        start = end;
    }
    names.retain(|name| !name.is_empty());
    names
}

/// The name in a texture statement, which may have spaces, and what the options say. Maya puts those after it.
fn with_options(mut rest: &str) -> (&str, Mapping) {
    let (mut name, mut mapping) = ("", Mapping::default());
    while !rest.is_empty() {
        let (word, after) = first_word(rest);
        if let Some(room) = numbers_after(word) {
            rest = read_option(word, room, after, &mut mapping);
            continue;
        }
        let mut starts = rest.match_indices(" -").map(|(at, _)| at + 1);
        let end = starts.find(|&at| numbers_after(first_word(&rest[at..]).0).is_some()).unwrap_or(rest.len());
        if name.is_empty() {
            name = rest[..end].trim_matches([' ', '"']);
        }
        rest = &rest[end..];
    }
    (name, mapping)
}

/// How many numbers an option can take. Those that take none take one word. `None` if it is no option.
fn numbers_after(option: &str) -> Option<usize> {
    match option.to_ascii_lowercase().as_str() {
        "-o" | "-s" | "-t" => Some(3),
        "-mm" => Some(2),
        "-bm" | "-boost" | "-texres" => Some(1),
        "-blendu" | "-blendv" | "-cc" | "-clamp" | "-imfchan" | "-type" | "-colorspace" => Some(0),
        _ => None,
    }
}

/// Returns what follows the option's values.
fn read_option<'a>(option: &str, room: usize, mut rest: &'a str, mapping: &mut Mapping) -> &'a str {
    let option = option.to_ascii_lowercase();
    if room == 0 {
        let (value, after) = first_word(rest);
        if option == "-clamp" {
            mapping.is_clamped = [value.eq_ignore_ascii_case("on"); 2];
        }
        return after;
    }
    for part in 0..room {
        let (word, after) = first_word(rest);
        let Some(value) = number(word).ok().filter(|value| value.is_finite()) else { break };
        match (&*option, part) {
            ("-s", 0 | 1) => mapping.scale[part] = value,
            ("-o", 0 | 1) => mapping.offset[part] = value,
            ("-bm", _) => mapping.strength = value,
            _ => {}
        }
        rest = after;
    }
    rest
}
