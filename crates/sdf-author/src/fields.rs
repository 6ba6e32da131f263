//! Profiles and choices as JSON objects, which is how a manifest records them.

use sdf_core::{Profile, Result, json};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub type Fields = Map<String, Value>;

/// A struct's fields. They go by way of text, which keeps 0.6 from becoming 0.6000000238418579.
pub fn fields_of(value: &impl Serialize) -> Fields {
    serde_json::to_string(value)
        .and_then(|text| serde_json::from_str(&text))
        .expect("plain structs always encode")
}

/// The fields of `value` that differ from those of `base`.
pub fn differences<T: Serialize>(base: &T, value: &T) -> Fields {
    let base = fields_of(base);
    fields_of(value).into_iter().filter(|(name, value)| base.get(name) != Some(value)).collect()
}

/// Our own spelling of a field of `T`, from any spelling that files may use.
pub fn own_name<T: Default + Serialize + DeserializeOwned>(written: &str) -> Result<String> {
    let defaults = fields_of(&T::default());
    let name = json::nearest(written, defaults.keys().map(String::as_str)).unwrap_or(written);
    if name != written || !defaults.contains_key(name) {
        // Only the reader knows a spelling from a slip.
        let value = defaults.get(name).cloned().unwrap_or_default();
        json::overlay(&T::default(), &Value::from_iter([(written, value)]))?;
    }
    Ok(name.into())
}

/// Fields of `T` with their types checked, and with every name and enum value in our spelling.
pub fn respelled<T: Default + Serialize + DeserializeOwned>(fields: &Fields) -> Result<Fields> {
    if fields.is_empty() {
        return Ok(Fields::new());
    }
    let read = json::overlay(&T::default(), &fields.clone().into())?;
    Ok(spelt_as(fields, &fields_of(&read)))
}

/// `read` is what the reader made of `written`, and so has a name for each of its fields.
fn spelt_as(written: &Fields, read: &Fields) -> Fields {
    fn value_as(written: &Value, read: &Value) -> Value {
        match (written, read) {
            (Value::Object(written), Value::Object(read)) => spelt_as(written, read).into(),
            (Value::Array(written), Value::Array(read)) => {
                written.iter().zip(read).map(|(written, read)| value_as(written, read)).collect()
            }
            (Value::String(_), Value::String(_)) => read.clone(),
            _ => written.clone(),
        }
    }
    let respell = |(name, value): (&String, &Value)| {
        let nearest = || read.get_key_value(json::nearest(name, read.keys().map(String::as_str))?);
        let (name, own) = read.get_key_value(name).or_else(nearest).unwrap_or((name, value));
        (name.clone(), value_as(value, own))
    };
    written
        .iter()
        .filter(|(name, _)| *name != json::SCHEMA || read.contains_key(*name))
        .map(respell)
        .collect()
}

/// The value as any JSON tool would leave it: keys in order, and 2.0 as 2.
pub fn canonical(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => {
            let mut fields =
                Fields::from_iter(fields.iter().map(|(name, value)| (name.clone(), canonical(value))));
            fields.sort_keys();
            fields.into()
        }
        Value::Number(number) if number.is_f64() => match number.as_f64() {
            Some(float) if float == (float as i64) as f64 => (float as i64).into(),
            _ => value.clone(),
        },
        _ => value.clone(),
    }
}

pub fn pretty(value: &impl Serialize) -> Vec<u8> {
    let mut text = serde_json::to_vec_pretty(value).expect("plain structs always encode");
    text.push(b'\n');
    text
}

/// A user's `file` with the values of `profile`, and all else as they wrote it. One that cannot be read is replaced.
pub fn amended_profile(file: &[u8], profile: &Profile) -> Vec<u8> {
    let (wanted, mut file) = (Value::from(fields_of(profile)), file.to_vec());
    // A property that is left out may follow another, and so differ only after the first round.
    for _ in 0..3 {
        let Ok(read) = Profile::from_json(&file) else { break };
        if read == *profile {
            return file;
        }
        let Ok(amended) = json::amend(&file, &fields_of(&read).into(), &wanted) else { break };
        file = amended;
    }
    pretty(profile)
}

/// How many of the marks that start a comment a JSON file has, besides those in its strings.
pub fn comment_marks(bytes: &[u8]) -> usize {
    let marks = |text: &[u8]| text.iter().filter(|byte| matches!(byte, b'/' | b'#')).count();
    json::parse(bytes).map_or(0, |value| marks(bytes).saturating_sub(marks(value.to_string().as_bytes())))
}
