//! Arithmetic: the value of an expression on the heap.
//!
//! Up to 32 operations of an expression are evaluated by recursion, which allocates nothing. The
//! rest of a larger one is evaluated on an explicit stack. No result is computed before its size is
//! known to fit in memory.

mod functions;
mod integers;
mod random;

pub use functions::is_constant;
pub use random::Random;

use super::{Atom, Atoms, Cell, Fallible, Fault, Functor, Heap, Map, Number, Tag, View};

/// The clocks that an expression can read, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// The time that the program has run.
    Cpu,
    /// The time since 1970.
    Wall,
}

/// Which float exceptions give the value of IEEE 754 in place of an error.
#[derive(Clone, Copy, Debug, Default)]
pub struct FloatRules {
    pub overflows: bool,
    pub divides_by_zero: bool,
    pub gives_nan: bool,
}

/// What one evaluation may use.
pub struct Evaluator<'machine> {
    pub iso: bool,
    /// Whether atoms, strings and lists are refused, since they may be the host's data.
    pub strict: bool,
    pub floats: FloatRules,
    pub spare_bytes: usize,
    pub random: &'machine mut Random,
    pub clock: &'machine dyn Fn(Clock) -> f64,
    /// Whether a limit forbids going on after this many steps.
    pub must_stop: &'machine dyn Fn(usize) -> bool,
    /// Grows by the steps spent on big integers and long expressions, for the caller to count.
    pub work: usize,
    /// How many calls of `powm/3` are being evaluated, at first none.
    pub nesting: u8,
}

const MAX_NESTING: u8 = 8;

/// Why a function has no value. Unlike a [`Fault`] it needs no heap.
enum Problem {
    NotEvaluable,
    Type(&'static str, Number),
    Domain(&'static str, Number),
    Evaluation(&'static str),
    TooBig,
    Interrupted,
}

type Outcome<Value = Number> = Result<Value, Problem>;

const UNDEFINED: Problem = Problem::Evaluation("undefined");
const ZERO_DIVISOR: Problem = Problem::Evaluation("zero_divisor");
const OVERFLOW: Problem = Problem::Evaluation("float_overflow");

enum Node {
    Value(Number),
    /// A function's name and its one or two arguments.
    Function(Atom, Cell, Option<Cell>),
}

/// A function that waits for the value of an argument.
struct Pending {
    term: Cell,
    name: Atom,
    right: Option<Cell>,
    left: Option<Number>,
}

/// Whether arithmetic has a function with this name and this many arguments.
pub fn is_function(name: Atom, arity: usize) -> bool {
    let mut evaluator = Evaluator {
        iso: false,
        strict: false,
        floats: FloatRules::default(),
        spare_bytes: 0,
        random: &mut Random::default(),
        clock: &|_| 0.0,
        must_stop: &|_| false,
        work: 0,
        nesting: 0,
    };
    // Trying the function needs no second list of the names.
    let outcome = match arity {
        1 => evaluator.unary(name, Number::Integer(1)),
        2 => evaluator.binary(name, Number::Integer(1), Number::Integer(1)),
        _ => return name == Atom::POWM && arity == 3,
    };
    !matches!(outcome, Err(Problem::NotEvaluable))
}

impl Evaluator<'_> {
    /// The value of `term`. The heap grows only by the culprit of an error.
    pub fn evaluate(&mut self, heap: &mut Heap, atoms: &Atoms, term: Cell) -> Fallible<Number> {
        self.shallow(heap, atoms, term, &mut 32)
    }

    fn shallow(
        &mut self,
        heap: &mut Heap,
        atoms: &Atoms,
        term: Cell,
        budget: &mut u8,
    ) -> Fallible<Number> {
        match self.node(heap, atoms, term)? {
            Node::Value(value) => Ok(value),
            Node::Function(..) if *budget == 0 => self.deep(heap, atoms, term),
            Node::Function(name, left, right) => {
                *budget -= 1;
                let left = self.shallow(heap, atoms, left, budget)?;
                let right = match right {
                    Some(right) => Some(self.shallow(heap, atoms, right, budget)?),
                    None => None,
                };
                self.apply(heap, name, left, right)
            }
        }
    }

    #[inline(never)]
    fn deep(&mut self, heap: &mut Heap, atoms: &Atoms, whole: Cell) -> Fallible<Number> {
        let mut pending = Vec::new();
        let mut known = Map::<Cell, Number>::default();
        // Only shared subterms make more steps than there are cells; from then on values are kept.
        let mut free_steps = (heap.top() + (1 << 16)).saturating_sub(self.work);
        let mut finite = false;
        let mut next = whole;
        loop {
            let term = heap.resolve(next);
            let mut value = match known.get(&term) {
                Some(value) => value.clone(),
                None => match self.node(heap, atoms, term)? {
                    Node::Value(value) => value,
                    Node::Function(name, left, right) => {
                        if pending.len() == 1 << 12 && !finite {
                            finite = heap.cycles(whole).is_empty();
                            if !finite {
                                return Fault::Type("expression", whole).raise();
                            }
                        }
                        if size_of_val(&*pending) > self.spare_bytes {
                            return Fault::Resource("memory").raise();
                        }
                        pending.push(Pending { term, name, right, left: None });
                        next = left;
                        free_steps = free_steps.saturating_sub(1);
                        self.work += 1;
                        continue;
                    }
                },
            };
            next = loop {
                let Some(mut function) = pending.pop() else { return Ok(value) };
                if let Some(right) = function.right.take() {
                    self.hold(&value)?;
                    pending.push(Pending { left: Some(value), ..function });
                    break right;
                }
                value = match function.left {
                    Some(left) => {
                        self.spare_bytes += integers::bytes(&left);
                        self.apply(heap, function.name, left, Some(value))?
                    }
                    None => self.apply(heap, function.name, value, None)?,
                };
                if free_steps == 0 {
                    self.hold(&value)?;
                    known.insert(function.term, value.clone());
                }
            };
        }
    }

    /// Counts a value that is kept for later against the memory limit.
    fn hold(&mut self, value: &Number) -> Fallible<()> {
        let rest = self.spare_bytes.checked_sub(integers::bytes(value));
        self.spare_bytes = rest.ok_or(Fault::Resource("memory"))?;
        Ok(())
    }

    #[inline(always)]
    fn node(&mut self, heap: &mut Heap, atoms: &Atoms, term: Cell) -> Fallible<Node> {
        Ok(match heap.view(term) {
            View::Integer(value) => Node::Value(Number::Integer(value)),
            View::Float(value) => Node::Value(Number::Float(value)),
            View::Big => Node::Value(heap.big_value(heap.resolve(term))),
            View::Compound(name, &[left, right]) if name != Atom::LIST => {
                Node::Function(name, left, Some(right))
            }
            View::Compound(name, &[argument]) => Node::Function(name, argument, None),
            _ => Node::Value(self.leaf(heap, atoms, heap.resolve(term))?),
        })
    }

    #[inline(never)]
    fn leaf(&mut self, heap: &mut Heap, atoms: &Atoms, term: Cell) -> Fallible<Number> {
        let code = |text: &str| text.parse().ok().map(|only: char| Number::Integer(only as i64));
        let value = match heap.view(term) {
            View::Variable(_) => return Fault::Instantiation.raise(),
            View::Atom(name) if self.strict && is_constant(name) => {
                let name = atoms.text(name);
                let fault = Fault::Type("number", term);
                let reason = format!(
                    "a strict engine evaluates no data; where a rule means the constant, write {name}()"
                );
                return Fault::Explained(fault.into(), reason).raise();
            }
            View::String(_) if self.strict => return Fault::Type("number", term).raise(),
            _ if self.strict && term.is(Tag::List) => return Fault::Type("number", term).raise(),
            View::Atom(name) | View::Compound(name, []) => self.constant(name),
            View::Compound(Atom::POWM, &[base, exponent, modulus]) => {
                return self.ternary(heap, atoms, [base, exponent, modulus]);
            }
            View::String(text) => return Ok(code(text).ok_or(Fault::NotOneElement(term))?),
            View::Compound(Atom::LIST, &[head, tail]) if !self.iso => {
                if heap.resolve(tail) != Cell::NIL {
                    return Fault::NotOneElement(term).raise();
                }
                let value = match heap.view(head) {
                    View::Integer(code) if code >= 0 => Some(Number::Integer(code)),
                    View::Atom(character) => code(atoms.text(character)),
                    _ => None,
                };
                return value.ok_or_else(|| Fault::expected("character", heap.resolve(head)));
            }
            _ => None,
        };
        let functor = heap.functor(term).unwrap_or(Functor::LIST);
        value.ok_or_else(|| Problem::NotEvaluable.into_fault(heap, functor))
    }

    /// `powm/3` is the only function of three arguments. It is evaluated by recursion, so that the
    /// explicit stack need not pay for it.
    fn ternary(&mut self, heap: &mut Heap, atoms: &Atoms, parts: [Cell; 3]) -> Fallible<Number> {
        if self.nesting == MAX_NESTING {
            return Fault::Resource("powm_nesting").raise();
        }
        self.nesting += 1;
        let [base, exponent, modulus] = parts;
        let mut value = |part| self.deep(heap, atoms, part);
        let operands = [value(base)?, value(exponent)?, value(modulus)?];
        self.nesting -= 1;
        let power = self.modular_power(operands);
        power.map_err(|problem| problem.into_fault(heap, Functor::new(Atom::POWM, 3)))
    }

    #[inline(always)]
    fn apply(
        &mut self,
        heap: &mut Heap,
        name: Atom,
        left: Number,
        right: Option<Number>,
    ) -> Fallible<Number> {
        let (outcome, arity) = match right {
            Some(right) => (self.binary(name, left, right), 2),
            None => (self.unary(name, left), 1),
        };
        outcome.map_err(|problem| problem.into_fault(heap, Functor::new(name, arity)))
    }
}

impl Problem {
    #[cold]
    fn into_fault(self, heap: &mut Heap, function: Functor) -> Box<Fault> {
        Box::new(match self {
            Problem::NotEvaluable => Fault::Type("evaluable", heap.indicator(function)),
            Problem::Type(kind, culprit) => Fault::Type(kind, heap.number(&culprit)),
            Problem::Domain(domain, culprit) => Fault::Domain(domain, heap.number(&culprit)),
            Problem::Evaluation(problem) => Fault::Evaluation(problem),
            Problem::TooBig => Fault::Resource("memory"),
            Problem::Interrupted => Fault::Interrupted(0),
        })
    }
}
