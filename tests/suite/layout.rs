//! The rule of the source's layout that the compiler does not hold.

use std::path::{Path, PathBuf};

/// Adds each pair of files in one folder, or below it, of which the first imports the second.
fn imports(folder: &Path, found: &mut Vec<[PathBuf; 2]>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            imports(&path, found);
        } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("mod.rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            for import in text.lines().filter_map(|line| line.strip_prefix("use super::")) {
                let sibling = import.split([':', ';']).next().unwrap();
                found.push([path.clone(), folder.join(format!("{sibling}.rs"))]);
            }
        }
    }
}

#[test]
fn no_two_files_import_each_other() {
    let mut found = Vec::new();
    imports("src".as_ref(), &mut found);
    imports("crates".as_ref(), &mut found);
    assert!(found.contains(&["src/compile/select.rs".into(), "src/compile/assignment.rs".into()]));
    let is_mutual = |pair: &&[PathBuf; 2]| found.contains(&[pair[1].clone(), pair[0].clone()]);
    assert_eq!(found.iter().find(is_mutual), None);
}
