//! What the findings of the probes mean for one clause: whether it is ruled out, what is left to
//! ask of it, and whether it is sure to reach its cut.

use super::form::{Lowered, Pattern, Test, Value, Variable};
use super::knowledge::{Finding, Knowledge, Path, Side};
use super::{Conditions, Orders, Types};

/// A part of a head or a guard that the findings leave open.
#[derive(Clone, Copy, Debug)]
pub enum Question<'clause> {
    Shape(Path, &'clause Pattern),
    Same(Path, Path),
    Compare(Path, Side, Orders),
    Type(Path, Types),
}

impl Question<'_> {
    /// The places that the question is about.
    pub fn places(self) -> [Path; 2] {
        match self {
            Question::Same(left, right) | Question::Compare(left, Side::Path(right), _) => {
                [left, right]
            }
            Question::Shape(place, _) | Question::Compare(place, ..) | Question::Type(place, _) => {
                [place, place]
            }
        }
    }
}

/// How a clause stands, given that it is not ruled out.
pub struct Standing<'clause> {
    /// The clause, or its form for integers if the findings allow that.
    pub clause: &'clause Lowered,
    /// The next place at which to look for an integer, to be able to use that form.
    pub wanted_integer: Option<Path>,
    /// The place where each variable of the head first occurs, as far as the findings reach.
    pub variables: Vec<(Variable, Path)>,
    pub head: Vec<Question<'clause>>,
    /// Whether unifying the head is sure to wake no goal and to raise no error.
    pub is_quiet: bool,
    /// How many of its guards are known to hold.
    pub guards_held: usize,
    /// The next guard, if a probe could settle it.
    pub guard: Option<Question<'clause>>,
    /// Whether it is sure to reach its cut.
    pub certain: bool,
}

impl<'clause> Standing<'clause> {
    /// `None` when the clause is sure to fail without any effect. Where unifying the head may
    /// have effects, only the head can rule the clause out.
    pub fn of(clause: &'clause Lowered, known: &Knowledge, conditions: Conditions) -> Option<Self> {
        let mut standing = Standing {
            clause,
            wanted_integer: None,
            variables: vec![],
            head: vec![],
            is_quiet: false,
            guards_held: 0,
            guard: None,
            certain: false,
        };
        standing.match_head(known)?;
        standing.choose_form(known);
        let wakes_nothing =
            !conditions.coroutining || standing.binds_only(Types::PLAIN_VARIABLE, known);
        standing.is_quiet = standing.head.is_empty() || wakes_nothing && !conditions.occurs_check;
        if !standing.is_quiet {
            return Some(standing);
        }
        standing.settle_guards(known)?;
        if known.may_hold_attributes && !standing.binds_no_inside(known) {
            standing.is_quiet = false;
        }
        standing.certain = standing.is_quiet
            && standing.clause.commits
            && standing.binds_only(Types::VARIABLE, known)
            && standing.guards_held == standing.clause.guards.len();
        Some(standing)
    }

    /// Lists what the findings leave open of the head. `None` if they contradict it.
    fn match_head(&mut self, known: &Knowledge) -> Option<()> {
        let arguments = self.clause.head.iter().rev();
        let mut pending: Vec<(Path, &Pattern)> =
            arguments.map(|(index, pattern)| (Path::argument(*index), pattern)).collect();
        while let Some((place, pattern)) = pending.pop() {
            if let Pattern::Variable(variable) = *pattern {
                match self.place_of(variable) {
                    None => self.variables.push((variable, place)),
                    Some(first) => match known.same(first, place) {
                        Some(same) => same.then_some(())?,
                        None => self.head.push(Question::Same(first, place)),
                    },
                }
                continue;
            }
            if let Some(key) = pattern.key() {
                let fitting = Types(Types::of_key(key).0 | Types::VARIABLE.0);
                if !known.types(place).meets(fitting)
                    || known.key(place).is_some_and(|found| found != key)
                    || known.findings.contains(&Finding::NotKey(place, key))
                {
                    return None;
                }
            }
            match known.parts(place, pattern) {
                Some(parts) => pending.extend(parts.into_iter().rev()),
                None => self.head.push(Question::Shape(place, pattern)),
            }
        }
        Some(())
    }

    fn place_of(&self, variable: Variable) -> Option<Path> {
        self.variables.iter().find(|entry| entry.0 == variable).map(|entry| entry.1)
    }

    /// Takes the clause's form for integers if all that it needs are known to be there.
    fn choose_form(&mut self, known: &Knowledge) {
        let Some((wanted, special)) = self.clause.on_integers.as_deref() else { return };
        let places: Option<Vec<Path>> = wanted.iter().map(|it| self.place_of(it)).collect();
        let Some(places) = places else { return };
        if places.iter().all(|&place| known.types(place).meets(Types::INTEGER)) {
            let is_in_doubt = |place: &Path| known.types(*place).meets(Types::INTEGER.negated());
            self.wanted_integer = places.into_iter().find(is_in_doubt);
            if self.wanted_integer.is_none() {
                self.clause = special;
            }
        }
    }

    /// Whether the head does no more than bind one variable of these types, which cannot fail. A
    /// second might be the same variable.
    fn binds_only(&self, unbound: Types, known: &Knowledge) -> bool {
        let is_unbound = |place: Path| !known.types(place).meets(unbound.negated());
        match self.head[..] {
            [] => true,
            [Question::Shape(place, _)] => is_unbound(place),
            [Question::Same(left, right)] => is_unbound(left) || is_unbound(right),
            _ => false,
        }
    }

    /// Whether the head leaves alone all variables that lie inside the arguments.
    fn binds_no_inside(&self, known: &Knowledge) -> bool {
        let is_unbound_argument = |place: Path| place.parent().is_none() && known.is_unbound(place);
        match self.head[..] {
            [] => true,
            [question] => question.places().into_iter().any(is_unbound_argument),
            _ => false,
        }
    }

    /// Counts the guards that are known to hold. `None` if the next is known to fail.
    fn settle_guards(&mut self, known: &Knowledge) -> Option<()> {
        for guard in &self.clause.guards {
            let Some(question) = self.question_of(guard) else { break };
            let Some(holds) = self.answer(question, known) else {
                self.guard = Some(question);
                break;
            };
            let wanted = !matches!(guard, Test::Order(Orders::UNEQUAL, ..) | Test::Differs(..));
            (holds == wanted).then_some(())?;
            self.guards_held += 1;
        }
        Some(())
    }

    fn question_of(&self, guard: &Test) -> Option<Question<'clause>> {
        Some(match *guard {
            Test::Type(accept, on) => Question::Type(self.place_of(on)?, accept),
            // Terms that are identical, or cannot unify, stay so whatever is bound.
            Test::Order(Orders::EQUAL | Orders::UNEQUAL, left, right)
            | Test::Differs(left, right) => {
                Question::Same(self.place_of(left)?, self.place_of(right)?)
            }
            Test::Compare(accept, left, right) => {
                let right = match right {
                    Value::Variable(variable) => Side::Path(self.place_of(variable)?),
                    Value::Constant(constant) => Side::Constant(constant),
                };
                Question::Compare(self.place_of(left)?, right, accept)
            }
            _ => return None,
        })
    }

    fn answer(&self, question: Question, known: &Knowledge) -> Option<bool> {
        let (possible, accept) = match question {
            Question::Type(place, accept) => {
                let types = known.types(place);
                let outlasts_head = self.head.is_empty() || !types.meets(Types::VARIABLE);
                (outlasts_head.then_some(types.0)?, accept.0)
            }
            Question::Compare(left, right, accept) => {
                (known.orders(left, right)?.0.into(), accept.0.into())
            }
            Question::Same(left, right) => return known.same(left, right),
            Question::Shape(..) => return None,
        };
        (possible & accept == 0 || possible & !accept == 0).then_some(possible & accept != 0)
    }
}
