//! The public enums and structs.

use heck::{ToLowerCamelCase, ToUpperCamelCase};

use super::marshal::{declare, identifier, public_type};
use super::source::Source;
use crate::generate::c::interface::{Interface, Member, Record};

pub(crate) fn types(interface: &Interface) -> String {
    let mut out = Source::new();
    for item in &interface.enums {
        out.docs(&item.docs);
        out.lines(format!("public enum Sdf{} : uint\n{{", item.name));
        for (name, docs, number) in &item.values {
            out.docs(docs);
            out.lines(format!("{name} = {number},"));
        }
        out.lines("}\n");
    }
    for record in interface.records.iter().filter(|record| !record.is_union && !record.is_handle()) {
        out.docs(&record.docs);
        match interface.union_in(record) {
            Some((data, union)) => tagged_class(&mut out, record, data, union),
            None if interface.is_plain_record(record) => shared_struct(&mut out, record),
            None => copied_struct(&mut out, record),
        }
        out.lines("}\n");
    }
    out.finish()
}

fn public_field(out: &mut Source, field: &Member) {
    let nullable = if field.is_nullable() { "?" } else { "" };
    out.docs(&field.docs);
    out.lines(format!("public {}{nullable} {};", public_type(&field.kind), field.public_name()));
}

fn shared_struct(out: &mut Source, record: &Record) {
    out.lines(format!("[StructLayout(LayoutKind.Sequential)]\npublic partial struct Sdf{}\n{{", record.name));
    for field in &record.fields {
        match field.name.as_str() {
            "reserved" => out.lines(declare("private", &public_type(&field.kind), field)),
            _ => public_field(out, field),
        }
    }
    let each = |text: &dyn Fn(&Member) -> String| Vec::from_iter(record.public_fields().map(text));
    let parameter = |field: &Member| identifier(&field.name.to_lower_camel_case());
    out.lines(format!(
        "\npublic Sdf{}({}) : this()\n{{\n{}\n}}",
        record.name,
        each(&|field| format!("{} {}", public_type(&field.kind), parameter(field))).join(", "),
        each(&|field| format!("{} = {};", field.public_name(), parameter(field))).join("\n"),
    ));
}

fn copied_struct(out: &mut Source, record: &Record) {
    out.lines(format!("public partial struct Sdf{}\n{{", record.name));
    record.public_fields().for_each(|field| public_field(out, field));
}

/// A class, since it has room for every member. Its objects are used again.
fn tagged_class(out: &mut Source, record: &Record, data: &Member, union: &Record) {
    out.lines(format!("public sealed partial class Sdf{}\n{{", record.name));
    for field in record.public_fields().filter(|field| field.name != data.name) {
        out.docs(&field.docs);
        out.lines(format!(
            "public {} {} {{ get; internal set; }}",
            public_type(&field.kind),
            field.public_name()
        ));
    }
    for member in union.public_fields() {
        let (kind, name, stored) =
            (public_type(&member.kind), member.name.to_upper_camel_case(), &member.name);
        out.lines(format!(
            "
            internal {kind} {stored};
            /// <summary>Throws unless that is its kind.</summary>
            public ref readonly {kind} {name} => ref As(Sdf{}Kind.{name}, in {stored});",
            record.name
        ));
    }
}
