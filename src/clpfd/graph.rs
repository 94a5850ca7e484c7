//! Directed graphs, with the two algorithms that the global constraints need: strongly connected
//! components, and the matching of variables to values. Neither recurses.

const NONE: usize = usize::MAX;

/// Nodes are numbered in the order in which they are added.
pub struct Graph {
    starts: Vec<usize>,
    targets: Vec<usize>,
}

impl Graph {
    pub fn new() -> Graph {
        Graph { starts: vec![0], targets: Vec::new() }
    }

    pub fn add_node(&mut self, targets: impl IntoIterator<Item = usize>) {
        self.targets.extend(targets);
        self.starts.push(self.targets.len());
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn size(&self) -> usize {
        self.starts.len() + self.targets.len()
    }

    pub fn targets(&self, node: usize) -> &[usize] {
        &self.targets[self.starts[node]..self.starts[node + 1]]
    }

    /// For each node, a number that it shares with just those nodes that it reaches and that reach
    /// it. This is Tarjan's algorithm: a node closes a component if nothing below it in the search
    /// leads to an open node that was found earlier.
    pub fn components(&self) -> Vec<usize> {
        let mut found_at = vec![NONE; self.nodes()];
        let mut component = vec![NONE; self.nodes()];
        let mut open = Vec::with_capacity(self.nodes());
        let mut count = 0;
        // Each node on the way down, with its next edge and the earliest open node that it leads to.
        let mut path: Vec<(usize, usize, usize)> = Vec::with_capacity(self.nodes());
        for root in 0..self.nodes() {
            let mut entering = (found_at[root] == NONE).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    found_at[node] = count;
                    count += 1;
                    open.push(node);
                    path.push((node, self.starts[node], found_at[node]));
                }
                let Some((node, edge, earliest)) = path.last_mut() else { break };
                if *edge < self.starts[*node + 1] {
                    let target = self.targets[*edge];
                    *edge += 1;
                    if found_at[target] == NONE {
                        entering = Some(target);
                    } else if component[target] == NONE {
                        *earliest = found_at[target].min(*earliest);
                    }
                    continue;
                }
                let node = *node;
                let earliest = *earliest;
                path.pop();
                if earliest == found_at[node] {
                    while let Some(member) = open.pop_if(|member| found_at[*member] >= earliest) {
                        component[member] = node;
                    }
                } else if let Some(parent) = path.last_mut() {
                    parent.2 = parent.2.min(earliest);
                }
            }
        }
        component
    }
}

/// An assignment of values to variables, from which all other assignments can be read off.
pub struct Matching {
    variables: usize,
    chosen: Vec<usize>,
    components: Vec<usize>,
}

impl Matching {
    /// `choices` leads from each variable to its values. Each value must be taken a number of
    /// times within its `limits`. `None` if that cannot be done.
    pub fn find(choices: &Graph, limits: &[(usize, usize)]) -> Option<Matching> {
        let variables = choices.nodes();
        let mut takers = vec![Vec::new(); limits.len()];
        let mut chosen = vec![NONE; variables];
        // Meeting the lower limits first is safe, since no later step takes a variable from a value
        // without giving it another.
        if limits.iter().any(|limit| limit.0 > 0) {
            let needs = |value: usize| limits[value].0;
            (0..variables).for_each(|variable| {
                _ = assign(variable, choices, &needs, &mut chosen, &mut takers)
            });
            (0..limits.len()).all(|value| takers[value].len() == needs(value)).then_some(())?;
        }
        for variable in 0..variables {
            let is_done = chosen[variable] != NONE;
            (is_done
                || assign(variable, choices, &|value| limits[value].1, &mut chosen, &mut takers))
            .then_some(())?;
        }
        // Another assignment differs from this one by cycles in the graph of possible changes. Its
        // last node stands for a value's being taken once more, and another's once less.
        let mut changes = Graph::new();
        let spare = variables + limits.len();
        for (variable, &own) in chosen.iter().enumerate() {
            let others = choices.targets(variable).iter().filter(|&&value| value != own);
            changes.add_node(others.map(|value| variables + value));
        }
        for (takers, limit) in takers.iter().zip(limits) {
            changes
                .add_node(takers.iter().copied().chain((takers.len() < limit.1).then_some(spare)));
        }
        let lavish = (0..limits.len()).filter(|&value| takers[value].len() > limits[value].0);
        changes.add_node(lavish.map(|value| variables + value));
        Some(Matching { variables, chosen, components: changes.components() })
    }

    /// Whether some assignment gives the variable this value.
    pub fn allows(&self, variable: usize, value: usize) -> bool {
        self.chosen[variable] == value
            || self.components[variable] == self.components[self.variables + value]
    }

    /// The values that every assignment takes, if each may be taken at most once.
    pub fn indispensable(&self) -> impl Iterator<Item = usize> {
        let spare = self.components[self.components.len() - 1];
        self.chosen
            .iter()
            .copied()
            .filter(move |value| self.components[self.variables + value] != spare)
    }
}

/// Gives a variable a value that has room, moving others along the shortest path that makes some.
fn assign(
    variable: usize,
    choices: &Graph,
    capacity: &dyn Fn(usize) -> usize,
    chosen: &mut [usize],
    takers: &mut [Vec<usize>],
) -> bool {
    let has_room = |takers: &[Vec<usize>], value: usize| takers[value].len() < capacity(value);
    if let Some(&value) = choices.targets(variable).iter().find(|&&value| has_room(takers, value)) {
        chosen[variable] = value;
        takers[value].push(variable);
        return true;
    }
    let mut wanted_by = vec![NONE; takers.len()];
    let mut queue = std::collections::VecDeque::from([variable]);
    while let Some(seeker) = queue.pop_front() {
        for &value in choices.targets(seeker) {
            if wanted_by[value] != NONE {
                continue;
            }
            wanted_by[value] = seeker;
            if !has_room(takers, value) {
                queue.extend(&takers[value]);
                continue;
            }
            let mut free = value;
            while free != NONE {
                let mover = wanted_by[free];
                takers[free].push(mover);
                free = std::mem::replace(&mut chosen[mover], free);
                takers.get_mut(free).into_iter().for_each(|left| left.retain(|&it| it != mover));
            }
            return true;
        }
    }
    false
}
