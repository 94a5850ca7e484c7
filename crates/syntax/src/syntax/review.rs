//! Slips that are valid syntax: singleton variables, and rules with a mistyped `:-`.

use super::lexer::Lexer;
use super::tokens::Kind;
use super::{Class, Diagnostic, NamedVariable, Read, Span};
use crate::term::{Atom, Atoms, Cell, Functor, Heap, View};

/// What looks wrong in a clause that was just read from `text`. After an error, as opposed to a
/// warning, the clause should not be added.
pub fn review(heap: &Heap, atoms: &Atoms, read: &Read, text: &str) -> Vec<Diagnostic> {
    if let Some(error) = mistyped_rule(heap, read, text) {
        return vec![error.of(Class::Syntax)];
    }
    if read.variables.is_empty() {
        return Vec::new();
    }
    let singles =
        [singletons(read, text), branch_singleton(heap, read, text), repeated(read, text)];
    let singles = singles.into_iter().flatten().map(|warning| warning.of(Class::Singletons));
    singles.chain(arrow(heap, atoms, read, text)).collect()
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
    let plural = if others.is_empty() { "" } else { "s" };
    let more = if spans.len() > 8 { ", ..." } else { "" };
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
    let head = tokens.token();
    let mut depth = 0;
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

/// The goals of a rule's body and the control constructs that join them, from left to right.
fn goals<'heap>(heap: &'heap Heap, read: &Read) -> impl Iterator<Item = Cell> + use<'heap> {
    let mut pending = Vec::from_iter(heap.unpack(read.term, Atom::NECK).map(|[_, body]| body));
    std::iter::from_fn(move || {
        let goal = pending.pop()?;
        if let View::Compound(
            Atom::COMMA | Atom::SEMICOLON | Atom::ARROW | Atom::SOFT_ARROW | Atom::NOT_PROVABLE,
            parts,
        ) = heap.view(goal)
        {
            pending.extend(parts.iter().rev());
        }
        Some(goal)
    })
}

/// A variable that only a disjunction has, and one of its branches only once.
fn branch_singleton(heap: &Heap, read: &Read, text: &str) -> Option<Diagnostic> {
    // The search is cubic, and a clause longer than this was not written by hand.
    if read.spans.len() > 400 {
        return None;
    }
    let places = |variable: Cell, branch: Span| {
        let inside = move |span: &Span| branch.start <= span.start && span.end <= branch.end;
        let all = read.spans.iter().filter(move |(address, _)| heap[*address] == variable);
        all.map(|(_, span)| *span).filter(inside)
    };
    goals(heap, read).filter(|&goal| heap.functor(goal) == Some(Functor::OR)).find_map(|choice| {
        let [left, right] = [1, 2].map(|index| read.span_at(choice.address() + index));
        let branches = [left?, right?];
        read.variables.iter().find_map(|&NamedVariable { name, cell, occurrences }| {
            let counts = branches.map(|branch| places(cell, branch).count());
            let local = occurrences > 1 && counts[0] + counts[1] == occurrences;
            let branch = counts.iter().position(|&count| count == 1)?;
            let name = Some(name.of(text)).filter(|name| local && !name.starts_with('_'))?;
            let warning = Diagnostic::warning(format!("singleton variable `{name}` in a branch"));
            let warning = warning
                .at(places(cell, branches[branch]).next()?, "appears only once in this branch");
            Some(
                warning
                    .with_help("branches share no values; write `_` if the value does not matter"),
            )
        })
    })
}

/// A goal `X => Y`, which was meant as a comparison.
fn arrow(heap: &Heap, atoms: &Atoms, read: &Read, text: &str) -> Option<Diagnostic> {
    let is_arrow = |functor: Functor| functor.arity() == 2 && atoms.text(functor.name()) == "=>";
    let goal = goals(heap, read).find(|&goal| heap.functor(goal).is_some_and(is_arrow))?;
    let position = read.span_at(goal.address() + 1)?.end;
    let span = Lexer { text, position, iso: false }.token().span;
    let warning = Diagnostic::warning("`=>` is not a comparison in Prolog").at(span, "");
    (span.of(text) == "=>").then(|| warning.with_help("\"greater than or equal\" is written `>=`"))
}
