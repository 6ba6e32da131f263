//! The C interface, as read from `sdf-ffi`'s sources.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use syn::{Attribute, Expr, FnArg, GenericArgument, Item, Lit, Pat, PathArguments, ReturnType};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Type {
    /// A number, or an alias of one, by its name in Rust.
    Number(String),
    Bool,
    Text,
    /// One of the enums, structs or unions.
    Named(String),
    List(Box<Type>),
    Optional(Box<Type>),
    Pointer(Box<Type>),
    Array(Box<Type>, u32),
}

impl Type {
    /// What it holds or points to; itself if nothing.
    pub(crate) fn inner(&self) -> &Self {
        match self {
            Self::List(inner) | Self::Optional(inner) | Self::Pointer(inner) | Self::Array(inner, _) => inner,
            _ => self,
        }
    }
}

/// A field or a parameter.
pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) docs: Vec<String>,
    pub(crate) kind: Type,
}

impl Member {
    /// Whether it may be null, which its name says.
    pub(crate) fn is_nullable(&self) -> bool {
        self.name.ends_with("_or_null")
    }

    pub(crate) fn short_name(&self) -> &str {
        self.name.trim_end_matches("_or_null")
    }
}

pub(crate) struct Record {
    pub(crate) name: String,
    pub(crate) docs: Vec<String>,
    pub(crate) fields: Vec<Member>,
    pub(crate) is_union: bool,
}

impl Record {
    pub(crate) fn can_grow(&self) -> bool {
        self.fields[0].name == "struct_size"
    }

    pub(crate) fn is_handle(&self) -> bool {
        self.fields[0].name == "handle"
    }
}

pub(crate) struct Enum {
    pub(crate) name: String,
    pub(crate) docs: Vec<String>,
    /// Each one's name, comment and number.
    pub(crate) values: Vec<(String, Vec<String>, u32)>,
}

pub(crate) struct Function {
    pub(crate) name: String,
    pub(crate) docs: Vec<String>,
    pub(crate) inputs: Vec<Member>,
    /// What its last parameter points to, if that is named `out`.
    pub(crate) out: Option<Type>,
    pub(crate) returns: Type,
}

#[derive(Default)]
pub(crate) struct Interface {
    pub(crate) enums: Vec<Enum>,
    pub(crate) records: Vec<Record>,
    pub(crate) functions: Vec<Function>,
}

impl Interface {
    pub(crate) fn parse(root: &Path) -> Result<Self> {
        let mut interface = Self::default();
        interface.add_file(root)?;
        Ok(interface)
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        for item in syn::parse_file(&std::fs::read_to_string(path)?)?.items {
            match item {
                Item::Mod(module) if module.content.is_none() => {
                    let folder = path.with_file_name(module.ident.to_string());
                    self.add_file(&if folder.is_dir() {
                        folder.join("mod.rs")
                    } else {
                        folder.with_extension("rs")
                    })?;
                }
                Item::Struct(item) if has_repr(&item.attrs, "C") && item.generics.params.is_empty() => {
                    self.records.push(record(&item.ident, &item.attrs, &item.fields, false)?);
                }
                Item::Union(item) => {
                    self.records.push(record(&item.ident, &item.attrs, &item.fields.named, true)?)
                }
                Item::Enum(item) if has_repr(&item.attrs, "u32") => {
                    let values = item.variants.iter().map(|value| {
                        let (_, written) =
                            value.discriminant.as_ref().context("an enum's values need numbers")?;
                        Ok((value.ident.to_string(), doc_lines(&value.attrs), number(written)?))
                    });
                    let (name, docs) = documented(&item.ident, &item.attrs)?;
                    self.enums.push(Enum { name, docs, values: values.collect::<Result<_>>()? });
                }
                Item::Fn(item) if item.sig.abi.is_some() => self.functions.push(function(&item)?),
                _ => {}
            }
        }
        Ok(())
    }

    /// The struct or union that a type is.
    pub(crate) fn record(&self, kind: &Type) -> Option<&Record> {
        self.records.iter().find(|record| matches!(kind, Type::Named(name) if *name == record.name))
    }

    /// These types, and all that they hold.
    pub(crate) fn reached_from<'a>(
        &'a self,
        roots: impl IntoIterator<Item = &'a Type>,
    ) -> BTreeSet<&'a Type> {
        let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(roots));
        while let Some(kind) = pending.pop() {
            if reached.insert(kind) {
                pending.push(kind.inner());
                pending.extend(
                    self.record(kind).iter().flat_map(|record| &record.fields).map(|field| &field.kind),
                );
            }
        }
        reached
    }

    /// The types that callers pass in.
    pub(crate) fn given(&self) -> BTreeSet<&Type> {
        self.reached_from(
            self.functions.iter().flat_map(|function| &function.inputs).map(|input| &input.kind),
        )
    }

    /// The types that they get back.
    pub(crate) fn reported(&self) -> BTreeSet<&Type> {
        self.reached_from(self.functions.iter().flat_map(|function| &function.out))
    }
}

fn has_repr(attributes: &[Attribute], repr: &str) -> bool {
    attributes
        .iter()
        .any(|it| it.path().is_ident("repr") && it.parse_args::<syn::Ident>().is_ok_and(|it| it == repr))
}

/// The lines of an item's doc comment.
fn doc_lines(attributes: &[Attribute]) -> Vec<String> {
    let mut lines = Vec::new();
    for attribute in attributes {
        if let syn::Meta::NameValue(pair) = &attribute.meta
            && pair.path.is_ident("doc")
            && let Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }) = &pair.value
        {
            lines.push(line.value().trim().to_owned());
        }
    }
    lines
}

fn documented(name: &syn::Ident, attributes: &[Attribute]) -> Result<(String, Vec<String>)> {
    let docs = doc_lines(attributes);
    if docs.is_empty() { Err(anyhow!("`{name}` needs a comment")) } else { Ok((name.to_string(), docs)) }
}

fn number(written: &Expr) -> Result<u32> {
    let Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) = written else {
        bail!("a length or an enum's value must be a plain number");
    };
    Ok(number.base10_parse()?)
}

fn record<'a>(
    name: &syn::Ident,
    attributes: &[Attribute],
    fields: impl IntoIterator<Item = &'a syn::Field>,
    is_union: bool,
) -> Result<Record> {
    let fields = fields.into_iter().map(|field| {
        let name = field.ident.as_ref().context("a field needs a name")?.to_string();
        Ok(Member { name, docs: doc_lines(&field.attrs), kind: kind(&field.ty)? })
    });
    let (name, docs) = documented(name, attributes)?;
    Ok(Record { name, docs, fields: fields.collect::<Result<_>>()?, is_union })
}

fn function(item: &syn::ItemFn) -> Result<Function> {
    let (name, docs) = documented(&item.sig.ident, &item.attrs)?;
    let mut inputs = Vec::new();
    for input in &item.sig.inputs {
        let FnArg::Typed(input) = input else { bail!("`{name}` takes `self`") };
        let Pat::Ident(named) = &*input.pat else { bail!("`{name}` has a pattern") };
        inputs.push(Member { name: named.ident.to_string(), docs: Vec::new(), kind: kind(&input.ty)? });
    }
    let out = inputs.pop_if(|last| last.short_name() == "out").map(|out| out.kind.inner().clone());
    let ReturnType::Type(_, returns) = &item.sig.output else {
        bail!("`{name}` returns nothing");
    };
    Ok(Function { name, docs, inputs, out, returns: kind(returns)? })
}

fn kind(written: &syn::Type) -> Result<Type> {
    let segment = match written {
        syn::Type::Ptr(pointer) => return Ok(Type::Pointer(kind(&pointer.elem)?.into())),
        syn::Type::Array(array) => return Ok(Type::Array(kind(&array.elem)?.into(), number(&array.len)?)),
        syn::Type::Path(path) => path.path.segments.last(),
        _ => None,
    };
    let segment = segment.context("a type has no form in C")?;
    let argument = || {
        if let PathArguments::AngleBracketed(list) = &segment.arguments
            && let GenericArgument::Type(argument) = &list.args[0]
        {
            return kind(argument);
        }
        Err(anyhow!("`{}` needs a type", segment.ident))
    };
    let name = segment.ident.to_string();
    Ok(match name.as_str() {
        "MaybeUninit" => argument()?,
        "List" => Type::List(argument()?.into()),
        "Optional" => Type::Optional(argument()?.into()),
        "Bool" => Type::Bool,
        "Text" => Type::Text,
        "u8" | "u32" | "i32" | "u64" | "f32" | "f64" | "usize" | "ConnectionId" | "PropId" | "BodyId"
        | "LevelId" | "AssetId" => Type::Number(name),
        _ => Type::Named(name),
    })
}
