//! The report of a failed unit test: what was expected, what came, and where they first differ.

use super::wording::kind_of_term;
use super::{Excerpt, explain, show};
use crate::builtins::text::text_of;
use crate::machine::Machine;
use crate::messages::Diagnostic;
use crate::syntax::{self, Severity, WriteOptions, variable_name, write_abridged};
use crate::term::{Cell, Fallible, Fault, Map, View};
use unicode_width::UnicodeWidthStr;

/// The most bytes of each side that are compared.
const MOST_COMPARED: usize = 1 << 20;
/// How many characters are shown before the first difference, and from it on.
const BEFORE: usize = 40;
const AFTER: usize = 50;

/// `details` is the list that `fail_test/3` describes in `library/std/testing.pl`.
pub fn report(
    machine: &mut Machine,
    subject: Cell,
    why: Cell,
    details: Cell,
    place: Cell,
) -> Fallible<Diagnostic> {
    let subject = text_of(machine, subject)?;
    let why = text_of(machine, why)?;
    let place = Excerpt::read(machine, place);
    let mut notes = Vec::new();
    let mut thrown = None;
    for detail in machine.heap.elements(details)? {
        match machine.name_of(detail) {
            Some(("note", &[text])) => notes.push(text_of(machine, text)?.trim_end().to_owned()),
            Some(("term", &[words, term])) => {
                notes.push(format!("{} {}", text_of(machine, words)?, show(machine, term)));
            }
            Some(("differ", &[expected, got])) => {
                notes.push(difference(machine, expected, got));
                notes.extend(differing_kinds(machine, expected, got).filter(|_| thrown.is_none()));
            }
            Some(("ball", &[ball, goal])) => {
                thrown = Some(explain(machine, ball, Some(goal), &[], None, Severity::Error));
            }
            _ => return Fault::Domain("detail", detail).raise(),
        }
    }
    let Some(mut thrown) = thrown else {
        let words = syntax::Diagnostic::error(format!("{subject} failed: {why}"));
        return Ok(Excerpt::mark_if_known(place, syntax::Diagnostic { notes, ..words }));
    };
    thrown.words.message = format!("{subject} failed{why}: {}", thrown.words.message);
    thrown.words.notes.splice(..0, notes);
    if thrown.words.span.is_none() {
        return Ok(Excerpt::mark_if_known(place, thrown.words));
    }
    let is_elsewhere = |Excerpt(text, span): &Excerpt| {
        let marked = thrown.span().unwrap_or_default();
        thrown.file() != text.name.as_deref() || !(span.start..span.end).contains(&marked.start)
    };
    let origin = place.filter(is_elsewhere).map(|Excerpt(text, span)| text.place(span.start));
    thrown.words.notes.extend(origin.map(|origin| format!("{subject} is at {origin}")));
    Ok(thrown)
}

/// The two terms one above the other, with a mark under their first difference.
fn difference(machine: &mut Machine, expected: Cell, got: Cell) -> String {
    let both = machine.heap.pair(expected, got);
    let numbers: Map<Cell, usize> = machine.heap.variables(both).into_iter().zip(0..).collect();
    let name =
        |cell: Cell| numbers.get(&cell).map(|&number| format!("_{}", variable_name(number as _)));
    let options = WriteOptions::spaced(machine.flags.iso);
    let options = WriteOptions { names: Some(&name), max_bytes: MOST_COMPARED, ..options };
    let texts = [expected, got].map(|term| {
        let Machine { heap, atoms, operators, .. } = &*machine;
        let mut text = String::new();
        write_abridged(heap, atoms, operators, term, &options, &mut text);
        text
    });
    let same = texts[0].chars().zip(texts[1].chars()).take_while(|(left, right)| left == right);
    let same = same.count();
    let skipped = same.saturating_sub(BEFORE);
    let cut = |text: &str, most: usize| {
        let start = if skipped > 0 { "..." } else { "" };
        start.to_owned() + &text.chars().take(most).skip(skipped).collect::<String>()
    };
    let [wanted, found] = texts.each_ref().map(|text| {
        cut(text, same + AFTER) + if text.chars().nth(same + AFTER).is_some() { "..." } else { "" }
    });
    let mut note = format!("expected {wanted}\n     got {found}");
    if texts[0] != texts[1] {
        note += &format!("\n{}^", " ".repeat("expected ".len() + cut(&texts[0], same).width()));
    }
    note
}

/// Says so if the first parts that differ are of different kinds, as `"a"` and `a` are.
fn differing_kinds(machine: &Machine, expected: Cell, got: Cell) -> Option<String> {
    let heap = &machine.heap;
    let mut pending = vec![(expected, got)];
    // The bound ends the walk on cyclic terms.
    for _ in 0..MOST_COMPARED {
        let (expected, got) = pending.pop()?;
        let expected = heap.resolve(expected);
        let got = heap.resolve(got);
        let kinds = [expected, got].map(|term| kind_of_term(machine, term));
        match heap.view(expected) {
            View::Variable(_) => {}
            _ if kinds[0] != kinds[1] => {
                return Some(format!("{} was expected there, but it is {}", kinds[0], kinds[1]));
            }
            _ if heap.functor(expected) != heap.functor(got) => return None,
            View::Compound(..) => {
                let pairs = heap.arguments(expected).iter().zip(heap.arguments(got));
                pending.extend(pairs.rev().map(|(&expected, &got)| (expected, got)));
                if pending.len() > MOST_COMPARED {
                    return None;
                }
            }
            _ if show(machine, expected) != show(machine, got) => return None,
            _ => {}
        }
    }
    None
}
