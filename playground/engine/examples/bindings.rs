//! Writes the JavaScript side of the library, and packs the module: `bindings MODULE.wasm FOLDER`.
//!
//! It does what the `wasm-bindgen` command does. That command must have the very version of the
//! library's `wasm-bindgen`, which the lock file sees to here, with nothing to install. It is an
//! example because `cargo install --git` must find only one binary in the repository.

use lzma_rust2::{XzOptions, XzWriter};
use std::fs::{self, File};
use std::io::Write;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: bindings MODULE.wasm FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("engine").web(true)?.typescript(true);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?;

    // A plain file server compresses nothing, and xz is also a quarter smaller than gzip.
    let file = File::create(format!("{folder}/engine.wasm.xz"))?;
    let mut packer = XzWriter::new(file, XzOptions::with_preset(6))?;
    packer.write_all(&fs::read(format!("{folder}/engine_bg.wasm"))?)?;
    packer.finish()?;
    Ok(())
}
