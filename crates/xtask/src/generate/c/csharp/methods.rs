//! The public methods: one for each C function, on the class of the handle that it takes or makes.

use std::collections::BTreeMap;

use heck::{ToLowerCamelCase, ToUpperCamelCase};

use super::marshal::public_type;
use super::source::Source;
use crate::generate::c::interface::{Function, Interface, Member, Record, Type};

pub(crate) fn methods(interface: &Interface) -> String {
    let mut classes = BTreeMap::<&str, Vec<&Function>>::new();
    for function in &interface.functions {
        let made = function.out.as_ref().and_then(|out| handle(interface, out));
        let class = match owner(interface, function).or(made) {
            Some(handle) => &handle.name,
            None if function.name.starts_with("sdf_init_") => "Defaults",
            None => "Library",
        };
        classes.entry(class).or_default().push(function);
    }
    let mut out = Source::new();
    for (name, functions) in classes {
        match handle(interface, &Type::Named(name.into())) {
            Some(handle) => open_handle_class(&mut out, handle),
            None => out.lines(format!("public static unsafe partial class Sdf{name}\n{{")),
        }
        for function in functions.iter().filter(|function| !function.name.starts_with("sdf_destroy_")) {
            method(&mut out, interface, function, name);
        }
        out.lines("}\n");
    }
    out.finish()
}

fn handle<'a>(interface: &'a Interface, kind: &Type) -> Option<&'a Record> {
    interface.record(kind).filter(|record| record.is_handle())
}

/// The handle that a function takes first.
fn owner<'a>(interface: &'a Interface, function: &Function) -> Option<&'a Record> {
    handle(interface, &function.inputs.first()?.kind)
}

fn open_handle_class(out: &mut Source, handle: &Record) {
    let name = &handle.name;
    out.docs(&handle.docs);
    out.lines(format!(
        "public sealed unsafe partial class Sdf{name} : SdfHandle
        {{
            internal readonly Native.{name} Raw;

            internal Sdf{name}(Native.{name} raw) => Raw = raw;

            private protected override void Destroy() => Native.sdf_destroy_{}(Raw);\n",
        name.to_lowercase()
    ));
}

/// The parts of one method, gathered from its function's parameters.
#[derive(Default)]
struct Call {
    /// Each with the default that it can have.
    parameters: Vec<(String, Option<&'static str>)>,
    preparations: Vec<String>,
    arguments: Vec<String>,
    /// Handles that must not be finalized before the call returns.
    kept_alive: Vec<String>,
}

impl Call {
    fn add(&mut self, interface: &Interface, input: &Member, is_array: bool) {
        let (name, kind) = (input.short_name().to_lower_camel_case(), input.kind.inner());
        let (public, native, raw) = (public_type(kind), interface.native_type(kind), format!("{name}Raw"));
        let (parameter, default, preparation, argument) = match &input.kind {
            Type::Pointer(_) if is_array => {
                let copy = match interface.is_plain(kind) {
                    true => format!("var {raw} = scratch.Copy({name});"),
                    false => format!(
                        "var {raw} = scratch.List<{native}>({name}.Length);
                        for (var index = 0; index < {name}.Length; index++) (({native}*){raw}.data)[index] = {};",
                        interface.write(kind, &format!("{name}[index]"))
                    ),
                };
                (
                    format!("ReadOnlySpan<{public}>"),
                    None,
                    Some(copy),
                    format!("({native}*){raw}.data, {raw}.count"),
                )
            }
            Type::Pointer(_) if input.is_nullable() => {
                let value = format!("var {raw} = {name}.GetValueOrDefault();");
                (format!("{public}?"), Some("null"), Some(value), format!("{name}.HasValue ? &{raw} : null"))
            }
            Type::Pointer(_) => {
                let value = format!("var {raw} = {};", interface.write(kind, &name));
                (format!("in {public}"), None, Some(value), format!("&{raw}"))
            }
            Type::Text if input.is_nullable() => (public, Some("null"), None, interface.write(kind, &name)),
            Type::Text => ("string".into(), None, None, interface.write(kind, &name)),
            // A save keeps everything unless it is told otherwise.
            Type::Bool => (
                public,
                Some(if name == "poses" { "true" } else { "false" }),
                None,
                interface.write(kind, &name),
            ),
            _ => (public, None, None, interface.write(kind, &name)),
        };
        self.kept_alive.extend(handle(interface, kind).map(|_| name.clone()));
        self.parameters.push((format!("{parameter} {name}"), default));
        self.preparations.extend(preparation);
        self.arguments.push(argument);
    }

    fn signature(&self) -> String {
        let required = self.parameters.iter().rposition(|(_, default)| default.is_none());
        let each = self.parameters.iter().enumerate().map(|(index, (parameter, default))| match default {
            Some(default) if Some(index) > required => format!("{parameter} = {default}"),
            _ => parameter.clone(),
        });
        Vec::from_iter(each).join(", ")
    }
}

fn method(out: &mut Source, interface: &Interface, function: &Function, class: &str) {
    let name = function.name.trim_start_matches("sdf_").trim_start_matches("init_").to_upper_camel_case();
    let (name, is_static) = (name.replace(class, ""), owner(interface, function).is_none());
    let mut call = Call::default();
    let mut inputs = function.inputs.iter().peekable();
    if inputs.next_if(|_| !is_static).is_some() {
        call.arguments.push("Raw".into());
        call.kept_alive.push("this".into());
    }
    while let Some(input) = inputs.next() {
        call.add(
            interface,
            input,
            inputs.next_if(|next| next.name == format!("{}_count", input.name)).is_some(),
        );
    }
    call.arguments.extend(function.out.as_ref().map(|_| "&result".into()));
    let invocation = format!("Native.{}({})", function.name, call.arguments.join(", "));

    let (mut body, mut returns) = (std::mem::take(&mut call.preparations), "void".to_owned());
    let has_status = function.returns == Type::Named("Status".into());
    let result = if has_status { function.out.as_ref() } else { Some(&function.returns) };
    match result {
        Some(kind) if has_status => {
            let native = interface.native_type(kind);
            body.push(match interface.record(kind).is_some_and(Record::can_grow) {
                true => format!("var result = new {native} {{ struct_size = (uint)sizeof({native}) }};"),
                false => format!("{native} result = default;"),
            });
            body.push(format!("SdfException.Check({invocation});"));
        }
        Some(_) => body.push(format!("var result = {invocation};")),
        None => body.push(format!("SdfException.Check({invocation});")),
    }
    if let Some(kind) = result {
        let (pool, value) = (format!("{}Pool", name.to_lower_camel_case()), interface.read(kind, "result"));
        let (public, reading) = match kind {
            Type::List(inner) => {
                out.lines(format!("private Pool? {pool};"));
                let reading = format!("var pool = ({pool} ??= new Pool()).Emptied();\nreturn {value}.Span;");
                (format!("ReadOnlySpan<{}>", public_type(inner)), reading)
            }
            Type::Text => ("string".into(), "return Pool.Decode(result);".into()),
            _ if !interface.has_pointers(kind) => (public_type(kind), format!("return {value};")),
            // Defaults have no lists or text, and are made every frame.
            _ if class == "Defaults" => {
                (public_type(kind), format!("var pool = Pool.ForNothing;\nreturn {value};"))
            }
            _ => (public_type(kind), format!("var pool = new Pool();\nreturn {value};")),
        };
        body.push(reading);
        returns = public;
    }
    let mut body = body.join("\n");
    if !is_static && result.is_some_and(|kind| interface.has_pointers(kind)) {
        body = format!("lock (Gate)\n{{\n{body}\n}}");
    }
    let mut afterwards =
        Vec::from_iter(call.kept_alive.iter().map(|handle| format!("GC.KeepAlive({handle});")));
    let mut scratch = "";
    if body.contains("scratch") {
        scratch = "var scratch = new Scratch();\n";
        afterwards.push("scratch.Free();".into());
    }
    if !afterwards.is_empty() {
        body = format!("{scratch}try\n{{\n{body}\n}}\nfinally {{ {} }}", afterwards.join(" "));
    }
    out.docs(&function.docs);
    let modifier = if is_static { "static " } else { "" };
    out.lines(format!("public {modifier}{returns} {name}({})\n{{\n{body}\n}}\n", call.signature()));
}
