//! The language server and the debug adapter, driven over their standard streams as an editor does.

mod adapter;
mod client;
mod server;

use std::path::{Path, PathBuf};

/// A new folder with these files. Its name needs escapes in a URI.
fn folder(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("editors").join(format!("{name} ø"));
    // Under Wine, this is what gives it a drive.
    let folder = std::path::absolute(folder).unwrap();
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    for (name, text) in files {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

const QUEENS: &str = include_str!("../../../programs/queens.pl");
