//! `--check`: reports what is wrong with a program, without running it.

use crate::screen;
use fourport::{Diagnostic, Engine, Result};
use std::path::PathBuf;

/// Gives the exit status: 2 if the files have errors, else 1 if they call what is undefined.
pub fn run(engine: &mut Engine, files: &[PathBuf], json: bool) -> Result<i32> {
    let found = engine.frontend().check_files(files)?;
    for diagnostic in &found {
        match json {
            true => screen::print(&format!(
                "{}\n",
                serde_json::to_string(diagnostic).map_err(std::io::Error::other)?
            ))?,
            false => screen::diagnose(diagnostic),
        }
    }
    let status = |diagnostic: &Diagnostic| match diagnostic.code() {
        _ if diagnostic.is_error() => crate::ERROR,
        "undefined_call" => crate::FAILURE,
        _ => 0,
    };
    Ok(found.iter().map(status).max().unwrap_or(0))
}
