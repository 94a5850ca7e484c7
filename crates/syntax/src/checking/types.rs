//! Holding the rules to the declared Rust types.
//!
//! Within a clause, a variable takes its type from the head of a query and from the goals that are
//! sure to have run. It may not be passed where another type is declared, or be compared with what
//! cannot have its type.
//!
//! A predicate without a declaration gets types in two ways. If each of its clauses gives an argument
//! the same type, its callers are held to that. If each of its callers passes the same type, its
//! clauses are held to that, which is what finds a misspelt variant in `deny(User, wirte)`.
//!
//! Types are compared as they are written, since a macro cannot see behind a name. So two names
//! differ even if one is an alias of the other.

use super::calls::Call;
use super::declarations::{Declaration, Finding, Fits, Place};
use super::reading::Reading;
use crate::syntax::{Diagnostic, Read, Span, is_reserved_word};
use crate::term::{Atom, Cell, Functor, Map, Set, View};

/// The position of a declaration, and that of one of its arguments.
type Origin = [usize; 2];

/// Rust types of one kind can stand for each other in the rules.
#[derive(Clone, Copy, PartialEq)]
enum Kind<'text> {
    Integer,
    Float,
    Text,
    List,
    Named(&'text str),
}

/// The kind of a type, and then those of the types inside it. They end at one that holds any term.
fn kinds(rust_type: &str) -> impl Iterator<Item = Kind<'_>> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut rest = rust_type;
    std::iter::from_fn(move || {
        loop {
            rest = &rest[rest.find(|it| is_word(it) || matches!(it, '\'' | '(' | '['))?..];
            if let Some(lifetime) = rest.strip_prefix('\'') {
                rest = lifetime.trim_start_matches(is_word);
                continue;
            }
            if let Some(inside) = rest.strip_prefix(['(', '[']) {
                rest = inside;
                return Some(Kind::List);
            }
            let (name, after) = rest.split_at(rest.find(|it| !is_word(it)).unwrap_or(rest.len()));
            rest = after.trim_start();
            return Some(match name {
                _ if rest.starts_with(':') || name.starts_with(char::is_numeric) => continue,
                "mut" | "Box" | "Arc" | "Rc" | "Cow" if !rest.is_empty() => continue,
                "Term" | "Document" | "Value" => return None,
                "i8" | "i16" | "i32" | "i64" | "i128" | "isize" => Kind::Integer,
                "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => Kind::Integer,
                "f32" | "f64" => Kind::Float,
                "String" | "str" | "char" => Kind::Text,
                "Vec" | "VecDeque" | "HashSet" | "BTreeSet" | "HashMap" | "BTreeMap" => Kind::List,
                _ => Kind::Named(name),
            });
        }
    })
}

fn kind(rust_type: &str) -> Option<Kind<'_>> {
    kinds(rust_type).next()
}

/// A clause, with its text and the position of that among the texts.
pub struct Rule<'check> {
    pub read: &'check Read,
    pub text: &'check str,
    pub place: Place,
    pub head: Call,
    pub calls: &'check [Call],
}

/// The type of each argument of a predicate, if it has one.
type Signature = Vec<Option<Origin>>;

pub struct Types<'check> {
    reading: &'check Reading,
    declarations: &'check [Declaration],
    fits: Fits<'check>,
    /// What a predicate is declared to take, or what its clauses show that it takes.
    known: Map<Functor, Signature>,
}

/// What a caller passes as an argument.
#[derive(Clone, Copy)]
enum Passed {
    Typed(Origin),
    Other(Cell),
    Unknown,
}

impl<'check> Types<'check> {
    pub fn new(
        reading: &'check Reading,
        declarations: &'check [Declaration],
        declared: &Map<Functor, usize>,
        fits: Fits<'check>,
    ) -> Self {
        let origins = |position: usize| {
            let arguments = declarations[position].arguments.iter().enumerate();
            arguments.map(|(index, it)| kind(&it.rust_type).map(|_| [position, index])).collect()
        };
        let known = declared.iter().map(|(&name, &position)| (name, origins(position))).collect();
        Types { reading, declarations, fits, known }
    }

    /// Checks the clauses of each predicate. A predicate comes after those that it calls, except
    /// where that cannot be because of recursion.
    pub fn check(mut self, predicates: &[Vec<Rule>]) -> Vec<Finding> {
        let declared: Set<Functor> = self.known.keys().copied().collect();
        let mut recursive = Set::default();
        for rules in predicates {
            let calls = rules.iter().flat_map(|rule| rule.calls).map(|call| call.predicate);
            recursive.extend(calls.filter(|called| !self.known.contains_key(called)));
            let signature = self.signature_from_clauses(rules);
            self.known.entry(rules[0].head.predicate).or_insert(signature);
        }
        let mut findings = Vec::new();
        let mut passed = Map::<Functor, Vec<Vec<Passed>>>::default();
        for rules in predicates.iter().rev() {
            let predicate = rules[0].head.predicate;
            let mut signature = self.known[&predicate].clone();
            // A recursive predicate has callers that are not seen yet.
            if !declared.contains(&predicate) && !recursive.contains(&predicate) {
                for (own, passed) in signature.iter_mut().zip(passed.entry(predicate).or_default())
                {
                    *own = own.or_else(|| self.common_type(passed));
                }
            }
            for rule in rules {
                let variables = self.variable_types(rule, &signature);
                let faults = self.faults(rule, &signature, &variables);
                findings.extend(faults.map(|words| Finding { place: rule.place, words }));
                for call in rule.calls {
                    let all = passed.entry(call.predicate).or_default();
                    all.resize(call.predicate.arity(), Vec::new());
                    let mut arguments = self.reading.heap.arguments(call.term).iter();
                    for passed in all {
                        passed.push(match arguments.next().map(|&it| (it, variables.get(&it))) {
                            Some((_, Some(&origin))) => Passed::Typed(origin),
                            Some((term, _)) if !term.is_variable() => Passed::Other(term),
                            _ => Passed::Unknown,
                        });
                    }
                }
            }
        }
        findings
    }

    fn signature_from_clauses(&self, rules: &[Rule]) -> Signature {
        let signatures = rules.iter().map(|rule| {
            let variables = self.variable_types(rule, &[]);
            let arguments = self.reading.heap.arguments(rule.head.term).iter();
            arguments.map(|argument| variables.get(argument).copied()).collect::<Signature>()
        });
        let common = signatures.reduce(|mut all, own| {
            for (all, own) in all.iter_mut().zip(own) {
                all.take_if(|all| own.is_none_or(|own| !self.agree(own, *all)));
            }
            all
        });
        common.unwrap_or_default()
    }

    fn common_type(&self, passed: &[Passed]) -> Option<Origin> {
        let typed =
            |one: &Passed| if let Passed::Typed(origin) = *one { Some(origin) } else { None };
        let first = passed.iter().find_map(typed)?;
        let agrees = |one: &Passed| match *one {
            Passed::Typed(origin) => self.agree(origin, first),
            Passed::Other(term) => self.misfit(term, first).is_none(),
            Passed::Unknown => false,
        };
        passed.iter().all(agrees).then_some(first)
    }

    fn rust_type(&self, [position, index]: Origin) -> &'check str {
        &self.declarations[position].arguments[index].rust_type
    }

    /// Whether two types can stand for each other, as far as both of them go.
    fn agree(&self, one: Origin, other: Origin) -> bool {
        kinds(self.rust_type(one)).zip(kinds(self.rust_type(other))).all(|pair| pair.0 == pair.1)
    }

    /// Each term that a clause compares with a typed variable, with its text and that type. `=`
    /// between two variables is left out, since that is how a value takes on another type.
    fn compared_terms(
        &self,
        rule: &Rule,
        variables: &Map<Cell, Origin>,
    ) -> Vec<(Cell, Span, Origin)> {
        let heap = &self.reading.heap;
        let mut found = Vec::new();
        for call in rule.calls.iter().filter(|call| call.predicate.arity() == 2) {
            let Some((name @ ("=" | "==" | "\\=" | "\\==" | "dif"), [_, _])) =
                self.reading.parts(call.term)
            else {
                continue;
            };
            let left = heap.argument_addresses(call.term).start;
            let compared = [[left, left + 1], [left + 1, left]]
                .into_iter()
                .find_map(|[own, other]| Some((other, *variables.get(&heap.resolve(heap[own]))?)));
            let Some((address, origin)) = compared else { continue };
            let term = heap.resolve(heap[address]);
            if name != "=" || !term.is_variable() {
                found.push((term, rule.read.span_at(address).unwrap_or(call.span), origin));
            }
        }
        found
    }

    /// Each argument in a clause that has a type, with its text, and whether its goal is certain.
    fn typed_arguments(
        &self,
        rule: &Rule,
        head: &[Option<Origin>],
    ) -> Vec<(Cell, Span, Origin, bool)> {
        let heap = &self.reading.heap;
        let signature = |call: &Call| self.known.get(&call.predicate).map_or(&[][..], |it| it);
        let calls = rule.calls.iter().map(move |call| (call, signature(call)));
        let typed =
            [(&rule.head, head)].into_iter().chain(calls).flat_map(move |(call, origins)| {
                heap.argument_addresses(call.term).zip(origins).filter_map(
                    move |(address, origin)| {
                        let span = rule.read.span_at(address).unwrap_or(call.span);
                        Some((heap.resolve(heap[address]), span, (*origin)?, call.is_certain))
                    },
                )
            });
        typed.collect()
    }

    fn variable_types(&self, rule: &Rule, head: &[Option<Origin>]) -> Map<Cell, Origin> {
        let mut types = Map::default();
        for (term, _, origin, is_certain) in self.typed_arguments(rule, head) {
            if is_certain && term.is_variable() {
                types.entry(term).or_insert(origin);
            }
        }
        types
    }

    fn faults(
        &self,
        rule: &Rule,
        head: &[Option<Origin>],
        variables: &Map<Cell, Origin>,
    ) -> impl Iterator<Item = Diagnostic> {
        let arguments = self.typed_arguments(rule, head).into_iter().map(|it| (it.0, it.1, it.2));
        let terms = arguments.chain(self.compared_terms(rule, variables));
        terms.filter_map(move |(term, span, wanted)| {
            let written: String = span.of(rule.text).chars().take(60).collect();
            let expected = self.describe(wanted);
            let Some(&own) = variables.get(&term) else {
                let reason = self.misfit(term, wanted)?;
                let message = format!("`{written}` cannot be {expected}");
                return Some(Diagnostic::error(message).at(span, reason));
            };
            (!self.agree(own, wanted)).then(|| {
                let found = self.describe(own);
                let message = format!("`{written}` is {found}, but is used as {expected}");
                let help = "check the order of the arguments. If the two types are the same term, \
                            declare both with one of them, or pass the value on with `=`";
                Diagnostic::error(message).at(span, "").with_help(help)
            })
        })
    }

    /// Why no value of the type is this term, if that can be told.
    fn misfit(&self, term: Cell, wanted: Origin) -> Option<String> {
        let Reading { heap, atoms, .. } = self.reading;
        let is_list = |view| matches!(view, View::Atom(Atom::NIL) | View::Compound(Atom::LIST, _));
        // A function on a dict, such as `Claims.level`, may have any value.
        let is_function = |part| matches!(heap.view(part), View::Compound(Atom::PERIOD, _));
        if heap.resolve(term).is_variable() || heap.contains(term, is_function) {
            return None;
        }
        let convert = || (self.fits)(wanted, term, heap, atoms).err();
        let reason = match (kind(self.rust_type(wanted))?, heap.view(term)) {
            (Kind::Named(_), _)
            | (Kind::Integer, View::Integer(_) | View::Big)
            | (Kind::Float, View::Float(_)) => return convert(),
            (Kind::Integer, View::Float(_)) => "expected an integer, which no float matches",
            (Kind::Float, View::Integer(value)) => {
                return Some(format!("no float matches an integer; write `{value}.0`"));
            }
            (Kind::Float, View::Big) => "expected a float, which no integer matches",
            (Kind::Integer | Kind::Float, _) => "expected a number",
            (Kind::List, view) if is_list(view) => return convert(),
            (Kind::List, _) => "expected a list",
            (Kind::Text, View::Atom(word)) if is_reserved_word(atoms.text(word)) => {
                let word = atoms.text(word);
                return Some(format!(
                    "this atom matches no text; write `\"{word}\"`, in double quotes"
                ));
            }
            (Kind::Text, view @ (View::Atom(_) | View::String(_))) if !is_list(view) => {
                return convert();
            }
            (Kind::Text, _) => "expected an atom or a text in quotes",
        };
        Some(reason.into())
    }

    fn describe(&self, [position, index]: Origin) -> String {
        let declaration = &self.declarations[position];
        let argument = &declaration.arguments[index];
        format!("the `{}: {}` of {}", argument.name, argument.rust_type, declaration.name)
    }
}
