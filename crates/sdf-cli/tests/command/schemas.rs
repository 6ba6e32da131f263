//! The schemas are generated. With `SDF_WRITE_SCHEMAS` set, the first test writes them again.

use std::path::Path;

use sdf_author::{Choices, Preset, fields_of};
use sdf_core::{Profile, json::overlay};
use sdf_sim::*;
use serde_json::{Value, json};

use crate::json;

/// What the source alone does not show.
fn defaults() -> Value {
    let (shape, origin) = (ShapeDef::Ball(1.0), Vec3::zeros());
    macro_rules! with_own_defaults {
        ($($kind:ident),*) => { vec![$((stringify!($kind), fields_of(&$kind::default()))),*] };
    }
    let mut defaults = with_own_defaults! {
        Profile, DamageStage, DebrisEntry, GlassSettings, StructureSettings, WeightedDecal, WeightedEffect,
        WeightedLoot, WeightedSound, Choices, Settings, Budgets, Layers
    };
    defaults.extend([
        ("PropDef", fields_of(&PropDef::new(AssetId(0)))),
        ("BodyDef", fields_of(&BodyDef::new(BodyKind::Pawn, shape.clone()))),
        ("LevelDef", fields_of(&LevelDef::new(shape))),
        ("Hit", fields_of(&Hit::new(Power::Light))),
        ("Probe", fields_of(&Probe::ray(origin, origin, 1.0))),
        ("Blast", fields_of(&Blast::new(origin, 1.0))),
    ]);
    let mut defaults = Value::from_iter(defaults);
    defaults["presets"] = Preset::names().collect();
    defaults
}

#[test]
fn the_schemas_are_current() {
    let home = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (name, text) in sdf_bindgen::schemas(&home.join(".."), &defaults()).unwrap() {
        let path = home.join(format!("schemas/{name}.schema.json"));
        if std::env::var_os("SDF_WRITE_SCHEMAS").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        let committed = std::fs::read_to_string(path).unwrap().replace('\r', "");
        assert!(
            committed == text,
            "the {name} schema is out of date; run this test with SDF_WRITE_SCHEMAS=1"
        );
    }
}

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
