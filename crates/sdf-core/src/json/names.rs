//! Matches names as people write them to the names we know.

use serde_json::{Map, Value};

use super::fault::Fault;

const UNIT_SUFFIXES: [&str; 3] = ["_kg_cm_s", "_cm_s", "_cm"];
/// Only this much of a name is compared and quoted, since comparing is quadratic.
const LONGEST_SLIP: usize = 100;
/// The key that tells an editor where the file's schema is.
pub const SCHEMA: &str = "$schema";
/// A name is suggested if at least this share of its letters needs no change.
const MIN_LIKENESS: f64 = 0.5;
/// With no suggestion, an error lists the known names if there are at most this many.
const MAX_LISTED: usize = 20;

/// The known name that `written` is most likely a slip for.
pub fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = bare(written);
    let likeness = |name: &str| {
        [name, without_unit(name)]
            .map(|name| strsim::normalized_damerau_levenshtein(&written, &bare(name)))
            .into_iter()
            .fold(0.0, f64::max)
    };
    let scored = known.into_iter().map(|name| (likeness(name), name));
    scored
        .filter(|(score, _)| *score >= MIN_LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// Pairs each value of `object` with the known field that its key spells.
pub(super) fn match_fields<'k, 'v>(
    object: &'v Map<String, Value>,
    known: &[&'k str],
) -> Result<Vec<(&'k str, &'v Value)>, Fault> {
    let mut fields: Vec<(&str, &Value)> = Vec::with_capacity(object.len());
    for (key, value) in object.iter().filter(|(key, _)| *key != SCHEMA) {
        let field = match_name("field", key, known).map_err(|message| Fault::unknown_field(key, message))?;
        if fields.iter().any(|(earlier, _)| *earlier == field) {
            return Err(in_two_spellings(key));
        }
        fields.push((field, value));
    }
    Ok(fields)
}

/// The fields, with each key that spells one of `names` spelt as that is. Other keys stay as they are.
pub fn with_names(
    fields: Map<String, Value>,
    names: &[impl AsRef<str>],
) -> crate::Result<Map<String, Value>> {
    let mut renamed = Map::new();
    for (key, value) in fields {
        let name = names.iter().map(AsRef::as_ref).find(|name| same_name(name, &key)).unwrap_or(&key);
        if renamed.insert(name.into(), value).is_some() {
            return Err(in_two_spellings(&key).into_error());
        }
    }
    Ok(renamed)
}

fn in_two_spellings(key: &str) -> Fault {
    Fault::in_key(key, format!("`{key}` is written twice, in two spellings; remove one"))
}

/// [`find_name`], or what to tell the writer.
pub(super) fn match_name<'k>(noun: &str, written: &str, known: &[&'k str]) -> Result<&'k str, String> {
    find_name(written, known).ok_or_else(|| {
        let advice = match nearest(written, known.iter().copied()) {
            Some(name) => format!("did you mean `{name}`?"),
            None if known.len() <= MAX_LISTED => format!("use one of {}", known.join(", ")),
            None => "remove it".to_owned(),
        };
        format!("unknown {noun} `{}`; {advice}", shortened(written))
    })
}

/// The known name that `written` spells: in any case, with or without separators, or as Unreal writes it.
pub(super) fn find_name<'k>(written: &str, known: &[&'k str]) -> Option<&'k str> {
    let find = |test: &dyn Fn(&str) -> bool| known.iter().copied().find(|name| test(name));
    find(&|name| name == written).or_else(|| {
        // Unreal puts an enum's name before its value, and a `b` before a flag.
        let written = written.rsplit_once("::").map_or(written, |(_, value)| value);
        // Only Unreal's spelling implies centimetres. `spawn_radius` would mean metres, so it matches nothing.
        let unreal = written.starts_with(|first: char| first.is_ascii_uppercase()) && !written.contains('_');
        find(&|name| same_name(name, written) || (unreal && same_name(without_unit(name), written))).or_else(
            || find(&|name| written.strip_prefix(['b', 'B']).is_some_and(|flag| same_name(name, flag))),
        )
    })
}

/// Whether two names differ only in letter case and separators.
pub fn same_name(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

/// Enough of a text to know it by, since a message should fit a screen.
pub(super) fn shortened(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_SLIP);
    format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" })
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| !matches!(letter, '_' | '-' | ' ')).flat_map(char::to_lowercase)
}

fn bare(name: &str) -> String {
    letters(name).take(LONGEST_SLIP).collect()
}

fn without_unit(name: &str) -> &str {
    UNIT_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}
