//! Sets `cfg(jit)` where hot predicates can be translated to native code, and `cfg(unoptimised)`
//! where the slow tests would take too long. It also indexes the library's Prolog files, so
//! that an engine need not when it starts.

#[path = "src/library/files.rs"]
mod files;
#[path = "src/machine/library_keys.rs"]
mod library_keys;

use library_keys::{defined_name, key};
use std::env::var;
use std::error::Error;
use std::fs;
use std::ops::Range;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let processor = var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    let is_unix = var("CARGO_CFG_UNIX").is_ok();
    let is_supported = processor == "x86_64" || processor == "aarch64" && is_unix;
    println!("cargo::rustc-check-cfg=cfg(jit)");
    if is_supported && var("CARGO_FEATURE_NATIVE").is_ok() {
        println!("cargo::rustc-cfg=jit");
    }
    println!("cargo::rustc-check-cfg=cfg(unoptimised)");
    if var("OPT_LEVEL")? == "0" {
        println!("cargo::rustc-cfg=unoptimised");
    }
    write_library(Path::new(&var("OUT_DIR")?))
}

/// Writes all the files as one text, and an expression of the type `machine::Library`.
fn write_library(directory: &Path) -> Result<(), Box<dyn Error>> {
    let mut text = String::new();
    let mut places = String::new();
    let mut index = Vec::new();
    let mut imported_from = 0;
    for (number, (topic, path)) in files::FILES.iter().chain(files::IMPORTED_FILES).enumerate() {
        println!("cargo::rerun-if-changed=src/{path}");
        let file = fs::read_to_string(format!("src/{path}"));
        let file = file.map_err(|error| format!("src/{path}: {error}"))?;
        let start = text.len();
        for piece in pieces(&file) {
            let length = u16::try_from(piece.len())?;
            index.push((key(&defined_name(&file[piece.clone()])), length, start + piece.start));
        }
        text += &file;
        places += &format!("(Topic::{topic}, {start}..{}),", text.len());
        if number < files::FILES.len() {
            imported_from = text.len();
        }
    }
    index.sort_by_key(|&(key, _, start)| (key, start));
    fs::write(directory.join("library.pl"), text)?;
    let library = format!(
        "Library {{ text: include_str!(\"library.pl\"), files: &[{places}], \
         imported_from: {imported_from}, index: &{index:?} }}"
    );
    Ok(fs::write(directory.join("library.rs"), library)?)
}

/// Where each `%!` line lies in a file, and each run of clauses that have the same name.
fn pieces(file: &str) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut run: Option<usize> = None;
    let mut start = 0;
    for line in file.split_inclusive('\n') {
        if line.starts_with("%! ") {
            pieces.push(start..start + line.trim_end().len());
        } else if !line.starts_with(['%', ' ', '\n', '\r']) {
            let name = defined_name(line);
            if let Some(from) = run.take_if(|from| defined_name(&file[*from..]) != name) {
                pieces.push(from..start);
            }
            run.get_or_insert(start);
        }
        start += line.len();
    }
    pieces.extend(run.map(|from| from..file.len()));
    pieces
}
