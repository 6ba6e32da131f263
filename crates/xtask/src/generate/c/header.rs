//! The C header: cbindgen's, with readable names for lists and options, and a function for each struct's defaults.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::interface::{Function, Interface, Type};

pub(crate) fn write(home: &Path, interface: &Interface) -> Result<String> {
    let mut config = cbindgen::Config::from_file(home.join("cbindgen.toml")).map_err(anyhow::Error::msg)?;
    for kind in interface.given().union(&interface.reported()) {
        let (Type::List(item) | Type::Optional(item)) = kind else { continue };
        let (mangled, readable) = names(item)?;
        let renamed = match kind {
            Type::List(_) => (format!("List_{mangled}"), format!("Sdf{readable}List")),
            _ => (format!("Optional_{mangled}"), format!("SdfOptional{readable}")),
        };
        config.export.rename.extend([renamed]);
    }
    let version =
        [env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR"), env!("CARGO_PKG_VERSION_PATCH")];
    let version = version.iter().try_fold(0, |sum, part| part.parse().map(|part: u32| sum * 1000 + part))?;
    config.after_includes = Some(format!(
        "\n// What `sdf_version` gives for the library of this header.\n#define SDF_VERSION {version}"
    ));

    let mut bytes = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(home.join("src/lib.rs"))
        .generate()?
        .write(&mut bytes);
    let mut header = String::from_utf8(bytes)?;
    let guard_end = header.rfind("#endif").context("the header has no include guard")?;
    header.insert_str(guard_end, &interface.functions.iter().map(defaults).collect::<Result<String>>()?);
    Ok(header)
}

/// What cbindgen calls a type within a generic name, and what we do.
fn names(kind: &Type) -> Result<(&str, &str)> {
    Ok(match kind {
        Type::Named(name) => (name, name),
        Type::Number(name) => (name, number_names(name)?.1),
        Type::Text => ("Text", "Text"),
        other => bail!("a list or an option of {other:?} has no name in C"),
    })
}

fn number_names(name: &str) -> Result<(&'static str, &'static str)> {
    Ok(match name {
        "u8" => ("uint8_t", "Byte"),
        "u32" => ("uint32_t", "Index"),
        "u64" => ("uint64_t", "Id"),
        "f32" => ("float", "Float"),
        "AssetId" => ("SdfAssetId", "AssetId"),
        other => bail!("`{other}` has no name in C; add one to `number_names`"),
    })
}

fn c_type(kind: &Type) -> Result<String> {
    match kind {
        Type::Number(name) => Ok(number_names(name)?.0.into()),
        Type::Named(name) => Ok(format!("Sdf{name}")),
        other => Err(anyhow!("an `sdf_init_` function takes only numbers and named types, not {other:?}")),
    }
}

/// Compiled into the caller, so that the size is that of the caller's header. Other functions get nothing.
fn defaults(function: &Function) -> Result<String> {
    let (Some(noun), Some(out)) = (function.name.strip_prefix("sdf_init_"), &function.out) else {
        return Ok(String::new());
    };
    let (result, inputs) = (c_type(out)?, function.inputs.iter());
    let parameters = inputs.clone().map(|input| Ok(format!("{} {}", c_type(&input.kind)?, input.name)));
    let parameters = parameters.collect::<Result<Vec<_>>>()?;
    let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
    let arguments = String::from_iter(inputs.map(|input| format!("{}, ", input.name)));
    let docs = String::from_iter(function.docs.iter().map(|line| format!("// {line}\n")));
    Ok(format!(
        "{docs}static inline {result} sdf_default_{noun}({parameters}) {{
    {result} result;
    result.struct_size = sizeof result;
    sdf_init_{noun}({arguments}&result);
    return result;
}}

"
    ))
}
