//! The manual's two tables of commands, from the doc comments and the fields of `Command`.

use heck::ToUpperCamelCase;
use serde_json::Value;

/// The name of a field that has one of these types says all that its comment would.
const IDS: [&str; 3] = ["PropId", "BodyId", "LevelId"];

/// For `docs/world.md`. `commands` has the schema of each variant, by its name in JSON.
pub fn for_programs(commands: &Value) -> String {
    let mut table = String::from("| Command | What it does | Fields |\n|---|---|---|\n");
    for (name, command) in entries(commands) {
        let mut fields = Vec::new();
        for (field, schema) in entries(&command["properties"]) {
            if referred_name(schema).is_some_and(|name| IDS.contains(&name)) {
                fields.push(format!("`{field}`"));
            } else {
                fields.push(format!("`{field}`: {}", description(schema)));
            }
        }
        table += &format!(
            "| `{}` | {} | {} |\n",
            name.to_upper_camel_case(),
            description(command),
            fields.join("<br>")
        );
    }
    table
}

/// For `docs/scenes.md`, from the schema of scenes, which has the commands in their flat forms.
pub fn for_scenes(scene: &Value) -> String {
    let definitions = &scene["$defs"];
    let mut table = String::from("| Command | Needs | May have |\n|---|---|---|\n");
    for (name, command) in entries(&definitions["Command"]["properties"])
        .filter(|(name, _)| !["tick", "until"].contains(&name.as_str()))
    {
        // A command that adds something refers to that thing's entry, and asks for more of its own.
        let mut parts = vec![command];
        parts.extend(referred_name(command).map(|name| &definitions[name]));

        let (mut needed, mut listed, mut optional) = (Vec::new(), Vec::new(), Vec::new());
        for part in &parts {
            for field in required(part) {
                needed.push(format!("`{field}`"));
                listed.push(field);
            }
            if let Some(choices) = part["oneOf"].as_array() {
                let choices: Vec<&str> = choices.iter().flat_map(required).collect();
                needed.push(format!("one of (`{}`)", choices.join("`, `")));
                listed.extend(choices);
            }
        }
        for (field, _) in parts.iter().flat_map(|part| entries(&part["properties"])) {
            if !listed.contains(&field.as_str()) {
                optional.push(format!("`{field}`"));
            }
        }
        table += &format!("| `{name}` | {} | {} |\n", needed.join(", "), optional.join(", "));
    }
    table
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn required(schema: &Value) -> impl Iterator<Item = &str> {
    schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn referred_name(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/$defs/")
}

fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('|', "\\|")
}
