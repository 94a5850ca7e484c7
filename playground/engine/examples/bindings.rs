//! Writes the JavaScript side of the library: `bindings MODULE.wasm FOLDER`.
//!
//! It does what the `wasm-bindgen` command does. That command must have the very version of the
//! library's `wasm-bindgen`, which the lock file sees to here, with nothing to install. It is an
//! example because `cargo install --git` must find only one binary in the repository.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: bindings MODULE.wasm FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("engine").web(true)?.typescript(true);
    Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?)
}
