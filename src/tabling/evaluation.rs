//! Filling tables: SLG resolution with local scheduling.
//!
//! The first call of a variant opens a table and runs the clauses, with a delimiter that adds each
//! answer and fails. A call that meets an open table cannot go on yet: its continuation is kept as
//! a consumer of that table, and it fails too.
//!
//! When the clauses are spent, backtracking reaches the table's choice point. If nothing under it
//! waited for an older table, it leads a component: it feeds answers to consumers until none is
//! new, and then completes all tables opened since. Otherwise its own caller becomes a consumer, and
//! the work is left to the leader. So callers outside a component see only complete tables.

use super::answers::{Answers, MAX_CELLS, hash, next_answer, spread};
use super::refusals::{is_stateful, refusal};
use super::store::Used;
use super::store::{Keep, State, Table, Tabled, call_of, table_bytes};
use super::variants::{goal_of, spell_out, take_answer};
use crate::compile::PredicateId;
use crate::debug::traced::tabled;
use crate::events::TableEvent;
use crate::machine::{Continuation, Machine, Roots, TablingHooks};
use crate::messages::indicator_text;
use crate::term::{Atom, Cell, Fallible, Fault, Map, OrderedMap, Set};
use std::ops::Range;
use std::sync::Arc;

/// How much the tables may grow between two looks at the memory limit.
const UNWATCHED_BYTES: usize = 1 << 15;

#[derive(Default)]
pub struct Tables {
    pub predicates: OrderedMap<PredicateId, Tabled>,
    /// The tables that are not complete, oldest first.
    pub(super) open: Vec<Open>,
    /// Those of them whose choice points still stand.
    generators: Vec<Generator>,
    /// Consumers that may have answers to take, oldest first: a table, and which of its consumers.
    agenda: Vec<(usize, Range<usize>)>,
    /// The stretches of answers that the consumers being fed have yet to take, each with its fence.
    backlog: Vec<(usize, Range<usize>)>,
    /// The calls that are going through complete tables.
    readers: Vec<Reader>,
    /// The position in `predicates` of the one whose clauses are running.
    pub(super) running: Option<usize>,
    pub(super) used: Map<PredicateId, Used>,
    /// The positions of the predicates that have called the host, whose tables end with the query.
    pub(super) host_users: Set<usize>,
    /// The positions of those whose tables go as soon as no table is open.
    pub(super) deferred: Set<usize>,
    /// Counts tables and answers.
    pub(super) serial: u64,
    pub(super) buffer: Vec<Cell>,
    pub bytes: usize,
    watched_bytes: usize,
}

pub(super) struct Open {
    /// The position of its predicate.
    pub predicate: usize,
    hash: u32,
    serial: u64,
    /// How many values an answer has.
    pub width: usize,
    pub answers: Answers,
    /// What the answers took when they were last counted.
    counted: usize,
    consumers: Vec<Consumer>,
    /// Whether all its consumers are on the agenda.
    is_due: bool,
}

struct Consumer {
    continuation: Continuation,
    /// The place and the serial number of the table that it finds answers for.
    owner: (usize, u64),
    /// Where the answers start that it has not been given, and that are not in the backlog.
    next: usize,
}

struct Generator {
    table: usize,
    choice: usize,
    /// The oldest table that anything under it has waited for.
    oldest: usize,
    /// The part of the agenda that it has been through. All that follows is its own too.
    agenda: Range<usize>,
    /// The table whose consumers it is feeding, and those still to feed.
    feeding: (usize, Range<usize>),
    /// The table that the running code finds answers for.
    owner: usize,
}

struct Reader {
    choice: usize,
    cells: Arc<[Cell]>,
    next: usize,
}

impl Tables {
    pub(super) fn id(&self, table: usize) -> PredicateId {
        self.predicates[self.open[table].predicate].declaration.predicate
    }

    #[inline(always)]
    fn report(
        &self,
        machine: &mut Machine,
        event: TableEvent,
        table: usize,
        template: Cell,
    ) -> Fallible<()> {
        if !machine.flags.tracing {
            return Ok(());
        }
        let open = &self.open[table];
        let goal = goal_of(
            machine,
            &self.predicates[open.predicate].declaration,
            call_of(&open.answers.cells),
            template,
        )?;
        tabled(machine, event, goal)
    }

    /// Puts the uses so far down to the predicate that was running, and watches for the next one.
    #[inline(always)]
    fn switch_to(&mut self, machine: &mut Machine, next: Option<usize>) {
        self.refresh(machine);
        if self.running == next {
            return;
        }
        self.note_uses(machine);
        self.running = next;
        machine.uses.host = false;
        match next.map(|next| &self.predicates[next].uses) {
            Some(uses) => machine.watch_uses(|predicate| uses.contains(&predicate)),
            None => machine.uses.is_watching = false,
        }
    }

    /// Goes back to the code that the newest generator is running, if there is one.
    fn switch_back(&mut self, machine: &mut Machine) {
        let owner = self.generators.last().map(|generator| self.open[generator.owner].predicate);
        self.switch_to(machine, owner);
    }

    #[inline(always)]
    pub(super) fn grow(&mut self, machine: &mut Machine, bytes: usize) -> Fallible<()> {
        self.bytes += bytes;
        if self.bytes.abs_diff(self.watched_bytes) > UNWATCHED_BYTES {
            machine.table_bytes = self.bytes();
            self.watched_bytes = self.bytes;
            machine.afford(1)?;
        }
        Ok(())
    }

    /// Spells the call in the registers into the buffer, and returns the template of its answers:
    /// the variables of the index arguments, and then the arguments that have modes.
    #[inline(always)]
    pub(super) fn variant(&mut self, machine: &mut Machine, position: usize) -> Fallible<Cell> {
        let declaration = &self.predicates[position].declaration;
        let arity = declaration.arity;
        let mut variables = std::mem::take(&mut machine.scratch);
        self.buffer.clear();
        self.buffer.extend_from_slice(machine.registers(arity));
        let moded = || {
            (0..arity).filter(|&index| {
                declaration.modes.get(index).is_some_and(|&keep| keep != Keep::Index)
            })
        };
        moded().for_each(|index| self.buffer[index] = Cell::NIL);
        spell_out(machine, &mut self.buffer, &mut variables)?;
        for index in moded() {
            let given = machine.registers(arity)[index];
            let given = machine.heap.resolve(given);
            if !given.is_variable() {
                return Fault::Uninstantiation(given).raise();
            }
            variables.push(given);
        }
        let template = machine.heap.compound(Atom::MINUS, &variables);
        machine.scratch = variables;
        Ok(template)
    }

    #[inline(always)]
    pub(super) fn find(&self, position: usize, hash: u32) -> Option<&State> {
        let is_same = |table: &Table| {
            table.hash == hash
                && self.buffer
                    == match &table.state {
                        State::Open(place) => call_of(&self.open[*place].answers.cells),
                        State::Complete(cells) => call_of(cells),
                    }
        };
        self.predicates[position].tables.find(spread(hash), is_same).map(|table| &table.state)
    }

    /// Opens a table for the call in the buffer, and runs the predicate's clauses.
    fn generate(
        &mut self,
        machine: &mut Machine,
        position: usize,
        hash: u32,
        template: Cell,
    ) -> Fallible<bool> {
        let table = self.open.len();
        let choice = machine.push_fence(template)?;
        let entry = &mut self.predicates[position];
        let width = machine.heap.arguments(template).len();
        let predicate = entry.declaration.predicate;
        let modes = &entry.declaration.modes;
        // The clauses get variables of their own for what is kept, since the caller's may be
        // constrained, or be an index as well.
        let mut found = template;
        if !modes.is_empty() {
            let mut values = machine.heap.arguments(template).to_vec();
            let moded = (0..modes.len()).rev().filter(|&index| modes[index] != Keep::Index);
            for (value, index) in values.iter_mut().rev().zip(moded) {
                *value = machine.heap.variable();
                machine.registers(modes.len())[index] = *value;
            }
            found = machine.heap.compound(Atom::MINUS, &values);
        }
        let answers = Answers::new(&self.buffer, !modes.is_empty());
        entry.tables.insert_unique(spread(hash), Table { hash, state: State::Open(table) }, |it| {
            spread(it.hash)
        });
        entry.open += 1;
        let bytes = answers.bytes();
        let agenda = self.agenda.len()..self.agenda.len();
        self.serial += 1;
        self.open.push(Open {
            predicate: position,
            hash,
            serial: self.serial,
            width,
            answers,
            counted: bytes,
            consumers: vec![],
            is_due: false,
        });
        self.generators.push(Generator {
            table,
            choice,
            oldest: table,
            agenda,
            feeding: (table, 0..0),
            owner: table,
        });
        self.grow(machine, bytes)?;
        self.switch_to(machine, Some(position));
        machine.push_delimiter(found)?;
        self.report(machine, TableEvent::Starts, table, template)?;
        machine.run_clauses(predicate)
    }

    /// Keeps the rest of the current computation as a consumer of an open table, and fails.
    fn wait(&mut self, machine: &mut Machine, table: usize, template: Cell) -> Fallible<bool> {
        let open = &self.open[table];
        // A call without variables has nothing more to wait for once it has its one answer.
        if open.width == 0 && next_answer(&open.answers.cells, 0).is_some() {
            return Ok(true);
        }
        self.report(machine, TableEvent::Waits, table, template)?;
        let floor = self.generators.first().map_or(0, |outermost| outermost.choice);
        let continuation = machine.capture(template, floor, is_stateful).map_err(|obstacle| {
            let members = self.component(table).map(|member| self.id(member));
            refusal(machine, self.id(table), members, obstacle)
        })?;
        let Some(generator) = self.generators.last_mut() else { return Ok(false) };
        generator.oldest = generator.oldest.min(table);
        let owner = (generator.owner, self.open[generator.owner].serial);
        let bytes = continuation.bytes();
        let open = &mut self.open[table];
        if !open.is_due && open.answers.cells.len() > open.answers.first {
            self.agenda.push((table, open.consumers.len()..open.consumers.len() + 1));
        }
        open.consumers.push(Consumer { continuation, owner, next: open.answers.first });
        self.grow(machine, bytes).map(|()| false)
    }

    /// The open tables that would be completed together, were the running code to wait for this one.
    pub(super) fn component(&self, table: usize) -> Range<usize> {
        // It begins at the newest generator that waits for nothing older.
        let mut start = table;
        for generator in self.generators.iter().rev() {
            start = start.min(generator.oldest);
            if generator.table == start {
                break;
            }
        }
        start..self.open.len()
    }

    /// The table that the running code finds answers for.
    pub(super) fn owner(&self) -> Option<usize> {
        self.generators.last().map(|generator| generator.owner)
    }

    /// Follows the adding of an answer. Fails, for the next.
    #[inline(always)]
    pub(super) fn announce(
        &mut self,
        machine: &mut Machine,
        table: usize,
        template: Cell,
    ) -> Fallible<bool> {
        let open = &mut self.open[table];
        if !open.consumers.is_empty() && !std::mem::replace(&mut open.is_due, true) {
            self.agenda.push((table, 0..usize::MAX));
        }
        let bytes = open.answers.bytes() - open.counted;
        let is_full = open.answers.cells.len() > u32::MAX as usize - 2 * MAX_CELLS;
        open.counted += bytes;
        self.serial += 1;
        self.grow(machine, bytes)?;
        if is_full {
            return Fault::Resource("memory").raise();
        }
        self.report(machine, TableEvent::Adds, table, template).map(|()| false)
    }

    /// Gives the consumer that is being fed its next answer, or else goes back to the generator.
    #[inline(always)]
    fn feed(
        &mut self,
        machine: &mut Machine,
        table: usize,
        consumer: usize,
        kept: Cell,
    ) -> Fallible<bool> {
        let open = &mut self.open[table];
        let consumer = &mut open.consumers[consumer];
        let fence = machine.choice();
        let end = open.answers.cells.len();
        // The newest answers go first, while what led to them is still in the cache. But least
        // costs settle soonest in the order found.
        let is_fed =
            |backlog: &[(usize, Range<usize>)]| backlog.last().is_some_and(|it| it.0 == fence);
        loop {
            if consumer.next < end && !(open.answers.has_keys && is_fed(&self.backlog)) {
                self.backlog.push((fence, std::mem::replace(&mut consumer.next, end)..end));
            }
            let Some((_, stretch)) = self.backlog.last_mut().filter(|it| it.0 == fence) else {
                machine.pop_retry();
                return Ok(false);
            };
            let answer = next_answer(&open.answers.cells[..stretch.end], stretch.start);
            stretch.start = answer.as_ref().map_or(stretch.end, |answer| answer.end);
            self.backlog.pop_if(|it| it.1.is_empty());
            if let Some(answer) = answer {
                let template = machine.rerun(&consumer.continuation, kept)?;
                return take_answer(machine, template, answer.cells);
            }
        }
    }

    /// Starts feeding the next consumer that has answers to take. `None` if there is none.
    fn feed_next(&mut self, machine: &mut Machine) -> Option<Fallible<bool>> {
        let generator = self.generators.last_mut().filter(|it| it.oldest == it.table)?;
        loop {
            let (table, consumers) = &mut generator.feeding;
            let open = &self.open[*table];
            let Some((index, consumer)) =
                consumers.next().and_then(|index| Some((index, open.consumers.get(index)?)))
            else {
                generator.feeding = self.agenda.get(generator.agenda.end)?.clone();
                generator.agenda.end += 1;
                self.open[generator.feeding.0].is_due &= generator.feeding.1.end != usize::MAX;
                continue;
            };
            // An exception may have removed the table that it worked for.
            let owner =
                self.open.get(consumer.owner.0).filter(|owner| owner.serial == consumer.owner.1);
            if let Some(owner) = owner.filter(|_| consumer.next < open.answers.cells.len()) {
                let table = *table;
                let predicate = owner.predicate;
                generator.owner = consumer.owner.0;
                let kept = machine.reinstate(&consumer.continuation);
                self.switch_to(machine, Some(predicate));
                return Some(kept.and_then(|kept| self.feed(machine, table, index, kept)));
            }
        }
    }

    /// The newest generator has no more to do. Its caller takes the answers, or waits for them.
    fn finish(&mut self, machine: &mut Machine, template: Cell) -> Fallible<bool> {
        let Some(Generator { table, oldest, agenda, .. }) = self.generators.pop() else {
            return Ok(false);
        };
        machine.pop_retry();
        self.switch_back(machine);
        if let Some(outer) = self.generators.last_mut().filter(|_| oldest < table) {
            outer.oldest = outer.oldest.min(oldest);
            // The leader goes through this part of the agenda again, so none of it is lost.
            return self.wait(machine, table, template);
        }
        self.agenda.truncate(agenda.start);
        let reported = self.report(machine, TableEvent::Completes, table, template);
        let mut own = None;
        while self.open.len() > table {
            own = self.close(true);
        }
        reported?;
        own.map_or(Ok(false), |cells| self.read(machine, cells, template))
    }

    /// Takes the newest table off the open ones: as complete, or else for good.
    fn close(&mut self, is_complete: bool) -> Option<Arc<[Cell]>> {
        let open = self.open.pop()?;
        let place = self.open.len();
        let entry = &mut self.predicates[open.predicate];
        entry.open -= 1;
        self.bytes -=
            open.counted + open.consumers.iter().map(|it| it.continuation.bytes()).sum::<usize>();
        let is_it = |table: &Table| matches!(table.state, State::Open(found) if found == place);
        let mut table = entry.tables.find_entry(spread(open.hash), is_it).ok()?;
        if !is_complete {
            table.remove();
            return None;
        }
        let cells = open.answers.finish();

        self.bytes += table_bytes(&cells);
        entry.bytes += table_bytes(&cells);
        for index in &mut entry.indexes {
            self.bytes -= index.bytes;
            index.file(call_of(&cells), entry.declaration.arity, open.hash);
            self.bytes += index.bytes;
        }
        table.get_mut().state = State::Complete(cells.clone());
        Some(cells)
    }

    /// Takes the first answer of a complete table, with a choice point if there are more.
    #[inline(always)]
    fn read(
        &mut self,
        machine: &mut Machine,
        cells: Arc<[Cell]>,
        template: Cell,
    ) -> Fallible<bool> {
        let Some(answer) = next_answer(&cells, 0) else { return Ok(false) };
        if answer.end < cells.len() {
            let choice = machine.push_retry(template)?;
            // A cut does not tell us, so this is where its readers go.
            while self.readers.pop_if(|reader| reader.choice >= choice).is_some() {}
            self.readers.push(Reader { choice, cells: cells.clone(), next: answer.end });
        }
        take_answer(machine, template, answer.cells)
    }

    #[inline(always)]
    fn read_on(&mut self, machine: &mut Machine, template: Cell) -> Fallible<bool> {
        while self.readers.pop_if(|reader| reader.choice > machine.choice()).is_some() {}
        let Some(reader) = self.readers.last_mut() else { return Ok(false) };
        let answer = next_answer(&reader.cells, reader.next);
        reader.next = answer.as_ref().map_or(reader.cells.len(), |answer| answer.end);
        if reader.next == reader.cells.len() {
            machine.pop_retry();
        }
        let Some(answer) = answer else { return Ok(false) };
        take_answer(machine, template, answer.cells)
    }
}

impl TablingHooks for Tables {
    fn call(&mut self, machine: &mut Machine, predicate: PredicateId) -> Fallible<bool> {
        self.refresh(machine);
        let Some(position) = self.predicates.get_index_of(&predicate) else { return Ok(false) };
        let template = self.variant(machine, position)?;
        let hash = hash(&self.buffer);
        match self.find(position, hash) {
            Some(State::Complete(cells)) => self.read(machine, cells.clone(), template),
            Some(&State::Open(table)) => self.wait(machine, table, template),
            None => self.generate(machine, position, hash, template),
        }
    }

    fn retry(&mut self, machine: &mut Machine, template: Cell) -> Fallible<bool> {
        let generator = self.generators.last().filter(|_| machine.is_at_fence());
        match generator.map(|it| (it.choice == machine.choice(), it.feeding.0, it.feeding.1.start))
        {
            None => self.read_on(machine, template),
            Some((false, table, next)) => self.feed(machine, table, next - 1, template),
            Some(_) => self.feed_next(machine).unwrap_or_else(|| self.finish(machine, template)),
        }
    }

    fn delimit(&mut self, machine: &mut Machine, template: Cell) -> Fallible<bool> {
        let Some(table) = self.owner() else { return Ok(false) };
        if !self.predicates[self.open[table].predicate].declaration.modes.is_empty() {
            return self.offer(machine, table, template);
        }
        self.spell_answer(machine, machine.heap.argument_addresses(template))?;
        let is_new = self.open[table].answers.add(&self.buffer, self.serial);
        if is_new { self.announce(machine, table, template) } else { Ok(false) }
    }

    fn unwind(&mut self, machine: &mut Machine, choice: usize) {
        let mut oldest = None;
        while let Some(generator) = self.generators.pop_if(|generator| generator.choice > choice) {
            oldest = Some(generator);
        }
        if let Some(generator) = oldest {
            self.switch_back(machine);
            while self.open.len() > generator.table {
                self.close(false);
            }
            // Answers for older tables are never found under a newer one, so none of theirs is lost.
            self.agenda.truncate(generator.agenda.start);
        }
        while self.readers.pop_if(|reader| reader.choice > choice).is_some() {}
        while self.backlog.pop_if(|stretch| stretch.0 > choice).is_some() {}
        if choice == 0 {
            let Tables { predicates, used, host_users, mut deferred, serial, bytes, .. } =
                std::mem::take(self);
            deferred.extend(host_users);
            *self = Tables { predicates, used, deferred, serial, bytes, ..Tables::default() };
        }
    }

    fn relieve(&mut self, machine: &Machine) -> Option<String> {
        let mut sizes: Vec<usize> = self.predicates.values().map(|it| it.bytes).collect();
        self.open
            .iter()
            .for_each(|open| sizes[open.predicate] += open.answers.bytes() + size_of::<Open>());
        let (largest, &size) = sizes.iter().enumerate().max_by_key(|entry| entry.1)?;
        let name = indicator_text(
            machine,
            machine.database.key(self.predicates[largest].declaration.predicate).1,
        );
        self.bytes -= self.predicates.values_mut().map(|it| it.abolish(|_| true)).sum::<usize>();
        (size > machine.limits.memory / 16).then(|| format!("the tables of {name} keep growing"))
    }

    fn bytes(&self) -> usize {
        self.bytes
            + size_of_val(&*self.open)
            + size_of_val(&*self.generators)
            + size_of_val(&*self.agenda)
    }

    fn roots(&self) -> Roots<'_> {
        let continuations =
            self.open.iter().flat_map(|open| &open.consumers).map(|it| &it.continuation);
        let tables = self.predicates.values().flat_map(|it| &it.tables);
        let blocks = tables
            .filter_map(Table::cells)
            .chain(self.open.iter().map(|open| &*open.answers.cells))
            .chain(self.readers.iter().map(|it| &*it.cells));
        let used = self
            .used
            .iter()
            .flat_map(|(&name, used)| used.definition.map(|it| it.0).into_iter().chain([name]));
        let changed = self.predicates.values().flat_map(|it| &it.changes);
        Roots {
            blocks: blocks.chain(continuations.clone().flat_map(Continuation::blocks)).collect(),
            code: continuations.flat_map(Continuation::addresses).collect(),
            predicates: used.chain(changed.chain(self.predicates.keys()).copied()).collect(),
        }
    }

    /// A clone starts with no tables, so that making one stays cheap.
    fn fork(&self) -> Box<dyn TablingHooks> {
        let predicates =
            self.predicates.iter().map(|(&id, it)| (id, Tabled::new(it.declaration.clone())));
        Box::new(Tables { predicates: predicates.collect(), ..Tables::default() })
    }
}
