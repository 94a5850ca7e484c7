//! A naive Prolog: a list of goals, a stack of choices, and a copy of each clause that it tries.
//!
//! It indexes nothing and compiles nothing. It gives up on a query that takes too long, or whose
//! outcome Prolog leaves open: cyclic terms, the order of two variables, of two goals woken at
//! once or of two errors in one expression, and copies of constrained variables.

use super::term::{Term, atom, compound, list};
use std::collections::HashMap;
use std::rc::Rc;

const MAX_STEPS: usize = 2500;
const MAX_NODES: usize = 1200;

const PRELUDE: &[&str] = &[
    "once(G) :- call(G), !",
    "ignore(G) :- (call(G) -> true ; true)",
    "\\+(G) :- (call(G) -> fail ; true)",
    "forall(C, A) :- \\+((call(C), \\+(A)))",
    "X \\= Y :- \\+(X = Y)",
    "member(X, [X|_])",
    "member(X, [_|T]) :- member(X, T)",
    "between(L, H, X) :- L =< H, (X = L ; M is L + 1, between(M, H, X))",
    "retractall(H) :- (retract((H :- _)), fail ; true)",
    "findall(T, G, L) :- open_bag(B), (call(G), add_to_bag(B, T), fail ; close_bag(B, L))",
];

pub enum Stop {
    Throw(Term),
    GiveUp,
}

pub type Outcome<Value = bool> = Result<Value, Stop>;

pub fn error<Value>(name: &str, arguments: impl Into<Vec<Term>>) -> Outcome<Value> {
    Err(Stop::Throw(compound("error", [compound(name, arguments), atom("context")])))
}

pub fn give_up_if(condition: bool) -> Outcome<()> {
    if condition { Err(Stop::GiveUp) } else { Ok(()) }
}

#[derive(Clone)]
enum Task {
    /// A goal, and the height of the choices that its cut leaves.
    Goal(Term, usize),
    /// A unification that opens a body, which may count as part of the head.
    Leading(Term),
    /// Unifies a head and a body with the clause, and erases it if asked.
    Inspect(Term, usize, bool),
    Resolve(Term, usize, usize),
    Disable(usize),
    /// The end of a `catch/3`: it is active while this is among the tasks.
    Catch(Term, Term, usize, Rc<State>),
    ExitCleanup(usize),
}

#[derive(Clone, Default)]
struct Tasks(Option<Rc<(Task, Tasks)>>);

/// All that backtracking restores.
#[derive(Clone, Default)]
pub struct State {
    trail: usize,
    pub frozen: Vec<(Term, Term)>,
    pub different: Vec<(Term, Term)>,
    /// The variables that `put_attr/3` has given a value, with that value.
    pub attributes: Vec<(Term, Term)>,
    pub backtrackable: Option<Term>,
    /// How many of the solver's `stored_frozen` are among `frozen`, or have woken.
    stored: usize,
}

#[derive(Clone)]
pub enum Undo {
    Binding(usize),
    Argument(Term, usize, Term),
}

#[derive(Clone)]
enum Choice {
    Resume(Tasks, State),
    Cleanup(Term),
    Disabled,
}

/// The values of the flag `occurs_check`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Occurs {
    #[default]
    False,
    True,
    Error,
}

#[derive(Clone, Default)]
pub struct Solver {
    occurs: Occurs,
    /// How many unifications the occurs check has refused.
    pub cycles: usize,
    tasks: Tasks,
    choices: Vec<Choice>,
    /// Every clause there has been, as `Head :- Body`, and the numbers of the present ones in order.
    clauses: Vec<Term>,
    present: Vec<usize>,
    pub state: State,
    pub bindings: Vec<Option<Term>>,
    pub trail: Vec<Undo>,
    pub bags: Vec<Vec<Term>>,
    pub global: Option<Term>,
    /// The frozen variables that `nb_setarg/3` has copied, which backtracking does not take away.
    pub stored_frozen: Vec<(Term, Term)>,
    pub output: String,
}

fn rule(clause: Term) -> Term {
    if clause.parts().0 == ":-" { clause } else { compound(":-", [clause, atom("true")]) }
}

/// A body in which each goal asks for its terms to be made anew whenever it is reached.
fn with_new_terms(body: &Term) -> Term {
    match body.parts() {
        (name @ ("," | ";" | "->" | "*->" | "\\+"), parts) => {
            compound(name, parts.iter().map(with_new_terms).collect::<Vec<_>>())
        }
        _ => compound("anew", [body.clone()]),
    }
}

/// A copy of the term as it is written, which shares the values of its variables.
fn made_anew(term: &Term) -> Term {
    match term {
        Term::Compound(name, parts) => {
            compound(name, parts.borrow().iter().map(made_anew).collect::<Vec<_>>())
        }
        _ => term.clone(),
    }
}

impl Solver {
    pub fn new(clauses: &[Term], occurs: Occurs) -> Solver {
        let prelude = PRELUDE.iter().map(|text| Term::read(text));
        let clauses: Vec<Term> = prelude.chain(clauses.iter().cloned()).map(rule).collect();
        Solver { present: (0..clauses.len()).collect(), clauses, occurs, ..Solver::default() }
    }

    /// What the goal prints up to its first answer. If the solver gives up, nothing has changed.
    pub fn run(&mut self, goal: &Term) -> Option<String> {
        let mut next = self.clone();
        let goal = next.copy(goal).ok()?;
        next.push(Task::Goal(goal, 0));
        for _ in 0..MAX_STEPS {
            let Some(first) = next.tasks.0.take() else {
                next.choices.clear();
                let output = std::mem::take(&mut next.output);
                *self = next;
                return Some(output);
            };
            next.tasks = first.1.clone();
            match next.step(first.0.clone()).and_then(|held| Ok(held && next.wake()?)) {
                Ok(true) => {}
                Ok(false) => next.backtrack()?,
                Err(Stop::Throw(ball)) => next.throw(&ball).ok()?,
                Err(Stop::GiveUp) => return None,
            }
        }
        None
    }

    pub fn resolve(&self, term: &Term) -> Term {
        match term {
            Term::Variable(number) if let Some(value) = &self.bindings[*number] => {
                self.resolve(value)
            }
            _ => term.clone(),
        }
    }

    /// The term with its bindings filled in, and each unbound variable replaced.
    pub fn map(&self, term: &Term, replace: &mut dyn FnMut(&Term) -> Term) -> Outcome<Term> {
        fn walk(
            solver: &Solver,
            term: &Term,
            replace: &mut dyn FnMut(&Term) -> Term,
            nodes: &mut usize,
        ) -> Outcome<Term> {
            *nodes += 1;
            give_up_if(*nodes > MAX_NODES)?;
            Ok(match solver.resolve(term) {
                variable @ (Term::Named(_) | Term::Variable(_)) => replace(&variable),
                Term::Compound(name, arguments) => {
                    let arguments = arguments.borrow();
                    let copies = arguments.iter().map(|part| walk(solver, part, replace, nodes));
                    Term::Compound(name, Rc::new(copies.collect::<Outcome<Vec<_>>>()?.into()))
                }
                atomic => atomic,
            })
        }
        walk(self, term, replace, &mut 0)
    }

    pub fn variables(&self, term: &Term) -> Outcome<Vec<Term>> {
        let mut found = Vec::new();
        self.map(term, &mut |variable| {
            found.push(variable.clone());
            variable.clone()
        })?;
        Ok(found)
    }

    /// A copy with fresh, unconstrained variables.
    pub fn copy(&mut self, term: &Term) -> Outcome<Term> {
        let mut count = self.bindings.len();
        let mut names = HashMap::new();
        let copy = self.map(term, &mut |variable| {
            let name = variable.to_string();
            let name = if name == "_" { count.to_string() } else { name };
            Term::Variable(*names.entry(name).or_insert_with(|| {
                count += 1;
                count - 1
            }))
        });
        self.bindings.resize(count, None);
        copy
    }

    pub fn copy_unconstrained(&mut self, term: &Term) -> Outcome<Term> {
        let State { frozen, different, attributes, .. } = self.state.clone();
        let mut watched: Vec<Term> = frozen.into_iter().chain(attributes).map(|it| it.0).collect();
        watched.extend(different.into_iter().flat_map(<[Term; 2]>::from));
        let watched = self.variables(&list(watched, atom("[]")))?;
        give_up_if(self.variables(term)?.iter().any(|variable| watched.contains(variable)))?;
        self.copy(term)
    }

    pub fn unify(&mut self, left: &Term, right: &Term) -> Outcome {
        let cycles = self.cycles;
        let unifies = self.unify_parts(left, right)?;
        if self.cycles == cycles || self.occurs == Occurs::True {
            return Ok(unifies && self.cycles == cycles);
        }
        // Whether a cycle or a mismatch is found first is open.
        give_up_if(!unifies || self.is_in_head() || !self.state.different.is_empty())?;
        error("occurs_check", [atom("variable"), atom("term")])
    }

    fn is_in_head(&self) -> bool {
        matches!(self.tasks.0.as_deref(), Some((Task::Leading(_), _)))
    }

    fn unify_parts(&mut self, left: &Term, right: &Term) -> Outcome {
        match (self.resolve(left), self.resolve(right)) {
            (Term::Variable(left), Term::Variable(right)) if left == right => Ok(true),
            (Term::Variable(number), value) | (value, Term::Variable(number)) => {
                let occurs = self.variables(&value)?.contains(&Term::Variable(number));
                give_up_if(occurs && self.occurs == Occurs::False)?;
                self.cycles += usize::from(occurs);
                // Going on with a stand-in shows whether the terms differ elsewhere too.
                self.bindings[number] = Some(if occurs { atom("cycle") } else { value });
                self.trail.push(Undo::Binding(number));
                Ok(true)
            }
            (Term::Compound(name, left), Term::Compound(other, right)) => {
                let mut same = name == other && left.borrow().len() == right.borrow().len();
                for (left, right) in left.borrow().iter().zip(right.borrow().iter()) {
                    same = same && self.unify_parts(left, right)?;
                }
                Ok(same)
            }
            (Term::Float(left), Term::Float(right)) => Ok(left.to_bits() == right.to_bits()),
            (left, right) => Ok(left == right),
        }
    }

    /// Checks every constraint, and schedules the goal whose variable is now bound.
    fn wake(&mut self) -> Outcome {
        let mut holds = true;
        for (left, right) in self.state.different.clone() {
            let before = self.saved();
            holds &= !self.unify(&left, &right)? || self.trail.len() > before.trail;
            self.restore(before);
        }
        let stored = self.stored_frozen[self.state.stored..].iter().cloned();
        self.state.frozen.extend(stored);
        self.state.stored = self.stored_frozen.len();
        let waits = |entry: &(Term, Term)| matches!(self.resolve(&entry.0), Term::Variable(_));
        let (waiting, mut woken): (Vec<_>, Vec<_>) =
            self.state.frozen.iter().cloned().partition(waits);
        let (unbound, bound): (Vec<_>, Vec<_>) =
            self.state.attributes.iter().cloned().partition(waits);
        // When two variables with attributes meet, which of them is bound to the other is open.
        let others = self.state.different.iter().flat_map(|pair| [pair.0.clone(), pair.1.clone()]);
        let others = others.chain(waiting.iter().chain(&unbound).map(|entry| entry.0.clone()));
        if !unbound.is_empty() {
            let all = self.variables(&list(others.collect(), atom("[]")))?;
            let count = |variable: &Term| all.iter().filter(|&it| it == variable).count();
            give_up_if(unbound.iter().any(|entry| count(&self.resolve(&entry.0)) > 1))?;
        }
        for (variable, attribute) in bound {
            woken.push((variable.clone(), compound("attr_unify_hook", [attribute, variable])));
        }
        self.state.frozen = waiting;
        self.state.attributes = unbound;
        if let Some((_, goal)) = woken.first() {
            give_up_if(woken.len() > 1 || !holds || self.is_in_head())?;
            self.call(goal.clone());
        }
        Ok(holds)
    }

    fn saved(&self) -> State {
        State { trail: self.trail.len(), ..self.state.clone() }
    }

    fn restore(&mut self, state: State) {
        for undo in self.trail.drain(state.trail..).rev() {
            match undo {
                Undo::Binding(number) => self.bindings[number] = None,
                Undo::Argument(term, index, old) => drop(term.replace(index, old)),
            }
        }
        self.state = state;
    }

    fn push(&mut self, task: Task) {
        self.tasks = Tasks(Some(Rc::new((task, self.tasks.clone()))));
    }

    pub fn call(&mut self, goal: Term) {
        self.push(Task::Goal(compound("call", [goal]), 0));
    }

    fn alternative(&mut self, task: Task) {
        let tasks = Tasks(Some(Rc::new((task, self.tasks.clone()))));
        self.choices.push(Choice::Resume(tasks, self.saved()));
    }

    fn backtrack(&mut self) -> Option<()> {
        while !matches!(self.choices.last()?, Choice::Resume(..)) {
            self.cut(self.choices.len() - 1);
        }
        let Choice::Resume(tasks, state) = self.choices.pop()? else { return None };
        self.tasks = tasks;
        self.restore(state);
        Some(())
    }

    /// A clean-up handler only ever prints a constant, so it needs no solving.
    fn cut(&mut self, height: usize) {
        for choice in self.choices.drain(height.min(self.choices.len())..).rev() {
            if let Choice::Cleanup(handler) = choice {
                self.output += &format!("{}\n", handler.parts().1[0]);
            }
        }
    }

    fn throw(&mut self, ball: &Term) -> Outcome<()> {
        let ball = self.copy_unconstrained(ball)?;
        loop {
            let first = self.tasks.0.take().ok_or(Stop::GiveUp)?;
            self.tasks = first.1.clone();
            let Task::Catch(catcher, recovery, height, state) = &first.0 else { continue };
            // Which variable and term the error names is open, so only the driver may catch it.
            let formal = |term: &Term| term.parts().1.first().map(|part| part.parts().0.to_owned());
            let is_cycle = formal(&ball).as_deref() == Some("occurs_check");
            give_up_if(is_cycle && formal(catcher) != formal(&ball))?;
            self.cut(*height);
            self.restore(State::clone(state));
            let ball = self.copy(&ball)?;
            if self.unify(catcher, &ball)? {
                let waiting = |state: &State| state.frozen.len() + state.attributes.len();
                let before = waiting(&self.state);
                give_up_if(!self.wake()? || waiting(&self.state) < before)?;
                self.call(recovery.clone());
                return Ok(());
            }
        }
    }

    /// Leaves a choice for each present clause of the goal's predicate, and fails into the first.
    fn each_clause(&mut self, goal: &Term, task: impl Fn(usize) -> Task) -> Outcome {
        let wanted = self.resolve(goal).predicate();
        for number in self.present.clone().into_iter().rev() {
            if self.clauses[number].predicate() == wanted {
                self.alternative(task(number));
            }
        }
        Ok(false)
    }

    fn step(&mut self, task: Task) -> Outcome {
        match task {
            Task::Goal(goal, barrier) => return self.goal(self.resolve(&goal), barrier),
            Task::Leading(goal) => return self.goal(goal, 0),
            Task::Inspect(wanted, number, erases) => {
                let clause = self.copy(&self.clauses[number].clone())?;
                let unifies = self.unify(&wanted, &clause)?;
                if unifies && erases {
                    // Systems differ on whether a constraint is checked before the erasure.
                    let State { frozen, different, attributes, .. } = &self.state;
                    give_up_if(frozen.len() + different.len() + attributes.len() > 0)?;
                    self.present.retain(|&other| other != number);
                }
                return Ok(unifies);
            }
            Task::Resolve(goal, number, barrier) => {
                let clause = self.copy(&self.clauses[number].clone())?.parts().1;
                let mut goals = clause[1].conjuncts();
                let leading = goals.iter().take_while(|goal| goal.parts().0 == "=").count();
                for goal in goals.drain(leading..).rev() {
                    self.push(Task::Goal(with_new_terms(&goal), barrier));
                }
                goals.into_iter().rev().for_each(|goal| self.push(Task::Leading(goal)));
                return self.unify(&goal, &clause[0]);
            }
            Task::Disable(index) => self.choices[index] = Choice::Disabled,
            Task::ExitCleanup(index) if self.choices.len() == index + 1 => self.cut(index),
            Task::Catch(..) | Task::ExitCleanup(_) => {}
        }
        Ok(true)
    }

    fn goal(&mut self, goal: Term, barrier: usize) -> Outcome {
        let (name, arguments) = goal.parts();
        if name == "anew" {
            return self.goal(self.resolve(&made_anew(&arguments[0])), barrier);
        }
        let arguments: Vec<Term> = arguments.iter().map(|part| self.resolve(part)).collect();
        let height = self.choices.len();
        match (name, &arguments[..]) {
            ("!", []) => self.cut(barrier),
            (",", [first, second]) => {
                self.push(Task::Goal(second.clone(), barrier));
                self.push(Task::Goal(first.clone(), barrier));
            }
            ("->" | "*->", [_, _]) => {
                return self.goal(compound(";", [goal, atom("fail")]), barrier);
            }
            (";", [either, or]) => {
                self.alternative(Task::Goal(or.clone(), barrier));
                match either.parts() {
                    (arrow @ ("->" | "*->"), parts) => {
                        self.push(Task::Goal(parts[1].clone(), barrier));
                        self.push(if arrow == "->" {
                            Task::Goal(atom("!"), height)
                        } else {
                            Task::Disable(height)
                        });
                        self.push(Task::Goal(parts[0].clone(), height + 1));
                    }
                    _ => self.push(Task::Goal(either.clone(), barrier)),
                }
            }
            ("call", [closure, more @ ..]) => {
                let (name, first) = closure.parts();
                give_up_if(name.is_empty())?;
                self.push(Task::Goal(compound(name, [&first, more].concat()), height));
            }
            ("catch", [goal, catcher, recovery]) => {
                self.push(Task::Catch(
                    catcher.clone(),
                    recovery.clone(),
                    height,
                    self.saved().into(),
                ));
                self.call(goal.clone());
            }
            ("call_cleanup", [goal, handler]) => {
                self.choices.push(Choice::Cleanup(handler.clone()));
                self.push(Task::ExitCleanup(height));
                self.call(goal.clone());
            }
            ("asserta" | "assertz", [clause]) => {
                let clause = rule(self.copy(clause)?);
                let position = if name == "asserta" { 0 } else { self.present.len() };
                self.present.insert(position, self.clauses.len());
                self.clauses.push(clause);
            }
            ("clause", [head, _]) => {
                let wanted = compound(":-", arguments.clone());
                return self
                    .each_clause(head, |number| Task::Inspect(wanted.clone(), number, false));
            }
            ("retract", [clause]) => {
                let wanted = rule(clause.clone());
                let head = &wanted.parts().1[0];
                return self
                    .each_clause(head, |number| Task::Inspect(wanted.clone(), number, true));
            }
            _ => {
                return match self.builtin(name, &arguments)? {
                    Some(holds) => Ok(holds),
                    None => self
                        .each_clause(&goal, |number| Task::Resolve(goal.clone(), number, height)),
                };
            }
        }
        Ok(true)
    }
}
