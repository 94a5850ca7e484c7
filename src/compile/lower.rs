//! From a clause term to the intermediate form.
//!
//! Control constructs become branches, ISO tests and arithmetic become inline steps, and all else
//! is a call. Unifications that open the body join the head, where indexing can see them.

use super::form::{Lowered, Pattern, Sequence, Step, Test, Value, Variable};
use super::{
    Declined, HEAP_MARGIN, Literal, MAX_REGISTER_ARITY, Operator, Orders, StackMark, Types, Unit,
};
use crate::term::{Atom, Attributes, BitSet, Cell, Flattener, Functor, Map, Tag};

const MAX_DEPTH: usize = 100;
/// No node makes the machine build more than four cells.
const MAX_NODES: usize = HEAP_MARGIN / 4;
/// A ground term with more nodes than this is copied rather than built by instructions.
const MAX_SPELLED: usize = 40;

/// The functions of one argument that have a fast path.
const INLINE_FUNCTIONS: [Atom; 4] = [Atom::MINUS, Atom::ABS, Atom::SQRT, Atom::FLOAT];

/// Whether the rest of a clause must see, after this goal, a changed mode of the machine.
fn switches_mode(name: &str, arity: usize) -> bool {
    matches!(
        (name, arity),
        ("trace", 0..=2)
            | ("notrace" | "debug" | "nodebug", 0)
            | ("spy", 1)
            | ("set_prolog_flag", 2)
    )
}

/// Whether the arguments of this functor are goals of the same body.
pub fn is_control(functor: Functor) -> bool {
    matches!(functor, Functor::AND | Functor::OR | Functor::BAR | Functor::IF | Functor::SOFT_IF)
}

/// `bound` tells which arguments are likely to be bound.
pub fn clause(
    unit: &mut Unit,
    term: Cell,
    index: usize,
    bound: &[bool],
) -> Result<Lowered, Declined> {
    let (mut general, wanted) = lowered(unit, term, index, bound, BitSet::default())?;
    if wanted.iter().next().is_some() {
        let special = lowered(unit, term, index, bound, wanted.clone())?.0;
        general.on_integers = Some(Box::new((wanted, special)));
    }
    Ok(general)
}

/// Lowers the clause for when some variables of its head are `integers`. Also returns those that
/// its constraints would like to be.
fn lowered(
    unit: &mut Unit,
    term: Cell,
    index: usize,
    bound: &[bool],
    integers: BitSet,
) -> Result<(Lowered, BitSet), Declined> {
    let single_sided = unit.heap.unpack(term, Atom::MATCH_ARROW);
    let [head, body] = single_sided.or(unit.heap.unpack(term, Atom::NECK)).ok_or(Declined)?;
    let numbers: Map<Cell, Variable> = unit.heap.variables(term).into_iter().zip(0..).collect();
    let barrier = numbers.len();
    let sequence = Sequence::new(barrier + 1);
    let mut lowering = Lowering {
        unit,
        numbers,
        sequence,
        nodes: 0,
        depth: 0,
        stack: StackMark::here(),
        goals: 0,
        pinned: None,
        integers,
        given: BitSet::default(),
        wanted: BitSet::default(),
    };
    let head = match single_sided {
        Some(_) => lowering.matching_head(head, body)?,
        None => lowering.arguments(head)?,
    };
    let mut head: Vec<_> = head.into_iter().enumerate().collect();
    if head.len() > MAX_REGISTER_ARITY {
        return Err(Declined);
    }
    let mut goals = lowering.conjuncts(body)?.into_iter().peekable();
    while let Some(&goal) = goals.peek()
        && let Some(lifted) = lowering.lifted(goal, &head)?
    {
        head.push(lifted);
        lowering.goals += 1;
        goals.next();
    }
    for (argument, pattern) in &head {
        pattern.each_variable(&mut |variable| {
            lowering.sequence.seen.insert(variable);
            if bound.get(*argument) == Some(&true) {
                lowering.given.insert(variable);
            }
        });
    }
    goals.try_for_each(|goal| lowering.goal(goal, barrier))?;

    let Sequence { steps: body, variables, .. } = lowering.sequence;
    let guard = |steps: &[Step]| match steps {
        [Step::Goal(..), Step::Test(test)] => Some(test.clone()),
        _ => None,
    };
    let guards: Vec<Test> = body.chunks(2).map_while(guard).collect();
    let commits = body.get(2 * guards.len()) == Some(&Step::Cut(barrier));
    Ok((
        Lowered { index, head, guards, commits, body, barrier, variables, on_integers: None },
        lowering.wanted,
    ))
}

pub(super) struct Lowering<'unit, 'job> {
    pub unit: &'unit mut Unit<'job>,
    pub numbers: Map<Cell, Variable>,
    pub sequence: Sequence,
    /// The variables known to be integers here, those that the call is likely to bind, and those
    /// of the latter that a constraint would like to be integers.
    pub integers: BitSet,
    pub given: BitSet,
    pub wanted: BitSet,
    nodes: usize,
    depth: usize,
    stack: StackMark,
    pub goals: usize,
    /// The number of the goal that is being compiled in place, which all goals inside it share.
    pub pinned: Option<usize>,
}

impl Lowering<'_, '_> {
    /// Runs one level of the recursion, within the bounds.
    pub fn nested<Made>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<Made, Declined>,
    ) -> Result<Made, Declined> {
        self.nodes += 1;
        self.depth += 1;
        if self.nodes > MAX_NODES || self.depth > MAX_DEPTH {
            return Err(Declined);
        }
        self.stack.check()?;
        let made = work(self)?;
        self.depth -= 1;
        Ok(made)
    }

    pub fn pattern(&mut self, term: Cell) -> Result<Pattern, Declined> {
        self.nested(|this| {
            let term = this.unit.heap.resolve(term);
            let mut nodes = 0;
            let long_and_ground = |this: &Self, nodes: &mut usize| {
                let open = this.unit.heap.contains(term, |cell| {
                    *nodes += 1;
                    cell.is_variable()
                });
                !open && *nodes > MAX_SPELLED
            };
            Ok(match term.tag() {
                Tag::Variable | Tag::Attributed => Pattern::Variable(this.numbers[&term]),
                Tag::Integer | Tag::Atom => Pattern::Constant(term),
                Tag::List | Tag::Structure if !long_and_ground(this, &mut nodes) => {
                    Pattern::Compound(
                        this.unit.heap.functor(term).ok_or(Declined)?,
                        this.arguments(term)?,
                    )
                }
                _ => {
                    let cells =
                        Flattener::default().flatten(this.unit.heap, term, Attributes::Drop);
                    Pattern::Literal(Literal(cells))
                }
            })
        })
    }

    pub fn arguments(&mut self, term: Cell) -> Result<Vec<Pattern>, Declined> {
        let arguments = self.unit.heap.arguments(term).to_vec();
        arguments.into_iter().map(|argument| self.pattern(argument)).collect()
    }

    fn conjuncts(&mut self, body: Cell) -> Result<Vec<Cell>, Declined> {
        let mut goals = Vec::new();
        let mut pending = vec![body];
        while let Some(goal) = pending.pop() {
            self.nested(|_| Ok(()))?;
            match self.unit.heap.unpack(goal, Atom::COMMA) {
                Some([first, second]) => pending.extend([second, first]),
                None => goals.push(self.unit.heap.resolve(goal)),
            }
        }
        Ok(goals)
    }

    /// The head pattern for `Argument = Term`, when nothing else in the head constrains `Argument`.
    fn lifted(
        &mut self,
        goal: Cell,
        head: &[(usize, Pattern)],
    ) -> Result<Option<(usize, Pattern)>, Declined> {
        let Some([left, right]) = self.unit.heap.unpack(goal, Atom::EQUALS) else {
            return Ok(None);
        };
        let Some(&variable) = self.numbers.get(&left) else { return Ok(None) };
        let (written, earlier) = head.split_at(self.unit.arity);
        let argument = written.iter().position(|entry| entry.1 == Pattern::Variable(variable));
        let Some(argument) = argument.filter(|_| !right.is_variable()) else { return Ok(None) };
        let pattern = self.pattern(right)?;
        let occurrences: usize = head.iter().map(|entry| entry.1.occurrences(variable)).sum();
        let tied = |argument: usize| match written[argument].1 {
            Pattern::Variable(variable) => pattern.occurrences(variable) > 0,
            _ => true,
        };
        let free = occurrences == 1
            && !tied(argument)
            && earlier.iter().all(|entry| entry.0 != argument && !tied(entry.0));
        Ok(free.then_some((argument, pattern)))
    }

    pub fn body(&mut self, body: Cell, barrier: Variable) -> Result<(), Declined> {
        self.conjuncts(body)?.into_iter().try_for_each(|goal| self.goal(goal, barrier))
    }

    /// The steps that `work` makes, apart from those before them.
    pub fn apart(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), Declined>,
    ) -> Result<Vec<Step>, Declined> {
        let outer = std::mem::take(&mut self.sequence.steps);
        let integers = self.integers.clone();
        self.nested(work)?;
        self.integers = integers;
        Ok(std::mem::replace(&mut self.sequence.steps, outer))
    }

    pub fn goal(&mut self, goal: Cell, barrier: Variable) -> Result<(), Declined> {
        if let Some(arithmetic) = self.arithmetic(goal) {
            return self.relation(goal, arithmetic, barrier);
        }
        let heap = &self.unit.heap;
        let functor = heap.functor(goal).ok_or(Declined)?;
        let parts: Vec<Cell> =
            heap.arguments(goal).iter().map(|&part| heap.resolve(part)).collect();
        let (left, right) = match parts[..] {
            [left, right] if matches!(functor, Functor::OR | Functor::BAR) => (left, Some(right)),
            [_, _] if is_control(functor) => (goal, None),
            [inner] if functor == Functor::NOT && self.is_body(inner)? => {
                let [success, failure] = [Some(Cell::atom(Atom::FAIL)), Some(Cell::TRUE)];
                return self.branch(Some(inner), false, [success, failure], barrier, false);
            }
            _ => {
                let is_inlined = self.inline(goal, functor, barrier)?
                    || self.call_with_closure(goal, functor, barrier)?;
                return if is_inlined { Ok(()) } else { self.simple_goal(goal, functor, barrier) };
            }
        };
        let soft = heap.unpack(left, Atom::SOFT_ARROW);
        match heap.unpack(left, Atom::ARROW).or(soft) {
            Some([condition, then]) => {
                self.branch(Some(condition), soft.is_some(), [Some(then), right], barrier, true)
            }
            None => self.branch(None, false, [Some(left), right], barrier, true),
        }
    }

    /// Whether every goal inside the control constructs is callable already.
    pub fn is_body(&mut self, body: Cell) -> Result<bool, Declined> {
        let mut pending = vec![body];
        while let Some(goal) = pending.pop() {
            self.nested(|_| Ok(()))?;
            match self.unit.heap.functor(goal) {
                Some(functor) if is_control(functor) => {
                    pending.extend(self.unit.heap.arguments(goal))
                }
                Some(_) => {}
                None => return Ok(false),
            }
        }
        Ok(true)
    }

    /// A disjunction, with or without a condition. A missing branch fails; `written` tells
    /// whether the branches are goals of the source.
    fn branch(
        &mut self,
        condition: Option<Cell>,
        soft: bool,
        branches: [Option<Cell>; 2],
        barrier: Variable,
        written: bool,
    ) -> Result<(), Declined> {
        let branch = |this: &mut Self, index: usize| {
            let counted = this.goals;
            let steps =
                this.apart(|this| this.body(branches[index].unwrap_or(Atom::FAIL.into()), barrier));
            if !written || branches[index].is_none() {
                this.goals = counted;
            }
            steps
        };
        let before = self.sequence.seen.clone();
        let conditions = condition.map_or(Ok(vec![]), |condition| self.conjuncts(condition))?;
        let mut as_test = |goal: Cell| match self.arithmetic(goal) {
            Some(found) if found.provided.is_empty() && found.goals.len() == 1 => found.goals[0],
            _ => goal,
        };
        let tests: Vec<Cell> = conditions.iter().map(|&goal| as_test(goal)).collect();
        let is_last = |index: usize| index + 1 == conditions.len();
        let only_tests = !soft
            && condition.is_some()
            && tests.iter().enumerate().all(|(index, &goal)| self.is_test(goal, is_last(index)));
        let outer = self.sequence.temporary();
        let inner = self.sequence.temporary();
        let mut first = self.apart(|this| {
            if only_tests {
                return tests.iter().try_for_each(|&goal| this.test(goal));
            }
            if condition.is_some() {
                this.sequence.push(Step::Mark(inner));
                conditions.iter().try_for_each(|&goal| this.goal(goal, inner))?;
                this.sequence.push(if soft { Step::SoftCut(inner) } else { Step::Cut(outer) });
            }
            Ok(())
        })?;
        let then = branch(self, 0)?;
        self.sequence.seen = before;
        let otherwise = branch(self, 1)?;
        if only_tests {
            self.sequence.push(Step::If([first, then, otherwise]));
        } else {
            first.extend(then);
            self.sequence.push(Step::Mark(outer));
            let denies =
                branches[1].is_some() && (condition.is_some() || first.last() == Some(&Step::Fail));
            self.sequence.push(Step::Or([first, otherwise], denies));
        }
        Ok(())
    }

    /// The goal inside a negation, and whether there was one.
    fn without_negation(&self, goal: Cell) -> (Cell, bool) {
        self.unit
            .heap
            .unpack(goal, Atom::NOT_PROVABLE)
            .map_or((goal, false), |[inner]| (inner, true))
    }

    /// Whether the goal leaves nothing to undo when it or a later test fails.
    pub fn is_test(&self, goal: Cell, last: bool) -> bool {
        let (goal, negated) = self.without_negation(goal);
        self.unit.heap.functor(goal).is_some_and(|functor| {
            match (functor.name(), functor.arity()) {
                (Atom::EQUALS, 2) => last || negated,
                (Atom::NOT_UNIFIABLE, 2) => !negated,
                (name, 2) => Orders::of_values(name).or(Orders::of_terms(name)).is_some(),
                (name, 1) => Types::named(name, self.unit.iso).is_some(),
                _ => false,
            }
        })
    }

    pub fn announce(&mut self, functor: Functor) {
        self.sequence.push(Step::Goal(self.pinned.unwrap_or(self.goals), functor));
        self.goals += 1;
    }

    fn test(&mut self, goal: Cell) -> Result<(), Declined> {
        let (goal, negated) = self.without_negation(goal);
        let functor = self.unit.heap.functor(goal).ok_or(Declined)?;
        let name = functor.name();
        let parts = self.arguments(goal)?;
        let signed = |accept: Orders| if negated { accept.negated() } else { accept };
        self.announce(functor);
        if let (
            Atom::EQUALS,
            false,
            [Pattern::Variable(on), shape @ Pattern::Compound(functor, inner)],
        ) = (name, negated, &parts[..])
            && inner.iter().all(|part| self.is_new_here(part, &parts))
        {
            self.sequence.push(Step::Test(Test::Fits(*on, *functor)));
            self.sequence.unify(*on, shape);
            return Ok(());
        }
        let test = if let Some(accept) = Orders::of_values(name).map(signed) {
            match (self.expression(&parts[0]), self.expression(&parts[1])) {
                (left @ Value::Constant(_), Value::Variable(right)) => {
                    Test::Compare(accept.mirrored(), right, left)
                }
                (left, right) => Test::Compare(accept, self.held(left), right),
            }
        } else {
            let variables: Vec<Variable> =
                parts.iter().map(|part| self.sequence.variable(part)).collect();
            match (Types::named(name, self.unit.iso), Orders::of_terms(name)) {
                (Some(accept), _) => {
                    Test::Type(if negated { accept.negated() } else { accept }, variables[0])
                }
                (_, Some(accept)) => Test::Order(signed(accept), variables[0], variables[1]),
                _ if name == Atom::EQUALS && !negated => Test::Unifies(variables[0], variables[1]),
                _ => Test::Differs(variables[0], variables[1]),
            }
        };
        self.sequence.push(Step::Test(test));
        Ok(())
    }

    pub fn simple_goal(
        &mut self,
        goal: Cell,
        functor: Functor,
        barrier: Variable,
    ) -> Result<(), Declined> {
        let name = functor.name();
        let in_library = self.unit.module == Atom::SYSTEM;
        if functor != Functor::NOT && self.is_test(goal, false) {
            return self.test(goal);
        }
        if functor.arity() == 0 && matches!(name, Atom::CUT | Atom::TRUE | Atom::FAIL | Atom::FALSE)
        {
            self.goals += 1;
            match name {
                Atom::CUT => self.sequence.push(Step::Cut(barrier)),
                Atom::TRUE => {}
                _ => self.sequence.push(Step::Fail),
            }
            return Ok(());
        }
        let text = &*self.unit.linker.atoms().shared(name);
        if !in_library && switches_mode(text, functor.arity()) {
            return Err(Declined);
        }
        let parts = self.arguments(goal)?;
        self.announce(functor);
        let step = match (name, &parts[..]) {
            (Atom::EQUALS, [Pattern::Variable(on), other] | [other, Pattern::Variable(on)]) => {
                self.sequence.unify(*on, other);
                return Ok(());
            }
            (Atom::EQUALS, [left, right]) => {
                let on = self.sequence.variable(left);
                self.sequence.unify(on, right);
                return Ok(());
            }
            (Atom::IS, [result, expression]) => {
                return self.produce(result, &parts[1..], |this, to| this.evaluate(to, expression));
            }
            (Atom::ARG, [index, term, result]) => {
                let index = self.sequence.variable(index);
                let term = self.sequence.variable(term);
                return self.produce(result, &parts[..2], |_, to| Step::Argument {
                    to,
                    index,
                    term,
                });
            }
            (Atom::FUNCTOR, [term, Pattern::Variable(name), Pattern::Variable(arity)])
                if name != arity
                    && self.is_new(*name, &parts[..1])
                    && self.is_new(*arity, &parts[..1]) =>
            {
                Step::Principal { name: *name, arity: *arity, term: self.sequence.variable(term) }
            }
            (_, [choice]) if in_library && text == "$choice" => {
                return self.produce(choice, &[], |_, to| Step::Mark(to));
            }
            (_, [choice]) if in_library && text == "$cut" => {
                Step::Cut(self.sequence.variable(choice))
            }
            // Never a last call, so that the backtrace holds the clause that threw.
            (_, [_]) if text == "throw" && !in_library => {
                let call = self.call(functor, parts);
                self.sequence.push(call);
                Step::Fail
            }
            _ => self.call(functor, parts),
        };
        self.sequence.push(step);
        Ok(())
    }

    fn call(&mut self, functor: Functor, parts: Vec<Pattern>) -> Step {
        if let Some(builtin) = self.unit.linker.inline_builtin(functor) {
            return Step::Inline(
                builtin,
                parts.iter().map(|part| self.sequence.variable(part)).collect(),
            );
        }
        let (functor, parts) = match functor {
            _ if functor == Functor::QUALIFIED || parts.len() > MAX_REGISTER_ARITY => {
                (Functor::new(Atom::CALL, 1), vec![Pattern::Compound(functor, parts)])
            }
            _ => (functor, parts),
        };
        let arguments = parts.iter().map(|part| self.sequence.build(part)).collect();
        Step::Call(self.unit.linker.predicate(self.unit.module, functor), arguments)
    }

    /// Whether the part is a new variable that occurs just once among the terms.
    fn is_new_here(&self, part: &Pattern, terms: &[Pattern]) -> bool {
        let once = |variable: Variable| {
            terms.iter().map(|term| term.occurrences(variable)).sum::<usize>() == 1
        };
        matches!(*part, Pattern::Variable(variable) if self.is_new(variable, &[]) && once(variable))
    }

    fn is_new(&self, variable: Variable, inputs: &[Pattern]) -> bool {
        !self.sequence.seen.has(variable)
            && inputs.iter().all(|input| input.occurrences(variable) == 0)
    }

    /// Lets a step write its result straight to a new variable, or else unifies the two after it.
    fn produce(
        &mut self,
        result: &Pattern,
        inputs: &[Pattern],
        step: impl FnOnce(&mut Self, Variable) -> Step,
    ) -> Result<(), Declined> {
        let direct = match result {
            Pattern::Variable(variable) if self.is_new(*variable, inputs) => Some(*variable),
            _ => None,
        };
        let to = direct.unwrap_or_else(|| self.sequence.temporary());
        let step = step(self, to);
        self.sequence.push(step);
        if direct.is_none() {
            self.sequence.unify(to, result);
        }
        Ok(())
    }

    fn held(&mut self, value: Value) -> Variable {
        match value {
            Value::Variable(variable) => variable,
            Value::Constant(constant) => self.sequence.variable(&Pattern::Constant(constant)),
        }
    }

    /// An operand: a small integer, or a variable whose term the machine evaluates.
    fn expression(&mut self, pattern: &Pattern) -> Value {
        match pattern {
            Pattern::Constant(constant) if constant.is(Tag::Integer) => Value::Constant(*constant),
            Pattern::Compound(..) => {
                let to = self.sequence.temporary();
                let step = self.evaluate(to, pattern);
                self.sequence.push(step);
                Value::Variable(to)
            }
            _ => Value::Variable(self.sequence.variable(pattern)),
        }
    }

    /// Pushes the steps for the operands, and returns the one for the result.
    fn evaluate(&mut self, to: Variable, pattern: &Pattern) -> Step {
        if let Pattern::Compound(functor, parts) = pattern
            && let (Some(operator), [left, right]) = (Operator::named(functor.name()), &parts[..])
        {
            let mut left = self.expression(left);
            let mut right = self.expression(right);
            if matches!((operator, left), (Operator::Add | Operator::Multiply, Value::Constant(_)))
            {
                (left, right) = (right, left);
            }
            return Step::Operate { to, operator, left: self.held(left), right };
        }
        if let Pattern::Compound(functor, parts) = pattern
            && let ([argument], true) = (&parts[..], INLINE_FUNCTIONS.contains(&functor.name()))
        {
            let argument = self.expression(argument);
            return Step::Evaluate {
                to,
                from: self.held(argument),
                function: Some(functor.name()),
            };
        }
        Step::Evaluate { to, from: self.sequence.variable(pattern), function: None }
    }
}
