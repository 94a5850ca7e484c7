//! Constraints that choose among given values: reified `in`, `zcompare`, `element`, `tuples_in`.

use super::integer::Integer;
use super::layout::{DATA, Propagator, Variable, Verdict};
use super::set::Set;
use super::solver::{Failure, Propagation, Solver};
use crate::term::{Atom, Cell};

impl Solver<'_> {
    /// `Variable #= Data #<==> Truth`, which is common enough to have a quick propagator.
    #[inline(always)]
    pub fn is_value<Value: Integer>(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        let [variable, truth] = self.operands(propagator)?;
        let value = Value::read(&self.machine.heap, self.part(propagator, DATA));
        match self.value::<i64>(truth) {
            Some(1) => self.fix(variable, &value)?,
            Some(_) => self.remove(variable, &value)?,
            None if !self.contains(variable, &value) => self.fix(truth, &0)?,
            None if self.is_fixed(variable) => self.fix(truth, &1)?,
            None => return Ok(Verdict::Settled),
        }
        Ok(Verdict::Entailed)
    }

    /// `Variable in Data #<==> Truth`.
    #[inline(never)]
    pub fn is_member<Value: Integer>(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        let [variable, truth] = self.operands(propagator)?;
        let set = Set::<Value>::of_list(&self.machine.heap, self.part(propagator, DATA));
        let domain = self.domain::<Value>(variable);
        match (self.value::<i64>(truth), domain.intersection(&set)) {
            (Some(1), _) => self.restrict(variable, &set)?,
            (Some(_), common) => self.restrict(variable, &common.complement())?,
            (None, common) if common.is_empty() || common == domain => {
                self.fix(truth, &i64::from(common == domain))?
            }
            (None, _) => return Ok(Verdict::Settled),
        }
        Ok(Verdict::Entailed)
    }

    /// Binds the data to `<`, `=` or `>` once the order of the two variables is known.
    #[inline(never)]
    pub fn order<Value: Integer>(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        let [left, right] = self.operands(propagator)?;
        let order = self.part(propagator, DATA);
        let first = self.bounds::<Value>(left);
        let second = self.bounds::<Value>(right);
        let found = match () {
            _ if first.1 < second.0 => Atom::LESS,
            _ if first.0 > second.1 => Atom::GREATER,
            _ if left == right || self.is_fixed(left) && self.is_fixed(right) => Atom::EQUALS,
            _ => return Ok(Verdict::Settled),
        };
        self.machine.unify(order, found.into()).then_some(Verdict::Entailed).ok_or(Failure)
    }

    /// The arguments are the index, the value, and the elements.
    #[inline(never)]
    pub fn element<Value: Integer>(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        let [index, value] = self.operands(propagator)?;
        let elements = self.arguments(propagator).skip(2);
        self.narrow(index, &Value::of(1), &Value::of(elements.len() as i64))?;
        let values = self.domain::<Value>(value);
        let mut possible = Vec::new();
        for position in self.domain::<i64>(index).small_values().take(elements.len()) {
            let address = elements.clone().nth((position - 1) as usize).ok_or(Failure)?;
            let element = self.of_record(self.machine.heap[address])?;
            let before = possible.len();
            match self.value::<Value>(element) {
                Some(only) => possible.extend(values.contains(&only).then(|| (only.clone(), only))),
                None => possible
                    .extend_from_slice(self.domain(element).intersection(&values).intervals()),
            }
            if possible.len() == before {
                self.remove(index, &position)?;
            } else if self.is_fixed(index) {
                self.channel(value, element, false, &Value::of(0))?;
                let are_one = self.is_fixed(value)
                    || self.machine.unify(self.term(value), self.term(element));
                return are_one.then_some(Verdict::Entailed).ok_or(Failure);
            }
        }
        self.restrict(value, &possible.into_iter().collect()).map(|()| Verdict::Open)
    }

    /// The data is the list of rows that are still possible.
    #[inline(never)]
    pub fn tuples<Value: Integer>(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        let variables: Vec<Variable> = self.variables(propagator).collect();
        let heap = &self.machine.heap;
        let mut rows = Vec::<Cell>::new();
        let mut columns = vec![Vec::new(); variables.len()];
        let mut count = 0;
        let mut values = Vec::new();
        heap.walk_list(self.part(propagator, DATA), |row| {
            count += 1;
            values.clear();
            heap.walk_list(row, |value| values.push(Value::read(heap, value)));
            let fits = |(&variable, value): (&Variable, &Value)| self.contains(variable, value);
            if values.len() == variables.len() && variables.iter().zip(&values).all(fits) {
                rows.push(row);
                columns
                    .iter_mut()
                    .zip(&values)
                    .for_each(|(column, value)| column.push((value.clone(), value.clone())));
            }
        });
        self.steps += count * variables.len();
        let is_decided =
            variables.iter().filter(|&&variable| !self.is_fixed(variable)).count() <= 1;
        for (&variable, column) in variables.iter().zip(columns) {
            self.restrict(variable, &column.into_iter().collect())?;
        }
        if rows.is_empty() {
            return Err(Failure);
        } else if rows.len() < count {
            let rows = self.machine.heap.list(rows);
            self.machine.assign(propagator.0 + DATA, rows);
        }
        Ok(if is_decided { Verdict::Entailed } else { Verdict::Open })
    }
}
