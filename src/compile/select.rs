//! Clause selection: a tree of probes, with a choice point only where they leave a choice.
//!
//! A node holds the clauses still possible and what is known of the call. It probes whatever
//! tells most: a key that separates the clauses, then the first clause's guards and repeated
//! variables, then whether its one output is unbound, which makes its cut certain. With nothing
//! left to ask it tries the first clause and makes a node of the rest. Likely nodes are compiled
//! first, and once a budget is spent the others only try their clauses in turn.
//!
//! A walk over the stored clauses can tell some apart that probes cannot, such as those that differ
//! in a string. There the code hands the call over to one, rather than make a choice point.

use super::assemble::Assembler;
use super::assignment::Assignable;
use super::emit::{self, Entry};
use super::form::{Lowered, Pattern, Step};
use super::knowledge::{Finding, Knowledge, Path, Side};
use super::standing::{Question, Standing};
use super::{
    Conditions, Declined, FEW_CLAUSES, Handover, Instruction, Jump, MAX_REGISTER_ARITY, Types,
};
use crate::term::{Cell, Map, Tag};
use std::borrow::Cow;
use std::collections::VecDeque;

/// How many instructions the copies of a clause for particular nodes may take in all.
const MAX_SPECIALISED: usize = 40;

struct Node {
    label: Jump,
    candidates: Vec<usize>,
    knowledge: Knowledge,
    /// Whether the node is the alternative of a choice point.
    is_retried: bool,
}

pub(super) struct Selector<'job> {
    pub assembler: &'job mut Assembler,
    clauses: &'job [Lowered],
    /// Which arguments are likely to be bound.
    pub bound: &'job [bool],
    conditions: Conditions,
    handover: Handover,
    pending: VecDeque<Node>,
    /// How many more probes it may emit, and how many more clauses it may weigh for them.
    budget: usize,
    work: usize,
    specialised: Vec<usize>,
    /// The code of a clause that relies on no finding: by the clause, whether the newest choice
    /// point is its own, and whether it allows for attributes.
    general: Map<(usize, bool, bool), Jump>,
}

pub(super) type Standings<'job> = Vec<(usize, Standing<'job>)>;

pub fn select(
    assembler: &mut Assembler,
    clauses: &[Lowered],
    bound: &[bool],
    conditions: Conditions,
    handover: Handover,
) -> Result<(), Declined> {
    let label = assembler.label()?;
    let candidates = (0..clauses.len()).collect();
    let knowledge = Knowledge::new(bound.len());
    let mut selector = Selector {
        assembler,
        clauses,
        bound,
        conditions,
        handover,
        pending: VecDeque::from([Node { label, candidates, knowledge, is_retried: false }]),
        budget: 50 + 6 * clauses.len(),
        work: 1000 + 20 * clauses.len(),
        specialised: vec![0; clauses.len()],
        general: Map::default(),
    };
    while let Some(node) = selector.pending.pop_front() {
        selector.assembler.place(node.label);
        let mut next = selector.node(&node.candidates, node.knowledge, node.is_retried)?;
        while let Some((candidates, knowledge)) = next {
            next = selector.node(&candidates, knowledge, false)?;
        }
    }
    Ok(())
}

impl<'job> Selector<'job> {
    /// The first `most` clauses that are still possible, and the candidates that follow them.
    fn standings<'list>(
        &mut self,
        mut candidates: &'list [usize],
        knowledge: &Knowledge,
        most: usize,
    ) -> (Standings<'job>, &'list [usize]) {
        let mut standings = Vec::new();
        let mut assignable = Assignable::default();
        let mut lasting = Cow::Borrowed(knowledge);
        while let Some((&index, rest)) = candidates.split_first().filter(|_| standings.len() < most)
        {
            candidates = rest;
            self.work = self.work.saturating_sub(1);
            let is_assignable = |place: Path| assignable.has(place, knowledge);
            let Some(mut standing) = Standing::of(&self.clauses[index], &lasting, self.conditions)
            else {
                continue;
            };
            // No probe can tell what an assignable place will hold when this clause is tried.
            let can_be_probed = |it: &Question| !it.places().into_iter().any(is_assignable);
            standing.head.retain(can_be_probed);
            standing.guard = standing.guard.filter(can_be_probed);
            standing.wanted_integer = standing.wanted_integer.filter(|&it| !is_assignable(it));
            if standing.certain {
                candidates = &[];
            }
            if assignable.add(&standing, self.conditions) && !candidates.is_empty() {
                lasting = Cow::Owned(knowledge.without(|place| assignable.has(place, knowledge)));
            }
            standings.push((index, standing));
        }
        (standings, candidates)
    }

    /// Compiles one node, and returns the one that its probe falls through to.
    fn node(
        &mut self,
        candidates: &[usize],
        mut knowledge: Knowledge,
        is_retried: bool,
    ) -> Result<Option<(Vec<usize>, Knowledge)>, Declined> {
        let affordable =
            self.budget > 0 && self.work > 0 && knowledge.loaded.len() < MAX_REGISTER_ARITY;
        // To try the clauses in turn, it is enough to know that there is a second.
        let (standings, rest) =
            self.standings(candidates, &knowledge, if affordable { usize::MAX } else { 2 });
        let candidates: Vec<usize> =
            standings.iter().map(|entry| entry.0).chain(rest.iter().copied()).collect();
        let mut question = (affordable && candidates.len() > 1)
            .then(|| self.question(&standings, &knowledge))
            .flatten()
            .or_else(|| wanted_integer(&standings).filter(|_| affordable));
        if question.is_none() && candidates.len() > 1 && !knowledge.has_tried {
            let place = self.untold(&standings, &knowledge);
            question = place
                .filter(|&place| affordable && knowledge.types(place).meets(Types::VARIABLE))
                .map(|place| Question::Type(place, Types::VARIABLE));
            if question.is_none() && (place.is_some() || self.handover.was_walked && !affordable) {
                self.assembler.push(Instruction::Service(self.handover.walk));
                return Ok(None);
            }
        }
        let chooses = question.is_none() && candidates.len() > 1;
        if is_retried && !chooses {
            self.assembler.push(Instruction::Trust);
        }
        if let Some(question) = question {
            self.budget -= 1;
            let found = self.probe(question, &standings, &mut knowledge)?;
            return Ok(found.map(|finding| (candidates, knowledge.with([finding]))));
        }
        let Some((&first, rest)) = candidates.split_first() else {
            self.assembler.push(Instruction::Fail);
            return Ok(None);
        };
        if chooses {
            let alternative = self.assembler.label()?;
            let mut later = match standings[0].1.lets_goals_run() {
                true => knowledge.without_insides(),
                false => knowledge.clone(),
            };
            later.has_tried = true;
            later.may_hold_attributes |= self.clauses[first].calls_before_cut();
            let count = later.loaded.len() as u8;
            self.pending.push_front(Node {
                label: alternative,
                candidates: rest.to_vec(),
                knowledge: later,
                is_retried: true,
            });
            // A clause that ends in `fail` is a negation, or a loop that goes through all answers.
            let denies = self.clauses[first].body.last() == Some(&Step::Fail);
            self.assembler.denials.extend(denies.then_some(alternative));
            self.assembler.push(match is_retried {
                true => Instruction::Retry { alternative },
                false => Instruction::Try { count, alternative },
            });
        }
        self.leaf(first, &knowledge, chooses)?;
        Ok(None)
    }

    fn leaf(
        &mut self,
        index: usize,
        knowledge: &Knowledge,
        own_choice: bool,
    ) -> Result<(), Declined> {
        let clause = &self.clauses[index];
        let entry = Entry::Selected { own_choice };
        if self.specialised[index] < MAX_SPECIALISED {
            let start = self.assembler.instructions.len();
            emit::clause(self.assembler, clause, knowledge, entry, self.conditions)?;
            self.specialised[index] += self.assembler.instructions.len() - start;
            return Ok(());
        }
        let may_hold_attributes = knowledge.may_hold_attributes;
        let variant = (index, own_choice, may_hold_attributes);
        if let Some(&label) = self.general.get(&variant) {
            self.assembler.push(Instruction::Jump(label));
            return Ok(());
        }
        let label = self.assembler.label()?;
        self.general.insert(variant, label);
        self.assembler.place(label);
        let nothing = Knowledge { may_hold_attributes, ..Knowledge::new(self.bound.len()) };
        emit::clause(self.assembler, clause, &nothing, entry, self.conditions)
    }

    fn question(
        &self,
        standings: &Standings<'job>,
        knowledge: &Knowledge,
    ) -> Option<Question<'job>> {
        let likely = |place: Path| self.bound[place.root()] && !knowledge.is_unbound(place);
        let separating = |wanted: &dyn Fn(Path) -> bool| {
            let mut shapes = standings.iter().flat_map(|entry| &entry.1.head).copied();
            shapes.find(|question| match *question {
                Question::Shape(place, pattern)
                    if wanted(place) && knowledge.key(place).is_none() =>
                {
                    pattern.key().is_some_and(|key| {
                        // A key that all clauses share is worth a probe for what lies inside it.
                        !is_shared(standings, place, key) || likely(place) && key.is(Tag::Header)
                    })
                }
                _ => false,
            })
        };
        let first = &standings[0].1;
        let open = |question: &Question| match *question {
            Question::Type(place, _) => likely(place),
            Question::Compare(left, right, _) => {
                let right_likely = if let Side::Path(right) = right { likely(right) } else { true };
                likely(left) && right_likely && !knowledge.is_unsure(left, right)
            }
            Question::Same(left, right) => {
                likely(left) && likely(right) && !knowledge.is_unsure(left, Side::Path(right))
            }
            Question::Shape(..) => false,
        };
        let unprobed = |place: Path| knowledge.types(place) == Types(0).negated();
        // The one variable that a head would bind, if there is just one.
        let output_of = |standing: &Standing| match standing.head[..] {
            [Question::Shape(place, _)] => Some(place),
            [Question::Same(left, right)] => Some(if likely(left) { right } else { left }),
            _ => None,
        };
        let output = || {
            let clause = first.clause;
            let decisive =
                first.is_quiet && clause.commits && first.guards_held == clause.guards.len();
            let place = output_of(first).filter(|&place| decisive && unprobed(place))?;
            Some(Question::Type(place, Types::VARIABLE))
        };
        // Guards and cuts count again once an output is known to have no goals waiting on it.
        let plain_output = || {
            let (_, standing) = standings.iter().find(|(_, standing)| {
                let clause = standing.clause;
                !standing.is_quiet && (clause.commits || !clause.guards.is_empty())
            })?;
            let place = output_of(standing).filter(|_| !self.conditions.occurs_check)?;
            (knowledge.types(place).meets(Types::PLAIN_VARIABLE) && !self.bound[place.root()])
                .then_some(Question::Type(place, Types::PLAIN_VARIABLE))
        };
        // In another mode than the sample's, some other argument has to do the indexing.
        let indexed = knowledge.findings.iter().any(|finding| {
            !matches!(finding, Finding::Type(_, Types::VARIABLE | Types::PLAIN_VARIABLE))
        });
        // Programs count on their first argument to choose, whatever the sample was like.
        let is_undivided = standings.len() == self.clauses.len();
        let may_index = |place: Path| !indexed || is_undivided && place == Path::argument(0);
        separating(&likely)
            .or_else(|| wanted_integer(standings))
            .or_else(|| first.guard.filter(open))
            .or_else(|| first.head.iter().copied().find(open))
            .or_else(plain_output)
            .or_else(|| separating(&|place| may_index(place) && unprobed(place)))
            .or_else(output)
    }

    /// A place that may be bound, and at which a walk might rule out a later clause.
    fn untold(&self, standings: &Standings, knowledge: &Knowledge) -> Option<Path> {
        // A few clauses that cut are quicker to try in turn, and leave no choice point.
        let commits = |entry: &(usize, Standing)| entry.1.clause.commits;
        if standings.len() <= FEW_CLAUSES && standings.iter().rev().skip(1).all(commits) {
            return None;
        }
        let mut later = standings[1..].iter().flat_map(|entry| &entry.1.head);
        later.find_map(|question| {
            let Question::Shape(place, pattern) = *question else { return None };
            let tells = match pattern {
                _ if place.parent().is_some() && self.clauses.len() <= FEW_CLAUSES => false,
                Pattern::Literal(_) => self.handover.was_walked || self.bound[place.root()],
                Pattern::Constant(key) if is_shared(standings, place, *key) => false,
                _ => self.handover.was_walked,
            };
            (tells && !knowledge.is_unbound(place)).then_some(place)
        })
    }

    /// The label of a node to compile later; failure if it has no clause.
    pub fn defer(
        &mut self,
        candidates: &[usize],
        knowledge: Knowledge,
        likely: bool,
    ) -> Result<Jump, Declined> {
        let (standings, _) = self.standings(candidates, &knowledge, usize::MAX);
        let candidates: Vec<usize> = standings.iter().map(|entry| entry.0).collect();
        if candidates.is_empty() && likely {
            return Ok(Jump::FAIL);
        }
        let label = self.assembler.label()?;
        let node = Node { label, candidates, knowledge, is_retried: false };
        if likely {
            self.pending.push_front(node)
        } else {
            self.pending.push_back(node)
        }
        Ok(label)
    }
}

/// The key that a clause still asks of a place.
pub(super) fn key_at(standing: &Standing, place: Path) -> Option<Cell> {
    standing.head.iter().find_map(|question| match question {
        Question::Shape(at, pattern) if *at == place => pattern.key(),
        _ => None,
    })
}

fn is_shared(standings: &Standings, place: Path, key: Cell) -> bool {
    standings.iter().all(|entry| key_at(&entry.1, place) == Some(key))
}

fn wanted_integer<'job>(standings: &Standings<'job>) -> Option<Question<'job>> {
    standings.iter().find_map(|entry| Some(Question::Type(entry.1.wanted_integer?, Types::INTEGER)))
}
