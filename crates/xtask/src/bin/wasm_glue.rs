//! `cargo xtask wasm-glue MODULE FOLDER`. It builds in a fraction of the time of `wasm-bindgen-cli`.

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = arguments.as_slice() else { bail!("usage: cargo xtask wasm-glue MODULE FOLDER") };
    let mut glue = wasm_bindgen_cli_support::Bindgen::new();
    glue.input_path(module).out_name("sdf").web(true)?.typescript(true);
    glue.omit_default_module_path(true).remove_name_section(true).remove_producers_section(true);
    glue.generate(folder)
}
