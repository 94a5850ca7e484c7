//! Finding the files that are not open and yet matter: those that load a file, or define a name.

use super::analysis::Analysis;
use super::documents::Document;
use super::workspace::Workspace;
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

/// How many files and directories a search looks at.
const MOST_ENTRIES: usize = 100_000;

fn is_passed_over(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0 && (name.starts_with('.') || name == "node_modules" || name == "target")
}

/// The open documents, and the Prolog files in the editor's folders and beside `near`.
pub fn all_documents(workspace: &Workspace, near: &Document) -> Result<Vec<Arc<Document>>> {
    let beside = near.path.parent().map(|directory| WalkDir::new(directory).max_depth(1));
    let mut folders = workspace.folders.clone();
    folders.sort();
    folders.dedup();
    let walks = folders.iter().map(WalkDir::new).chain(beside);
    let entries = walks.flat_map(|walk| walk.into_iter().filter_entry(|it| !is_passed_over(it)));
    let mut found: Vec<_> = workspace.documents.opened().cloned().collect();
    for (count, entry) in entries.flatten().enumerate() {
        ensure!(
            count < MOST_ENTRIES,
            "the folder has over {MOST_ENTRIES} files: open a smaller one"
        );
        if crate::arguments::is_named_as_source(entry.path()) {
            found.extend(workspace.documents.read(entry.path()));
        }
    }
    let distinct: BTreeMap<_, _> = found.into_iter().map(|it| (it.identity.clone(), it)).collect();
    Ok(distinct.into_values().collect())
}

/// Whether a file could load another. It has to name it, unless it holds its tests.
fn may_load(loader: &Document, loaded: &Path) -> bool {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let stem = loaded.file_stem().unwrap_or_default().to_string_lossy();
    let text = loader.text();
    let mut places = text.match_indices(&*stem).map(|(at, _)| (at, at + stem.len()));
    places
        .any(|(start, end)| !text[..start].ends_with(is_word) && !text[end..].starts_with(is_word))
        || crate::testing::is_tests(&loader.path) && loader.path.parent() == loaded.parent()
}

/// The program of each file that loads this one, directly or not.
pub fn programs_with(workspace: &mut Workspace, file: &Document) -> Result<Vec<Rc<Analysis>>> {
    let mut untried = all_documents(workspace, file)?;
    let mut programs = Vec::new();
    let mut pending = vec![file.path.clone()];
    while let Some(loaded) = pending.pop() {
        for candidate in untried.extract_if(.., |it| may_load(it, &loaded)) {
            let program = workspace.analysis(&candidate.path);
            if program.has(&file.identity) {
                pending.push(candidate.path.clone());
                programs.push(program);
            }
        }
    }
    Ok(programs)
}
