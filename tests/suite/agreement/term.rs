//! The oracle's own terms, with a reader and a writer for the small syntax that the generator uses.
//!
//! In that syntax an infix operator other than the comma has spaces around it, and no atom is quoted.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// A variable of a program's text; `_` is a new one each time.
    Named(Rc<str>),
    /// A variable of the solver.
    Variable(usize),
    Integer(i128),
    Float(f64),
    Text(Rc<str>),
    /// An atom when it has no arguments. They can be replaced, for `setarg/3`.
    Compound(Rc<str>, Rc<RefCell<Vec<Term>>>),
}

pub fn compound(name: &str, arguments: impl Into<Vec<Term>>) -> Term {
    Term::Compound(name.into(), Rc::new(RefCell::new(arguments.into())))
}

pub fn atom(name: &str) -> Term {
    compound(name, [])
}

pub fn list(items: Vec<Term>, tail: Term) -> Term {
    items.into_iter().rfold(tail, |tail, item| compound("[|]", [item, tail]))
}

/// All operators associate to the right.
fn priority(name: &str) -> Option<u8> {
    let levels =
        [":-", ";", "-> *->", ",", "= \\= == \\== @< @>= is < > =< >= =:= =\\=", "+ - * // mod /"];
    levels.iter().position(|level| level.split(' ').any(|known| known == name)).map(|at| at as u8)
}

impl Term {
    /// The name and the arguments, which are empty unless the term is an atom or a compound.
    pub fn parts(&self) -> (&str, Vec<Term>) {
        match self {
            Term::Compound(name, arguments) => (name, arguments.borrow().clone()),
            _ => ("", vec![]),
        }
    }

    /// Replaces an argument in place, and returns the old one.
    pub fn replace(&self, index: usize, new: Term) -> Term {
        let Term::Compound(_, arguments) = self else { panic!("{self} has no arguments") };
        std::mem::replace(&mut arguments.borrow_mut()[index], new)
    }

    /// The name and arity of a goal, or of a clause's head.
    pub fn predicate(&self) -> (Rc<str>, usize) {
        match self {
            Term::Compound(name, parts) if &**name == ":-" => parts.borrow()[0].predicate(),
            Term::Compound(name, parts) => (name.clone(), parts.borrow().len()),
            _ => ("".into(), 0),
        }
    }

    pub fn conjuncts(&self) -> Vec<Term> {
        match self.parts() {
            (",", parts) => parts.iter().flat_map(Term::conjuncts).collect(),
            _ => vec![self.clone()],
        }
    }

    pub fn read(text: &str) -> Term {
        let mut reader = Reader(text);
        let term = reader.term(0);
        assert_eq!(reader.0, "", "in {text}");
        term
    }
}

/// Source text, or with `{:#}` what `ignore_ops(true)` writes.
impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let canonical = out.alternate();
        let text = |term: &Term| if canonical { format!("{term:#}") } else { term.to_string() };
        match (self, self.parts()) {
            (Term::Named(name), _) => write!(out, "{name}"),
            (Term::Variable(number), _) => write!(out, "_{number}"),
            (Term::Integer(value), _) => write!(out, "{value}"),
            (Term::Float(value), _) => write!(out, "{value:?}"),
            (Term::Text(value), _) => write!(out, "\"{value}\""),
            (_, (name, arguments)) => match &arguments[..] {
                [] => write!(out, "{name}"),
                [head, tail] if name == "[|]" => match text(tail) {
                    rest if rest == "[]" => write!(out, "[{}]", text(head)),
                    rest if rest.starts_with('[') => write!(out, "[{},{}", text(head), &rest[1..]),
                    rest => write!(out, "[{}|{rest}]", text(head)),
                },
                [left, right] if !canonical && priority(name).is_some() => {
                    write!(out, "({left}{}{name} {right})", if name == "," { "" } else { " " })
                }
                _ => {
                    let arguments: Vec<String> = arguments.iter().map(text).collect();
                    write!(out, "{}({})", name.replace(',', "','"), arguments.join(","))
                }
            },
        }
    }
}

struct Reader<'text>(&'text str);

impl<'text> Reader<'text> {
    const ARGUMENT: u8 = 4;

    fn eat(&mut self, token: &str) -> bool {
        self.0.trim_start().strip_prefix(token).map(|rest| self.0 = rest).is_some()
    }

    fn word(&self) -> &'text str {
        let text = self.0.trim_start();
        &text[..text
            .find(|found| " ,()[]|".contains(found))
            .unwrap_or(text.len())
            .max(1)
            .min(text.len())]
    }

    fn term(&mut self, loosest: u8) -> Term {
        let mut left = self.primary();
        while let name = self.word()
            && let Some(level) = priority(name).filter(|&level| level >= loosest)
        {
            self.eat(name);
            left = compound(name, [left, self.term(level)]);
        }
        left
    }

    fn arguments(&mut self) -> Vec<Term> {
        let mut arguments = vec![self.term(Self::ARGUMENT)];
        while self.eat(",") {
            arguments.push(self.term(Self::ARGUMENT));
        }
        arguments
    }

    fn closed(&mut self, term: Term, token: &str) -> Term {
        assert!(self.eat(token), "expected {token} at {}", self.0);
        term
    }

    fn primary(&mut self) -> Term {
        let word = self.word();
        self.eat(word);
        match word {
            "(" => {
                let inner = self.term(0);
                self.closed(inner, ")")
            }
            "[" if self.eat("]") => atom("[]"),
            "[" => {
                let items = self.arguments();
                let tail = if self.eat("|") { self.term(Self::ARGUMENT) } else { atom("[]") };
                self.closed(list(items, tail), "]")
            }
            _ if self.0.starts_with('(') => {
                self.eat("(");
                let term = compound(word, self.arguments());
                self.closed(term, ")")
            }
            _ if word.starts_with('"') => Term::Text(word.trim_matches('"').into()),
            _ if word.starts_with(|first: char| first == '_' || first.is_uppercase()) => {
                Term::Named(word.into())
            }
            _ => (word.parse().map(Term::Integer).or(word.parse().map(Term::Float)))
                .unwrap_or_else(|_| atom(word)),
        }
    }
}
