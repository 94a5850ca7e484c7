//! From propagators back to goals.
//!
//! Answers show these goals. They also serve when two constrained variables are unified: a
//! constraint on both is retired and posted again, and so sees that the two are now the same.

use super::functions::is_unary;
use super::integer::{Extended, Integer};
use super::layout::{DATA, DIFFERENCES, Event, GOAL, Kind, Propagator, Variable};
use super::precedence::Precedence;
use super::set::Set;
use super::solver::Solver;
use crate::term::{Atom, Cell};

impl Solver<'_> {
    /// The propagators that wait on the variable, oldest first within each list.
    pub fn propagators(&self, variable: Variable) -> Vec<Propagator> {
        let events = [Event::Value, Event::Bounds, Event::Any].into_iter();
        let waiting = events.flat_map(|event| self.waiting(variable, event));
        let mut found: Vec<_> = waiting.chain(self.precedences(variable)).collect();
        found.reverse();
        found
    }

    /// Those that wait for the variable to rise or to fall, each once.
    fn precedences(&self, variable: Variable) -> impl Iterator<Item = Propagator> {
        let is_lesser =
            move |&it: &Propagator| self.live_sides(it).any(|side| side.less == variable);
        let is_greater =
            move |&it: &Propagator| self.live_sides(it).any(|side| side.more == variable);
        let falling =
            self.waiting(variable, Event::Fall).filter(move |it| is_greater(it) && !is_lesser(it));
        self.waiting(variable, Event::Rise).filter(is_lesser).chain(falling)
    }

    fn live_sides(&self, precedence: Propagator) -> impl Iterator<Item = Precedence> {
        let sides = self.chosen_side(precedence).map_or(0..=1, |side| side..=side);
        sides.filter_map(move |side| self.side(precedence, side).ok())
    }

    /// The variable among whose goals a propagator is shown.
    fn first_open(&self, propagator: Propagator) -> Option<Variable> {
        let is_open = |&variable: &Variable| !self.is_fixed(variable);
        match self.kind(propagator) {
            Kind::Precedence => {
                let sides = self.live_sides(propagator).flat_map(|side| [side.less, side.more]);
                self.truths(propagator).into_iter().flatten().chain(sides).find(is_open)
            }
            _ => self.variables(propagator).find(is_open),
        }
    }

    /// The propagators that wait for one event, newest first.
    pub fn waiting(&self, variable: Variable, event: Event) -> impl Iterator<Item = Propagator> {
        self.listed(variable, event).filter(|&it| !self.is_spent(it))
    }

    /// Each open variable that this one must differ from, with the offset and the origin, oldest first.
    pub fn differences(&self, variable: Variable) -> Vec<(Variable, i64, Cell)> {
        let first = self.difference(self.fields(variable)[DIFFERENCES]);
        let links = std::iter::successors(first, |link| self.difference(link.next))
            .take(self.longest_list().end);
        let mut found: Vec<_> = links
            .flat_map(|link| link.offsets().map(move |offset| (link.other, -offset, link.origin)))
            .filter(|it| !self.is_fixed(it.0))
            .collect();
        found.reverse();
        found
    }

    /// How many constraints wait on the variable.
    pub fn degree(&self, variable: Variable) -> usize {
        let places = |it: Propagator| self.variables(it).filter(|&other| other == variable).count();
        let counts = self.propagators(variable).into_iter().map(|it| match self.kind(it) {
            Kind::Precedence if let [Some(_), second] = self.truths(it) => 1 + second.iter().len(),
            Kind::Precedence | Kind::Function => places(it),
            _ => 1,
        });
        counts.sum::<usize>() + self.differences(variable).len()
    }

    /// The goals that an answer shows for a variable. A constraint on several is shown for the first.
    pub fn pending(&mut self, variable: Variable) -> Vec<Cell> {
        let mut propagators = self.propagators(variable);
        let mut differences = self.differences(variable);
        propagators.retain(|&propagator| !self.is_idle_for_good(propagator));
        let domain = self.domain::<Extended>(variable);
        let mut goals = Vec::new();
        if !domain.complement().is_empty() || propagators.is_empty() && differences.is_empty() {
            let parts = [self.term(variable), domain.to_term(&mut self.machine.heap)];
            goals.push(self.machine.structure("in", &parts));
        }
        propagators.retain(|&it| self.first_open(it) == Some(variable));
        differences.retain(|&(other, offset, _)| offset > 0 || offset == 0 && variable < other);
        goals.extend(propagators.into_iter().flat_map(|it| self.goals(it)));
        goals.extend(differences.into_iter().map(|it| self.difference_goal(variable, it.0, it.1)));
        goals
    }

    /// Whether the constraint is sure to hold, though it has had no occasion to retire.
    fn is_idle_for_good(&self, propagator: Propagator) -> bool {
        let mut open = self.variables(propagator).filter(|&variable| !self.is_fixed(variable));
        match self.kind(propagator) {
            Kind::AllDifferent => open.nth(1).is_none(),
            Kind::AtMost if self.truth(propagator).is_none() => {
                self.greatest_sum(propagator).is_some_and(|sum| sum.sign().is_le())
            }
            _ => false,
        }
    }

    pub fn goals(&mut self, propagator: Propagator) -> Vec<Cell> {
        match self.kind(propagator) {
            Kind::Precedence => self.precedence_goals(propagator).unwrap_or_default(),
            _ => Vec::from_iter(self.goal(propagator)),
        }
    }

    pub fn difference_goal(&mut self, variable: Variable, other: Variable, offset: i64) -> Cell {
        let terms =
            vec![(Extended::of(1), self.term(variable)), (Extended::of(-1), self.term(other))];
        self.relation(Atom::FD_UNEQUAL, terms, Extended::of(-offset))
    }

    fn goal(&mut self, propagator: Propagator) -> Option<Cell> {
        let terms: Vec<Cell> = self.variables(propagator).map(|it| self.term(it)).collect();
        let data = self.part(propagator, DATA);
        let (goal, truth) = match (self.kind(propagator), &terms[..]) {
            (kind @ (Kind::Equal | Kind::AtMost | Kind::Unequal), _) => {
                return self.linear_goal(propagator, kind);
            }
            (Kind::IsValue, &[term, truth]) => {
                (self.machine.heap.compound(Atom::FD_EQUAL, &[term, data]), truth)
            }
            (Kind::IsMember, &[term, truth]) => {
                let domain = Set::<Extended>::of_list(&self.machine.heap, data)
                    .to_term(&mut self.machine.heap);
                (self.machine.structure("in", &[term, domain]), truth)
            }
            (Kind::Function, &[.., result]) if terms.len() == 3 => {
                let name = self.operator(propagator);
                let heap = &mut self.machine.heap;
                let value = heap.compound(name, &terms[..2 - usize::from(is_unary(name))]);
                return Some(heap.compound(Atom::FD_EQUAL, &[value, result]));
            }
            _ => return Some(self.part(propagator, GOAL)).filter(|&goal| goal != Cell::NIL),
        };
        Some(self.machine.structure("#<==>", &[goal, truth]))
    }

    fn precedence_goals(&mut self, propagator: Propagator) -> Option<Vec<Cell>> {
        let truths = self.truths(propagator).map(|truth| Some(self.term(truth?)));
        let chosen = self.chosen_side(propagator);
        let mut goal = |side: usize| {
            let Precedence { less, gap, more } = self.side(propagator, side).ok()?;
            let terms = vec![(Extended::of(1), less), (Extended::of(-1), more)];
            Some(self.folded_relation(Atom::FD_AT_MOST, terms, Extended::of(gap)))
        };
        let parts = match (chosen, truths) {
            (Some(side), _) => return Some(vec![goal(side)?]),
            (None, [None, _]) => vec![("#\\/", [goal(0)?, goal(1)?])],
            (None, [Some(truth), None]) => vec![("#<==>", [goal(0)?, truth])],
            (None, [Some(first), Some(second)]) => vec![
                ("#<==>", [goal(0)?, first]),
                ("#<==>", [goal(1)?, second]),
                ("#=", [self.machine.heap.compound(Atom::PLUS, &[first, second]), Cell::small(1)]),
            ],
        };
        Some(parts.iter().map(|(name, parts)| self.machine.structure(name, parts)).collect())
    }

    fn linear_goal(&mut self, propagator: Propagator, kind: Kind) -> Option<Cell> {
        let heap = &self.machine.heap;
        let term = |address: usize| {
            Some((Extended::read(heap, heap[address]), self.of_record(heap[address + 1]).ok()?))
        };
        let terms = self.term_addresses(propagator).map(term).collect::<Option<_>>()?;
        let constant = Extended::read(heap, self.part(propagator, DATA));
        let truth = self.truth(propagator).map_or(Cell::small(1), |truth| self.term(truth));
        let relation = match (kind, truth == Cell::small(0)) {
            (Kind::AtMost, false) => Atom::FD_AT_MOST,
            (Kind::AtMost, true) => Atom::FD_GREATER,
            (Kind::Equal, false) | (Kind::Unequal, true) => Atom::FD_EQUAL,
            _ => Atom::FD_UNEQUAL,
        };
        let goal = self.folded_relation(relation, terms, constant);
        Some(if truth.is_variable() {
            self.machine.structure("#<==>", &[goal, truth])
        } else {
            goal
        })
    }

    /// [`Solver::relation`], with the fixed variables added to the constant.
    fn folded_relation(
        &mut self,
        relation: Atom,
        terms: Vec<(Extended, Variable)>,
        mut constant: Extended,
    ) -> Cell {
        let mut open = Vec::new();
        for (coefficient, variable) in terms {
            match self.value::<Extended>(variable) {
                Some(value) => constant = constant.plus(&coefficient.times(&value)),
                None => open.push((coefficient, self.term(variable))),
            }
        }
        self.relation(relation, open, constant)
    }

    /// Spells `terms + constant relation 0` as a person would, with no negative coefficient.
    fn relation(
        &mut self,
        mut relation: Atom,
        terms: Vec<(Extended, Cell)>,
        mut constant: Extended,
    ) -> Cell {
        let heap = &mut self.machine.heap;
        let mut sides: [Vec<Cell>; 2] = Default::default();
        for (coefficient, term) in terms {
            let factor = coefficient.magnitude().write(heap);
            let product = if factor == Cell::small(1) {
                term
            } else {
                heap.compound(Atom::STAR, &[factor, term])
            };
            sides[usize::from(coefficient.sign().is_lt())].push(product);
        }
        if relation == Atom::FD_AT_MOST && constant == Extended::of(1) && !sides[0].is_empty() {
            relation = Atom::FD_LESS;
            constant = Extended::of(0);
        }
        let turns = sides[0].is_empty();
        let side =
            sides.iter().position(Vec::is_empty).unwrap_or(usize::from(constant.sign().is_lt()));
        if constant.sign().is_ne() {
            sides[side].push(if side == 0 { constant } else { constant.negated() }.write(heap));
        }
        let weight =
            |side: &[Cell]| 2 * side.len() + usize::from(side.iter().any(|it| it.is_compound()));
        if turns || relation == Atom::FD_EQUAL && weight(&sides[1]) > weight(&sides[0]) {
            sides.reverse();
            relation = match relation {
                Atom::FD_AT_MOST => Atom::FD_AT_LEAST,
                Atom::FD_GREATER => Atom::FD_LESS,
                other => other,
            };
        }
        let mut sum = |side: Vec<Cell>| {
            side.into_iter().reduce(|sum, term| heap.compound(Atom::PLUS, &[sum, term]))
        };
        let sides = sides.map(|side| sum(side).unwrap_or(Cell::small(0)));
        heap.compound(relation, &sides)
    }
}
