//! Copying the constraints on some variables, and on all that those are linked to, off the heap.
//!
//! Packing gives up at anything that a model cannot hold: another kind of constraint, a large
//! number, a hole in a wide domain, or a goal that waits on a variable. A program may have damaged
//! the heap's terms, so all that the model rests on is checked here.

use super::domains::{Domain, Domains, Events, FALLEN, FIXED, Index, RISEN, SHRUNK};
use super::model::{Constraint, Difference, Links, Model, Ordering};
use super::product::Product;
use super::search::{Search, Task};
use super::sum::Sum;
use super::views::{Condition, View};
use crate::clpfd::layout::{
    DATA, DIFFERENCES, Event, HANDED_OVER, Kind, Propagator, Variable, WORD_BITS, number,
};
use crate::clpfd::linear::MAX_CHANNELLED;
use crate::clpfd::narrowing::VAST;
use crate::clpfd::selection::Selection;
use crate::clpfd::solver::Solver;
use crate::term::{Atom, Map, Set};

/// What one link takes in memory, with room to grow, and in time.
pub const LINK_BYTES: usize = 64;
pub const LINK_STEPS: usize = 2;
/// A variable or a constraint counts as this many links.
const ENTRY_LINKS: usize = 16;
/// A bound on each value, and on what offsets add to a sum, so that nothing overflows.
const MAX_VALUE: u64 = 1 << 56;
/// With fewer variables than this, trying their values costs less than counting them.
const MIN_PERMUTATION: usize = 6;

/// The first variable of every model is 1.
const ALWAYS: Condition = Condition { variable: 0, value: true };

pub struct Packing<'solver, 'machine> {
    solver: &'solver Solver<'machine>,
    domains: Vec<Domain>,
    model: Model,
    views: Map<Variable, View>,
    /// The variables that are open, in the order in which they were met.
    pub open: Vec<(Variable, View)>,
    /// The members of each `all_different`.
    groups: Vec<Vec<View>>,
    pub links: usize,
    most_links: usize,
}

impl<'solver, 'machine> Packing<'solver, 'machine> {
    pub fn new(solver: &'solver Solver<'machine>, most_links: usize) -> Self {
        let (domains, model, views, open, groups) = Default::default();
        let mut packing =
            Packing { solver, domains, model, views, open, groups, links: 0, most_links };
        packing.add(1, 1, 1);
        packing
    }

    pub fn search(
        &mut self,
        labelled: &[Variable],
        cost: Option<Variable>,
        (selection, is_down): (Selection, bool),
    ) -> Option<Search> {
        let labelled: Vec<View> =
            labelled.iter().map(|&it| self.view(it)).collect::<Option<_>>()?;
        let cost = match cost {
            Some(cost) => Some(self.view(cost)?),
            None => None,
        };
        let mut next = 0;
        let mut seen = Set::default();
        while let Some(&(variable, view)) = self.open.get(next) {
            self.differences(variable, view)?;
            for propagator in self.solver.propagators(variable) {
                self.count(2)?;
                if seen.insert(propagator.0) {
                    self.constraint(propagator)?;
                }
            }
            next += 1;
        }
        let permutations = self.permutations(&labelled);
        let mut model = std::mem::take(&mut self.model);
        let domains = Domains::new(
            self.domains.iter().copied().zip(model.links.iter_mut().map(Links::finish)),
        );
        Some(Search::new(Task { model, labelled, selection, is_down, cost, permutations }, domains))
    }

    fn count(&mut self, links: usize) -> Option<()> {
        self.links = self.links.saturating_add(links);
        (self.links <= self.most_links).then_some(())
    }

    fn add(&mut self, min: i64, max: i64, bits: u64) -> View {
        let variable = self.domains.len() as Index;
        self.model.links.push(Links::default());
        self.domains.push(Domain::new(variable, min, max, bits));
        View { variable, offset: 0 }
    }

    fn domain(&self, variable: Index) -> &Domain {
        &self.domains[variable as usize]
    }

    fn links_of(&mut self, variable: Index) -> &mut Links {
        &mut self.model.links[variable as usize]
    }

    fn view(&mut self, variable: Variable) -> Option<View> {
        if let Some(&view) = self.views.get(&variable) {
            return Some(view);
        }
        self.count(ENTRY_LINKS)?;
        let solver = self.solver;
        let (min, max) =
            solver.small_bounds(variable).filter(|(min, max)| (0..=VAST).contains(&(max - min)))?;
        (min.unsigned_abs() < MAX_VALUE).then_some(())?;
        let mut bits = u64::MAX;
        if min < max && !solver.is_whole(variable) {
            (max - min < WORD_BITS && !solver.words(variable).is_empty()).then_some(())?;
            bits = solver.bits_from(variable, min) | 1 | 1 << (max - min);
        }
        // A truth is never a view, so that it is 0 or 1 in the model too.
        let twin =
            (max - min > 1).then(|| self.twin(variable, Domain::new(0, min, max, bits))).flatten();
        let view = twin.unwrap_or_else(|| self.add(min, max, bits));
        self.views.insert(variable, view);
        if min < max {
            solver.is_unwatched(variable, solver.term(variable)).then_some(())?;
            self.open.push((variable, view));
        }
        Some(view)
    }

    /// The variable as a view of one that is packed already, if an equation makes it that.
    fn twin(&self, variable: Variable, domain: Domain) -> Option<View> {
        let solver = self.solver;
        solver.listed(variable, Event::Any).find_map(|propagator| {
            (solver.kind(propagator) == Kind::Equal && solver.truth(propagator).is_none())
                .then_some(())?;
            let (constant, terms) = self.terms(propagator)?;
            let (sign, other) = match terms[..] {
                [(sign @ (1 | -1), own), (opposite, other)]
                | [(opposite, other), (sign @ (1 | -1), own)]
                    if own == variable && opposite == -sign =>
                {
                    (sign, self.views.get(&other)?)
                }
                _ => return None,
            };
            let root = self.domain(other.variable);
            let offset = other.offset - sign * constant;
            ((root.min + offset, root.max + offset, root.bits)
                == (domain.min, domain.max, domain.bits))
                .then_some(View { offset, ..*other })
        })
    }

    /// For a variable that may get holes.
    fn narrow_view(&mut self, variable: Variable) -> Option<View> {
        self.view(variable).filter(|view| self.domain(view.variable).is_narrow())
    }

    fn condition(&mut self, truth: Variable, value: bool) -> Option<Condition> {
        self.solver.small_bounds(truth).filter(|&(min, max)| min >= 0 && max <= 1)?;
        Some(Condition { variable: self.view(truth)?.variable, value })
    }

    fn differences(&mut self, variable: Variable, own: View) -> Option<()> {
        let mut link = self.solver.fields(variable)[DIFFERENCES];
        while let Some(difference) = self.solver.difference(link) {
            self.count(2)?;
            if !self.solver.is_fixed(difference.other)
                && self.solver.fields(difference.other)[DIFFERENCES] != HANDED_OVER
            {
                let other = self.narrow_view(difference.other)?;
                self.add_difference(own, other, difference.offset, difference.bits);
            }
            link = difference.next;
        }
        Some(())
    }

    fn add_difference(&mut self, own: View, other: View, offset: i64, bits: u64) {
        let offset = offset + own.offset - other.offset;
        let other = other.variable;
        self.links_of(own.variable).differences.push(Difference { other, offset, bits });
    }

    fn constraint(&mut self, propagator: Propagator) -> Option<()> {
        let solver = self.solver;
        self.count(ENTRY_LINKS + solver.arguments(propagator).len())?;
        match solver.kind(propagator) {
            kind @ (Kind::Equal | Kind::AtMost | Kind::Unequal) => self.sum(propagator, kind),
            Kind::Function => self.product(propagator),
            Kind::Precedence => self.orderings(propagator),
            Kind::IsValue => {
                let [variable, truth] = solver.operands(propagator).ok()?;
                let view = self.narrow_view(variable)?;
                let value = solver.part(propagator, DATA).as_small()?;
                let terms = vec![(1, view.variable)];
                let constant = view.offset - value;
                let condition = self.condition(truth, true)?;
                self.add_sum(Sum {
                    terms,
                    constant,
                    is_equation: true,
                    is_channelled: true,
                    condition,
                })
            }
            Kind::AllDifferent => {
                let members = solver.unpassed(propagator).map(|it| self.narrow_view(it));
                let members: Vec<View> = members.collect::<Option<_>>()?;
                self.all_different(&members)?;
                self.groups.push(members);
                Some(())
            }
            _ => None,
        }
    }

    fn product(&mut self, propagator: Propagator) -> Option<()> {
        let solver = self.solver;
        let parts @ [left, right, result] = solver.operands(propagator).ok()?;
        let is_natural = |part: Variable| solver.small_bounds(part).is_some_and(|it| it.0 >= 0);
        (solver.function_fits_words(propagator) && parts.into_iter().all(is_natural))
            .then_some(())?;
        let second = match solver.operator(propagator) {
            Atom::STAR => Some(self.view(right)?),
            Atom::CARET => None,
            _ => return None,
        };
        let first = self.view(left)?;
        let result = self.view(result)?;
        let product = Constraint::Product(Product { factors: (first, second), result });
        self.add_constraint(product, [first, result].into_iter().chain(second), RISEN | FALLEN);
        Some(())
    }

    fn add_constraint(
        &mut self,
        constraint: Constraint,
        views: impl IntoIterator<Item = View>,
        events: Events,
    ) -> Index {
        let index = self.model.constraints.len() as Index;
        self.model.constraints.push(constraint);
        views
            .into_iter()
            .for_each(|view| self.links_of(view.variable).constraints.push((index, events)));
        index
    }

    fn all_different(&mut self, members: &[View]) -> Option<()> {
        self.count(members.len().saturating_mul(members.len()))?;
        for (position, &member) in members.iter().enumerate() {
            self.links_of(member.variable).differences.reserve(members.len());
            for &other in members[..position].iter().chain(&members[position + 1..]) {
                self.add_difference(member, other, 0, 1);
            }
        }
        Some(())
    }

    fn ordering(&mut self, propagator: Propagator, side: usize) -> Option<Ordering> {
        let side = self.solver.side(propagator, side).ok()?;
        let less = self.view(side.less)?;
        let more = self.view(side.more)?;
        Some(Ordering {
            less: less.variable,
            gap: side.gap + less.offset - more.offset,
            more: more.variable,
        })
    }

    fn orderings(&mut self, propagator: Propagator) -> Option<()> {
        if let Some(side) = self.solver.chosen_side(propagator) {
            return self
                .ordering(propagator, side)
                .map(|ordering| self.add_ordering(ordering, ALWAYS));
        }
        let sides = [self.ordering(propagator, 0)?, self.ordering(propagator, 1)?];
        let conditions = match self.solver.truths(propagator) {
            [Some(truth), None] => [self.condition(truth, true)?, self.condition(truth, false)?],
            [Some(first), Some(second)] => {
                let both = [self.view(first)?, self.view(second)?];
                self.all_different(&both)?;
                [self.condition(first, true)?, self.condition(first, false)?]
            }
            [None, _] => {
                let mut variables = sides.map(|side| [side.less, side.more]).concat();
                variables.sort_unstable();
                variables.dedup();
                variables
                    .into_iter()
                    .for_each(|variable| self.links_of(variable).either.push(sides));
                return Some(());
            }
        };
        sides
            .into_iter()
            .zip(conditions)
            .for_each(|(side, condition)| self.add_ordering(side, condition));
        Some(())
    }

    fn add_ordering(&mut self, ordering: Ordering, condition: Condition) {
        self.links_of(ordering.less).as_less.push((ordering, condition));
        self.links_of(ordering.more).as_more.push((ordering, condition));
        if !self.domain(condition.variable).is_fixed() {
            self.links_of(condition.variable).as_condition.push((ordering, condition));
        }
    }

    /// A linear constraint's constant, with the fixed terms added, and its other terms.
    fn terms(&self, propagator: Propagator) -> Option<(i64, Vec<(i64, Variable)>)> {
        let solver = self.solver;
        let heap = &self.solver.machine.heap;
        solver.sum_fits_words(propagator)?;
        let mut constant = number(solver.part(propagator, DATA));
        let mut terms = Vec::new();
        for address in solver.term_addresses(propagator) {
            let coefficient = Some(number(heap[address])).filter(|&it| it != 0)?;
            let variable = solver.of_record(heap[address + 1]).ok()?;
            match solver.value::<i64>(variable) {
                Some(value) => constant += coefficient * value,
                None => terms.push((coefficient, variable)),
            }
        }
        Some((constant, terms))
    }

    fn sum(&mut self, propagator: Propagator, kind: Kind) -> Option<()> {
        let truth = self.solver.truth(propagator);
        let is_equation = kind != Kind::AtMost;
        let condition = match truth {
            Some(truth) => self.condition(truth, kind != Kind::Unequal)?,
            None => Condition { value: kind != Kind::Unequal, ..ALWAYS },
        };
        let makes_holes = is_equation && self.is_known(condition) != Some(true);
        let (mut constant, open) = self.terms(propagator)?;
        let mut terms = Vec::new();
        let mut shifts: u64 = 0;
        for (coefficient, variable) in open {
            let view = if makes_holes { self.narrow_view(variable)? } else { self.view(variable)? };
            let shift = coefficient.checked_mul(view.offset)?;
            shifts = shifts.saturating_add(shift.unsigned_abs());
            (shifts < MAX_VALUE).then(|| constant += shift)?;
            terms.push((coefficient, view.variable));
        }
        match terms[..] {
            // This is the equation that made one a view of the other.
            [(one, first), (other, second)]
                if first == second
                    && one + other == 0
                    && constant == 0
                    && kind == Kind::Equal
                    && truth.is_none() =>
            {
                Some(())
            }
            _ => {
                let is_channelled =
                    is_equation && self.solver.term_count(propagator) <= MAX_CHANNELLED;
                self.add_sum(Sum { terms, constant, is_equation, is_channelled, condition })
            }
        }
    }

    fn is_known(&self, condition: Condition) -> Option<bool> {
        let domain = self.domain(condition.variable);
        domain.is_fixed().then_some(domain.min == i64::from(condition.value))
    }

    fn add_sum(&mut self, sum: Sum) -> Option<()> {
        let events = match self.is_known(sum.condition) {
            Some(false) if sum.is_equation => FIXED,
            _ if sum.is_channelled => SHRUNK,
            _ => RISEN | FALLEN,
        };
        let truth = Some(sum.condition.variable).filter(|&it| !self.domain(it).is_fixed());
        let mut variables: Vec<Index> = sum.terms.iter().map(|term| term.1).chain(truth).collect();
        variables.sort_unstable();
        variables.is_sorted_by(|one, other| one < other).then_some(())?;
        let views = variables.into_iter().map(|variable| View { variable, offset: 0 });
        self.add_constraint(Constraint::Sum(sum), views, events);
        Some(())
    }

    /// Adds one for each group that has no value to spare, and that labelling is sure to finish.
    /// Of any other, what it deduced would show in answers.
    fn permutations(&mut self, labelled: &[View]) -> Vec<Index> {
        let mut is_labelled = vec![false; self.domains.len()];
        labelled.iter().for_each(|view| is_labelled[view.variable as usize] = true);
        let mut made = Vec::new();
        for mut members in std::mem::take(&mut self.groups) {
            let least = members
                .iter()
                .map(|it| self.domain(it.variable).min + it.offset)
                .min()
                .unwrap_or(0);
            members.iter_mut().for_each(|member| member.offset -= least);
            let values = members.iter().try_fold(0, |values, &View { variable, offset }| {
                let domain = self.domain(variable);
                (is_labelled[variable as usize] && domain.max + offset < 64)
                    .then(|| values | domain.bits << (domain.min + offset))
            });
            if members.len() >= MIN_PERMUTATION
                && values.is_some_and(|it| it.count_ones() as usize <= members.len())
            {
                made.push(self.add_constraint(
                    Constraint::Permutation(members.clone()),
                    members,
                    FIXED,
                ));
            }
        }
        made
    }
}
