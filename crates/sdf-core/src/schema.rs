//! What the derived JSON Schemas and TypeScript types need by hand. See `sdf-describe`, which derives the rest.

use std::ops::RangeInclusive;

use schemars::Schema;
use serde_json::Value;
pub use {schemars, ts_rs};

use crate::{AssetId, BodyId, LevelId, MAX_COORDINATE, PropId};

/// Describes a type whose form in JSON does not follow from its declaration.
///
/// It gets this schema. To TypeScript it is only a name, which the npm package's `basics.ts` declares.
#[doc(hidden)]
#[macro_export]
macro_rules! describe_by_hand {
    ($name:ident, $schema:tt) => {
        impl $crate::schema::schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(
                _: &mut $crate::schema::schemars::SchemaGenerator,
            ) -> $crate::schema::schemars::Schema {
                $crate::schema::schemars::json_schema!($schema)
            }
        }

        impl $crate::schema::ts_rs::TS for $name {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;

            fn name(_: &$crate::schema::ts_rs::Config) -> String {
                stringify!($name).into()
            }

            fn inline(config: &$crate::schema::ts_rs::Config) -> String {
                Self::name(config)
            }
        }
    };
}

/// Stands in for [`crate::Vec3`]. That is nalgebra's type, so it cannot be given the libraries' traits here.
pub struct Vec3;
/// Stands in for [`crate::Rotation`].
pub struct Rotation;
/// Stands in for [`crate::Pose`].
pub struct Pose;

describe_by_hand!(Vec3, {
    "description": "[x, y, z], with Y up.",
    "type": "array",
    "items": { "type": "number", "minimum": -MAX_COORDINATE, "maximum": MAX_COORDINATE },
    "minItems": 3,
    "maxItems": 3,
});
describe_by_hand!(Rotation, {
    "description": "A unit quaternion, [x, y, z, w].",
    "type": "array",
    "items": { "type": "number" },
    "minItems": 4,
    "maxItems": 4,
});
// No file holds a pose.
describe_by_hand!(Pose, false);
describe_by_hand!(AssetId, { "type": "string" });
describe_by_hand!(BodyId, { "type": "integer", "minimum": 0 });
describe_by_hand!(LevelId, { "type": "integer", "minimum": 0 });
describe_by_hand!(PropId, { "type": "integer", "minimum": 0 });

/// A profile's property that is a number may not be negative.
pub(crate) fn make_an_amount(table: &mut Schema, name: &str) {
    let property = property_of(table, name);
    if property["type"] == "number" {
        property["minimum"] = 0.into();
    }
}

/// Gives a profile's property its range.
pub(crate) fn set_range<T: Copy + Into<Value>>(table: &mut Schema, name: &str, range: RangeInclusive<T>) {
    let property = property_of(table, name);
    property["minimum"] = (*range.start()).into();
    property["maximum"] = (*range.end()).into();
}

fn property_of<'a>(table: &'a mut Schema, name: &str) -> &'a mut Value {
    table.pointer_mut(&format!("/properties/{name}")).expect("each field of a table is among its properties")
}
