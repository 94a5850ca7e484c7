//! Slips that are valid syntax: singleton variables, and rules with a mistyped `:-`.

use super::lexer::{Kind, Lexer};
use super::{Diagnostic, NamedVariable, Read, Span};
use crate::term::{Atom, Atoms, Heap, View};

/// What looks wrong in a clause that was just read from `text`. After an error, as opposed to a
/// warning, the clause should not be added.
pub fn review(heap: &Heap, atoms: &Atoms, read: &Read, text: &str) -> Vec<Diagnostic> {
    if let Some(error) = mistyped_rule(heap, read, text) {
        return vec![error];
    }
    if read.variables.is_empty() {
        return Vec::new();
    }
    let warnings = [singletons(read, text), repeated(read, text), arrow(heap, atoms, read, text)];
    warnings.into_iter().flatten().collect()
}

/// Whether the name says that the variable is meant to occur once: `_Name` or `__name`.
fn is_marked(name: &str) -> bool {
    name.strip_prefix('_').is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

fn singletons(read: &Read, text: &str) -> Option<Diagnostic> {
    let single = |it: &&NamedVariable| it.occurrences == 1 && !is_marked(it.name.of(text));
    let spans: Vec<Span> = read.variables.iter().filter(single).map(|it| it.name).collect();
    let (&first, others) = spans.split_first()?;
    let names: Vec<String> =
        spans.iter().take(8).map(|span| format!("`{}`", span.of(text))).collect();
    let (plural, more) =
        (if others.is_empty() { "" } else { "s" }, if spans.len() > 8 { ", ..." } else { "" });
    let name = first.of(text);
    let mut all = read.variables.iter().map(|variable| variable.name.of(text));
    let help = match all.find(|other| *other != name && other.eq_ignore_ascii_case(name)) {
        Some(other) => format!("did you mean `{other}`? Upper and lower case differ"),
        None => "check the spelling, or write `_` if the value does not matter".into(),
    };
    let label = "appears only once";
    let related = others.iter().take(7).map(|span| (*span, label.into())).collect();
    let warning =
        Diagnostic::warning(format!("singleton variable{plural} {}{more}", names.join(", ")));
    Some(Diagnostic { related, ..warning.at(first, label).with_help(help) })
}

fn repeated(read: &Read, text: &str) -> Option<Diagnostic> {
    let variable = read.variables.iter().find(|variable| {
        let name = variable.name.of(text);
        // Generated code is full of names such as `_123`.
        variable.occurrences > 1 && is_marked(name) && !name[1..].starts_with(char::is_numeric)
    })?;
    let message = format!(
        "`{}` is marked as a singleton, but appears more than once",
        variable.name.of(text)
    );
    let help = "all its places share one value; drop the `_` if that is meant, or write `_` alone";
    Some(Diagnostic::warning(message).at(variable.name, "").with_help(help))
}

/// A clause such as `p(X) : q(X).`, which is some operator's term and not a rule.
fn mistyped_rule(heap: &Heap, read: &Read, text: &str) -> Option<Diagnostic> {
    let View::Compound(name, [_, _]) = heap.view(read.term) else { return None };
    let left = read.span_at(heap.argument_addresses(read.term).start)?;
    if left.start != read.span.start || matches!(name, Atom::NECK | Atom::GRAMMAR_ARROW) {
        return None;
    }
    let is_control = matches!(name, Atom::COMMA | Atom::SEMICOLON | Atom::ARROW);
    let mut tokens = Lexer { text: &text[..read.span.end], position: left.start, iso: false };
    let (head, mut depth) = (tokens.token(), 0);
    let has_arguments = tokens.at_arguments();
    let neck = tokens.find(|token| {
        let outside = depth == 0;
        depth += i64::from(token.kind == Kind::Punctuation(b'('));
        depth -= i64::from(token.kind == Kind::Punctuation(b')'));
        outside && depth == 0
    })?;
    let next = tokens.token().span;
    let span = if next.of(text).starts_with('-') {
        Span::new(neck.span.start, next.start + 1)
    } else {
        neck.span
    };
    let typed = span.of(text);
    let is_slip = match neck.span.of(text) {
        ":" => has_arguments || is_control || span != neck.span,
        ";" => span != neck.span,
        "->" | ":=" | "=" | "-" => is_control,
        _ => false,
    };
    if is_slip && head.kind == Kind::Name {
        let error =
            Diagnostic::error(format!("`{typed}` does not make a rule")).at(span, "expected `:-`");
        return Some(error.with_help("a rule is written `Head :- Body.`"));
    }
    let error =
        (name == Atom::COMMA).then(|| Diagnostic::error("goals joined by `,` are not a clause"))?;
    let help = "end each fact with `.`; if these goals belong to the rule above, it has a `.` where \
                it needs a `,`; to run them as a query, put `:-` before them";
    Some(error.at(read.span, "this has no head").with_help(help))
}

/// A goal `X => Y`, which was meant as a comparison.
fn arrow(heap: &Heap, atoms: &Atoms, read: &Read, text: &str) -> Option<Diagnostic> {
    let [_, body] =
        heap.unpack(read.term, Atom::NECK).filter(|_| read.span.of(text).contains("=>"))?;
    let mut goals = vec![body];
    while let Some(goal) = goals.pop() {
        match heap.view(goal) {
            View::Compound(
                Atom::COMMA | Atom::SEMICOLON | Atom::ARROW | Atom::NOT_PROVABLE,
                parts,
            ) => goals.extend(parts),
            View::Compound(name, [_, _]) if atoms.text(name) == "=>" => {
                let position = read.span_at(heap.argument_addresses(goal).start)?.end;
                let span = Lexer { text, position, iso: false }.token().span;
                let warning =
                    Diagnostic::warning("`=>` is not a comparison in Prolog").at(span, "");
                let help = "\"greater than or equal\" is written `>=`";
                return (span.of(text) == "=>").then(|| warning.with_help(help));
            }
            _ => {}
        }
    }
    None
}
