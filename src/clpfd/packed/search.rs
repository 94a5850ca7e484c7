//! The packed search itself: depth first, in the order that the program asked for.
//!
//! That order can meet the same dead end a million times. So when one branch has been long and
//! fruitless, a *trial* tries to show that the other has no answer either. A trial is free to
//! choose, and halves the domain of the variable that has failed most for its size, which soon
//! leads it to the heart of a conflict. A trial is undone afterwards, so it changes the running
//! time but never the answers.

use super::domains::{Domain, Domains, Index, Mark};
use super::model::{Agenda, Model};
use super::views::View;
use crate::clpfd::selection::Selection;
use crate::term::Cell;

/// How many fruitless steps call for a trial, at least. A trial that succeeds halves the patience,
/// and one that runs out of steps doubles it.
const MIN_PATIENCE: u64 = 1 << 12;
/// A trial may take as many steps as were fruitless, divided by the factor by which the patience
/// has grown, or at most by this. So a search that trials do not help pays little for them.
const LEAST_SHARE: u64 = 16;
/// How many steps are taken between two pauses.
const SLICE: u64 = 1 << 18;

pub enum Found {
    Answer,
    Pause,
    NoMore,
}

/// A part of the way to an answer: bounds that hold from here on, or that are left for later.
pub struct Turn {
    pub variable: Index,
    pub bounds: (i64, i64),
    pub is_for_later: bool,
}

struct Choice {
    variable: Index,
    /// The values that are left for later.
    rest: (i64, i64),
    mark: Mark,
    first_open: usize,
    /// The count of steps when it was made.
    since: u64,
}

enum Trial {
    None,
    /// It starts, with this many steps, when the propagation is over.
    Due(u64),
    /// Its first choice has this position, and no values left for later.
    Running {
        floor: usize,
        end: u64,
    },
}

/// What is to be searched.
pub struct Task {
    pub model: Model,
    pub labelled: Vec<View>,
    pub selection: Selection,
    pub is_down: bool,
    /// The variable that each answer has to make smaller than the one before did.
    pub cost: Option<View>,
    /// The permutations among the constraints. Unless labelling is from the left, what they deduce
    /// would change the order of answers, so they run in trials only.
    pub permutations: Vec<Index>,
}

pub struct Search {
    task: Task,
    pub domains: Domains,
    agenda: Agenda,
    choices: Vec<Choice>,
    /// No labelled variable before this position is open.
    first_open: usize,
    /// Whether the present state has failed, or is an answer that has been given.
    pub is_spent: bool,
    pub steps: u64,
    last_answer: u64,
    trial: Trial,
    patience: u64,
    /// The variable of the latest branch, and how often each has failed at once in a trial.
    latest: Index,
    blame: Vec<u32>,
}

impl Search {
    pub fn new(task: Task, domains: Domains) -> Search {
        let count = task.model.constraints.len();
        let mut search = Search {
            blame: vec![0; task.model.links.len()],
            task,
            domains,
            agenda: Agenda::new(count),
            choices: Vec::new(),
            first_open: 0,
            is_spent: false,
            steps: 0,
            last_answer: 0,
            trial: Trial::None,
            patience: 2 * MIN_PATIENCE,
            latest: 0,
        };
        search.use_permutations(false);
        (0..count as Index).for_each(|constraint| search.agenda.add(constraint));
        search
    }

    pub fn variable_count(&self) -> usize {
        self.task.model.links.len()
    }

    pub fn bytes(&self) -> usize {
        self.domains.trail_bytes() + size_of::<Choice>() * self.choices.capacity()
    }

    /// Goes on to an answer whose cost is below the limit. It stays there until that is spent.
    #[inline(never)]
    pub fn find(&mut self, limit: i64) -> Found {
        let end = self.steps + SLICE;
        loop {
            if self.is_spent && !self.backtrack(limit) {
                return Found::NoMore;
            }
            // The labelled variables are the model's first, in their order.
            let first_open = self.task.labelled.get(self.first_open).map_or(0, |it| it.variable);
            let Search { task, domains, agenda, steps, .. } = self;
            self.is_spent =
                task.model.propagate(domains, agenda, first_open, (steps, end)).is_err();
            if self.steps >= end {
                return Found::Pause;
            } else if self.is_spent {
                continue;
            } else if !matches!(self.trial, Trial::None) {
                self.go_on_trying();
            } else if let Some(variable) = self.select() {
                self.take_value(variable, self.steps);
            } else {
                self.last_answer = self.steps;
                return Found::Answer;
            }
        }
    }

    /// Ends the search at an answer, and gives the way to that from the start.
    pub fn retrace(&mut self) -> Vec<Turn> {
        let last = self.task.labelled.iter().map(|view| view.variable).max().unwrap_or(0);
        let mut turns = Vec::new();
        self.is_spent = true;
        loop {
            let changed: Vec<Index> = match self.choices.last() {
                Some(choice) => self.domains.changed_since(choice.mark).collect(),
                None => (1..=last).collect(),
            };
            for variable in changed.into_iter().filter(|&variable| variable <= last) {
                let Domain { min, max, .. } = self.domains[variable];
                turns.push(Turn { variable, bounds: (min, max), is_for_later: false });
            }
            let Some(Choice { variable, rest, .. }) = self.retreat() else { break };
            turns.push(Turn { variable, bounds: rest, is_for_later: true });
        }
        turns.reverse();
        turns
    }

    #[inline(always)]
    fn select(&mut self) -> Option<Index> {
        self.find_first_open()?;
        if self.task.selection != Selection::Leftmost {
            self.steps += (self.task.labelled.len() - self.first_open) as u64 / 2;
        }
        Some(match self.task.selection {
            Selection::Leftmost => self.task.labelled[self.first_open].variable,
            Selection::Smallest | Selection::MostConstrained => {
                self.least(2, |domain, _| domain.size())
            }
            Selection::Lowest => self.least(i64::MIN, |domain, offset| domain.min + offset),
            Selection::Highest => self.least(i64::MIN, |domain, offset| -domain.max - offset),
        })
    }

    #[inline(always)]
    fn find_first_open(&mut self) -> Option<()> {
        (!self.domains.are_all_fixed()).then_some(())?;
        let is_open = |view: &View| !self.domains[view.variable].is_fixed();
        self.first_open += self.task.labelled[self.first_open..].iter().position(is_open)?;
        Some(())
    }

    /// The leftmost open variable with the least key. No key is below `unbeatable`.
    #[inline(never)]
    fn least(&self, unbeatable: i64, key: impl Fn(&Domain, i64) -> i64) -> Index {
        let mut best = (i64::MAX, self.task.labelled[self.first_open].variable);
        for &View { variable, offset } in &self.task.labelled[self.first_open..] {
            let domain = &self.domains[variable];
            if !domain.is_fixed()
                && let key = key(domain, offset)
                && key < best.0
            {
                best = (key, variable);
                if key == unbeatable {
                    break;
                }
            }
        }
        best.1
    }

    #[inline(always)]
    fn take_value(&mut self, variable: Index, since: u64) {
        let Domain { min, max, .. } = self.domains[variable];
        let (value, rest) =
            if self.task.is_down { (max, (min, max - 1)) } else { (min, (min + 1, max)) };
        self.open_choice(variable, rest, since);
        self.domains.fix(variable, value);
    }

    #[inline(always)]
    fn open_choice(&mut self, variable: Index, rest: (i64, i64), since: u64) {
        let mark = self.domains.mark();
        let first_open = self.first_open;
        self.choices.push(Choice { variable, rest, mark, first_open, since });
        self.latest = variable;
        self.steps += 4;
    }

    /// Takes the newest choice away, and undoes all since it was made.
    #[inline(always)]
    fn retreat(&mut self) -> Option<Choice> {
        let choice = self.choices.pop()?;
        while self.agenda.next().is_some() {}
        self.domains.undo(choice.mark);
        self.first_open = choice.first_open;
        Some(choice)
    }

    /// Enters the next branch. False if there is none.
    #[inline(always)]
    fn backtrack(&mut self, limit: i64) -> bool {
        if let Trial::Running { floor, .. } = self.trial {
            let blame = &mut self.blame[self.latest as usize];
            *blame = blame.saturating_add(1);
            if self.choices.len() == floor + 1 {
                self.end_trial(floor, self.patience / 2);
            }
        }
        let (variable, since) = loop {
            let Some(Choice { variable, rest, since, .. }) = self.retreat() else { return false };
            let outcome = self.domains.narrow(variable, rest.0, rest.1).and_then(|()| {
                self.task.cost.map_or(Ok(()), |cost| {
                    cost.narrow(&mut self.domains, Cell::MIN_INTEGER, limit - 1)
                })
            });
            if outcome.is_ok() {
                break (variable, since);
            }
        };
        self.latest = variable;
        self.steps += 8;
        if matches!(self.trial, Trial::Running { .. }) {
            return true;
        }
        let fruitless = self.steps - since.max(self.last_answer);
        let domain = &self.domains[variable];
        self.trial = Trial::None;
        if fruitless >= self.patience {
            self.trial = Trial::Due(fruitless / (self.patience / MIN_PATIENCE).min(LEAST_SHARE));
        } else if self.task.selection == Selection::Leftmost
            && self.task.cost.is_none()
            && domain.is_narrow()
            && !domain.is_fixed()
        {
            // From the left the same variable is next, so its new bound need not be propagated first.
            self.take_value(variable, since);
        }
        true
    }

    #[inline(never)]
    fn go_on_trying(&mut self) {
        let has_open = self.find_first_open().is_some();
        match self.trial {
            Trial::Due(budget) => {
                self.trial = Trial::Running { floor: self.choices.len(), end: self.steps + budget };
                self.open_choice(self.latest, (1, 0), self.steps);
                self.use_permutations(true);
            }
            Trial::Running { floor, end } if self.steps > end => {
                self.end_trial(floor, 2 * self.patience)
            }
            Trial::Running { floor, .. } if !has_open => self.end_trial(floor, self.patience),
            _ => {
                let variable = self.least(-1, |domain, _| {
                    (domain.size() << 32) / (i64::from(self.blame[domain.owner as usize]) + 1)
                });
                self.steps += 2 * (self.task.labelled.len() - self.first_open) as u64;
                let Domain { min, max, .. } = self.domains[variable];
                let middle = (min + max).div_euclid(2);
                self.open_choice(variable, (middle + 1, max), self.steps);
                self.is_spent = self.domains.narrow(variable, min, middle).is_err();
            }
        }
    }

    #[cold]
    fn end_trial(&mut self, floor: usize, patience: u64) {
        self.choices.truncate(floor + 1);
        self.retreat();
        self.trial = Trial::None;
        self.patience = patience.max(MIN_PATIENCE);
        self.use_permutations(false);
    }

    /// The agenda must be empty.
    fn use_permutations(&mut self, is_trial: bool) {
        for &constraint in
            self.task.permutations.iter().filter(|_| self.task.selection != Selection::Leftmost)
        {
            self.agenda.is_busy[constraint as usize] = !is_trial;
            self.agenda.add(constraint);
        }
    }
}
