//! Writes Rust's types as TypeScript, in the shape that serde gives them in JSON.

use std::collections::BTreeSet;

use crate::Result;
use crate::declarations::{Attributes, Body, Declaration, Declarations, Field, Kind, Variant};

/// What crosses the boundary as JSON. Whatever these mention is written too.
const ROOTS: &str = "AnyEvent Appearance Bond BondLoad Choices Command Convention Difference EffectChoice \
    Family LoadReport PieceInfo Profile PropInfo RepairReport Settings SoundChoice Statistics Touch";
/// Written by hand in `js/basics.ts`, as they have a form of their own.
const BASICS: [&str; 10] =
    ["AssetId", "BodyId", "Length", "LevelId", "Pose", "PropId", "Rotation", "Save", "ShapeDef", "Vec3"];

pub fn write(declarations: &Declarations) -> Result<String> {
    let mut writer = Writer { wanted: ROOTS.split_whitespace().map(str::to_owned).collect() };
    let mut text = String::from("// Generated from the Rust source by sdf-bindgen.\n");
    text += &format!("import type {{ {} }} from \"../basics.js\";\n", BASICS.join(", "));
    let mut written = BTreeSet::from(BASICS.map(str::to_owned));
    while let Some(name) = writer.wanted.pop_first() {
        if written.insert(name.clone()) {
            let declaration = declarations.get(&name).ok_or(format!("no public type is named {name}"))?;
            let body = writer.declaration(declaration).map_err(|error| format!("{name}: {error}"))?;
            text +=
                &format!("\n{}export type {} = {body};\n", comment(&declaration.attributes), exported(&name));
        }
    }
    Ok(text)
}

/// These would hide JavaScript's own globals.
fn exported(name: &str) -> &str {
    match name {
        "Event" => "GameplayEvent",
        "Object" => "WorldObject",
        "Request" => "CueRequest",
        name => name,
    }
}

struct Writer {
    wanted: BTreeSet<String>,
}

impl Writer {
    fn declaration(&mut self, Declaration { attributes, body }: &Declaration) -> Result<String> {
        match body {
            Body::Struct(fields) => self.fields(fields, attributes),
            Body::Enum(variants) => variants
                .iter()
                .map(|variant| {
                    Ok(format!("\n{}| {}", comment(&variant.attributes), self.variant(variant, attributes)?))
                })
                .collect(),
        }
    }

    fn variant(&mut self, variant: &Variant, owner: &Attributes) -> Result<String> {
        let (name, content) = (&variant.name, self.fields(&variant.fields, owner)?);
        Ok(match (owner.has("serde", "tag"), variant.fields.is_empty()) {
            _ if owner.has("serde", "untagged") => content,
            (true, true) => format!("{{ type: \"{name}\" }}"),
            (true, false) => format!("({{ type: \"{name}\" }} & {content})"),
            (false, true) => format!("\"{name}\""),
            (false, false) => format!("{{\n{}{name}: {content} }}", comment(&variant.attributes)),
        })
    }

    fn fields(&mut self, fields: &[Field], owner: &Attributes) -> Result<String> {
        // A table with defaults as a whole comes out complete, and goes in as `Overrides`.
        let is_input = owner.has("derive", "Deserialize") && !owner.has("serde", "default");
        let (mut own, mut flattened) = (String::new(), String::new());
        for field in fields.iter().filter(|field| !field.attributes.has("serde", "skip")) {
            let kind = self.kind(&field.kind)?;
            let Some(name) = &field.name else {
                return if fields.len() == 1 { Ok(kind) } else { Err("tuples are not supported".into()) };
            };
            if field.attributes.has("serde", "flatten") {
                flattened += &format!(" & Required<{kind}>");
                continue;
            }
            let optional =
                is_input && (field.attributes.has("serde", "default") || kind.ends_with("| null)"));
            own += &format!(
                "{}{name}{}: {kind};\n",
                comment(&field.attributes),
                if optional { "?" } else { "" }
            );
        }
        Ok(format!("{{\n{own}}}{flattened}"))
    }

    fn kind(&mut self, kind: &Kind) -> Result<String> {
        Ok(match kind {
            Kind::Number(_) => "number".into(),
            Kind::Bool => "boolean".into(),
            Kind::Text => "string".into(),
            Kind::Optional(inner) => format!("({} | null)", self.kind(inner)?),
            Kind::List(inner) => format!("{}[]", self.kind(inner)?),
            Kind::Map(key, value) => format!("Record<{}, {}>", self.kind(key)?, self.kind(value)?),
            Kind::Row(parts) => {
                let parts = parts.iter().map(|part| self.kind(part)).collect::<Result<Vec<_>>>()?;
                format!("[{}]", parts.join(", "))
            }
            Kind::Named(name) => {
                self.wanted.insert(name.clone());
                exported(name).into()
            }
            Kind::Other => return Err("a field has a type that JSON cannot hold".into()),
        })
    }
}

fn comment(attributes: &Attributes) -> String {
    let doc = attributes.doc();
    if doc.is_empty() { doc } else { format!("/** {doc} */\n") }
}
