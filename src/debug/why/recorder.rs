//! Builds the steps of a proof and the tree of a failure from a query's events.
//!
//! The goals of a proof stay on the heap, and are copied together at the end, so that they share
//! what they have in common. Backtracking takes a failing goal away, so that is copied at once.
//!
//! To compare two failures, each has a place: the position of each goal around it in its clause,
//! outermost first. Places are ordered like words in a dictionary, so getting past a goal counts
//! for more than any depth reached inside it. Of two equal places the first is kept.

use super::{Cause, Cut, Explanation, Failure, Reason, Sort, Step};
use crate::events::{Action, Clause, Event, Inspector, Kind, OpenGoal, Site, Terms, Tracer};
use crate::term::{Cell, Tag};
use crate::values::{Exporter, Term};
use std::sync::Arc;

/// How many goals a proof has, with as many again for its outer levels. It is also the greatest
/// depth that is watched.
const MAX_STEPS: usize = 10_000;
const OUTER_STEP_LEVELS: usize = 3;
/// A deep failure keeps this many of its outer levels and of its inner ones.
const OUTER_LEVELS: usize = 24;
const INNER_LEVELS: usize = 8;
/// How many reasons a goal has.
const MAX_REASONS: usize = 256;
/// Once about this many cells have been copied, a goal that is deeper than [`WHOLE_LEVELS`] is no
/// longer copied, and keeps only the failure that got furthest.
const MAX_WORK: usize = 4_000_000;
const WHOLE_LEVELS: usize = 2;
/// What a failure or a reason counts as, beside its terms.
const WORK_PER_RECORD: usize = 32;

/// Which part of an explanation is wanted. The rest is not recorded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Proof,
    Failure,
    /// Both, with the goals as terms too.
    Data,
}

/// A goal that backtracking has not undone, or the query itself.
#[derive(Clone, Debug, Default)]
struct Call {
    invocation: u64,
    /// The index of the call that it is inside.
    parent: usize,
    /// How many calls with the same parent stand before it.
    ordinal: usize,
    /// How far on it is in its clause.
    position: usize,
    sort: Sort,
    is_exhaustive: bool,
    has_exited: bool,
    has_failure_inside: bool,
    /// Whether it is already certain that its failure would not be kept.
    is_blameless: bool,
    findings: Option<Box<Findings>>,
}

/// What has gone wrong inside a goal so far: the parts of its [`Failure`].
#[derive(Clone, Debug, Default)]
struct Findings {
    reasons: Vec<Reason>,
    inside: Option<Box<Failure>>,
    refutation: Vec<Step>,
    conflict: Option<String>,
    is_cut_short: bool,
    /// Whether the running clause is the last of `reasons`.
    has_reason: bool,
    /// The place of the furthest failure in the running clause or built-in, innermost first.
    place: Vec<usize>,
    /// The earlier reason that got furthest, and its place.
    furthest: Option<usize>,
    furthest_place: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Recorder {
    purpose: Purpose,
    /// The query, and then each goal in the order of their calls.
    calls: Vec<Call>,
    /// One for each of `calls`.
    steps: Vec<Step>,
    /// The cuts that have dropped something and that stand, with their events.
    cuts: Vec<(u64, Cut)>,
    /// The first call that was left out, while it stands.
    overflow: Option<u64>,
    work: usize,
    /// How many goals have failed without an answer, and not because a goal inside them did.
    pub dead_ends: u64,
}

impl Tracer for Recorder {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        self.backtrack(event.previous);
        let wants_failure = self.purpose != Purpose::Proof;
        match (&event.kind, self.index(event.invocation), self.index(event.parent)) {
            (Kind::Call, _, Some(parent)) if self.has_room(event.depth) => {
                self.call(parent, event, query)
            }
            (Kind::Call | Kind::Redo, None, parent) => {
                self.overflow.get_or_insert(event.invocation);
                if let Some(findings) = parent.and_then(|parent| self.findings(parent)) {
                    findings.is_cut_short = true;
                }
                return Action::Skip;
            }
            (Kind::Unify { clause, .. }, Some(index), _) if clause.is_closure => {
                self.calls[index].sort = Sort::BuiltIn
            }
            (Kind::Unify { clause, .. }, Some(index), _) => {
                self.steps[index].clause = Some(clause.clone());
                self.steps[index].is_from_table = false;
                self.add_reason(index, clause, Cause::Unseen);
            }
            (Kind::Mismatch { clause, argument, wanted, found }, Some(index), _) => {
                let wanted = wanted.clone();
                let found = found.clone();
                self.add_reason(index, clause, Cause::Head { argument: *argument, wanted, found })
            }
            (Kind::Conflict { .. }, Some(index), _) => {
                if let Some(findings) = self.findings(index) {
                    match findings.running_reason() {
                        Some(reason) => reason.cause = Cause::Constraint(event.text(true)),
                        None => findings.conflict = Some(event.text(true)),
                    }
                }
            }
            (Kind::Table { .. }, Some(index), _) => {
                self.steps[index].clause = None;
                self.steps[index].is_from_table = true;
            }
            (Kind::Cut { pruned }, ..) if wants_failure && !pruned.is_empty() => {
                let cut = Cut { site: event.site.clone(), dropped: Event::list_dropped(pruned) };
                self.cuts.push((event.number, cut));
            }
            (Kind::Exit, Some(index), _) => self.exit(index, event),
            // A goal that has had an answer is not to blame: a later one has failed.
            (Kind::Fail, Some(index), _) if wants_failure && !self.calls[index].has_exited => {
                self.fail(index, query)
            }
            _ => {}
        }
        self.note_refutation(event, query);
        match self.purpose {
            _ if !event.tabled => Action::Creep,
            Purpose::Failure => Action::Refute,
            Purpose::Proof | Purpose::Data => Action::Prove,
        }
    }
}

impl Findings {
    fn running_reason(&mut self) -> Option<&mut Reason> {
        self.reasons.last_mut().filter(|_| self.has_reason)
    }

    /// Compares the clause that has just ended with the earlier ones.
    fn end_clause(&mut self) {
        if !std::mem::take(&mut self.has_reason) {
            return;
        }
        let place = std::mem::take(&mut self.place);
        if is_further(&place, &self.furthest_place) {
            self.furthest = Some(self.reasons.len() - 1);
            self.furthest_place = place;
        }
    }

    /// How many levels the goal's failure would have.
    fn height(&self) -> usize {
        let inner = self.reasons.iter().filter_map(Reason::failure).chain(self.inside.as_deref());
        1 + inner.map(|failure| failure.height).max().unwrap_or(0)
    }

    /// Drops every reason but the one that got furthest.
    fn keep_furthest(&mut self) {
        if let Some(index) = self.furthest {
            self.is_cut_short |= self.reasons.len() > 1;
            self.reasons = vec![self.reasons.swap_remove(index)];
            self.furthest = Some(0);
        }
    }
}

fn is_further(place: &[usize], other: &[usize]) -> bool {
    place.iter().rev().gt(other.iter().rev())
}

/// How many goals of its clause come before a goal. Those that only switch tracing do not count,
/// so that adding one changes no explanation.
fn written_position(Site { clause, position, .. }: &Site) -> Option<usize> {
    let before = clause.goals.iter().take((*position)?);
    let switches = before.filter(|&goal| matches!(&clause.text[goal.clone()], "trace" | "notrace"));
    Some((*position)? - switches.count())
}

impl Recorder {
    pub fn new(purpose: Purpose) -> Recorder {
        Recorder {
            purpose,
            calls: vec![Call::default()],
            steps: vec![Step::new(0, Default::default(), String::new())],
            cuts: vec![],
            overflow: None,
            work: 0,
            dead_ends: 0,
        }
    }

    /// The proof so far, without its goals' terms.
    pub fn proof(&self) -> &[Step] {
        &self.steps[1..]
    }

    /// Whether every goal that stands has its step.
    pub fn has_all_steps(&self) -> bool {
        self.overflow.is_none()
    }

    /// The goal of the query that got furthest.
    pub fn failure(&self) -> Option<&Failure> {
        self.calls[0].findings.as_ref()?.inside.as_deref()
    }

    pub fn into_proof(mut self, terms: Terms) -> Explanation {
        let proof = self.steps_inside(0, usize::MAX, Some(terms));
        let is_complete = self.has_all_steps() && !proof.iter().any(|step| step.is_from_table);
        Explanation { holds: true, proof, failure: None, is_complete }
    }

    pub fn into_failure(mut self) -> Explanation {
        let findings = self.calls.swap_remove(0).findings.unwrap_or_default();
        let failure = findings.inside.map(|failure| *failure);
        let is_complete = !findings.is_cut_short && failure.iter().all(Failure::is_whole);
        Explanation { holds: false, proof: vec![], failure, is_complete }
    }

    /// Ends the record in mid-search. Each running goal hands what it has found to its caller.
    pub fn finish_early(&mut self, query: &mut dyn Inspector) {
        let goals = query.goals(MAX_STEPS + 1);
        for (level, goal) in goals.iter().enumerate() {
            let has_failure = |&index: &usize| {
                let findings = self.calls[index].findings.as_ref();
                findings.is_some_and(|found| !found.place.is_empty() || found.furthest.is_some())
            };
            if let Some(index) = self.index(goal.invocation).filter(has_failure) {
                self.blame(index, level, Some(&goals[level..]), query);
            }
        }
    }

    fn backtrack(&mut self, standing: u64) {
        let count = self.calls.partition_point(|call| call.invocation <= standing);
        self.calls.truncate(count);
        self.steps.truncate(count);
        self.cuts.truncate(self.cuts.partition_point(|cut| cut.0 <= standing));
        self.overflow.take_if(|first| *first > standing);
    }

    fn index(&self, invocation: u64) -> Option<usize> {
        self.calls.binary_search_by_key(&invocation, |call| call.invocation).ok()
    }

    fn has_room(&self, depth: usize) -> bool {
        match self.purpose {
            Purpose::Failure => depth <= MAX_STEPS,
            _ if depth <= OUTER_STEP_LEVELS => self.calls.len() <= 2 * MAX_STEPS,
            _ => self.calls.len() <= MAX_STEPS,
        }
    }

    /// Whether goals at this depth are still recorded in full.
    fn has_budget(&self, depth: usize) -> bool {
        self.work < MAX_WORK || depth <= WHOLE_LEVELS
    }

    /// What has gone wrong inside a call, if that could still be wanted.
    fn findings(&mut self, index: usize) -> Option<&mut Findings> {
        let call = &mut self.calls[index];
        let is_wanted = self.purpose != Purpose::Proof && !call.has_exited && !call.is_blameless;
        is_wanted.then(|| &mut **call.findings.get_or_insert_default())
    }

    fn call(&mut self, parent: usize, event: &Event, query: &mut dyn Inspector) {
        let outwards = |&index: &usize| Some(self.calls[index].parent);
        let before = std::iter::successors(Some(self.calls.len() - 1), outwards)
            .take_while(|&index| index > parent)
            .last();
        let ordinal = before.map_or(0, |index| self.calls[index].ordinal + 1);
        // Where the source does not say, a goal is as far on as the goals beside it that stand.
        let site = event.site.as_ref().filter(|_| self.steps[parent].clause.is_some());
        let position = site.and_then(written_position).unwrap_or(ordinal);
        let is_blameless = self.calls[parent].is_exhaustive
            || self.findings(parent).is_none_or(|found| found.place.last() > Some(&position));
        self.calls.push(Call {
            invocation: event.invocation,
            parent,
            ordinal,
            position,
            sort: Sort::of(event),
            is_exhaustive: event.is_exhaustive(),
            is_blameless,
            ..Call::default()
        });
        let text = if self.purpose == Purpose::Failure { "" } else { &event.goal };
        self.steps.push(Step::new(event.depth, event.predicate.clone(), text.into()));
        if self.purpose == Purpose::Data {
            query.keep_goal();
        }
    }

    fn add_reason(&mut self, index: usize, clause: &Arc<Clause>, cause: Cause) {
        let Some(findings) = self.findings(index) else { return };
        findings.end_clause();
        // Past the limit a clause replaces the one before it, unless that one got furthest.
        let last = findings.reasons.len().saturating_sub(1);
        if findings.reasons.len() >= MAX_REASONS {
            findings.is_cut_short = true;
            let dropped = if findings.furthest == Some(last) { last - 1 } else { last };
            findings.reasons.remove(dropped);
            findings.furthest = findings.furthest.map(|it| it - usize::from(it > dropped));
        }
        findings.reasons.push(Reason { clause: clause.clone(), cause });
        findings.has_reason = true;
        findings.place.clear();
        self.work += WORK_PER_RECORD;
    }

    fn exit(&mut self, index: usize, event: &Event) {
        let call = &mut self.calls[index];
        call.has_exited = true;
        call.findings = None;
        let parent = call.parent;
        if self.purpose != Purpose::Failure || self.calls[parent].sort == Sort::Negation {
            self.steps[index].text.clone_from(&event.goal);
        }
    }

    /// Keeps the proof of a negation's goal, which is gone by the time that the negation fails.
    fn note_refutation(&mut self, event: &Event, query: &mut dyn Inspector) {
        if let Some(index) = event.proving().and_then(|invocation| self.index(invocation))
            && self.calls[index].sort == Sort::Negation
            && self.findings(index).is_some()
            && query.waiting(1).is_empty()
        {
            let has_budget = self.has_budget(self.steps[index].depth);
            let is_whole = has_budget && self.purpose == Purpose::Data;
            let levels = if is_whole { usize::MAX } else { 1 };
            let refutation = self.steps_inside(index, levels, query.terms().filter(|_| is_whole));
            let findings = self.calls[index].findings.get_or_insert_default();
            findings.refutation = refutation;
            findings.is_cut_short = !has_budget || self.overflow.is_some();
        }
    }

    fn fail(&mut self, index: usize, query: &mut dyn Inspector) {
        let Call { parent, is_exhaustive, has_failure_inside, .. } = self.calls[index];
        self.dead_ends += u64::from(is_exhaustive || !has_failure_inside);
        self.calls[parent].has_failure_inside = true;
        self.blame(index, 0, None, query);
    }

    /// Hands a call's failure to its parent, if it is the furthest so far in the parent's clause.
    /// The call is `level` goals out from the event's. `goals`, if known, are it and its callers.
    fn blame(
        &mut self,
        index: usize,
        level: usize,
        goals: Option<&[OpenGoal]>,
        query: &mut dyn Inspector,
    ) {
        let Call { parent, position, sort, is_blameless, .. } = self.calls[index];
        if is_blameless {
            return;
        }
        let mut found = self.calls[index].findings.take().unwrap_or_default();
        found.end_clause();
        let mut place = std::mem::take(match found.furthest {
            Some(_) => &mut found.furthest_place,
            None => &mut found.place,
        });
        place.push(position);
        if !self.findings(parent).is_some_and(|outer| is_further(&place, &outer.place)) {
            return;
        }

        let depth = self.steps[index].depth;
        let has_budget = self.has_budget(depth);
        let is_too_high = |found: &Findings| depth > OUTER_LEVELS && found.height() > INNER_LEVELS;
        if !has_budget || is_too_high(&found) {
            found.keep_furthest();
        }
        let is_left_out = is_too_high(&found);
        let mut failure = Box::new(Failure {
            height: found.height(),
            reasons: found.reasons,
            furthest: found.furthest,
            inside: found.inside,
            refutation: found.refutation,
            conflict: found.conflict,
            is_complete: has_budget && !found.is_cut_short,
            ..Failure::new(depth, self.steps[index].predicate.clone(), sort)
        });
        let mut held = vec![];
        if is_left_out {
            let Some(inner) = failure.into_furthest() else { return };
            failure = inner;
        } else {
            self.describe(&mut failure, index, level, goals, query);
            if self.purpose == Purpose::Data && has_budget {
                held = self.steps_inside(parent, 1, query.terms());
                failure.goal = held.pop().map_or(failure.goal.clone(), |step| step.goal);
            }
        }

        let outer = self.calls[parent].findings.get_or_insert_default();
        outer.place = place;
        outer.is_cut_short |= failure.depth > depth;
        match outer.running_reason() {
            Some(reason) => reason.cause = Cause::Goal { held, failure },
            None => outer.inside = Some(failure),
        }
    }

    /// Adds to a failure what only the query can tell.
    fn describe(
        &mut self,
        failure: &mut Failure,
        index: usize,
        level: usize,
        goals: Option<&[OpenGoal]>,
        query: &mut dyn Inspector,
    ) {
        let goals =
            goals.map_or_else(|| query.goals(2), |goals| goals[..goals.len().min(2)].into());
        let mut goals = goals.into_iter();
        if let Some(goal) = goals.next() {
            failure.text = goal.text;
            failure.site = goal.site;
        }
        failure.caller = goals.next();
        failure.hint = query.slip(level);
        let call = &self.calls[index];
        let since = self.calls[call.parent].invocation;
        let earlier = &self.cuts[..self.cuts.partition_point(|cut| cut.0 < call.invocation)];
        failure.cut = earlier.last().filter(|cut| cut.0 > since).map(|cut| cut.1.clone());
        self.work += WORK_PER_RECORD;
    }

    /// The standing goals after the call at `outer`, down to so many `levels` inside it. With
    /// `terms`, each has a copy of its goal.
    fn steps_inside(&mut self, outer: usize, levels: usize, terms: Option<Terms>) -> Vec<Step> {
        let base = self.steps[outer].depth;
        let inside = &self.steps[outer + 1..];
        let is_wanted = |step: &Step| step.depth.saturating_sub(base) <= levels;
        let mut steps = Vec::from_iter(inside.iter().filter(|step| is_wanted(step)).cloned());
        steps.iter_mut().for_each(|step| step.depth = step.depth.saturating_sub(base));
        self.work += WORK_PER_RECORD * steps.len() + inside.len() / 8;
        let Some(terms) = terms else { return steps };

        let heap = &*terms.heap;
        let older = |&list: &Cell| heap.arguments(list).get(1).map(|&rest| heap.resolve(rest));
        let kept =
            std::iter::successors(Some(terms.kept), older).take_while(|list| list.is(Tag::List));
        let pairs = inside.iter().rev().zip(kept.map(|list| heap.arguments(list)[0]));
        let goals = pairs.filter(|pair| is_wanted(pair.0)).map(|pair| pair.1).collect();
        let (goals, copied) = copy(terms, goals);
        self.work += copied;
        steps.iter_mut().rev().zip(goals).for_each(|(step, goal)| step.goal = goal);
        steps
    }
}

/// Copies goals out of the heap under the trace's names, and tells how many subterms that took.
fn copy(Terms { heap, atoms, names, event, .. }: Terms, goals: Vec<Cell>) -> (Vec<Term>, usize) {
    let top = heap.top();
    let list = heap.list(goals);
    let mut exporter = Exporter::new(heap, atoms);
    for variable in heap.variables(list) {
        exporter.name(variable, &names.borrow_mut().of(heap, variable, event));
    }
    let list = exporter.export(list);
    let copied = exporter.copied;
    heap.release(top);
    (list.as_list().into_iter().flatten().cloned().collect(), copied)
}
