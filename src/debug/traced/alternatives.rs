//! What backtracking could still try, read from the choice points.
//!
//! A clause is an alternative only if its head fits the goal as it was called, so each choice point
//! is looked at with the later bindings undone.

use super::TracedQuery;
use super::frames::{ANSWERS, BRANCH, Field, Frame, ScopedGoal};
use crate::database::ClauseSlot;
use crate::events::{Alternative, Clause};
use crate::term::{Atom, Cell};
use std::ops::ControlFlow;
use std::sync::Arc;

/// How many clauses an alternative lists, and how many heads are tried to find them.
const MAX_CLAUSES: usize = 64;
const MAX_HEADS: usize = 256;

/// An alternative before it has its text, which is to show the present bindings.
enum Way {
    /// With whether there may be more.
    Clauses(Frame, Vec<Arc<Clause>>, bool),
    Answers(Frame),
    /// `Since-Branch`, in a scope.
    Branch(Cell, Cell),
}

/// Which choice points to look at.
#[derive(Clone, Copy)]
pub struct Reach {
    /// Only those newer than this choice point, and made since this event.
    pub barrier: usize,
    pub since: u64,
    /// A goal that is at its Exit port, and so has not marked its choice points yet.
    pub exiting: Option<Frame>,
    pub most: usize,
}

impl Reach {
    /// All that a cut back to `barrier` throws away.
    pub fn of_cut(barrier: usize) -> Reach {
        Reach { barrier, since: 0, exiting: None, most: Alternative::MOST_PRUNED }
    }
}

impl TracedQuery<'_> {
    /// The alternatives, newest first.
    pub(super) fn alternatives(&mut self, reach: Reach) -> Vec<Alternative> {
        let mut ways = vec![];
        // The goals that have exited around a choice point, and whether each is listed yet.
        let mut around = Vec::from_iter(reach.exiting.map(|frame| (frame, false)));
        self.machine.look_back(reach.barrier, |machine, choice, registers| {
            let query = &mut TracedQuery { machine };
            let is_newer =
                |goal: &mut (Frame, bool)| query.number(goal.0, Field::Choice) >= choice as i64;
            while around.pop_if(is_newer).is_some() {}
            let heap = &query.machine.heap;
            let marker = registers.iter().find_map(|&term| heap.unpack(term, Atom::TRACE_OPEN));
            let way = match marker {
                Some([BRANCH, scope, branch]) => Some(Way::Branch(branch, scope)),
                Some([kind, frame, _]) => match query.frame(frame) {
                    Some(frame) if query.invocation(Some(frame)) < reach.since => {
                        return ControlFlow::Break(());
                    }
                    Some(frame) if kind == ANSWERS => {
                        around.push((frame, false));
                        None
                    }
                    frame => {
                        frame.and_then(|frame| query.fitting_clauses(frame, choice, registers[0]))
                    }
                },
                // Compiled code made it, so all that can be said is whose it is.
                None => (around.last_mut()).filter(|goal| query.depth(Some(goal.0)) > 0).and_then(
                    |goal| (!std::mem::replace(&mut goal.1, true)).then_some(Way::Answers(goal.0)),
                ),
            };
            ways.extend(way);
            if ways.len() < reach.most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let described = ways.into_iter().filter_map(|way| self.alternative(way));
        described.filter(|found| found.since >= reach.since).take(reach.most).collect()
    }

    /// The clauses left at a goal's choice point whose heads unify with it, if there are any.
    fn fitting_clauses(&mut self, frame: Frame, choice: usize, goal: Cell) -> Option<Way> {
        // A program can change a frame, so it may name another predicate than the one walked.
        let predicate =
            self.walked(frame).filter(|&named| self.machine.walked_at(choice) == Some(named))?;
        let mut left = Vec::from_iter(self.machine.clauses_left(choice, goal).take(MAX_HEADS + 1));
        let has_more = left.len() > MAX_HEADS;
        left.truncate(MAX_HEADS);
        self.machine.work(left.len());
        let fitting = left.into_iter().filter(|&slot| self.head_fits(goal, predicate, slot));
        let mut fitting: Vec<ClauseSlot> = fitting.take(MAX_CLAUSES + 1).collect();
        let has_more = has_more || fitting.len() > MAX_CLAUSES;
        fitting.truncate(MAX_CLAUSES);
        let clauses =
            Vec::from_iter(fitting.into_iter().filter_map(|slot| self.describe(predicate, slot)));
        (has_more || !clauses.is_empty()).then_some(Way::Clauses(frame, clauses, has_more))
    }

    fn alternative(&self, way: Way) -> Option<Alternative> {
        let (frame, clauses, has_more_clauses) = match way {
            Way::Branch(branch, scope) => return self.other_branch(branch, scope),
            Way::Answers(frame) => (frame, vec![], false),
            Way::Clauses(frame, clauses, has_more) => (frame, clauses, has_more),
        };
        Some(Alternative {
            goal: self.open_goal(Some(frame), self.place(frame)),
            clauses,
            has_more_clauses,
            is_branch: false,
            since: self.invocation(Some(frame)),
        })
    }

    /// The alternative for a term `Since-Branch`.
    pub(super) fn other_branch(&self, branch: Cell, scope: Cell) -> Option<Alternative> {
        let [since, leaf] = self.machine.heap.unpack(branch, Atom::MINUS)?;
        Some(Alternative {
            goal: self.open_goal(self.owner(scope), ScopedGoal { leaf, scope }),
            clauses: vec![],
            has_more_clauses: false,
            is_branch: true,
            since: since.as_small()? as u64,
        })
    }
}
