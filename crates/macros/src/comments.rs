//! Finding the `//` that was meant as a division.
//!
//! Rust drops a comment before any macro sees it, so the Rust file is read again for them. One is
//! refused if it follows a term, unless it cannot be Prolog because two words in it touch.

use crate::cursor::{Errors, Parsed, extent};
use crate::spelling::Piece;
use fourport_syntax::checking::Reading;
use fourport_syntax::term::Set;
use std::path::PathBuf;

pub fn check(text: &str, pieces: &[Piece], reading: &Reading) -> Parsed<()> {
    let operators = reading.operators.iter().map(|(name, _)| reading.atoms.text(name)).collect();
    // The tokens that another macro passes on may come from a second file.
    let mut by_file = Vec::<(PathBuf, Vec<&Piece>)>::new();
    for piece in pieces.iter().filter(|piece| ends_term(piece.text.of(text))) {
        let Some(path) = piece.span.unwrap().local_file() else { continue };
        match by_file.iter_mut().find(|file| file.0 == path) {
            Some(file) => file.1.push(piece),
            None => by_file.push((path, vec![piece])),
        }
    }
    for (path, pieces) in by_file {
        let file = std::fs::read_to_string(path).unwrap_or_default();
        let line_ends = file.match_indices('\n').map(|(end, _)| end + 1);
        let starts: Vec<usize> = [0].into_iter().chain(line_ends).collect();
        for piece in pieces {
            let [_, (line, column)] = extent(piece.span);
            let Some(&start) = starts.get(line.wrapping_sub(1)) else { continue };
            let mut after = file[start..].chars();
            column.checked_sub(2).and_then(|last| after.nth(last));
            if let Some(comment) = comments(after.as_str()).find(|it| !is_prose(it, &operators)) {
                let message = format!(
                    "Rust takes the `//{comment}` after this as a comment\n\
                     help: to divide, or to name a grammar rule, write `/ /` with a space; \
                     if it is a comment, put it between `/*` and `*/`"
                );
                return Err(Errors::at(piece.span, &message));
            }
        }
    }
    Ok(())
}

/// An empty piece is the end of a path or of a `%{...}`.
fn ends_term(token: &str) -> bool {
    token.chars().next_back().is_none_or(|last| last.is_alphanumeric() || "_)]}\"'".contains(last))
}

/// The inside of each `//` comment before the first token of a text.
fn comments(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        while let Some(inside) = text.trim_start().strip_prefix("/*") {
            text = inside.split_once("*/")?.1;
        }
        let inside = text.trim_start().strip_prefix("//")?;
        let comment;
        (comment, text) = inside.split_once('\n').unwrap_or((inside, ""));
        Some(comment.trim_end())
    })
}

fn is_prose(comment: &str, operators: &Set<&str>) -> bool {
    // What comes after these would be a comment or a text in Prolog too.
    let ends = ["//", "/*", "%", "\"", ". "];
    let code = ends.iter().fold(comment, |code, end| code.split(end).next().unwrap_or(code));
    let is_operator = |word: &str| word == "not" || operators.contains(word);
    let is_other = |character: char| !character.is_alphanumeric() && character != '_';
    let words: Vec<&str> = code.split_whitespace().collect();
    let touch = |pair: &[&str]| {
        let inner = [pair[0].rsplit(is_other).next(), pair[1].split(is_other).next()];
        inner.into_iter().flatten().all(|word| !word.is_empty() && !is_operator(word))
    };
    comment.is_empty() || comment.starts_with('/') || words.windows(2).any(touch)
}
