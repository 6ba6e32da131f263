//! Writes the generated half of the npm package. It builds in a fraction of the time of `wasm-bindgen-cli`.

#[expect(dead_code, reason = "only the JSON Schemas give ranges")]
#[path = "../../../sdf-bindgen/src/declarations.rs"]
mod declarations;
mod typescript;

use std::path::PathBuf;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Where types are looked for. Of two with one name, the earlier counts.
const CRATES: [&str; 4] = ["sdf-core", "sdf-sim", "sdf-fracture", "sdf-author"];

fn main() -> Result<()> {
    let [_, module, crates, out] = &Vec::from_iter(std::env::args_os().map(PathBuf::from))[..] else {
        return Err("usage: sdf-bindgen MODULE.wasm CRATES_FOLDER OUTPUT_FOLDER".into());
    };
    let mut glue = wasm_bindgen_cli_support::Bindgen::new();
    glue.input_path(module).out_name("sdf").web(true)?.typescript(true);
    glue.omit_default_module_path(true).remove_name_section(true).remove_producers_section(true);
    glue.generate(out)?;

    let mut declarations = declarations::Declarations::new();
    for name in CRATES {
        declarations::read(&crates.join(name).join("src"), false, &mut declarations)?;
    }
    Ok(std::fs::write(out.join("data.ts"), typescript::write(&declarations)?)?)
}
