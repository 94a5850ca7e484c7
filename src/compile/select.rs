//! Clause selection: a tree of probes, with a choice point only where they leave a choice.
//!
//! A node holds the clauses still possible and what is known of the call. It probes whatever
//! tells most: a key that separates the clauses, then the first clause's guards and repeated
//! variables, then whether its one output is unbound, which makes its cut certain. With nothing
//! left to ask it tries the first clause and makes a node of the rest. Likely nodes are compiled
//! first, and once a budget is spent the others only try their clauses in turn.

use super::assemble::Assembler;
use super::emit::{self, Entry};
use super::form::{Lowered, Step};
use super::knowledge::{Finding, Knowledge, Path, Question, Side, Standing};
use super::{
    Batch, Cases, Conditions, Declined, Instruction, Jump, MAX_REGISTER_ARITY, Orders, REGISTERS,
    Register, SCRATCH, Types,
};
use crate::term::{Cell, Functor, Map, Tag};
use std::collections::VecDeque;

/// How many instructions the copies of a clause for particular nodes may take in all.
const MAX_SPECIALISED: usize = 80;

struct Node {
    label: Jump,
    candidates: Vec<usize>,
    knowledge: Knowledge,
    /// Whether the node is the alternative of a choice point that keeps this many registers.
    retried: Option<usize>,
}

struct Selector<'job> {
    assembler: &'job mut Assembler,
    clauses: &'job [Lowered],
    /// Which arguments are likely to be bound.
    bound: &'job [bool],
    conditions: Conditions,
    pending: VecDeque<Node>,
    /// How many more probes it may emit, and how many more clauses it may weigh for them.
    budget: usize,
    work: usize,
    specialised: Vec<usize>,
    general: Map<(usize, bool), Jump>,
}

type Standings<'job> = Vec<(usize, Standing<'job>)>;

pub fn select(
    assembler: &mut Assembler,
    clauses: &[Lowered],
    bound: &[bool],
    conditions: Conditions,
) -> Result<(), Declined> {
    let label = assembler.label()?;
    let (candidates, knowledge) = ((0..clauses.len()).collect(), Knowledge::new(bound.len()));
    let mut selector = Selector {
        assembler,
        clauses,
        bound,
        conditions,
        pending: VecDeque::from([Node { label, candidates, knowledge, retried: None }]),
        budget: 50 + 6 * clauses.len(),
        work: 1000 + 20 * clauses.len(),
        specialised: vec![0; clauses.len()],
        general: Map::default(),
    };
    while let Some(node) = selector.pending.pop_front() {
        selector.assembler.place(node.label);
        let mut next = selector.node(&node.candidates, node.knowledge, node.retried)?;
        while let Some((candidates, knowledge)) = next {
            next = selector.node(&candidates, knowledge, None)?;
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
        while let Some((&index, rest)) = candidates.split_first().filter(|_| standings.len() < most)
        {
            (candidates, self.work) = (rest, self.work.saturating_sub(1));
            if let Some(standing) = knowledge.standing(&self.clauses[index], self.conditions) {
                let certain = standing.certain;
                standings.push((index, standing));
                if certain {
                    candidates = &[];
                }
            }
        }
        (standings, candidates)
    }

    /// Compiles one node, and returns the one that its probe falls through to.
    fn node(
        &mut self,
        candidates: &[usize],
        mut knowledge: Knowledge,
        retried: Option<usize>,
    ) -> Result<Option<(Vec<usize>, Knowledge)>, Declined> {
        let affordable =
            self.budget > 0 && self.work > 0 && knowledge.loaded.len() < MAX_REGISTER_ARITY;
        // To try the clauses in turn, it is enough to know that there is a second.
        let (standings, rest) =
            self.standings(candidates, &knowledge, if affordable { usize::MAX } else { 2 });
        let candidates: Vec<usize> =
            standings.iter().map(|entry| entry.0).chain(rest.iter().copied()).collect();
        let question = (affordable && candidates.len() > 1)
            .then(|| self.question(&standings, &knowledge))
            .flatten()
            .or_else(|| wanted_integer(&standings).filter(|_| affordable));
        let chooses = question.is_none() && candidates.len() > 1;
        if retried.is_some() && !chooses {
            self.assembler.push(Instruction::Trust);
        }
        if let Some(question) = question {
            self.budget -= 1;
            let found = self.probe(question, &standings, &mut knowledge)?;
            return Ok(found.map(|finding| (candidates, knowledge.with(finding))));
        }
        let Some((&first, rest)) = candidates.split_first() else {
            self.assembler.push(Instruction::Fail);
            return Ok(None);
        };
        if chooses {
            let (alternative, count) = (self.assembler.label()?, knowledge.loaded.len());
            let (candidates, knowledge) = (rest.to_vec(), knowledge.clone());
            self.pending.push_front(Node {
                label: alternative,
                candidates,
                knowledge,
                retried: Some(count),
            });
            // A clause that ends in `fail` is a negation, or a loop that goes through all answers.
            let denies = self.clauses[first].body.last() == Some(&Step::Fail);
            self.assembler.denials.extend(denies.then_some(alternative));
            self.assembler.push(match retried {
                Some(_) => Instruction::Retry { alternative },
                None => Instruction::Try { count: count as u8, alternative },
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
        let (clause, entry) = (&self.clauses[index], Entry::Selected { own_choice });
        if self.specialised[index] < MAX_SPECIALISED {
            let start = self.assembler.instructions.len();
            emit::clause(self.assembler, clause, knowledge, entry, self.conditions)?;
            self.specialised[index] += self.assembler.instructions.len() - start;
            return Ok(());
        }
        if let Some(&label) = self.general.get(&(index, own_choice)) {
            self.assembler.push(Instruction::Jump(label));
            return Ok(());
        }
        let label = self.assembler.label()?;
        self.general.insert((index, own_choice), label);
        self.assembler.place(label);
        emit::clause(
            self.assembler,
            clause,
            &Knowledge::new(self.bound.len()),
            entry,
            self.conditions,
        )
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
                        let shared =
                            standings.iter().all(|entry| key_at(&entry.1, place) == Some(key));
                        !shared || likely(place) && key.is(Tag::Header)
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
        separating(&likely)
            .or_else(|| wanted_integer(standings))
            .or_else(|| first.guard.filter(open))
            .or_else(|| first.head.iter().copied().find(open))
            .or_else(plain_output)
            .or_else(|| separating(&|place| !indexed && unprobed(place)))
            .or_else(output)
    }

    /// The label of a node to compile later; failure if it has no clause.
    fn defer(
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
        let node = Node { label, candidates, knowledge, retried: None };
        if likely {
            self.pending.push_front(node)
        } else {
            self.pending.push_back(node)
        }
        Ok(label)
    }

    /// The register of a place, after unpacking its parent if need be.
    fn load(&mut self, place: Path, knowledge: &mut Knowledge) -> Result<Register, Declined> {
        if let (None, Some(parent)) = (knowledge.register(place), place.parent()) {
            let from = self.load(parent, knowledge)?;
            let functor = Functor(knowledge.key(parent).ok_or(Declined)?);
            let mut to = Batch::default();
            for child in (0..functor.arity()).filter_map(|index| parent.child(index)) {
                to.push(Some(knowledge.loaded.len()).filter(|&to| to < REGISTERS).ok_or(Declined)?
                    as Register);
                knowledge.loaded.push(child);
            }
            self.assembler.push(Instruction::Unpack {
                from,
                first: u8::from(functor != Functor::LIST),
                to,
            });
        }
        knowledge.register(place).ok_or(Declined)
    }

    /// Emits a probe and defers its jumps. Returns what is known when it falls through, if it can.
    fn probe(
        &mut self,
        question: Question,
        standings: &Standings,
        knowledge: &mut Knowledge,
    ) -> Result<Option<[Finding; 1]>, Declined> {
        let (Question::Shape(place, _)
        | Question::Type(place, _)
        | Question::Same(place, _)
        | Question::Compare(place, ..)) = question;
        let on = self.load(place, knowledge)?;
        let right = match question {
            Question::Same(_, right) | Question::Compare(_, Side::Path(right), _) => {
                self.load(right, knowledge)?
            }
            _ => SCRATCH,
        };
        let is_input = self.bound[place.root()];
        let may_be_unbound = knowledge.types(place).meets(Types::VARIABLE);
        let mut branch = |findings: &[Finding], likely: bool| {
            // Leaving out the clauses with another key keeps a large switch from weighing them all.
            let fits = |entry: &&(usize, Standing)| match (findings, key_at(&entry.1, place)) {
                ([Finding::Key(_, key)], Some(own)) => own == *key,
                ([Finding::NotKey(..), ..], Some(own)) => {
                    !findings.contains(&Finding::NotKey(place, own))
                }
                _ => true,
            };
            let candidates: Vec<usize> =
                standings.iter().filter(fits).map(|entry| entry.0).collect();
            self.defer(&candidates, knowledge.with(findings.iter().copied()), likely)
        };
        let mut unbound = Jump::FAIL;
        if may_be_unbound
            && matches!(question, Question::Shape(..) | Question::Type(..))
            && !matches!(question, Question::Type(_, Types::VARIABLE | Types::PLAIN_VARIABLE))
        {
            unbound = branch(&[Finding::Type(place, Types::VARIABLE)], false)?;
        }
        let (instruction, found) = match question {
            Question::Type(_, accept) => {
                // Unless the question is about variables, they have taken their own jump.
                let asked = if accept.meets(Types::BOUND) { Types::BOUND } else { Types(!0) };
                let (accept, rest) =
                    (Types(accept.0 & asked.0), Types(accept.negated().0 & asked.0));
                let otherwise = if rest.0 == 0 {
                    Jump::FAIL
                } else {
                    branch(&[Finding::Type(place, rest)], is_input)?
                };
                (
                    Instruction::Type { on, accept, otherwise, unbound },
                    Some(Finding::Type(place, accept)),
                )
            }
            Question::Same(_, other) => {
                let unknown = branch(&[Finding::Unsure(place, Side::Path(other))], true)?;
                let different = branch(&[Finding::Same(place, other, false)], true)?;
                (
                    Instruction::Same { left: on, right, different, unknown },
                    Some(Finding::Same(place, other, true)),
                )
            }
            Question::Compare(_, side, accept) => {
                let outcome = |orders: Orders| {
                    Finding::Order(place, side, Orders(orders.0 & Orders::ORDERED.0))
                };
                let unknown = branch(&[Finding::Unsure(place, side)], false)?;
                let otherwise = branch(&[outcome(accept.negated())], true)?;
                let instruction = match side {
                    Side::Path(_) => {
                        Instruction::Compare { left: on, right, accept, otherwise, unknown }
                    }
                    Side::Constant(right) => {
                        Instruction::CompareConstant { left: on, accept, otherwise, unknown, right }
                    }
                };
                (instruction, Some(outcome(accept)))
            }
            Question::Shape(..) => {
                let mut keys: Vec<Cell> = Vec::new();
                for key in standings.iter().filter_map(|entry| key_at(&entry.1, place)) {
                    if !keys.contains(&key) {
                        keys.push(key);
                    }
                }
                let lists = [Functor::LIST.0, Cell::NIL];
                let is_list = keys.iter().all(|key| lists.contains(key));
                if is_list {
                    keys = lists.to_vec();
                } else if keys.len() == 2 && keys.iter().any(|key| key.is(Tag::Header)) {
                    // Two tests in a row beat a table; recursion is usually on the compound.
                    keys.sort_by_key(|key| !key.is(Tag::Header));
                    keys.truncate(1);
                }
                let absent: Vec<Finding> =
                    keys.iter().map(|&key| Finding::NotKey(place, key)).collect();
                let other = branch(&absent, true)?;
                let mut case = |key: Cell| branch(&[Finding::Key(place, key)], true);
                let found = Some(Finding::Key(place, keys[0]));
                match keys[..] {
                    [key] => (Instruction::SwitchKey { on, unbound, other, key }, found),
                    _ if is_list => {
                        let nil = case(Cell::NIL)?;
                        (
                            Instruction::SwitchList {
                                on,
                                head: SCRATCH,
                                tail: SCRATCH,
                                unbound,
                                nil,
                                other,
                            },
                            found,
                        )
                    }
                    _ => {
                        let cases: Result<Vec<_>, _> =
                            keys.iter().map(|&key| Ok((key, case(key)?))).collect();
                        (
                            Instruction::Switch {
                                on,
                                unbound,
                                cases: Box::new(Cases::new(&cases?, other)),
                            },
                            None,
                        )
                    }
                }
            }
        };
        self.assembler.push(instruction);
        Ok(found.map(|finding| [finding]))
    }
}

/// The key that a clause still asks of a place.
fn key_at(standing: &Standing, place: Path) -> Option<Cell> {
    standing.head.iter().find_map(|question| match question {
        Question::Shape(at, pattern) if *at == place => pattern.key(),
        _ => None,
    })
}

fn wanted_integer<'job>(standings: &Standings<'job>) -> Option<Question<'job>> {
    standings.iter().find_map(|entry| Some(Question::Type(entry.1.wanted_integer?, Types::INTEGER)))
}
