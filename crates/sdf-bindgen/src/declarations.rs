//! Finds the public structs and enums in Rust source, with their doc comments and serde attributes.

use std::collections::BTreeMap;
use std::path::Path;

use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Expr, ExprLit, Ident, Item, Lit, Meta, Token, Type, Visibility};

use crate::Result;

pub type Declarations = BTreeMap<String, Declaration>;

pub struct Declaration {
    pub attributes: Attributes,
    pub body: Body,
}

pub enum Body {
    Struct(Vec<Field>),
    Enum(Vec<Variant>),
}

pub struct Variant {
    pub attributes: Attributes,
    pub name: String,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub attributes: Attributes,
    /// `None` in a tuple.
    pub name: Option<String>,
    pub kind: Type,
}

pub struct Attributes(Vec<Attribute>);

impl Attributes {
    /// Whether a list such as `#[serde(…)]` or `#[derive(…)]` has this word in it.
    pub fn has(&self, list: &str, word: &str) -> bool {
        let lists = self.0.iter().filter_map(|attribute| attribute.meta.require_list().ok());
        lists.filter(|found| found.path.is_ident(list)).any(|found| {
            let text = found.tokens.to_string();
            text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|found| found == word)
        })
    }

    /// The doc comment, as one line.
    pub fn doc(&self) -> String {
        let lines = self.0.iter().filter_map(|attribute| match &attribute.meta {
            Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
                Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
                _ => None,
            },
            _ => None,
        });
        Vec::from_iter(lines.filter(|line| !line.is_empty())).join(" ")
    }
}

/// Adds what the files under `folder` declare.
pub fn read(folder: &Path, found: &mut Declarations) -> Result<()> {
    let mut paths = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() {
            read(&path, found)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let located = |error| format!("{}: {error}", path.display());
            for item in syn::parse_file(&std::fs::read_to_string(&path)?).map_err(located)?.items {
                if let Some((name, attributes, body)) = declaration(item).map_err(located)? {
                    let attributes = Attributes(attributes);
                    found.entry(name.to_string()).or_insert(Declaration { attributes, body });
                }
            }
        }
    }
    Ok(())
}

fn declaration(item: Item) -> syn::Result<Option<(Ident, Vec<Attribute>, Body)>> {
    Ok(match item {
        Item::Struct(item) if matches!(item.vis, Visibility::Public(_)) => {
            Some((item.ident, item.attrs, Body::Struct(fields(item.fields))))
        }
        Item::Enum(item) if matches!(item.vis, Visibility::Public(_)) => {
            let variants = item.variants.into_iter().map(|variant| Variant {
                attributes: Attributes(variant.attrs),
                name: variant.ident.to_string(),
                fields: fields(variant.fields),
            });
            Some((item.ident, item.attrs, Body::Enum(variants.collect())))
        }
        Item::Macro(item) if item.mac.path.is_ident("properties") => {
            Some(properties.parse2(item.mac.tokens)?)
        }
        _ => None,
    })
}

fn fields(fields: syn::Fields) -> Vec<Field> {
    Vec::from_iter(fields.into_iter().map(|field| Field {
        attributes: Attributes(field.attrs),
        name: field.ident.map(|name| name.to_string()),
        kind: field.ty,
    }))
}

/// The input of sdf-core's `properties!`: `Name { field: Type = default, conditions; … }`.
fn properties(input: ParseStream) -> syn::Result<(Ident, Vec<Attribute>, Body)> {
    let (attributes, name) = (input.call(Attribute::parse_outer)?, input.parse()?);
    let (table, mut fields);
    syn::braced!(table in input);
    fields = Vec::new();
    while !table.is_empty() {
        let attributes = Attributes(table.call(Attribute::parse_outer)?);
        let (name, _, kind) = (table.parse::<Ident>()?, table.parse::<Token![:]>()?, table.parse()?);
        fields.push(Field { attributes, name: Some(name.to_string()), kind });
        while !table.peek(Token![;]) {
            table.step(|cursor| {
                cursor.token_tree().map(|(_, rest)| ((), rest)).ok_or_else(|| cursor.error("expected `;`"))
            })?;
        }
        table.parse::<Token![;]>()?;
    }
    Ok((name, attributes, Body::Struct(fields)))
}
