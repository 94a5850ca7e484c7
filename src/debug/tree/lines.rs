//! The short lines of text in a tree's boxes and beside its edges.

use crate::events::{Binding, Clause};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The columns of a line, and those up to which short parts share one.
const LONGEST: usize = 56;
const SHARED: usize = 26;
/// The goals in a box.
pub const MOST_GOALS: usize = 4;

pub fn title(clause: &Clause) -> String {
    clause.number.map_or("a clause".into(), |number| format!("clause {number}"))
}

/// The label with one more word for the way that the edge takes.
pub fn along(mut label: Vec<String>, word: &str) -> Vec<String> {
    match label.first_mut() {
        Some(way) if way == "holds" => *way = word.into(),
        Some(way) => *way = shortened(&format!("{way}, {word}")),
        None => label.push(word.into()),
    }
    label
}

pub fn shortened(text: &str) -> String {
    let mut columns = 0;
    let beyond = text.char_indices().find(|(_, character)| {
        columns += character.width().unwrap_or(1);
        columns > LONGEST
    });
    beyond.map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// The lines of a box: one for the first goal, and as few as will do for the others.
pub fn resolvent(mut goals: Vec<String>) -> Vec<String> {
    if goals.len() > MOST_GOALS {
        goals.splice(MOST_GOALS.., ["…".into()]);
    }
    let [first, rest @ ..] = &goals[..] else { return vec![] };
    let first = shortened(first) + if rest.is_empty() { "" } else { "," };
    let rest = filled(rest.iter().cloned(), first.width().max(SHARED));
    [vec![first], rest].concat()
}

pub fn packed<'event>(bindings: impl IntoIterator<Item = &'event Binding>) -> Vec<String> {
    filled(bindings.into_iter().map(Binding::to_string), SHARED)
}

/// Joins the parts with commas, in lines of about `columns`.
fn filled(parts: impl Iterator<Item = String>, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = vec![];
    for part in parts.map(|part| shortened(&part)) {
        match lines.last_mut() {
            Some(line) if line.width() + 2 + part.width() <= columns || part == "…" => {
                *line += &format!(", {part}");
            }
            line => {
                line.into_iter().for_each(|line| line.push(','));
                lines.push(part);
            }
        }
    }
    lines
}
