//! The unsafe layer: imports, native twins, and the copying between those and the public structs.

use std::collections::BTreeSet;

use super::marshal::{declare, identifier, public_type};
use super::source::Source;
use crate::generate::c::interface::{Interface, Member, Record, Type};

pub(crate) fn native(interface: &Interface) -> String {
    let mut out = Source::new();
    out.lines("internal static unsafe partial class Native\n{");
    for function in &interface.functions {
        let inputs = function
            .inputs
            .iter()
            .map(|input| format!("{} {}", interface.native_type(&input.kind), input.name));
        let result = function.out.iter().map(|kind| format!("{}* result", interface.native_type(kind)));
        out.lines(format!(
            "[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
            internal static extern {} {}({});\n",
            interface.native_type(&function.returns),
            function.name,
            Vec::from_iter(inputs.chain(result)).join(", ")
        ));
    }
    let (given, reported) = (interface.given(), interface.reported());
    // Two types of C, such as ids of two kinds, may be one in C#.
    let mut optionals = BTreeSet::new();
    for &kind in given.union(&reported) {
        if let Type::Optional(inner) = kind
            && optionals.insert(public_type(inner))
        {
            let (name, value) = (interface.native_type(kind).replace("Native.", ""), public_type(inner));
            out.lines(format!(
                "internal struct {name}\n{{\npublic byte present;\npublic {value} value;\n}}\n"
            ));
        }
        let Some(record) = interface.record(kind).filter(|_| !interface.is_plain(kind)) else { continue };
        twin(&mut out, interface, record);
        if record.is_handle() || record.is_union {
            continue;
        }
        if given.contains(kind) {
            writer(&mut out, interface, record);
        }
        match interface.union_in(record) {
            Some((data, union)) => {
                tagged_list_reader(&mut out, interface, record, data, union);
                tagged_reader(&mut out, record);
            }
            None if reported.contains(kind) => reader(&mut out, interface, kind, record),
            None => {}
        }
        if reported.contains(&Type::List(kind.clone().into())) && interface.union_in(record).is_none() {
            let item = format!("items[index] = {};", interface.read(kind, "raw"));
            list_reader(&mut out, record, &item);
        }
    }
    out.lines("}");
    out.finish()
}

fn twin(out: &mut Source, interface: &Interface, record: &Record) {
    let (layout, access) = match record.is_union {
        true => ("[StructLayout(LayoutKind.Explicit)]\n", "[FieldOffset(0)] public"),
        false => ("", "public"),
    };
    out.lines(format!("{layout}internal struct {}\n{{", record.name));
    for field in &record.fields {
        let kind = interface.native_type(&field.kind);
        out.lines(match field.kind {
            Type::Array(_, length) if record.is_union => {
                format!("{access} fixed {kind} {}[{length}];", field.name)
            }
            _ => declare(access, &kind, field),
        });
    }
    out.lines("}\n");
}

fn writer(out: &mut Source, interface: &Interface, record: &Record) {
    let name = &record.name;
    out.lines(format!(
        "internal static {name} Write(in Sdf{name} given, ref Scratch scratch) => new {name}\n{{"
    ));
    if record.can_grow() {
        out.lines(format!("struct_size = (uint)sizeof({name}),"));
    }
    for field in record.public_fields() {
        let span = if matches!(field.kind, Type::List(_)) { ".Span" } else { "" };
        let value = interface.write(&field.kind, &format!("given.{}{span}", field.public_name()));
        out.lines(format!("{} = {value},", field.name));
    }
    out.lines("};\n");
}

fn reader(out: &mut Source, interface: &Interface, kind: &Type, record: &Record) {
    let (name, pool) = (&record.name, if interface.has_pointers(kind) { ", Pool pool" } else { "" });
    out.lines(format!("internal static Sdf{name} Read(in {name} raw{pool}) => new Sdf{name}\n{{"));
    for field in record.public_fields() {
        let raw = format!("raw.{}", identifier(&field.name));
        let if_null = format!("{raw} == null ? ({}?)null : ", public_type(&field.kind));
        let if_null = if field.is_nullable() { &if_null } else { "" };
        out.lines(format!("{} = {if_null}{},", field.public_name(), interface.read(&field.kind, &raw)));
    }
    out.lines("};\n");
}

fn list_reader(out: &mut Source, record: &Record, read_item: &str) {
    let name = &record.name;
    out.lines(format!(
        "internal static ReadOnlyMemory<Sdf{name}> ReadSdf{name}List(List list, Pool pool)
        {{
            var memory = pool.Take<Sdf{name}>((int)list.count);
            var items = memory.Span;
            for (var index = 0; index < items.Length; index++)
            {{
                ref var raw = ref (({name}*)list.data)[index];
                {read_item}
            }}
            return memory;
        }}\n"
    ));
}

/// It reads a list of one, so that the object comes from the pool.
fn tagged_reader(out: &mut Source, record: &Record) {
    let name = &record.name;
    out.lines(format!(
        "internal static Sdf{name} Read({name} raw, Pool pool) => \
        ReadSdf{name}List(new List {{ data = &raw, count = (UIntPtr)1 }}, pool).Span[0];\n"
    ));
}

fn tagged_list_reader(
    out: &mut Source,
    interface: &Interface,
    record: &Record,
    data: &Member,
    union: &Record,
) {
    let mut lines = vec![format!("var item = items[index] ??= new Sdf{}();", record.name)];
    for field in record.public_fields().filter(|field| field.name != data.name) {
        let value = interface.read(&field.kind, &format!("raw.{}", field.name));
        lines.push(format!("item.{} = {value};", field.public_name()));
    }
    lines.push("switch (raw.kind)\n{".into());
    for member in union.public_fields() {
        let value = interface.read(&member.kind, &format!("raw.{}.{}", data.name, member.name));
        lines.push(format!(
            "case Sdf{}Kind.{}: item.{} = {value}; break;",
            record.name,
            member.public_name(),
            member.name
        ));
    }
    list_reader(out, record, &(lines.join("\n") + "\n}"));
}
