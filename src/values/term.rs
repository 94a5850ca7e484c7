//! A term that belongs to no engine.
//!
//! A term is an immutable, acyclic graph of counted references, so a clone is a pointer copy.
//! Each compound knows its weight as a tree. Nothing recurses natively except over light terms,
//! and what would unfold a heavily shared term looks at the weight first.

use crate::syntax::is_reserved_word;
use crate::term::Number;
use dashu_int::IBig;
use std::sync::Arc;

/// Terms up to this weight may be walked natively, and their sharing need not be noticed.
const LIGHT: u32 = 48;
/// The heaviest term that is written out in full or converted to a Rust value.
pub const HEAVIEST: u32 = 1 << 26;

/// A Prolog term that owns its data.
///
/// Cloning takes constant time. Terms of any depth can be dropped, printed, hashed and compared,
/// the last in Prolog's standard order with variables ordered by name.
///
/// ```
/// use fourport::{Term, View};
///
/// let road = Term::compound("road", [Term::atom("Mo i Rana"), Term::from(480)]);
/// assert_eq!(road.to_string(), "road('Mo i Rana', 480)");
/// assert_eq!(road, "road('Mo i Rana', 480)".parse()?);
///
/// let View::Compound("road", [_, distance]) = road.view() else { panic!("not a road") };
/// assert_eq!(distance.to::<u32>()?, 480);
/// # Ok::<(), fourport::Error>(())
/// ```
///
/// # Rust values as terms
///
/// Any type with serde's traits crosses in both directions. Names turn to `snake_case`.
///
/// | Rust | Prolog | Also read from |
/// |---|---|---|
/// | integers | integer; one that does not fit is an error | |
/// | `f32`, `f64` | float, with the same digits | integer |
/// | `bool` | `true`, `false` | |
/// | `String`, `&str`, `char` | atom; see [`Term::text`] | string |
/// | `Vec`, sets, arrays | list | |
/// | `(1, 2)` | `[1, 2]` | any compound of that arity, such as `1-2` |
/// | `()` | `@(null)` | `[]` |
/// | maps | `[Key-Value, ...]` | `[Key=Value, ...]`; a dict |
/// | `None`, `Some(1)` | `none`, `some(1)` | a bare `1`; an unbound variable, except from a strict engine |
/// | `RoadSign { x: 1, y: 2 }` | `road_sign(1, 2)` | `[x-1, y-2]`; `_{x:1, y:2}` |
/// | `Shape::Dot`, `Shape::Circle(1)` | `dot`, `circle(1)` | |
/// | `Metres(1)`, a newtype | `1` | |
/// | `Term` | itself | |
/// | `serde_json::Value`, [`Document`](crate::Document) | by name: `[x-1, y-2]` | |
///
/// A `HashSet` or a `HashMap` is sorted, so that equal ones make one term. A unit variant whose name
/// would be `none`, `true` or `false` is a string, as those texts are.
///
/// What positions cannot carry is an error, and crosses in a [`Document`](crate::Document): a field
/// that serde skips; and on the way back, a type that is untagged, tagged or flattened, and
/// variants whose names differ only in case.
///
/// A value may be nested 10,000 deep on its way to a term, and 100 deep on its way back. The
/// length of a list does not count as depth, and a `Term` inside a value may have any depth.
///
/// In other formats, such as JSON, a compound is `{"functor": "f", "args": [...]}`, a variable is
/// `{"variable": "X"}`, an integer beyond 64 bits is `{"integer": "digits"}`, and infinity is
/// `{"float": "inf"}`. A string is written as an atom is, and comes back as one. A dict is written
/// as a map, without its tag. Inside a dict the atom `null` is JSON's null, and reads as `None`.
#[derive(Clone)]
pub struct Term(pub(super) Node);

#[derive(Clone)]
pub enum Node {
    Nil,
    Variable(Arc<str>),
    Integer(i64),
    /// Never fits an `i64`.
    Big(Arc<IBig>),
    Float(f64),
    Atom(Arc<str>),
    /// A text that remembers the unit variant it was made from. As the name of a compound, it marks
    /// a struct or a variant that holds only numbers, which arithmetic might take for a function.
    Variant(Arc<Variant>),
    String(Arc<str>),
    /// The weight, then a list's head and tail.
    Pair(u32, Arc<[Term; 2]>),
    /// The weight, then the name as an atom followed by the arguments.
    Compound(u32, Arc<[Term]>),
}

/// A unit variant that is spelled in one way by position and in another in a document.
pub struct Variant {
    pub enumeration: &'static str,
    /// Serde's name for it, which is its spelling in a document.
    pub name: &'static str,
    /// The spelling that it has here.
    pub text: String,
}

/// The top of a [`Term`], for `match`.
///
/// ```
/// use fourport::{Term, View};
///
/// fn value(sum: &Term) -> Option<i64> {
///     match sum.view() {
///         View::Integer(number) => Some(number),
///         View::Compound("+", [left, right]) => Some(value(left)? + value(right)?),
///         _ => None,
///     }
/// }
/// assert_eq!(value(&"1 + 2 + 4".parse()?), Some(7));
/// # Ok::<(), fourport::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum View<'term> {
    /// An unbound variable, with its name.
    Variable(&'term str),
    /// An integer that fits 64 bits.
    Integer(i64),
    /// A larger integer. [`Term::to`] reads it as an `i128` or `u128`; `Display` gives its digits.
    BigInteger,
    /// A float.
    Float(f64),
    /// An atom. The empty list is `Atom("[]")` too; [`Term::as_list`] tells it from the atom `'[]'`.
    Atom(&'term str),
    /// A string.
    String(&'term str),
    /// A name and arguments. A list is `Compound("[|]", [head, tail])`, in either dialect. A list
    /// and a dict are best read with [`Term::as_list`] and [`Term::as_dict`].
    Compound(&'term str, &'term [Term]),
}

impl Term {
    pub(super) const NIL: Term = Term(Node::Nil);

    /// An atom. Any text will do: it needs no quoting. The empty list is [`Term::list`] of nothing.
    ///
    /// ```
    /// assert_eq!(fourport::Term::atom("Mo i Rana").to_string(), "'Mo i Rana'");
    /// ```
    pub fn atom(text: &str) -> Term {
        Term(Node::Atom(text.into()))
    }

    /// The term for a Rust string. It is an atom, except that the texts `true`, `false` and `none`
    /// are strings, because those atoms are the booleans and `None`.
    ///
    /// ```
    /// use fourport::Term;
    /// assert_eq!(Term::text("ann"), Term::atom("ann"));
    /// assert_ne!(Term::text("true"), Term::from(true));
    /// ```
    pub fn text(text: &str) -> Term {
        if is_reserved_word(text) { Term::string(text) } else { Term::atom(text) }
    }

    /// A string, as `"text"` reads in the default dialect.
    ///
    /// ```
    /// assert_eq!(fourport::Term::string("tea").to_string(), "\"tea\"");
    /// ```
    pub fn string(text: &str) -> Term {
        Term(Node::String(text.into()))
    }

    /// A variable. Within one clause, query or parameter, variables with the same name are the
    /// same variable, except that each `_` is a new one.
    ///
    /// ```
    /// use fourport::Term;
    /// let twins = Term::compound("=", [Term::variable("X"), Term::variable("X")]);
    /// assert_eq!(twins.to_string(), "X=X");
    /// ```
    pub fn variable(name: &str) -> Term {
        Term(Node::Variable(name.into()))
    }

    /// A compound term, or the atom `name` if there are no arguments.
    ///
    /// ```
    /// assert_eq!(fourport::Term::compound("point", [1, 2]).to_string(), "point(1, 2)");
    /// ```
    pub fn compound(name: &str, arguments: impl IntoIterator<Item: Into<Term>>) -> Term {
        let mut arguments = arguments.into_iter().map(Into::into).peekable();
        let name = Term::atom(name);
        if arguments.peek().is_none() { name } else { Term::structure(name, arguments) }
    }

    /// A list.
    ///
    /// ```
    /// assert_eq!(fourport::Term::list(1..=3).to_string(), "[1, 2, 3]");
    /// ```
    pub fn list(elements: impl IntoIterator<Item: Into<Term>>) -> Term {
        Term::list_with_tail(elements, Term::NIL)
    }

    /// The list `[Elements|Tail]`.
    ///
    /// ```
    /// use fourport::Term;
    /// assert_eq!(Term::list_with_tail([1], Term::variable("T")).to_string(), "[1|T]");
    /// ```
    pub fn list_with_tail(elements: impl IntoIterator<Item: Into<Term>>, tail: Term) -> Term {
        let elements: Vec<Term> = elements.into_iter().map(Into::into).collect();
        elements.into_iter().rfold(tail, |tail, head| Term::pair(head, tail))
    }

    /// The clause `Head :- Goal1, Goal2, ...`, or just the head if there are no goals.
    ///
    /// ```
    /// use fourport::Term;
    /// let about = |name| Term::compound(name, [Term::variable("X")]);
    /// let rule = Term::rule(about("flies"), [about("bird"), about("light")]);
    /// assert_eq!(rule, "flies(X) :- bird(X), light(X)".parse()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn rule(head: Term, body: impl IntoIterator<Item = Term>) -> Term {
        let goals: Vec<Term> = body.into_iter().collect();
        match goals.into_iter().rev().reduce(|rest, goal| Term::compound(",", [goal, rest])) {
            Some(body) => Term::compound(":-", [head, body]),
            None => head,
        }
    }

    /// The top of the term, for `match`. [`View`] has an example.
    pub fn view(&self) -> View<'_> {
        match &self.0 {
            Node::Nil => View::Atom("[]"),
            Node::Variable(name) => View::Variable(name),
            Node::Integer(value) => View::Integer(*value),
            Node::Big(_) => View::BigInteger,
            Node::Float(value) => View::Float(*value),
            Node::Atom(text) => View::Atom(text),
            Node::Variant(variant) if is_reserved_word(&variant.text) => {
                View::String(&variant.text)
            }
            Node::Variant(variant) => View::Atom(&variant.text),
            Node::String(text) => View::String(text),
            Node::Pair(_, parts) => View::Compound("[|]", &parts[..]),
            Node::Compound(_, parts) => View::Compound(parts[0].atom_text(), &parts[1..]),
        }
    }

    /// The elements, if the term is a list that ends in `[]`.
    ///
    /// ```
    /// use fourport::Term;
    /// assert_eq!(Term::list(["tea"]).as_list(), Some(vec![&Term::atom("tea")]));
    /// assert_eq!("[tea|More]".parse::<Term>()?.as_list(), None);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn as_list(&self) -> Option<Vec<&Term>> {
        let mut elements = Vec::new();
        let mut rest = self;
        while let Node::Pair(_, parts) = &rest.0 {
            elements.push(&parts[0]);
            rest = &parts[1];
        }
        matches!(rest.0, Node::Nil).then_some(elements)
    }

    pub(super) fn variant(enumeration: &'static str, name: &'static str, text: String) -> Term {
        Term(Node::Variant(Arc::new(Variant { enumeration, name, text })))
    }

    pub(super) fn pair(head: Term, tail: Term) -> Term {
        let parts = [head, tail];
        Term(Node::Pair(total_weight(&parts), Arc::new(parts)))
    }

    /// Unlike [`Term::compound`], it gives `name()` for no arguments.
    pub(super) fn structure(name: Term, arguments: impl Iterator<Item = Term>) -> Term {
        let parts: Arc<[Term]> = std::iter::once(name).chain(arguments).collect();
        match &parts[..] {
            [name, head, tail] if name.atom_text() == "[|]" => {
                Term::pair(head.clone(), tail.clone())
            }
            _ => Term(Node::Compound(total_weight(&parts), parts)),
        }
    }

    /// The text of an atom.
    pub(super) fn atom_text(&self) -> &str {
        match &self.0 {
            Node::Atom(text) => text,
            Node::Variant(variant) => &variant.text,
            _ => "[]",
        }
    }

    /// The text of an atom or a string, or the name of a compound.
    pub(super) fn name(&self) -> Option<&str> {
        match self.view() {
            View::Atom(name) | View::String(name) | View::Compound(name, _) => Some(name),
            _ => None,
        }
    }

    pub(super) fn arguments(&self) -> &[Term] {
        if let View::Compound(_, arguments) = self.view() { arguments } else { &[] }
    }

    /// Roughly the words that the term would take if nothing in it were shared.
    pub(crate) fn weight(&self) -> u32 {
        let bytes = match &self.0 {
            Node::Pair(weight, _) | Node::Compound(weight, _) => return *weight,
            Node::Variable(text) | Node::Atom(text) | Node::String(text) => text.len(),
            Node::Variant(variant) => variant.text.len(),
            Node::Big(value) => size_of_val(value.as_sign_words().1),
            _ => 0,
        };
        u32::try_from(1 + bytes / 16).unwrap_or(u32::MAX)
    }

    /// An identity, if the term is heavy and may be reached by more than one path.
    pub(super) fn sharing(&self) -> Option<usize> {
        let (count, address) = match &self.0 {
            _ if self.weight() <= LIGHT => return None,
            Node::Pair(_, parts) => (Arc::strong_count(parts), Arc::as_ptr(parts).addr()),
            Node::Compound(_, parts) => (Arc::strong_count(parts), Arc::as_ptr(parts).addr()),
            Node::Atom(text) | Node::String(text) => {
                (Arc::strong_count(text), text.as_ptr().addr())
            }
            Node::Big(value) => (Arc::strong_count(value), Arc::as_ptr(value).addr()),
            _ => return None,
        };
        (count > 1).then_some(address)
    }

    /// Moves out the heavy arguments that only this term holds.
    fn release(&mut self, heavy: &mut Vec<Term>) {
        let parts = match &mut self.0 {
            Node::Pair(_, parts) => Arc::get_mut(parts).map(|parts| &mut parts[..]),
            Node::Compound(_, parts) => Arc::get_mut(parts),
            _ => None,
        };
        let parts = parts.into_iter().flatten().filter(|part| part.weight() > LIGHT);
        heavy.extend(parts.map(|part| std::mem::replace(part, Term::NIL)));
    }
}

fn total_weight(parts: &[Term]) -> u32 {
    parts.iter().fold(1, |total, part| total.saturating_add(part.weight()))
}

impl Drop for Term {
    #[inline]
    fn drop(&mut self) {
        if let Node::Pair(LIGHT.., _) | Node::Compound(LIGHT.., _) = self.0 {
            let mut heavy = Vec::new();
            self.release(&mut heavy);
            while let Some(mut term) = heavy.pop() {
                term.release(&mut heavy);
            }
        }
    }
}

impl Term {
    pub(super) fn number(number: Number) -> Term {
        Term(match number {
            Number::Integer(value) => Node::Integer(value),
            Number::Big(value) => Node::Big(Arc::new(value)),
            Number::Float(value) => Node::Float(value),
        })
    }

    pub(super) fn as_big(&self) -> Option<&IBig> {
        if let Node::Big(value) = &self.0 { Some(value) } else { None }
    }

    pub(super) fn as_number(&self) -> Option<Number> {
        match &self.0 {
            Node::Integer(value) => Some(Number::Integer(*value)),
            Node::Big(value) => Some(Number::Big(IBig::clone(value))),
            Node::Float(value) => Some(Number::Float(*value)),
            _ => None,
        }
    }
}

/// The float that is written with the same digits, so that `0.1_f32` equals the `0.1` of a rule.
fn widened(value: f32) -> f64 {
    let same_digits = value.to_string().parse().ok();
    same_digits.filter(|&wide: &f64| wide as f32 == value).unwrap_or(value.into())
}

macro_rules! terms_from {
    ($($($kind:ty),* => $convert:expr;)*) => {$($(
        impl From<$kind> for Term {
            fn from(value: $kind) -> Term {
                ($convert as fn($kind) -> Term)(value)
            }
        }
    )*)*};
}

terms_from! {
    i64 => |value| Term(Node::Integer(value));
    i8, i16, i32, u8, u16, u32 => |value| i64::from(value).into();
    i128, isize, u64, u128, usize => |value| Term::number(IBig::from(value).into());
    f64 => |value| Term(Node::Float(value));
    f32 => |value| widened(value).into();
    bool, char => |value| Term::atom(&value.to_string());
    &str => Term::text;
    String, &String => |value| Term::text(value.as_str());
    &Term => Term::clone;
}
