//! Finds the structs and enums in Rust source, with their doc comments and serde attributes.
//!
//! The npm package's generator, which is a workspace of its own, includes this file too.

use std::collections::BTreeMap;
use std::path::Path;

use syn::parse::{ParseStream, Parser};
use syn::{
    Attribute, Expr, ExprLit, GenericArgument, Ident, Item, Lit, Meta, PathArguments, Token, Type, Visibility,
};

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
    /// In snake case, as files have it.
    pub name: String,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub attributes: Attributes,
    /// As files have it; `None` in a tuple.
    pub name: Option<String>,
    pub kind: Kind,
    /// The least and the most that a profile's property may be.
    pub range: [Option<f64>; 2],
}

/// A type, by what JSON makes of it.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// By its name in Rust.
    Number(String),
    Bool,
    Text,
    Optional(Box<Kind>),
    List(Box<Kind>),
    Map(Box<Kind>, Box<Kind>),
    /// A tuple or an array.
    Row(Vec<Kind>),
    Named(String),
    /// One that JSON cannot hold.
    Other,
}

impl Kind {
    fn of(kind: &Type) -> Self {
        let last = match kind {
            Type::Tuple(tuple) => return Self::Row(tuple.elems.iter().map(Self::of).collect()),
            Type::Array(array) => {
                let row = |length| Self::Row(vec![Self::of(&array.elem); length as usize]);
                return number(&array.len).map_or(Self::Other, row);
            }
            Type::Path(path) => path.path.segments.last(),
            _ => None,
        };
        let Some(last) = last else { return Self::Other };
        let mut arguments = Vec::new();
        if let PathArguments::AngleBracketed(list) = &last.arguments {
            for argument in &list.args {
                if let GenericArgument::Type(argument) = argument {
                    arguments.push(Box::new(Self::of(argument)));
                }
            }
        }
        let name = last.ident.to_string();
        match (name.as_str(), &arguments[..]) {
            ("f32" | "f64" | "i32" | "u8" | "u16" | "u32" | "u64", []) => Self::Number(name),
            ("bool", []) => Self::Bool,
            ("String", []) => Self::Text,
            ("Option", [inner]) => Self::Optional(inner.clone()),
            ("Vec", [inner]) => Self::List(inner.clone()),
            ("BTreeMap", [key, value]) => Self::Map(key.clone(), value.clone()),
            _ => Self::Named(name),
        }
    }
}

pub struct Attributes(Vec<Attribute>);

impl Attributes {
    /// The words in lists such as `#[serde(…)]` or `#[derive(…)]`.
    fn words(&self, list: &str) -> Vec<String> {
        let lists = self.0.iter().filter_map(|attribute| attribute.meta.require_list().ok());
        let texts = lists.filter(|found| found.path.is_ident(list)).map(|found| found.tokens.to_string());
        let text = Vec::from_iter(texts).join(" ");
        let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
    }

    /// Whether such a list has this word in it.
    pub fn has(&self, list: &str, word: &str) -> bool {
        self.words(list).iter().any(|found| found == word)
    }

    /// The doc comment as one line, with rustdoc's links reduced to their text.
    pub fn doc(&self) -> String {
        let mut doc =
            Vec::from_iter(doc_lines(&self.0).into_iter().filter(|line| !line.is_empty())).join(" ");
        while let Some((start, length)) =
            doc.find("`](").and_then(|start| Some((start, doc[start..].find(')')?)))
        {
            doc.replace_range(start + 1..=start + length, "");
        }
        doc.replace("[`", "`").replace("`]", "`")
    }
}

/// The lines of an item's doc comment.
pub fn doc_lines(attributes: &[Attribute]) -> Vec<String> {
    let line = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    };
    attributes.iter().filter_map(line).collect()
}

/// Adds what a file declares, or those under a folder. Of two types with one name, the earlier counts.
pub fn read(path: &Path, private_too: bool, found: &mut Declarations) -> Result<()> {
    if path.is_dir() {
        let mut paths =
            std::fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.sort();
        paths.retain(|path| path.is_dir() || path.extension().is_some_and(|extension| extension == "rs"));
        return paths.iter().try_for_each(|path| read(path, private_too, found));
    }
    let located = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
    let text = std::fs::read_to_string(path).map_err(|error| located(&error))?;
    for item in syn::parse_file(&text).map_err(|error| located(&error))?.items {
        if let Some((name, attributes, body)) =
            declaration(item, private_too).map_err(|error| located(&error))?
        {
            found.entry(name.to_string()).or_insert(Declaration { attributes: Attributes(attributes), body });
        }
    }
    Ok(())
}

fn declaration(item: Item, private_too: bool) -> syn::Result<Option<(Ident, Vec<Attribute>, Body)>> {
    let is_wanted = |visibility: &Visibility| private_too || matches!(visibility, Visibility::Public(_));
    Ok(match item {
        Item::Struct(item) if is_wanted(&item.vis) => {
            Some((item.ident, item.attrs, Body::Struct(fields(item.fields))))
        }
        Item::Enum(item) if is_wanted(&item.vis) => {
            let variants = item.variants.into_iter().map(|variant| Variant {
                attributes: Attributes(variant.attrs),
                name: snake_case(&variant.ident.to_string()),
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
    Vec::from_iter(fields.into_iter().map(|field| {
        let attributes = Attributes(field.attrs);
        let renamed = attributes.words("serde").into_iter().skip_while(|word| word != "rename").nth(1);
        let name = renamed.or(field.ident.map(|name| name.to_string()));
        Field { attributes, name, kind: Kind::of(&field.ty), range: [None; 2] }
    }))
}

/// The input of sdf-core's `properties!`: `Name { field: Type = default, conditions; … }`.
fn properties(input: ParseStream) -> syn::Result<(Ident, Vec<Attribute>, Body)> {
    let (mut attributes, name) = (input.call(Attribute::parse_outer)?, input.parse()?);
    // As the macro does.
    attributes.extend(Attribute::parse_outer.parse_str("#[serde(default)]")?);
    let (table, mut fields);
    syn::braced!(table in input);
    fields = Vec::new();
    while !table.is_empty() {
        let attributes = Attributes(table.call(Attribute::parse_outer)?);
        let (name, _, kind) = (table.parse::<Ident>()?, table.parse::<Token![:]>()?, table.parse()?);
        let (kind, _, _) = (Kind::of(&kind), table.parse::<Token![=]>()?, table.parse::<Expr>()?);
        // A property is an amount, unless it is given a range.
        let mut range = [matches!(kind, Kind::Number(_)).then_some(0.0), None];
        if table.peek2(Token![in]) {
            let _ = (table.parse::<Token![,]>()?, table.parse::<Token![in]>()?);
            let Expr::Range(ends) = table.parse()? else { return Err(table.error("expected a range")) };
            range = [ends.start, ends.end].map(|end| end.as_deref().and_then(number));
        }
        while !table.peek(Token![;]) {
            table.step(|cursor| {
                cursor.token_tree().map(|(_, rest)| ((), rest)).ok_or_else(|| cursor.error("expected `;`"))
            })?;
        }
        table.parse::<Token![;]>()?;
        fields.push(Field { attributes, name: Some(name.to_string()), kind, range });
    }
    Ok((name, attributes, Body::Struct(fields)))
}

fn number(literal: &Expr) -> Option<f64> {
    match literal {
        Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
        Expr::Lit(ExprLit { lit: Lit::Float(number), .. }) => number.base10_parse().ok(),
        _ => None,
    }
}

/// As serde does it, which is a word for each capital.
fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
