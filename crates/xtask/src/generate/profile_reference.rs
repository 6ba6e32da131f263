//! The manual's list of every profile property, from the schema that is generated from the code.

use serde_json::Value;

const OPENING: &str = "# Profile reference

Every property of a [profile](profiles.md). This page is generated from the code. A name ends in its unit unless that is
SI, and a number without a range may be any that is not negative. A preset changes some defaults:
`sdf profile --preset ceramic` prints what they come to.
";

pub fn text(schema: &Value) -> String {
    let mut text = format!("{OPENING}\n## Profile\n{}", table(schema));
    for (name, kind) in entries(&schema["$defs"]) {
        text += &format!("\n## {name}\n\n{}\n", line(&kind["description"]));
        if let Some(values) = kind["enum"].as_array() {
            let row =
                |(at, value)| format!("| {} | {} |\n", quoted(value), line(&kind["enumDescriptions"][at]));
            text += "\n| Value | Meaning |\n|---|---|\n";
            text.extend(values.iter().enumerate().map(row));
        } else if kind["properties"].is_object() {
            text += &table(kind);
        }
    }
    text
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten().filter(|(name, _)| !name.starts_with('$'))
}

fn table(kind: &Value) -> String {
    let rows = entries(&kind["properties"]).map(|(name, property)| {
        let default =
            if property["default"].is_object() { String::new() } else { quoted(&property["default"]) };
        format!("| `{name}` | {} | {default} | {} |\n", takes(property), line(&property["description"]))
    });
    format!("\n| Property | Takes | Default | Meaning |\n|---|---|---|---|\n{}", String::from_iter(rows))
}

fn line(text: &Value) -> String {
    text.as_str().unwrap_or_default().replace('\n', " ")
}

fn quoted(value: &Value) -> String {
    format!("`{}`", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn takes(node: &Value) -> String {
    if let Some(name) = node["$ref"].as_str().and_then(|path| path.strip_prefix("#/$defs/")) {
        return format!("[{name}](#{})", name.to_lowercase());
    }
    // Where two types are listed, the second is null.
    let kind = node["type"].as_str().or(node["type"][0].as_str()).expect("each has a type");
    match (kind, node["minimum"].as_f64(), node["maximum"].as_f64()) {
        ("array", ..) => format!("list of {}", takes(&node["items"])),
        (_, Some(low), Some(high)) => format!("{kind}, {low} to {high}"),
        _ => kind.into(),
    }
}
