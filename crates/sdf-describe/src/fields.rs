//! The attributes that a field needs for the two libraries to describe it as serde treats it.

use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Field, Fields, Type, TypePath, parse_quote};

use crate::docs;

/// The aliases of nalgebra's types. `sdf_core::schema` has a stand-in of the same name for each.
const ALIASES: [&str; 3] = ["Vec3", "Rotation", "Pose"];

#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub schema: bool,
    pub typescript: bool,
    /// Whether TypeScript may leave out the fields that serde can do without.
    pub optional_fields: bool,
}

pub fn annotate(fields: &mut Fields, wanted: Wanted) {
    for field in fields {
        docs::flatten(&mut field.attrs);
        if has_word(&field.attrs, "serde", "skip") {
            continue;
        }
        let mut described_as = field.ty.clone();
        StandIns.visit_type_mut(&mut described_as);
        let described_as = text_of(&described_as);
        if wanted.schema && described_as != text_of(&field.ty) {
            field.attrs.push(parse_quote!(#[schemars(with = #described_as)]));
        }
        if wanted.typescript {
            annotate_for_typescript(field, &described_as, wanted.optional_fields);
        }
    }
}

fn annotate_for_typescript(field: &mut Field, described_as: &str, optional_fields: bool) {
    if described_as != text_of(&field.ty) {
        field.attrs.push(parse_quote!(#[ts(as = #described_as)]));
    }
    let may_be_left_out = has_word(&field.attrs, "serde", "default") || is_option(&field.ty);
    if optional_fields && may_be_left_out && field.ident.is_some() {
        // Despite its name, this keeps the field's type as it is and only adds the `?`.
        field.attrs.push(parse_quote!(#[ts(optional = nullable)]));
    }
}

/// Whether a list such as `#[serde(…)]` or `#[derive(…)]` has this word in it.
pub fn has_word(attributes: &[Attribute], list: &str, word: &str) -> bool {
    attributes.iter().filter(|attribute| attribute.path().is_ident(list)).any(|attribute| {
        text_of(attribute)
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .any(|it| it == word)
    })
}

fn is_option(kind: &Type) -> bool {
    matches!(kind, Type::Path(kind) if kind.path.segments.last().is_some_and(|last| last.ident == "Option"))
}

fn text_of(code: &impl ToTokens) -> String {
    code.to_token_stream().to_string()
}

/// Puts the stand-ins in place of [`ALIASES`], at any depth of a type.
struct StandIns;

impl VisitMut for StandIns {
    fn visit_type_mut(&mut self, kind: &mut Type) {
        if let Type::Path(TypePath { path, .. }) = kind
            && let Some(name) = path.segments.last().map(|last| last.ident.clone())
            && ALIASES.iter().any(|alias| name == alias)
        {
            *kind = parse_quote!(::sdf_core::schema::#name);
        } else {
            visit_mut::visit_type_mut(self, kind);
        }
    }
}
