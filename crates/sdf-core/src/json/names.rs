//! Matches names as people write them to the names we know.

use serde_json::{Map, Value};

const UNIT_SUFFIXES: [&str; 3] = ["_kg_cm_s", "_cm_s", "_cm"];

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
    scored.filter(|(score, _)| *score >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// Pairs each value of `object` with the known field that its key spells.
pub(super) fn match_fields<'k, 'v>(
    object: &'v Map<String, Value>,
    known: &[&'k str],
) -> Result<Vec<(&'k str, &'v Value)>, String> {
    let mut fields: Vec<(&str, &Value)> = Vec::with_capacity(object.len());
    for (key, value) in object {
        let field = match_name("field", key, known)?;
        if fields.iter().any(|(earlier, _)| *earlier == field) {
            return Err(format!("`{field}` is written twice, once as `{key}`; remove one"));
        }
        fields.push((field, value));
    }
    Ok(fields)
}

/// The known name that `written` spells: in any case, with or without underscores, or as Unreal writes it.
pub(super) fn match_name<'k>(noun: &str, written: &str, known: &[&'k str]) -> Result<&'k str, String> {
    let find = |test: &dyn Fn(&str) -> bool| known.iter().copied().find(|name| test(name));
    if let Some(name) = find(&|name| name == written) {
        return Ok(name);
    }
    let capitalised = |text: &str| text.starts_with(|first: char| first.is_ascii_uppercase());
    let unprefixed = written.strip_prefix('b').filter(|rest| capitalised(rest)).unwrap_or(written);
    // Only Unreal's spelling implies centimetres. `spawn_radius` would mean metres, so it matches nothing.
    let unreal = capitalised(unprefixed) && !unprefixed.contains('_');
    let spelling = bare(unprefixed);
    find(&|name| bare(name) == spelling || (unreal && bare(without_unit(name)) == spelling)).ok_or_else(
        || match nearest(unprefixed, known.iter().copied()) {
            Some(name) => format!("unknown {noun} `{written}`; did you mean `{name}`?"),
            None if known.len() <= 20 => {
                format!("unknown {noun} `{written}`; use one of {}", known.join(", "))
            }
            None => format!("unknown {noun} `{written}`; remove it"),
        },
    )
}

fn bare(name: &str) -> String {
    name.chars().filter(|&letter| letter != '_').map(|letter| letter.to_ascii_lowercase()).collect()
}

fn without_unit(name: &str) -> &str {
    UNIT_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}
