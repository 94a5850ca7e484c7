//! Finding the predicates in a clause: each part of the term is visited with what it stands for.

use super::model::{ClauseKind, Mention, Role};
use super::program::Program;
use crate::syntax::{Lexer, Read, Span, TokenKind, has_leading_terminals};
use crate::term::{Atom, Cell, Functor, Tag};
use std::ops::Range;
use std::sync::Arc;

/// Where a clause stands.
pub struct Place {
    pub module: Atom,
    /// The unit of tests that is open.
    pub unit: Option<Arc<str>>,
}

/// What a part of a clause stands for.
#[derive(Clone, Copy)]
enum Meaning {
    /// A fact or a rule, whose head has this role.
    Clause(Role),
    /// A head, to which so many arguments are added.
    Head(Role, usize),
    /// A goal, to which so many arguments are added.
    Goal(usize),
    GrammarBody,
    /// `Name/Arity` or a head with modes, or a list or a sequence of them.
    Indicators(Role),
    TestOptions,
    Data,
}

#[derive(Clone, Copy)]
struct Part {
    term: Cell,
    /// The tail of a list has none, unless it is written after a bar.
    span: Option<Span>,
    module: Atom,
}

pub struct Walk<'walk> {
    program: &'walk mut Program,
    read: &'walk Read,
    text: &'walk str,
    mentions: &'walk mut Vec<Mention>,
    pending: Vec<(Part, Meaning)>,
    /// A test's head names no predicate.
    is_test: bool,
    kind: ClauseKind,
}

/// What the first argument of a built-in stands for, if it names predicates without calling them.
fn first_argument(name: &str, arity: usize) -> Option<Meaning> {
    Some(match (name, arity) {
        ("assert" | "asserta" | "assertz", 1 | 2) | ("retract", 1) => {
            Meaning::Clause(Role::Reference)
        }
        ("retractall", 1) | ("clause", 2 | 3) | ("predicate_property" | "source_file", 2) => {
            Meaning::Head(Role::Reference, 0)
        }
        ("dynamic", 1 | 2)
        | ("discontiguous" | "multifile" | "thread_local" | "table" | "meta_predicate", 1)
        | ("module_transparent" | "public" | "volatile", 1) => {
            Meaning::Indicators(Role::Declaration)
        }
        ("export", 1) => Meaning::Indicators(Role::Export),
        ("import" | "abolish" | "current_predicate" | "listing" | "spy" | "nospy", 1) => {
            Meaning::Indicators(Role::Reference)
        }
        _ => return None,
    })
}

impl<'walk> Walk<'walk> {
    pub fn new(
        program: &'walk mut Program,
        read: &'walk Read,
        text: &'walk str,
        mentions: &'walk mut Vec<Mention>,
    ) -> Walk<'walk> {
        let kind = ClauseKind::Directive;
        Walk { program, read, text, mentions, pending: Vec::new(), is_test: false, kind }
    }

    /// Adds the clause's mentions, in no order.
    pub fn clause(mut self, place: &Place) -> ClauseKind {
        let whole = self.whole(place);
        if let Some(unit) = &place.unit {
            self.note_test(whole, unit);
        }
        self.pending.push((whole, Meaning::Clause(Role::Head)));
        while let Some((part, meaning)) = self.pending.pop() {
            self.visit(part, meaning);
        }
        self.kind
    }

    /// See [`Clause::goals`](super::Clause::goals).
    pub fn goals(&self, place: &Place) -> Vec<Range<usize>> {
        let name = |part: Part| self.program.machine.name_of(part.term).map_or("", |it| it.0);
        let whole = self.whole(place);
        let mut pending = match (name(whole), &self.arguments(whole)[..]) {
            ("=>", &[head, body]) if name(head) == "," => {
                [&[body], &self.arguments(head)[1..]].concat()
            }
            // Such a rule is a fact, and calls nothing.
            (":-", [_, body]) if body.term == Cell::TRUE => Vec::new(),
            (":-" | "-->" | "=>", &[_, body]) => vec![body],
            _ => Vec::new(),
        };
        let mut goals = Vec::new();
        while let Some(part) = pending.pop() {
            match (name(part), &self.arguments(part)[..]) {
                ("," | ";" | "|" | "->" | "*->", &[left, right]) => pending.extend([right, left]),
                ("{}", &[inner]) if name(whole) == "-->" => pending.push(inner),
                _ => goals.extend(part.span.map(|span| span.start..span.end)),
            }
        }
        let in_head = usize::from(has_leading_terminals(&self.program.machine.heap, whole.term));
        goals.into_iter().skip(in_head).collect()
    }

    fn whole(&self, place: &Place) -> Part {
        Part { term: self.read.term, span: Some(self.read.span), module: place.module }
    }

    fn note_test(&mut self, whole: Part, unit: &Arc<str>) {
        if self.program.machine.heap.functor(whole.term) == Some(Functor::new(Atom::NECK, 2))
            && let head = self.arguments(whole)[0]
            && let Some(("test", [_] | [_, _])) = self.program.machine.name_of(head.term)
            && let Some(name) = self.arguments(head)[0].span
        {
            self.is_test = true;
            self.kind = ClauseKind::Test { unit: unit.clone(), name: name.start..name.end };
        }
    }

    fn arguments(&self, part: Part) -> Vec<Part> {
        let heap = &self.program.machine.heap;
        let argument = |address| Part {
            term: heap.resolve(heap[address]),
            span: self.read.span_at(address),
            module: part.module,
        };
        heap.argument_addresses(part.term).map(argument).collect()
    }

    fn push_all(&mut self, parts: &[Part], meaning: Meaning) {
        self.pending.extend(parts.iter().map(|&part| (part, meaning)));
    }

    fn visit(&mut self, part: Part, meaning: Meaning) {
        use Meaning::{Clause, Data, Goal, GrammarBody, Head, Indicators, TestOptions};
        let Some(functor) = self.program.machine.heap.functor(part.term) else { return };
        let arguments = self.arguments(part);
        if part.term.is(Tag::List) {
            let is_passed_on = matches!(meaning, Indicators(_) | TestOptions);
            return self.push_all(&arguments, if is_passed_on { meaning } else { Data });
        }
        let name = self.program.machine.atoms.shared(functor.name());
        match (meaning, &*name, &arguments[..]) {
            (Data, ..) => {
                self.mention(part, Role::Data, functor.arity());
                self.push_all(&arguments, Data);
            }
            (_, ":", &[module, inner]) => match module.term.as_atom() {
                Some(module) => self.pending.push((Part { module, ..inner }, meaning)),
                None => self.push_all(&arguments, Data),
            },

            (Clause(_), ":-" | "?-", &[goal]) => self.pending.push((goal, Goal(0))),
            (Clause(role), ":-" | "=>", &[head, body]) => {
                self.pending.extend([(head, Head(role, 0)), (body, Goal(0))]);
            }
            (Clause(role), "-->", &[head, body]) => {
                self.pending.extend([(head, Head(role, 2)), (body, GrammarBody)]);
            }
            (Clause(role), ..) => self.pending.push((part, Head(role, 0))),

            // A guard before `=>`, or the list that a grammar rule pushes back.
            (Head(..), ",", &[head, after]) => {
                self.pending.extend([(head, meaning), (after, Goal(0))]);
            }
            (Head(Role::Head, _), _, [title, options @ ..]) if self.is_test => {
                self.pending.push((*title, Data));
                self.push_all(options, TestOptions);
            }
            (Head(role, added), ..) => {
                self.head(part, role, added);
                self.push_all(&arguments, Data);
            }

            (TestOptions, "condition" | "setup" | "cleanup" | "forall" | "true", &[goal]) => {
                self.pending.push((goal, Goal(0)));
            }
            (TestOptions, ..) => self.pending.push((part, Data)),

            (Indicators(_), ",", [_, _]) | (Indicators(_), "except", [_]) => {
                self.push_all(&arguments, meaning);
            }
            (Indicators(_), "as", &[inner, _]) => self.pending.push((inner, meaning)),
            (Indicators(role), "/" | "//", &[named, count]) => {
                self.indicator(named, count, role, if &*name == "/" { 0 } else { 2 });
            }
            (Indicators(Role::Declaration), _, [_, ..]) => {
                self.mention(part, Role::Declaration, functor.arity());
            }
            (Indicators(_), ..) => self.pending.push((part, Data)),

            (Goal(0) | GrammarBody, "," | ";" | "|" | "->" | "*->", [_, _])
            | (GrammarBody, "\\+", [_]) => self.push_all(&arguments, meaning),
            (GrammarBody, "{}" | "!" | "[]", [] | [_]) => self.push_all(&arguments, Goal(0)),
            (GrammarBody, ..) => self.pending.push((part, Goal(2))),
            (Goal(added), ">>", [parameters, body, given @ ..]) => {
                let heap = &self.program.machine.heap;
                let free = heap.unpack(parameters.term, Atom::SLASH);
                let taken = heap.measure(free.map_or(parameters.term, |[_, list]| list)).0;
                self.pending.push((*body, Goal((added + given.len()).saturating_sub(taken))));
                self.push_all(given, Data);
            }
            (Goal(added), ..) => self.goal(part, functor, &arguments, added),
        }
    }

    fn head(&mut self, part: Part, role: Role, added: usize) {
        let arity = self.program.machine.heap.arguments(part.term).len() + added;
        if let Some(Mention { span, predicate, .. }) = self.mention(part, role, arity).cloned()
            && role == Role::Head
        {
            self.kind = ClauseKind::Definition { predicate, name: span, is_grammar: added > 0 };
        }
    }

    fn indicator(&mut self, mut named: Part, count: Part, role: Role, added: usize) {
        if let Some([module, _]) = self.program.machine.heap.unpack(named.term, Atom::COLON)
            && let Some(module) = module.as_atom()
        {
            named = Part { module, ..self.arguments(named)[1] };
        }
        match count.term.as_small().and_then(|count| u16::try_from(count).ok()) {
            Some(count) if named.term.as_atom().is_some() => {
                self.mention(named, role, usize::from(count) + added);
            }
            _ => self.pending.push((named, Meaning::Data)),
        }
    }

    fn goal(&mut self, part: Part, written: Functor, arguments: &[Part], added: usize) {
        let functor = Functor::new(written.name(), written.arity() + added);
        self.mention(part, Role::Call, functor.arity());
        let heap = &self.program.machine.heap;
        if arguments.iter().all(|argument| heap.functor(argument.term).is_none()) {
            return;
        }
        let mut parts: Vec<_> = arguments.iter().map(|&part| (part, Meaning::Data)).collect();
        for called in self.program.called_arguments(part.module, functor).iter() {
            if let Some((argument, meaning)) = parts.get_mut(called.place) {
                argument.module = called.module;
                *meaning = called.added.map_or(Meaning::GrammarBody, Meaning::Goal);
            }
        }
        if self.program.owner(part.module, functor) == Some(Atom::SYSTEM) {
            let name = self.program.machine.atoms.text(functor.name());
            match (name, &mut parts[..]) {
                ("module", [_, exports]) => exports.1 = Meaning::Indicators(Role::Export),
                ("use_module" | "autoload" | "reexport", [file, imports]) => {
                    imports.0.module = self.exporter(file.0.term).unwrap_or(Atom::SYSTEM);
                    imports.1 = Meaning::Indicators(Role::Reference);
                }
                (_, [first, ..]) => {
                    first.1 = first_argument(name, functor.arity()).unwrap_or(first.1);
                }
                _ => {}
            }
        }
        self.pending.extend(parts);
    }

    /// The module of a file that is written as `name`, `directory/name` or `alias(name)`.
    fn exporter(&self, mut file: Cell) -> Option<Atom> {
        let machine = &self.program.machine;
        while let Some(&last) = machine.heap.arguments(file).last() {
            file = last;
        }
        self.program.module_of_named(machine.name_of(file)?.0)
    }

    fn mention(&mut self, part: Part, role: Role, arity: usize) -> Option<&Mention> {
        let name = self.program.machine.heap.functor(part.term)?.name();
        let (span, is_operator) = self.name_span(part)?;
        let predicate = self.program.predicate(part.module, name, arity);
        self.mentions.push(Mention { span, predicate, role, is_operator });
        self.mentions.last()
    }

    /// Where the name of an atom or a compound is written, and whether it is an operator there.
    fn name_span(&self, part: Part) -> Option<(Range<usize>, bool)> {
        let machine = &self.program.machine;
        let lexer = |position| Lexer::new(self.text, position, machine.flags.iso);
        let addresses = machine.heap.argument_addresses(part.term);
        let first = addresses.clone().next().and_then(|address| self.read.span_at(address));
        let mut before = lexer(part.span?.start);
        let leading = before
            .by_ref()
            .take_while(|token| first.is_none_or(|first| token.span.start < first.start))
            .find(|token| token.kind != TokenKind::Punctuation(b'('));
        let (token, is_operator) = match leading {
            Some(token) => (token, !addresses.is_empty() && !before.at_arguments()),
            None => (lexer(first?.end).next()?, true),
        };
        let written = match token.kind {
            TokenKind::Name => token.span.of(self.text).into(),
            TokenKind::Quoted(b'\'') => before.unquote(token.span),
            _ => return None,
        };
        // A dict and the bar of a disjunction have names that are not written.
        (machine.name_of(part.term)?.0 == written)
            .then_some((token.span.start..token.span.end, is_operator))
    }
}
