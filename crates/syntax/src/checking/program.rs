//! Holding the rules of a typed program to its declarations.
//!
//! The checks come in stages, and a stage runs only if the earlier ones found nothing. Otherwise
//! one misspelt goal would also be reported as a rule that is never reached.

use super::calls::{Body, Call, body, head};
use super::declarations::{Declaration, Finding, Fits, Place, Role};
use super::reading::{Reading, directive, items};
use super::types::{Rule, Types};
use crate::syntax::{Class, Diagnostic, Read, Severity, Span, Text, quote_atom};
use crate::term::{Atom, Cell, Functor, Map, OrderedMap, Set, View};

/// The search for a similar name looks at every predicate, so the faults have a bound.
const MOST_FINDINGS: usize = 100;

/// All that is wrong with these texts as the rules of a program with these declarations.
pub fn check_program(
    reading: &mut Reading,
    declarations: &[Declaration],
    texts: &[&Text],
    fits: Fits,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut terms = Vec::new();
    for (text, source) in texts.iter().enumerate() {
        let (reads, faults) = reading.read_program(source);
        terms.extend(reads.into_iter().map(|read| (text, read)));
        findings
            .extend(faults.into_iter().map(|words| Finding { place: Place::Text(text), words }));
    }
    let names = declarations.iter().map(|declaration| {
        Functor::new(reading.atoms.intern(&declaration.name), declaration.arguments.len())
    });
    let mut check = Check {
        declared: names.zip(0..).collect(),
        reading,
        declarations,
        texts,
        fits,
        terms,
        defined: OrderedMap::default(),
        dynamic: Set::default(),
        first_mentions: Map::default(),
        roots: Vec::new(),
        findings,
    };
    for stage in [Check::define, Check::check_calls, Check::check_reach_and_types] {
        if check.findings.is_empty() {
            stage(&mut check);
        }
    }
    check.findings.truncate(MOST_FINDINGS);
    check.findings.iter_mut().for_each(|finding| finding.words.severity = Severity::Error);
    check.findings
}

struct Check<'check> {
    reading: &'check Reading,
    declarations: &'check [Declaration],
    texts: &'check [&'check Text],
    fits: Fits<'check>,
    /// The position of each declaration.
    declared: Map<Functor, usize>,
    /// Each clause or directive, with the position of its text.
    terms: Vec<(usize, Read)>,
    defined: OrderedMap<Functor, Vec<Clause>>,
    dynamic: Set<Functor>,
    /// The text and the place in it where each predicate first has a clause or is in a directive.
    first_mentions: Map<Functor, (usize, Span)>,
    /// The queries, and the predicates that a table calls to combine its answers.
    roots: Vec<Functor>,
    findings: Vec<Finding>,
}

struct Clause {
    text: usize,
    read: Read,
    head: Call,
    body: Body,
}

impl Check<'_> {
    fn indicator(&self, predicate: Functor) -> String {
        let name = quote_atom(self.reading.atoms.text(predicate.name()), false);
        format!("{name}/{}", predicate.arity())
    }

    /// Whether Rust gives the predicate its answers.
    fn is_supplied(&self, predicate: Functor) -> bool {
        self.declared.get(&predicate).is_some_and(|&it| self.declarations[it].role != Role::Query)
    }

    fn is_own(&self, predicate: Functor) -> bool {
        self.defined.contains_key(&predicate)
            || self.dynamic.contains(&predicate)
            || self.is_supplied(predicate)
    }

    /// The declared predicates, in the order of their declarations.
    fn declared_in_order(&self) -> Vec<(usize, Functor)> {
        let mut all: Vec<_> = self.declared.iter().map(|(&name, &at)| (at, name)).collect();
        all.sort_by_key(|entry| entry.0);
        all
    }

    /// Sorts the clauses by predicate, and checks their heads and the directives.
    fn define(&mut self) {
        for (text, read) in std::mem::take(&mut self.terms) {
            let outcome = match directive(&self.reading.heap, read.term) {
                Some(goals) => items(&self.reading.heap, goals)
                    .into_iter()
                    .try_for_each(|goal| self.declare(text, goal, read.span)),
                None => self.add(text, read),
            };
            let fault =
                outcome.err().map(|words| Finding { place: Place::Text(text), words: *words });
            self.findings.extend(fault);
        }
        for (position, predicate) in self.declared_in_order() {
            let name = self.indicator(predicate);
            let declaration = &self.declarations[position];
            let words = if declaration.role != Role::Query {
                if self.reading.library.modes(&declaration.name, predicate.arity()).is_none() {
                    continue;
                }
                Diagnostic::error(format!("{name} would hide the library's predicate"))
                    .with_help("give it another name")
            } else {
                self.roots.push(predicate);
                if self.defined.contains_key(&predicate) {
                    continue;
                }
                let count = "a query's predicate has its parameters first, and then its results";
                let similar = self.similar(predicate, self.own_names());
                let help = similar.map_or(count.into(), |it| format!("there is {it}; {count}"));
                Diagnostic::error(format!("no rule defines the query {name}")).with_help(help)
            };
            self.findings.push(Finding { place: Place::Declaration(position), words });
        }
    }

    fn add(&mut self, text: usize, read: Read) -> Result<(), Box<Diagnostic>> {
        let head = head(&self.reading.heap, &read).filter(|it| it.predicate.name() != Atom::COLON);
        let Some(head) = head else {
            let message = "a clause of a typed program must start with the name of its predicate";
            return Err(Diagnostic::error(message).at(read.span, "").into());
        };
        if self.is_supplied(head.predicate) {
            return Err(self.trespass(head.predicate, head.span).into());
        }
        if let Some(first) = self.defined.get(&head.predicate).map(|clauses| &clauses[0])
            && first.text != text
        {
            let name = self.indicator(head.predicate);
            let place = self.texts[first.text].place(first.head.span.start);
            let words = Diagnostic::error(format!("{name} is already defined, at {place}"));
            let help = "keep the clauses of a predicate together";
            return Err(words.at(head.span, "").with_help(help).into());
        }
        self.first_mentions.entry(head.predicate).or_insert((text, head.span));
        let clause = Clause { text, read, head, body: Body::default() };
        self.defined.entry(head.predicate).or_default().push(clause);
        Ok(())
    }

    fn trespass(&self, predicate: Functor, span: Span) -> Diagnostic {
        let name = self.indicator(predicate);
        Diagnostic::error(format!("Rust supplies {name}, so the rules cannot change it"))
            .at(span, "")
            .with_help("write a predicate with another name, which calls this one")
    }

    /// Takes in a directive. Any that does more than declare could undo what has been checked.
    fn declare(&mut self, text: usize, goal: Cell, span: Span) -> Result<(), Box<Diagnostic>> {
        let reading = self.reading;
        let is_library = |file: &Cell| matches!(reading.parts(*file), Some(("library", [_])));
        match reading.parts(goal) {
            Some((name @ ("dynamic" | "table" | "discontiguous"), &[subjects])) => {
                for (predicate, combiners) in indicated(reading, subjects) {
                    if self.is_supplied(predicate) {
                        return Err(self.trespass(predicate, span).into());
                    }
                    self.first_mentions.entry(predicate).or_insert((text, span));
                    self.roots.extend(combiners);
                    self.dynamic.extend((name == "dynamic").then_some(predicate));
                }
            }
            Some(
                ("op", [_, _, _]) | ("meta_predicate" | "public" | "style_check" | "encoding", [_]),
            ) => {}
            Some(("use_module" | "ensure_loaded", &[files, ..]))
                if items(&reading.heap, files).iter().all(is_library) => {}
            _ => {
                let help = "it may have `table`, `dynamic`, `discontiguous`, `meta_predicate`, \
                            `public`, `op`, `style_check`, `encoding` and `use_module(library(...))`";
                let words = Diagnostic::error("a typed program cannot run this directive");
                return Err(words.at(span, "").with_help(help).into());
            }
        }
        Ok(())
    }

    fn check_calls(&mut self) {
        for position in 0..self.defined.len() {
            for index in 0..self.defined[position].len() {
                let clause = &self.defined[position][index];
                let body = body(self.reading, &clause.read, |predicate| self.is_own(predicate));
                let text = clause.text;
                let place = Place::Text(text);
                for &call in &body.calls {
                    if self.findings.len() < MOST_FINDINGS {
                        let fault = self.call_fault(call).map(|words| Finding { place, words });
                        self.findings.extend(fault);
                        self.check_hiding(text, call);
                    }
                }
                self.defined[position][index].body = body;
            }
        }
    }

    /// Refuses a later text that takes over a library predicate which this one calls. A reload could
    /// otherwise change what the fixed rules mean.
    fn check_hiding(&mut self, text: usize, Call { predicate, span: called, .. }: Call) {
        let Some(&(later, span)) = self.first_mentions.get(&predicate) else { return };
        let Reading { atoms, library, .. } = self.reading;
        if later <= text
            || self.declared.contains_key(&predicate)
            || library.modes(atoms.text(predicate.name()), predicate.arity()).is_none()
        {
            return;
        }
        self.first_mentions.remove(&predicate);
        let name = self.indicator(predicate);
        let caller = self.texts[text].place(called.start);
        let message =
            format!("{name} would hide the library's predicate, which is called at {caller}");
        let words = Diagnostic::error(message).at(span, "").with_help("give it another name");
        self.findings.push(Finding { place: Place::Text(later), words });
    }

    fn call_fault(&self, call: Call) -> Option<Diagnostic> {
        let Reading { heap, atoms, library, .. } = self.reading;
        let name = atoms.text(call.predicate.name());
        if self.is_own(call.predicate) {
            return None;
        }
        if library.modes(name, call.predicate.arity()).is_none() {
            let similar = self.similar(call.predicate, self.own_names());
            let help = match similar.or_else(|| self.similar(call.predicate, library.predicates()))
            {
                Some(similar) => format!("did you mean {similar}?"),
                None => "write rules for it, or declare it with `facts`, `fn` or `request`".into(),
            };
            let message = format!("unknown procedure {}", self.indicator(call.predicate));
            let words = Diagnostic::error(message).of(Class::UndefinedCall);
            return Some(words.at(call.span, "").with_help(help));
        }
        let changed = match (name, heap.arguments(call.term)) {
            ("assert" | "asserta" | "assertz" | "retract" | "retractall", &[clause, ..]) => {
                heap.functor(heap.unpack(clause, Atom::NECK).map_or(clause, |[head, _]| head))
            }
            ("abolish", &[subject]) => indicated(self.reading, subject).first().map(|it| it.0),
            _ => None,
        };
        changed.filter(|&it| self.is_supplied(it)).map(|it| self.trespass(it, call.span))
    }

    fn own_names(&self) -> impl Iterator<Item = (&str, usize)> {
        let supplied = self.declared.keys().filter(|&&predicate| self.is_supplied(predicate));
        let all = self.defined.keys().chain(&self.dynamic).chain(supplied);
        all.map(|predicate| (self.reading.atoms.text(predicate.name()), predicate.arity()))
    }

    /// The candidate that has this name with another arity, or a name that is a slip away from it.
    fn similar<'name>(
        &self,
        predicate: Functor,
        candidates: impl Iterator<Item = (&'name str, usize)>,
    ) -> Option<String> {
        let own = self.reading.atoms.text(predicate.name());
        let most = (own.len() / 3).min(2);
        let ranked = candidates.filter(|it| it.0.len().abs_diff(own.len()) <= most).map(|it| {
            (strsim::osa_distance(own, it.0), it.1.abs_diff(predicate.arity()), it.0, it.1)
        });
        let (_, _, name, arity) = ranked.filter(|rank| rank.0 <= most).min()?;
        Some(format!("{}/{arity}", quote_atom(name, false)))
    }

    /// The predicates that the queries can reach, each after those that it calls.
    fn reached(&self) -> Vec<Functor> {
        let mut seen = Set::default();
        let mut order = Vec::new();
        let mut roots = self.roots.clone();
        let mut by_name = Map::<Atom, Vec<Functor>>::default();
        for &predicate in self.defined.keys().chain(self.declared.keys()) {
            by_name.entry(predicate.name()).or_default().push(predicate);
        }
        let mut data = Vec::new();
        let mut calls_data = false;
        while let Some(root) = roots.pop() {
            let mut pending = vec![(root, false)];
            while let Some((predicate, is_finished)) = pending.pop() {
                if is_finished {
                    order.push(predicate);
                } else if seen.insert(predicate) {
                    pending.push((predicate, true));
                    for Clause { body, .. } in self.defined.get(&predicate).into_iter().flatten() {
                        pending.extend(body.calls.iter().map(|call| (call.predicate, false)));
                        data.extend(&body.data);
                        calls_data |= body.calls_data;
                    }
                }
            }
            // Once a rule calls a variable, any name that the rules hold as data may be called.
            while let Some(term) = data.pop_if(|_| calls_data) {
                let Some(written) = self.reading.heap.functor(term) else { continue };
                let named = by_name.get(&written.name()).into_iter().flatten();
                roots.extend(named.filter(|it| it.arity() >= written.arity()));
                data.extend(self.reading.heap.arguments(self.reading.heap.resolve(term)));
            }
        }
        order
    }

    fn check_reach_and_types(&mut self) {
        let order = self.reached();
        let reached: Set<Functor> = order.iter().copied().collect();
        let mut findings = Vec::new();
        let unreached = self.defined.iter().filter(|entry| !reached.contains(entry.0));
        for (&predicate, clauses) in unreached.take(MOST_FINDINGS) {
            let names = order.iter().filter(|&&it| self.is_own(it));
            let names = names.map(|it| (self.reading.atoms.text(it.name()), it.arity()));
            let help = match self.similar(predicate, names) {
                Some(similar) => format!("did you mean {similar}?"),
                None => "call it from a rule, declare it as a `query`, or remove it".into(),
            };
            let message = format!("no query can reach {}", self.indicator(predicate));
            let words = Diagnostic::error(message).at(clauses[0].head.span, "").with_help(help);
            findings.push(Finding { place: Place::Text(clauses[0].text), words });
        }
        for (position, predicate) in self.declared_in_order() {
            if !reached.contains(&predicate) {
                let message = format!("no query makes use of {}", self.indicator(predicate));
                let help = "call it from a rule, or remove its declaration";
                let words = Diagnostic::error(message).with_help(help);
                findings.push(Finding { place: Place::Declaration(position), words });
            }
        }
        let predicates = order.iter().filter_map(|predicate| self.defined.get(predicate));
        let predicates = predicates.map(|clauses| {
            let rules = clauses.iter().map(|clause| Rule {
                read: &clause.read,
                text: &self.texts[clause.text].text,
                place: Place::Text(clause.text),
                head: clause.head,
                calls: &clause.body.calls,
            });
            rules.collect()
        });
        let types = Types::new(self.reading, self.declarations, &self.declared, self.fits);
        findings.extend(types.check(&predicates.collect::<Vec<_>>()));
        self.findings = findings;
    }
}

/// The predicates that a declaration such as `table` names. With each come those that its modes
/// name, as `path(_, lattice(shorter/3))` does.
fn indicated(reading: &Reading, subjects: Cell) -> Vec<(Functor, Vec<Functor>)> {
    let heap = &reading.heap;
    let indicator = |term: Cell| match heap.view(term) {
        View::Compound(slash @ (Atom::SLASH | Atom::INTEGER_DIVIDE), &[name, arity]) => {
            let arity = usize::from(u16::try_from(arity.as_small()?).ok()?);
            Some(Functor::new(name.as_atom()?, arity + if slash == Atom::SLASH { 0 } else { 2 }))
        }
        _ => None,
    };
    let combiner = |mode: &Cell| {
        let (arity, named) = match reading.parts(*mode)? {
            ("lattice", &[named]) => (3, named),
            ("po", &[named]) => (2, named),
            _ => return None,
        };
        indicator(named).or_else(|| Some(Functor::new(heap.functor(named)?.name(), arity)))
    };
    let mut found = Vec::new();
    let mut pending = items(heap, subjects);
    while let Some(subject) = pending.pop() {
        match (indicator(subject), reading.parts(subject)) {
            (Some(predicate), _) => found.push((predicate, Vec::new())),
            (None, Some(("as", &[inner, _]) | (":", &[_, inner]))) => {
                pending.extend(items(heap, inner));
            }
            (None, Some((_, modes))) => {
                let combiners = modes.iter().filter_map(combiner).collect();
                found.extend(heap.functor(subject).map(|predicate| (predicate, combiners)));
            }
            (None, None) => {}
        }
    }
    found
}
