//! The store of code: each predicate's entry, the code that is in use, and the machine's stubs.
//!
//! Every predicate has an entry address, which starts as the `Link` stub and returns to it when a
//! definition or a mode changes. Code that is no longer an entry is retired: it stays until a
//! collection finds no frame or choice point in it.

use crate::compile::{Code, Instruction, PredicateId, Service, Site, StoredInstruction};
use crate::database::Database;
use crate::library_calls::LibraryCall;
use crate::term::{Atom, Map, OrderedMap, Set};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Where an instruction is in memory. The [`CodeStore`] owns all code that an address may point into.
pub type Address = usize;
pub const INSTRUCTION_BYTES: usize = size_of::<StoredInstruction>();

/// The machine's own code.
#[derive(Clone, Copy)]
pub enum Stub {
    TrustAndFail,
    Fail,
    Proceed,
    Link,
    Enter,
    Query,
    NextClause,
    Resume,
    Retry,
    Delimit,
    Answer,
    Exhausted,
}

static STUBS: [StoredInstruction; 12] = [
    StoredInstruction::new(Instruction::Trust, 0),
    StoredInstruction::new(Instruction::Fail, 0),
    StoredInstruction::new(Instruction::Proceed, 0),
    StoredInstruction::new(Instruction::Service(Service::Link), 0),
    StoredInstruction::new(Instruction::Service(Service::Enter), 0),
    StoredInstruction::new(Instruction::Meta { extra: 0, module: Atom::USER }, 0),
    StoredInstruction::new(Instruction::Service(Service::NextClause), 0),
    StoredInstruction::new(Instruction::Service(Service::Resume), 0),
    StoredInstruction::new(Instruction::Service(Service::Retry), 0),
    StoredInstruction::new(Instruction::Service(Service::Delimit), 0),
    StoredInstruction::new(Instruction::Service(Service::Answer), 0),
    StoredInstruction::new(Instruction::Service(Service::Exhausted), 0),
];

impl Stub {
    #[inline(always)]
    pub fn address(self) -> Address {
        STUBS.as_ptr() as Address + self as usize * INSTRUCTION_BYTES
    }
}

#[derive(Clone, Default)]
pub struct Link {
    /// The entry when not tracing, once it is known.
    pub entry: Option<Address>,
    /// Whether that is code made for this predicate, rather than another's entry.
    pub owned: bool,
    pub is_tabled: bool,
    /// Whether the tables want to hear of its next change.
    pub is_watched: bool,
    /// The code of a tabled predicate's clauses, since its entry leads to the tables.
    pub clauses: Option<Address>,
    /// The generation of the newest open walk over its clauses, or 0.
    pub newest_walk: u64,
    /// How many more clauses walks are to be offered before one looks for a better index.
    pub index_pause: u32,
    pub heat: Heat,
    /// The code that does `clause/2` for it.
    pub inspection: Option<RuleCode>,
}

/// How a predicate's clauses have been walked since they last changed. Each pair is for calls and
/// for `clause/2`.
#[derive(Clone, Copy, Default)]
pub struct Heat {
    pub steps: [u32; 2],
    /// A bit for each argument that has been bound.
    pub bound: u16,
    /// Whether the clauses are worth compiling, and whether they are so for either use.
    pub is_hot: [bool; 2],
    pub has_code: bool,
}

impl Heat {
    pub fn was_bound(self, argument: usize) -> bool {
        argument < 16 && self.bound >> argument & 1 == 1
    }
}

/// How far a rule of a table has come towards being compiled.
#[derive(Clone, Copy)]
pub enum RuleCode {
    Runs(u8),
    At(Address),
    Declined,
}

#[derive(Clone, Default)]
pub struct CodeStore {
    /// One for each predicate of the database, like `links`.
    pub entries: Vec<Address>,
    pub links: Vec<Link>,
    /// The predicates outside the library whose entries may not be the `Link` stub.
    pub entered: OrderedMap<PredicateId, ()>,
    /// The predicates that were watched, and whose clauses or definitions may have changed since.
    pub touched: Vec<PredicateId>,
    /// By the generation in which the rule was born.
    pub rules: Map<u64, RuleCode>,
    /// Shared with forks until one of them compiles something.
    stored: Arc<BTreeMap<Address, Arc<Code>>>,
    retired: Vec<Address>,
    /// The size of the native code that this engine has paid for, by the start of its bytecode.
    translated: Map<Address, usize>,
    pub bytes: usize,
    pub retired_bytes: usize,
    /// The part of `bytes` that is native code.
    pub native_bytes: usize,
    /// Whether a rule of the program has named `nb_setarg/3`; see `compile/assignment.rs`.
    pub may_assign: bool,
    /// The sites at which a term from `shift/1` may go on. Their code is never freed.
    pub resumable: OrderedMap<Address, ()>,
    /// The library's predicates that the machine itself calls.
    pub hooks: Vec<(LibraryCall, PredicateId)>,
}

impl CodeStore {
    pub fn install(&mut self, code: Code) -> Address {
        let address = code.steps.as_ptr() as Address;
        self.bytes += code.bytes();
        Arc::make_mut(&mut self.stored).insert(address, Arc::new(code));
        address
    }

    /// Counts the native code of the bytecode that starts here.
    pub fn charge(&mut self, address: Address, bytes: usize) {
        self.translated.insert(address, bytes);
        self.native_bytes += bytes;
        self.bytes += bytes;
        self.retired_bytes += if self.retired.contains(&address) { bytes } else { 0 };
    }

    pub fn retire(&mut self, address: Address) {
        self.retired_bytes += self.stored[&address].bytes();
        self.retired_bytes += self.translated.get(&address).unwrap_or(&0);
        self.retired.push(address);
    }

    /// The code that the address lies in or just after, and the position in it.
    pub fn locate(&self, address: Address) -> Option<(&Code, usize)> {
        let (start, code) = self.stored.range(..=address).next_back()?;
        Some((&**code, (address - start) / INSTRUCTION_BYTES))
            .filter(|found| found.1 < code.steps.len())
    }

    pub fn instruction(&self, address: Address) -> Option<&Instruction> {
        self.locate(address).map(|(code, position)| &code.steps[position].instruction)
    }

    pub fn site(&self, address: Address) -> Option<(&Code, &Site)> {
        let (code, position) = self.locate(address)?;
        Some((code, code.site(position)?))
    }

    /// Whether a choice point with this alternative takes failure to mean that there is no answer.
    pub fn is_denial(&self, alternative: Address) -> bool {
        self.locate(alternative).is_some_and(|(code, position)| code.denials.contains(&position))
    }

    /// Frees the retired code that none of the addresses points into.
    pub fn sweep(&mut self, in_use: &Set<Address>) {
        let start = |&address: &Address| Some(self.locate(address)?.0.steps.as_ptr() as Address);
        let running: Set<Address> =
            in_use.iter().chain(self.resumable.keys()).filter_map(start).collect();
        for address in self.retired.extract_if(.., |address| !running.contains(address)) {
            let code = Arc::make_mut(&mut self.stored).remove(&address);
            let native_bytes = self.translated.remove(&address).unwrap_or(0);
            self.native_bytes -= native_bytes;
            let bytes = code.map_or(0, |code| code.bytes()) + native_bytes;
            self.retired_bytes -= bytes;
            self.bytes -= bytes;
        }
    }

    /// Whether every entry leads to a stub or to code that is still stored.
    pub fn is_sound(&self) -> bool {
        let mut entries = self.entries.iter().chain(self.links.iter().flat_map(|link| &link.entry));
        entries.all(|entry| *entry == Stub::Link.address() || self.stored.contains_key(entry))
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> + '_ {
        self.stored.values().flat_map(|code| code.atoms.iter().copied())
    }

    /// The predicates that code calls or belongs to.
    pub fn predicates(&self) -> impl Iterator<Item = PredicateId> + '_ {
        let called = self.stored.values().flat_map(|code| code.callees.iter().copied());
        let own = self.stored.values().map(|code| code.predicate);
        called.chain(own).chain(self.hooks.iter().map(|hook| hook.1))
    }

    #[inline(always)]
    pub fn touch(&mut self, predicate: PredicateId) {
        let link = &mut self.links[predicate.0 as usize];
        if link.is_watched {
            link.is_watched = false;
            self.touched.push(predicate);
        }
    }

    pub fn unlink(&mut self, predicate: PredicateId) {
        self.touch(predicate);
        self.entries[predicate.0 as usize] = Stub::Link.address();
        let link = &mut self.links[predicate.0 as usize];
        let inspection = match link.inspection.take() {
            Some(RuleCode::At(address)) => Some(address),
            _ => None,
        };
        let own = [link.entry.take().filter(|_| link.owned), link.clauses.take(), inspection];
        own.into_iter().flatten().for_each(|address| self.retire(address));
    }

    /// Sends the next call of some predicates outside the library to the `Link` stub.
    pub fn forget_entries(&mut self, test: impl Fn(PredicateId) -> bool) {
        for (predicate, ()) in self.entered.extract_if(.., |&predicate, _| test(predicate)) {
            self.entries[predicate.0 as usize] = Stub::Link.address();
        }
    }

    pub fn cover(&mut self, database: &Database) {
        self.entries.resize(database.count(), Stub::Link.address());
        self.links.resize(database.count(), Link::default());
    }
}
