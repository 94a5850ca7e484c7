//! Constraints on how often values are taken: `all_different`, `all_distinct`,
//! `global_cardinality` and `circuit`. All but the last have each variable just once.

use super::graph::{Graph, Matching};
use super::integer::Integer;
use super::layout::{DATA, Propagator, Variable, Verdict, WORD_BITS, low_bits};
use super::solver::{Failure, Propagation, Solver};
use crate::term::{Cell, OrderedMap};

impl Solver<'_> {
    /// The data has a bit for each of the first variables that has passed its value on. The others
    /// lack that value, so they need not look at it again.
    #[inline(always)]
    pub fn remove_from_others<Value: Integer>(
        &mut self,
        propagator: Propagator,
        owner: Variable,
        value: &Value,
    ) -> Propagation {
        let arguments = self.arguments(propagator);
        self.steps += arguments.len();
        let passed = self.part(propagator, DATA).as_small().unwrap_or(0) as u64;
        let left = !passed & low_bits(arguments.len() as i64);
        let (own, holders) = self.holders(propagator, left, owner, value.small())?;
        self.machine.assign(propagator.0 + DATA, Cell::small((passed | own) as i64));
        let mut left = holders & !own;
        while left != 0 {
            let other =
                self.of_record(self.argument_cells(propagator)[left.trailing_zeros() as usize])?;
            left &= left - 1;
            self.remove(other, value)?;
        }
        for address in arguments.skip(WORD_BITS as usize) {
            let other = self.of_record(self.machine.heap[address])?;
            if other != owner {
                self.remove(other, value)?;
            }
        }
        Ok(())
    }

    /// The variables of an `all_different` that have not passed a value on.
    pub fn unpassed(&self, propagator: Propagator) -> impl Iterator<Item = Variable> {
        let passed = self.part(propagator, DATA).as_small().unwrap_or(0) as u64;
        let variables = (0..).zip(self.variables(propagator));
        variables.filter(move |it| passed.unbounded_shr(it.0) & 1 == 0).map(|it| it.1)
    }

    /// Among the arguments whose bits are set, the owner and those that may have the value. No
    /// processor can guess which do, so they are found without a branch.
    #[inline(always)]
    fn holders(
        &self,
        propagator: Propagator,
        mut among: u64,
        owner: Variable,
        value: Option<i64>,
    ) -> Propagation<(u64, u64)> {
        let records = self.argument_cells(propagator);
        let mut own = 0;
        let mut holders = 0;
        while among != 0 {
            let index = among.trailing_zeros();
            among &= among - 1;
            let other = self.of_record(records[index as usize])?;
            let may_have = match self.word(other).zip(value) {
                Some(((base, word), value)) => word.wrapping_shr((value - base) as u32) & 1,
                None => 1,
            };
            holders |= may_have << index;
            own |= u64::from(other == owner) << index;
        }
        Ok((own, holders))
    }

    /// Runs once, for the values known already. Later ones are passed on as they come.
    #[inline(never)]
    pub fn all_different<Value: Integer>(
        &mut self,
        propagator: Propagator,
    ) -> Propagation<Verdict> {
        if let Some(outcome) = self.remove_known_at_once(propagator) {
            return outcome.map(|()| Verdict::Settled);
        }
        let known =
            self.variables(propagator).filter_map(|it| Some((it, self.value::<Value>(it)?)));
        for (variable, value) in known.collect::<Vec<_>>() {
            self.remove_from_others(propagator, variable, &value)?;
        }
        Ok(Verdict::Settled)
    }

    /// Looks at each variable only twice, if the known values are small and close together.
    fn remove_known_at_once(&mut self, propagator: Propagator) -> Option<Propagation> {
        let arguments = self.arguments(propagator);
        (arguments.len() < WORD_BITS as usize && !self.is_traced).then_some(())?;
        let mut known = 0_u64;
        let mut values = 0_u64;
        let mut least = i64::MAX;
        for (index, address) in arguments.clone().enumerate() {
            let (min, max) = self.small_bounds(self.of_record(self.machine.heap[address]).ok()?)?;
            if min < least && values != 0 {
                (least - min < i64::from(values.leading_zeros()) - 4).then_some(())?;
                values <<= least - min;
            }
            least = least.min(min);
            if min == max {
                (min - least < WORD_BITS).then_some(())?;
                known |= 1 << index;
                values |= 1 << (min - least);
            }
        }
        if values.count_ones() < known.count_ones() {
            return Some(Err(Failure));
        }
        self.machine.assign(propagator.0 + DATA, Cell::small(known as i64));
        let mut open = arguments.enumerate().filter(|it| values != 0 && known >> it.0 & 1 == 0);
        Some(open.try_for_each(|(_, address)| {
            self.remove_bits(self.of_record(self.machine.heap[address])?, least, values)
        }))
    }

    /// Works beside an `all_different`, so fixed variables and their values are out of the way.
    #[inline(never)]
    pub fn all_distinct<Value: Integer>(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        let open: Vec<Variable> =
            self.variables(propagator).filter(|&it| !self.is_fixed(it)).collect();
        // A variable with a value for each of the others never runs short, and forces nothing.
        let (tight, roomy): (Vec<Variable>, Vec<Variable>) =
            open.iter().partition(|&&it| self.size(it) < open.len() as u64);
        if tight.len() < 2 {
            return Ok(if open.len() < 2 { Verdict::Entailed } else { Verdict::Settled });
        }
        let mut domains = Vec::new();
        let mut ends = Vec::with_capacity(tight.len());
        for &variable in &tight {
            for (low, high) in self.domain::<Value>(variable).intervals() {
                let next = |value: &Value| Some(value.offset(1)).filter(|next| next <= high);
                domains.extend(std::iter::successors(Some(low.clone()), next).take(open.len()));
            }
            ends.push(domains.len());
        }
        let mut values = domains.clone();
        values.sort_unstable();
        values.dedup();
        let mut choices = Graph::new();
        let mut start = 0;
        for end in ends {
            choices.add_node(
                domains[start..end].iter().filter_map(|value| values.binary_search(value).ok()),
            );
            start = end;
        }
        let matching = self.prune(&tight, &choices, &values, &vec![(0, 1); values.len()])?;
        for value in matching.indispensable() {
            roomy.iter().try_for_each(|&variable| self.remove(variable, &values[value]))?;
        }
        Ok(Verdict::Settled)
    }

    /// Removes each value that no assignment within the limits gives its variable.
    fn prune<Value: Integer>(
        &mut self,
        variables: &[Variable],
        choices: &Graph,
        values: &[Value],
        limits: &[(usize, usize)],
    ) -> Propagation<Matching> {
        self.steps += 8 * choices.size();
        let matching = Matching::find(choices, limits).ok_or(Failure)?;
        for (index, &variable) in variables.iter().enumerate() {
            for &value in
                choices.targets(index).iter().filter(|&&value| !matching.allows(index, value))
            {
                self.remove(variable, &values[value])?;
            }
        }
        Ok(matching)
    }

    /// The data lists the values. The arguments are a count for each, and then the variables.
    #[inline(never)]
    pub fn cardinality<Value: Integer>(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        let heap = &self.machine.heap;
        let mut values = Vec::new();
        heap.walk_list(self.part(propagator, DATA), |value| values.push(Value::read(heap, value)));
        let arguments: Vec<Variable> = self.variables(propagator).collect();
        let (counts, variables) = arguments.split_at_checked(values.len()).ok_or(Failure)?;
        let mut choices = Graph::new();
        let mut limits = vec![(0, 0); values.len()];
        for (index, &variable) in variables.iter().enumerate() {
            choices.add_node(
                (0..values.len()).filter(|&value| self.contains(variable, &values[value])),
            );
            for &value in choices.targets(index) {
                limits[value] =
                    (limits[value].0 + usize::from(self.is_fixed(variable)), limits[value].1 + 1);
            }
        }
        self.steps += values.len() * variables.len();
        let was_ground = variables.iter().all(|&variable| self.is_fixed(variable));
        for (&count, limit) in counts.iter().zip(&mut limits) {
            self.narrow(count, &Value::of(limit.0 as i64), &Value::of(limit.1 as i64))?;
            let (least, most) = self.bounds::<i64>(count);
            *limit = (least as usize, most as usize);
        }
        self.prune(variables, &choices, &values, &limits)?;
        Ok(if was_ground { Verdict::Entailed } else { Verdict::Open })
    }

    /// Each variable is the successor of its node. Works beside an `all_different`.
    #[inline(never)]
    pub fn circuit<Value: Integer>(&mut self, propagator: Propagator) -> Propagation<Verdict> {
        let nodes: Vec<Variable> = self.variables(propagator).collect();
        let mut roads = Graph::new();
        for &node in &nodes {
            self.narrow(node, &Value::of(1), &Value::of(nodes.len() as i64))?;
            let successors = self.domain::<i64>(node);
            let successors =
                successors.small_values().take(nodes.len()).map(|next| (next - 1) as usize);
            roads.add_node(successors.filter(|&next| next < nodes.len()));
        }
        self.steps += 4 * roads.size();
        if roads.components().windows(2).any(|pair| pair[0] != pair[1]) {
            return Err(Failure);
        }
        // A chain of fixed steps must not be closed before it holds every node.
        let steps = (0..nodes.len())
            .filter_map(|node| Some((node, <[usize; 1]>::try_from(roads.targets(node)).ok()?[0])));
        let next: OrderedMap<usize, usize> = steps.collect();
        let entered: crate::term::Set<usize> = next.values().copied().collect();
        for &start in next.keys().filter(|node| !entered.contains(*node)) {
            let chain = std::iter::successors(Some(start), |node| next.get(node).copied());
            if let Some((steps, end)) = chain.take(nodes.len()).enumerate().last()
                && steps + 1 < nodes.len()
            {
                self.remove(nodes[end], &(start as i64 + 1))?;
            }
        }
        Ok(if next.len() == nodes.len() { Verdict::Entailed } else { Verdict::Open })
    }
}
