//! What each type of the C interface is in C#, and how a value is copied between the two.

use heck::ToUpperCamelCase;

use crate::generate::c::interface::{Interface, Member, Record, Type};

impl Member {
    pub(super) fn public_name(&self) -> String {
        self.short_name().to_upper_camel_case()
    }
}

impl Record {
    pub(super) fn public_fields(&self) -> impl Iterator<Item = &Member> {
        self.fields.iter().filter(|field| !["reserved", "struct_size"].contains(&field.name.as_str()))
    }
}

impl Interface {
    /// Whether C# and C can share its bytes.
    pub(super) fn is_plain(&self, kind: &Type) -> bool {
        match (kind, self.record(kind)) {
            (_, Some(record)) => self.is_plain_record(record),
            (Type::Number(_) | Type::Named(_) | Type::Array(..), _) => true,
            _ => false,
        }
    }

    pub(super) fn is_plain_record(&self, record: &Record) -> bool {
        !record.can_grow()
            && !record.is_handle()
            && record.fields.iter().all(|field| self.is_plain(&field.kind))
    }

    /// Whether it refers to memory elsewhere.
    pub(super) fn has_pointers(&self, kind: &Type) -> bool {
        self.reached_from([kind])
            .iter()
            .any(|kind| matches!(kind, Type::Text | Type::List(_) | Type::Pointer(_)))
    }

    /// The union that a struct holds, with its field. The struct's `kind` names the member that counts.
    pub(super) fn union_in<'a>(&'a self, record: &'a Record) -> Option<(&'a Member, &'a Record)> {
        record
            .fields
            .iter()
            .find_map(|field| Some((field, self.record(&field.kind).filter(|it| it.is_union)?)))
    }

    pub(super) fn native_type(&self, kind: &Type) -> String {
        match kind {
            Type::Pointer(inner) => format!("{}*", self.native_type(inner)),
            Type::Bool => "byte".into(),
            Type::Text => "byte*".into(),
            Type::List(_) => "Native.List".into(),
            Type::Optional(inner) => format!("Native.Optional{}", public_type(inner).to_upper_camel_case()),
            Type::Named(name) if !self.is_plain(kind) => format!("Native.{name}"),
            _ => public_type(kind),
        }
    }

    /// An expression that copies a native value, with a `pool` in scope.
    pub(super) fn read(&self, kind: &Type, value: &str) -> String {
        match kind {
            _ if self.is_plain(kind) => value.into(),
            Type::Bool => format!("{value} != 0"),
            Type::Text => format!("pool.Text({value})"),
            Type::Optional(_) => {
                format!("{value}.present != 0 ? {value}.value : ({})null", public_type(kind))
            }
            Type::Pointer(inner) => self.read(inner, &format!("*{value}")),
            Type::List(inner) if **inner == Type::Text => format!("pool.Texts({value})"),
            Type::List(inner) if self.is_plain(inner) => {
                format!("pool.Copy<{}>({value})", public_type(inner))
            }
            Type::List(inner) => format!("Native.Read{}List({value}, pool)", public_type(inner)),
            _ if self.record(kind).is_some_and(Record::is_handle) => {
                format!("new {}({value})", public_type(kind))
            }
            _ => format!("Native.Read({value}{})", if self.has_pointers(kind) { ", pool" } else { "" }),
        }
    }

    /// An expression that makes a native value, with a `scratch` in scope. A list is given as a span.
    pub(super) fn write(&self, kind: &Type, value: &str) -> String {
        match kind {
            _ if self.is_plain(kind) => value.into(),
            Type::Bool => format!("(byte)({value} ? 1 : 0)"),
            Type::Text => format!("scratch.Text({value})"),
            Type::Optional(_) => format!(
                "new {} {{ present = (byte)({value}.HasValue ? 1 : 0), value = {value}.GetValueOrDefault() }}",
                self.native_type(kind)
            ),
            Type::List(inner) if **inner == Type::Text => format!("scratch.Texts({value})"),
            Type::List(inner) if self.is_plain(inner) => format!("scratch.Copy({value})"),
            _ if self.record(kind).is_some_and(Record::is_handle) => format!("{value}?.Raw ?? default"),
            _ => format!("Native.Write({value}, ref scratch)"),
        }
    }
}

pub(super) fn public_type(kind: &Type) -> String {
    match kind {
        Type::Number(name) => match name.as_str() {
            "u8" => "byte",
            "u32" => "uint",
            "i32" => "int",
            "f32" => "float",
            "f64" => "double",
            "usize" => "UIntPtr",
            _ => "ulong",
        }
        .into(),
        Type::Bool => "bool".into(),
        Type::Text => "string?".into(),
        Type::Named(name) => format!("Sdf{name}"),
        Type::List(inner) => format!("ReadOnlyMemory<{}>", public_type(inner)),
        Type::Optional(inner) => format!("{}?", public_type(inner)),
        Type::Pointer(inner) | Type::Array(inner, _) => public_type(inner),
    }
}

/// Escapes a name that is a keyword of C#.
pub(super) fn identifier(name: &str) -> String {
    // Those of C#'s keywords that are not C's or Rust's too.
    const KEYWORDS: &str = "base byte catch checked class decimal delegate event explicit finally fixed foreach \
        implicit interface internal is lock namespace new null object operator out params private protected public \
        readonly sbyte sealed stackalloc string this throw uint ulong unchecked ushort using";
    if KEYWORDS.split(' ').any(|keyword| keyword == name) { format!("@{name}") } else { name.into() }
}

/// Declares a field that C sees. An array becomes as many fields, which needs no `unsafe`.
pub(super) fn declare(access: &str, native_type: &str, field: &Member) -> String {
    let names = match field.kind {
        Type::Array(_, length) => {
            Vec::from_iter((0..length).map(|index| format!("{}{index}", field.name))).join(", ")
        }
        _ => identifier(&field.name),
    };
    format!("{access} {native_type} {names};")
}
