//! From a call to its code: name resolution, lazy compilation and `call/N`.

use super::code_store::{Address, RuleCode, Stub};
use super::heat::MAX_COMPILED_CLAUSES;
use super::stored_body::WRAPPER;
use super::{Machine, NativeCode, OccursCheck, Unknown};
use crate::compile::{
    Batch, Code, Handover, Instruction, Linker, MAX_REGISTER_ARITY, PredicateId, Service, Unit,
    is_control, may_be_inlined,
};
use crate::database::{Database, Definition, prepare_body, strip_module};
use crate::library_calls::LibraryCall;
use crate::term::{Atom, Atoms, Cell, Fallible, Fault, Functor, Heap, Tag};

/// A larger table of plain facts is not worth compiling until it is hot.
const MAX_COMPILED_FACTS: usize = 24;

struct Callees<'machine> {
    database: &'machine mut Database,
    atoms: &'machine mut Atoms,
    catalogue: &'static super::Catalogue,
}

impl Linker for Callees<'_> {
    fn predicate(&mut self, module: Atom, functor: Functor) -> PredicateId {
        self.database.intern(module, functor)
    }

    fn private(&mut self, call: LibraryCall) -> (PredicateId, Functor) {
        let functor = Functor::new(self.atoms.intern(call.name()), call.arity());
        (self.database.intern(Atom::SYSTEM, functor), functor)
    }

    fn is_library(&self, module: Atom, functor: Functor) -> bool {
        let mut own = [module, Atom::USER]
            .into_iter()
            .filter_map(|module| self.database.find(module, functor));
        own.all(|found| {
            self.database.key(found).0 == Atom::SYSTEM
                || self.database[found].definition == Definition::None
        })
    }

    fn closure(&mut self, heap: &mut Heap, module: Atom, arguments: &[Cell], body: Cell) -> Atom {
        self.database.add_closure(heap, self.atoms, module, arguments, body)
    }

    fn atoms(&self) -> &Atoms {
        self.atoms
    }

    fn inline_builtin(&mut self, functor: Functor) -> Option<u16> {
        self.catalogue.inline(self.atoms.text(functor.name()), functor.arity())
    }
}

impl Machine {
    /// The predicate with this key, made without a definition if it is new.
    pub fn predicate(&mut self, module: Atom, functor: Functor) -> PredicateId {
        let predicate = self.database.intern(module, functor);
        self.codes.cover(&self.database);
        predicate
    }

    /// The definition that a call in `module` reaches: its own, an import, `user`'s, the library's.
    #[inline]
    pub fn resolve(&mut self, module: Atom, functor: Functor) -> Option<PredicateId> {
        if self.marking.is_some()
            && let Some(found) = self.reserved_for_tests(module, functor)
        {
            return Some(found);
        }
        for module in [module, Atom::USER].into_iter().take_while(|_| module != Atom::SYSTEM) {
            let mut found = self.database.find(module, functor);
            // Bounded, because imports may form a cycle.
            for _ in 0..self.database.modules().len() {
                match found.map(|predicate| self.database[predicate].definition) {
                    // A table needs no clauses to be defined.
                    Some(Definition::None) if found.is_some_and(|it| self.is_tabled(it)) => {
                        return found;
                    }
                    None | Some(Definition::None) => break,
                    Some(Definition::Import(exporter)) => found = Some(exporter),
                    Some(_) => return found,
                }
            }
        }
        if self.marking.is_some() && self.is_imported_by_tests(module, functor) {
            return None;
        }
        let Some(found) = self.library_predicate(functor) else {
            let outer = if module == Atom::SYSTEM { module } else { Atom::USER };
            return self.make_hook(module, functor).or_else(|| self.make_hook(outer, functor));
        };
        (module == Atom::SYSTEM || self.database[found].public).then_some(found)
    }

    /// Changes how a predicate is defined; calls that found something else before find it anew.
    pub fn define(&mut self, predicate: PredicateId, definition: Definition) {
        let Some(definition) = self.allowed_definition(predicate, definition) else { return };
        self.database.define(predicate, definition);
        self.codes.links[predicate.0 as usize].heat = Default::default();
        if may_be_inlined(&self.atoms, self.database.key(predicate).1) {
            self.unlink_all();
        }
        self.unlink(predicate);
    }

    /// Makes a module see the predicates of its parent, in place of those of its former parent. All
    /// modules can call those of `user`, but only an import lets `assert/1` reach the dynamic ones.
    pub fn inherit(&mut self, module: Atom, former: Atom, parent: Atom) {
        for predicate in self.database.members(module) {
            if let Definition::Import(source) = self.database[predicate].definition
                && self.database.key(source).0 == former
            {
                self.define(predicate, Definition::None);
            }
        }
        for predicate in self.database.members(parent) {
            let entry = &self.database[predicate];
            let is_wanted = entry.definition == Definition::Dynamic || parent != Atom::USER;
            if is_wanted && entry.is_defined() && parent != module {
                let own = self.predicate(module, self.database.key(predicate).1);
                if self.database[own].definition == Definition::None {
                    self.define(own, Definition::Import(predicate));
                }
            }
            self.work(1);
        }
    }

    /// Drops the predicate's code, and the entry of each namesake that may lead to it.
    pub fn unlink(&mut self, predicate: PredicateId) {
        self.database.affected(predicate).for_each(|namesake| self.codes.unlink(namesake));
    }

    /// Drops all code, after a change to a flag that the compiler heeds.
    pub fn unlink_all(&mut self) {
        self.database.ids().for_each(|predicate| self.codes.unlink(predicate));
        for (_, code) in std::mem::take(&mut self.codes.rules) {
            if let RuleCode::At(address) = code {
                self.codes.retire(address);
            }
        }
    }

    /// Follows a change to the tracer's state. While it is on, every call made outside the library
    /// goes to `'$trace'(Goal, Module)`.
    #[inline]
    pub fn update_tracing(&mut self) {
        let tracing = self.tracing.is_on();
        if std::mem::replace(&mut self.flags.tracing, tracing) != tracing {
            self.codes.forget_entries(|_| true);
            self.execution.request_safe_point();
        }
    }

    /// The compiled code of a predicate, compiling it if need be.
    pub fn code(&mut self, predicate: PredicateId) -> Option<&Code> {
        let entry = self.entry(predicate, false)?;
        self.codes.locate(entry).map(|found| found.0)
    }

    pub(super) fn register_count(&self, predicate: PredicateId) -> usize {
        Some(self.database.key(predicate).1.arity())
            .filter(|&arity| arity <= MAX_REGISTER_ARITY)
            .unwrap_or(1)
    }

    /// The goal of the call whose arguments are in the registers.
    pub(super) fn current_goal(&mut self, predicate: PredicateId) -> Cell {
        let functor = self.database.key(predicate).1;
        match self.execution.registers[..MAX_REGISTER_ARITY].get(..functor.arity()) {
            Some(arguments) => self.heap.goal(functor.name(), arguments),
            None => self.execution.registers[0],
        }
    }

    /// A goal that calls one of the library's private predicates, when it stands in `system`.
    pub fn library_goal(&mut self, call: LibraryCall, arguments: &[Cell]) -> Cell {
        debug_assert_eq!(call.arity(), arguments.len(), "{call:?}");
        self.structure(call.name(), arguments)
    }

    /// That goal with `system:` before it, so that it can stand anywhere.
    pub fn system_goal(&mut self, call: LibraryCall, arguments: &[Cell]) -> Cell {
        let goal = self.library_goal(call, arguments);
        self.heap.compound(Atom::COLON, &[Atom::SYSTEM.into(), goal])
    }

    /// Goes on with a predicate of the library instead of the continuation.
    pub fn enter_library(&mut self, call: LibraryCall, arguments: &[Cell]) {
        debug_assert_eq!(call.arity(), arguments.len(), "{call:?}");
        let known = self.codes.hooks.iter().find(|hook| hook.0 == call).map(|hook| hook.1);
        self.execution.predicate = known.unwrap_or_else(|| {
            let functor = Functor::new(self.atoms.intern(call.name()), call.arity());
            let predicate = self.predicate(Atom::SYSTEM, functor);
            self.codes.hooks.push((call, predicate));
            predicate
        });
        self.execution.registers[..arguments.len()].copy_from_slice(arguments);
        self.enter();
    }

    /// Enters the predicate just called, through a safe point if one is due.
    #[inline]
    pub(super) fn enter(&mut self) {
        let execution = &mut self.execution;
        let due = execution.fuel < 0 || 8 * self.heap.top() as u64 >= execution.heap_limit;
        execution.next = if due {
            Stub::Enter.address()
        } else {
            self.codes.entries[execution.predicate.0 as usize]
        };
    }

    pub(super) fn link_call(&mut self) -> Fallible<bool> {
        let predicate = self.execution.predicate;
        let (module, functor) = self.database.key(predicate);
        if module != Atom::SYSTEM {
            self.note_use(predicate);
            self.codes.entered.insert(predicate, ());
        }
        if self.flags.tracing && module != Atom::SYSTEM {
            let arguments = [self.current_goal(predicate), module.into()];
            self.enter_library(LibraryCall::Trace, &arguments);
            return Ok(true);
        }
        let Some(entry) = self.entry(predicate, true) else { return self.unknown(module, functor) };
        self.database[predicate].is_called = module != Atom::SYSTEM;
        self.codes.entries[predicate.0 as usize] = entry;
        self.execution.next = entry;
        Ok(true)
    }

    fn unknown(&mut self, module: Atom, functor: Functor) -> Fallible<bool> {
        let indicator = self.heap.indicator(functor);
        let qualified = self.heap.compound(Atom::COLON, &[module.into(), indicator]);
        let indicator =
            if matches!(module, Atom::USER | Atom::SYSTEM) { indicator } else { qualified };
        match self.flags.unknown {
            Unknown::Fail => Ok(false),
            Unknown::Warning => {
                self.enter_library(LibraryCall::WarnUnknown, &[indicator]);
                Ok(true)
            }
            Unknown::Error => {
                let procedure = self.atom("procedure");
                let formal = self.structure("existence_error", &[procedure, indicator]);
                Fault::Ball(self.heap.compound(Atom::ERROR, &[formal, indicator])).raise()
            }
        }
    }

    /// The untraced entry. `called` tells that the registers hold the arguments of a call.
    fn entry(&mut self, predicate: PredicateId, called: bool) -> Option<Address> {
        if let Some(entry) = self.codes.links[predicate.0 as usize].entry {
            return Some(entry);
        }
        let (module, functor) = self.database.key(predicate);
        let target = self.resolve(module, functor)?;
        let arguments = self.database[target].meta_arguments;
        let qualify = (arguments != 0).then_some(Instruction::Qualify { arguments, module });
        let stub = |last: Instruction| {
            Some(Code::new(predicate, qualify.clone().into_iter().chain([last]).collect(), vec![]))
        };
        let code = match self.database[target].definition {
            Definition::Builtin(builtin) => stub(Instruction::Service(Service::Builtin {
                arity: functor.arity() as u8,
                builtin,
                module,
            })),
            Definition::Meta => {
                stub(Instruction::Meta { extra: functor.arity() as u8 - 1, module })
            }
            _ if target == predicate && self.is_tabled(predicate) => {
                stub(Instruction::Service(Service::Tabled(predicate)))
            }
            _ if target == predicate => self
                .compile(predicate, called, qualify.clone())
                .or_else(|| stub(Instruction::Service(Service::Table(predicate)))),
            _ if arguments != 0 => {
                stub(Instruction::Execute { moves: Batch::default(), predicate: target })
            }
            _ => None,
        };
        let owned = code.is_some();
        let entry = match code {
            Some(code) => self.install(code, self.register_count(predicate)),
            None => self.entry(target, called)?,
        };
        let link = &mut self.codes.links[predicate.0 as usize];
        link.entry = Some(entry);
        link.owned = owned;
        Some(entry)
    }

    /// Goes on with the clauses of a tabled predicate, whose arguments are in the registers.
    pub fn run_clauses(&mut self, predicate: PredicateId) -> Fallible<bool> {
        self.note_use(predicate);
        if self.flags.tracing {
            let arguments = [self.current_goal(predicate), self.database.key(predicate).0.into()];
            self.enter_library(LibraryCall::TableClauses, &arguments);
            return Ok(true);
        }
        self.execution.next = self.clauses_entry(predicate, true);
        Ok(true)
    }

    /// The code of a tabled predicate's clauses. `called` is as for `entry`.
    pub(super) fn clauses_entry(&mut self, predicate: PredicateId, called: bool) -> Address {
        let entry = self.codes.links[predicate.0 as usize].clauses.unwrap_or_else(|| {
            let walk = || {
                Code::new(predicate, vec![Instruction::Service(Service::Table(predicate))], vec![])
            };
            let code = self.compile(predicate, called, None).unwrap_or_else(walk);
            self.install(code, self.register_count(predicate))
        });
        *self.codes.links[predicate.0 as usize].clauses.insert(entry)
    }

    /// Stores code that is entered with this many registers set.
    pub(super) fn install(&mut self, code: Code, registers: usize) -> Address {
        let code = Code { registers, ..code };
        debug_assert_eq!(code.verify(&|callee| self.register_count(callee)), Ok(()));
        let address = self.codes.install(code);
        if self.flags.native_code == NativeCode::Always {
            self.translate(address);
        }
        address
    }

    /// Whether changes to the predicate's clauses would make some entry wrong.
    pub(super) fn is_linked(&self, predicate: PredicateId) -> bool {
        let link = &self.codes.links[predicate.0 as usize];
        link.entry.is_some() || link.clauses.is_some()
    }

    fn compile(
        &mut self,
        predicate: PredicateId,
        called: bool,
        prologue: Option<Instruction>,
    ) -> Option<Code> {
        let entry = &self.database[predicate];
        let arity = self.database.key(predicate).1.arity();
        let count = entry.clause_count();
        let heat = self.codes.links[predicate.0 as usize].heat;
        let suits = heat.is_hot[0]
            || entry.definition != Definition::Dynamic
                && count <= MAX_COMPILED_CLAUSES
                && (count <= MAX_COMPILED_FACTS
                    || entry.live_clauses().any(|clause| !clause.1.is_plain));
        if arity > MAX_REGISTER_ARITY || !suits {
            return None;
        }
        let top = self.heap.top();
        let mut module = self.database.key(predicate).0;
        let clauses: Vec<(Cell, u64)> = (entry.live_clauses())
            .map(|(_, clause)| {
                let (head, mut body) = clause.instantiate(&mut self.heap);
                if entry.is_closure {
                    (module, body) = strip_module(&self.heap, body, module);
                }
                let neck = if clause.is_single_sided() { Atom::MATCH_ARROW } else { Atom::NECK };
                (self.heap.compound(neck, &[head, body]), clause.born)
            })
            .collect();
        let (mut terms, clauses): (Vec<Cell>, Vec<u64>) = clauses.into_iter().unzip();
        if entry.is_single_sided {
            terms.push(self.clause_for_no_match(predicate));
        }
        let is_bound = |argument: usize| {
            let is_free = || self.heap.resolve(self.execution.registers[argument]).is_variable();
            heat.was_bound(argument) || !called || !is_free()
        };
        let bound: Vec<bool> = (0..arity).map(is_bound).collect();
        let module = self.compiling_module(predicate, module);
        let handover = Handover { walk: Service::Table(predicate), was_walked: heat.is_hot[0] };
        let code = self.with_compiler(predicate, |unit| {
            unit.module = module;
            unit.predicate(&terms, &bound, prologue, handover)
        });
        self.heap.release(top);
        code.ok().map(|code| Code { clauses, ..code })
    }

    pub(super) fn with_compiler<Made>(
        &mut self,
        predicate: PredicateId,
        job: impl FnOnce(&mut Unit) -> Made,
    ) -> Made {
        let (module, functor) = self.database.key(predicate);
        let module = self.compiling_module(predicate, module);
        let has_relations = self.catalogue.is_extended();
        // A recursive call must see what an earlier clause has asserted.
        let may_loop = !self.codes.links[predicate.0 as usize].is_tabled
            && self.database[predicate].definition != Definition::Dynamic;
        let made = job(&mut Unit {
            has_relations,
            iso: self.flags.iso,
            heap: &mut self.heap,
            linker: &mut Callees {
                database: &mut self.database,
                atoms: &mut self.atoms,
                catalogue: self.catalogue,
            },
            predicate,
            module,
            arity: functor.arity(),
            conditions: crate::compile::Conditions {
                may_loop,
                coroutining: self.flags.coroutining,
                may_assign: self.codes.may_assign && module != Atom::SYSTEM,
                occurs_check: self.flags.occurs_check != OccursCheck::False,
            },
        });
        self.codes.cover(&self.database);
        made
    }

    /// `call/N`: the closure is in the first register and the `extra` arguments follow it.
    pub(super) fn call_closure(&mut self, extra: usize, module: Atom) -> Fallible<()> {
        let (module, closure) = strip_module(&self.heap, self.execution.registers[0], module);
        let own = self.heap.functor(closure).ok_or_else(|| Fault::expected("callable", closure))?;
        let functor = Functor::new(own.name(), (own.arity() + extra).min(Functor::MAX_ARITY));
        let module =
            if self.marking.is_some() { self.calling_module(module, functor) } else { module };
        let registers = &mut self.execution.registers;
        if is_control(functor)
            || matches!(functor, Functor::QUALIFIED | WRAPPER)
            || functor.arity() > MAX_REGISTER_ARITY
        {
            let arguments = [self.heap.arguments(closure), &registers[1..=extra]];
            registers[0] = if extra == 0 {
                closure
            } else {
                self.heap.compound(functor.name(), &arguments.concat())
            };
            return self.call_whole(functor, module, extra);
        }
        if extra > 0 && own.arity() != 1 {
            registers.copy_within(1..=extra, own.arity());
        }
        registers
            .iter_mut()
            .zip(self.heap.arguments(closure))
            .for_each(|(register, &argument)| *register = argument);
        self.execution.predicate =
            self.database.find(module, functor).unwrap_or_else(|| self.predicate(module, functor));
        // As in the inner loop, so that the count does not depend on what was found lately.
        self.execution.fuel -= 1;
        self.enter();
        Ok(())
    }

    /// Calls the goal in the first register, whose arguments do not go into registers.
    fn call_whole(&mut self, functor: Functor, module: Atom, extra: usize) -> Fallible<()> {
        let goal = self.execution.registers[0];
        if is_control(functor) {
            let arguments = [
                prepare_body(&mut self.heap, goal)?,
                module.into(),
                Cell::count(self.execution.choice),
            ];
            let is_traced = self.flags.tracing && module != Atom::SYSTEM;
            self.enter_library(
                if is_traced { LibraryCall::TraceBody } else { LibraryCall::Body },
                &arguments,
            );
        } else if functor == WRAPPER {
            self.call_wrapped(module)?;
        } else if functor != Functor::QUALIFIED {
            self.execution.predicate = self.predicate(module, functor);
            self.enter();
        } else {
            let qualifier = self.heap.resolve(self.heap.arguments(goal)[0]);
            if extra == 0 || !qualifier.is(Tag::Atom) {
                return Err(Fault::expected("module", qualifier));
            }
            self.execution.next = Stub::Query.address();
        }
        Ok(())
    }

    /// Calls a goal past the tracer, as the last thing that the running built-in does.
    pub fn call_untraced(&mut self, goal: Cell, module: Atom) -> Fallible<bool> {
        self.execution.registers[0] = goal;
        self.call_closure(0, module)?;
        let predicate = self.execution.predicate;
        let (module, functor) = self.database.key(predicate);
        self.note_use(predicate);
        let Some(entry) = self.entry(predicate, true) else { return self.unknown(module, functor) };
        self.database[predicate].is_called = module != Atom::SYSTEM;
        self.execution.next = entry;
        Ok(true)
    }
}
