//! Where each predicate and variable of a program is written.
//!
//! The index is made after a check, and asks the checked engine all that loading decides: each
//! file's module and operators, the definition that a call reaches, and which arguments are goals.
//! So it agrees with the diagnostics, and knows no directive but those that name predicates.
//!
//! | File | Its job |
//! |---|---|
//! | `model.rs` | The index, as plain data |
//! | `files.rs` | Reading a file clause by clause |
//! | `terms.rs` | Finding the predicates in a clause that could be read |
//! | `tokens.rs` | Finding the variables, and guessing the predicates of a clause that could not |
//! | `program.rs` | The questions to the engine |

mod files;
mod model;
mod program;
mod terms;
mod tokens;

pub use model::{Clause, ClauseKind, FileIndex, Index, Mention, Predicate, Role};

use crate::term::{Map, Set};
use crate::{Engine, Source};
use program::Program;

pub(super) fn build(engine: Engine, sources: Vec<Source>) -> Index {
    let mut program = Program::new(engine);
    let mut files: Vec<FileIndex> =
        sources.into_iter().map(|source| files::read(&mut program, source)).collect();
    resolve(&mut program, &mut files);
    Index { files }
}

/// Replaces the module in which each name is written by the module of the definition it reaches.
fn resolve(program: &mut Program, files: &mut [FileIndex]) {
    // The engine lacks the clauses that have syntax errors, and those that `:- if` has left out.
    let heads = files.iter().flat_map(|file| &file.mentions).filter(|it| it.role == Role::Head);
    let written: Set<Predicate> = heads.map(|head| head.predicate.clone()).collect();
    let mut known = Map::<Predicate, Predicate>::default();
    for mention in files.iter_mut().flat_map(|file| &mut file.mentions) {
        if mention.role == Role::Data || written.contains(&mention.predicate) {
            continue;
        }
        let reached = known.entry(mention.predicate.clone()).or_insert_with_key(|named| {
            let in_user = Predicate { module: "user".into(), ..named.clone() };
            match program.definition(named) {
                Some(found) if !found.is_library() => found,
                _ if written.contains(&in_user) => in_user,
                found => found.unwrap_or_else(|| named.clone()),
            }
        });
        mention.predicate = reached.clone();
    }
}
