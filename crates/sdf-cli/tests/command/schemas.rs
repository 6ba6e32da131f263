//! The schemas that `sdf schema` prints agree with what is read. `cargo xtask generate` writes them.

use sdf_author::{Choices, fields_of};
use sdf_core::{Profile, json::overlay};
use sdf_sim::{Settings, World};
use serde_json::{Value, json};

use crate::json;

#[test]
fn the_profile_schema_has_every_property_with_its_default() {
    let schema = json(&["schema", "profile"]);
    assert!(!schema.to_string().contains("\"required\""), "any property may be left out");
    let defaults = fields_of(&Profile::default());
    assert_eq!(schema["properties"].as_object().unwrap().len(), defaults.len() + 1, "and `$schema`");
    for (name, default) in defaults {
        assert_eq!(schema["properties"][&name]["default"], default, "{name}");
    }
    assert_eq!(
        schema["$defs"]["Power"]["enum"],
        json!(["very_light", "light", "medium", "heavy", "massive"])
    );
    assert_eq!(schema["properties"]["max_propagation_depth"]["maximum"], 32);
}

/// These ranges are written by hand, so they are held against the checks themselves.
#[test]
fn the_ranges_of_choices_and_settings_are_those_that_are_checked() {
    let definitions = &json(&["schema", "scene"])["$defs"];
    let takes = |kind: &str, fields: Value| match kind {
        "Choices" => Choices::default().with_overrides(&fields, "".as_ref()).is_ok(),
        _ => overlay(&Settings::default(), &fields).and_then(World::new).is_ok(),
    };
    let mut tried = 0;
    for kind in ["Choices", "Settings"] {
        for (name, property) in definitions[kind]["properties"].as_object().unwrap() {
            for (key, step) in [("minimum", -1.0), ("maximum", 1.0)] {
                let Some(end) = property[key].as_f64() else { continue };
                assert!(takes(kind, json!({ name: end })), "{name} at its {key}");
                assert!(!takes(kind, json!({ name: end + step })), "{name} past its {key}");
                tried += 1;
            }
        }
    }
    assert!(tried >= 18, "{tried}");
}
