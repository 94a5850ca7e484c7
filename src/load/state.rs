//! All that loading remembers. Terms are kept flat, and the collector keeps their atoms.

use super::files::Files;
use crate::compile::PredicateId;
use crate::database::Caller;
use crate::host::{Position, StreamId};
use crate::syntax::{Diagnostic, Operator, Operators, Quotes, Severity, Span, Text};
use crate::term::{Atom, Cell, Fallible, Fault, Map, OrderedMap, Set};
use std::sync::Arc;

/// How many errors, and how many warnings, the result of one load keeps.
const MOST_KEPT: usize = 100;
/// What an entry of a table is taken to cost, besides its cells.
const ENTRY_BYTES: usize = 128;

/// A message, with the text that it is about.
pub type Notice = (Diagnostic, Option<Arc<Text>>);

#[derive(Default)]
pub struct Loader {
    pub files: Files,
    /// The modules about which there is something to remember, in the order of their declaration.
    modules: OrderedMap<Atom, Arc<Module>>,
    /// The loads under way. The innermost comes last.
    pub open: Vec<Load>,
    /// `Goal-Place` of the latest `initialization(Goal, main)`.
    pub main_goal: Option<Vec<Cell>>,
    /// The families of the libraries that the latest load asked for, and that do not exist.
    lacking: Set<Vec<Cell>>,
    /// The errors in the term last read, which count only if no hook makes something else of it.
    pub objections: Vec<Diagnostic>,
    /// The messages that have not been reported yet.
    pub notices: Vec<Notice>,
    /// The reported warnings and errors, while the host waits for the result of a load.
    pub reported: Option<[Vec<Notice>; 2]>,
    /// The memory of the modules, the initialization goals and the lacking libraries.
    bytes: usize,
}

#[derive(Clone, Default)]
pub struct Module {
    /// The file that declares it.
    pub file: Option<u32>,
    /// Each export, with the place where it is written.
    exports: OrderedMap<Vec<Cell>, Vec<Cell>>,
    /// The syntax that its file left, which the option `module(Name)` brings back.
    pub syntax: Option<ModuleSyntax>,
    pub is_temporary: bool,
    /// `Name-Imports` for each time that it has asked for `library(Name)`.
    libraries: Set<Vec<Cell>>,
}

#[derive(Clone)]
pub struct ModuleSyntax {
    /// The operators that it defined, and with priority 0 those that it removed.
    pub operators: Vec<(Atom, Operator)>,
    /// Double and back quotes.
    pub quotes: [Quotes; 2],
}

/// The loading of one file, with those that it includes.
pub struct Load {
    pub file: u32,
    /// Pinned.
    pub module: Atom,
    /// The name that the option `module(Name)` gives to the file's own module. Pinned.
    pub chosen_module: Option<Atom>,
    /// What `expects_dialect/1` has said.
    pub dialect: Option<Atom>,
    pub is_reload: bool,
    pub reading: Reading,
    /// Where to go on after each included file.
    pub includers: Vec<Reading>,
    /// The term last read, and the name and text of each goal if it went to Prolog for expansion.
    pub span: Span,
    pub goals: Vec<(Option<Atom>, Span)>,
    /// The predicates that got clauses: where they begin, until that has been warned about.
    pub defined: Map<PredicateId, Option<(u32, Span)>>,
    pub previous: Option<PredicateId>,
    /// If the file was loaded before: how many clauses of a predicate came before its own.
    pub places: Vec<(PredicateId, usize)>,
    /// `Goal-Place` for each goal that is to run once the file is loaded.
    pub initialization: Vec<Vec<Cell>>,
    /// Whether some clause refers to a span of the text.
    pub has_sources: bool,
    pub checks_singletons: bool,
    pub checks_contiguity: bool,
    /// What a module file restores at its end: the operators, and double and back quotes.
    pub outer_syntax: Option<(Operators, [Quotes; 2])>,
    /// The innermost call outside the load, where the backtraces of its directives end.
    pub caller: Option<Caller>,
}

#[derive(Clone)]
pub struct Reading {
    pub file: u32,
    pub text: Arc<Text>,
    pub position: usize,
    /// A byte whose line is known, and that line.
    pub counted: usize,
    pub line: u32,
    /// The start of the latest term whose position a program has asked for.
    pub place: Position,
    /// A stream on the text, once a program has asked for one.
    pub stream: Option<StreamId>,
}

fn bytes_of(term: &[Cell]) -> usize {
    ENTRY_BYTES + size_of_val(term)
}

impl Module {
    /// Each export, with its place.
    pub fn exports(&self) -> impl Iterator<Item = [&[Cell]; 2]> {
        self.exports.iter().map(|(export, place)| [&export[..], place])
    }

    pub fn libraries(&self) -> impl Iterator<Item = &[Cell]> {
        self.libraries.iter().map(Vec::as_slice)
    }
}

impl Loader {
    /// A copy for another machine. No load may be under way.
    pub fn fork(&self) -> Loader {
        Loader {
            files: self.files.clone(),
            modules: self.modules.clone(),
            lacking: self.lacking.clone(),
            bytes: self.bytes,
            ..Loader::default()
        }
    }

    /// The innermost load. A program can reach the primitives when there is none.
    pub fn current(&mut self) -> Fallible<&mut Load> {
        self.open.last_mut().ok_or_else(|| Fault::Existence("load_context", Cell::NIL).into())
    }

    /// Notes that the file which is being loaded, or else the host or a query, asks for a file.
    pub fn note_asked(&mut self, file: u32) {
        self.files.note_asked(self.open.last().map(|load| load.file), file);
    }

    /// Opens a load. The outermost one starts with no main goal and no lacking library.
    pub fn push(&mut self, load: Load) {
        if self.open.is_empty() {
            self.main_goal = None;
            self.bytes -= self.lacking.drain().map(|family| bytes_of(&family)).sum::<usize>();
        }
        self.open.push(load);
    }

    pub fn pop(&mut self) -> Option<Load> {
        self.take_initialization();
        self.open.pop()
    }

    /// Adds a goal for the end of the innermost load.
    pub fn add_initialization(&mut self, goal: Vec<Cell>) {
        if let Some(load) = self.open.last_mut() {
            self.bytes += bytes_of(&goal);
            load.initialization.push(goal);
        }
    }

    pub fn take_initialization(&mut self) -> Vec<Vec<Cell>> {
        let goals = self.open.last_mut().map(|load| std::mem::take(&mut load.initialization));
        let goals = goals.unwrap_or_default();
        self.bytes -= goals.iter().map(|goal| bytes_of(goal)).sum::<usize>();
        goals
    }

    /// Notes that a library does not exist, and tells whether that is news.
    pub fn note_lacking(&mut self, family: Vec<Cell>) -> bool {
        let bytes = bytes_of(&family);
        let is_new = self.lacking.insert(family);
        self.bytes += if is_new { bytes } else { 0 };
        is_new
    }

    pub fn lacks_library(&self) -> bool {
        !self.lacking.is_empty()
    }

    /// Keeps a reported message for the result of the host's load, if there is one.
    pub fn keep(&mut self, notice: Notice) {
        let is_error = notice.0.severity == Severity::Error;
        let kept = self.reported.as_mut().map(|kept| &mut kept[usize::from(is_error)]);
        if let Some(kept) = kept.filter(|kept| kept.len() < MOST_KEPT) {
            kept.push(notice);
        }
    }

    pub fn modules(&self) -> impl Iterator<Item = (Atom, &Module)> {
        self.modules.iter().map(|(&name, module)| (name, &**module))
    }

    pub fn module(&self, name: Atom) -> Option<&Module> {
        self.modules.get(&name).map(|module| &**module)
    }

    /// The module of this name, which is made if it is new.
    pub fn module_mut(&mut self, name: Atom) -> &mut Module {
        Arc::make_mut(self.modules.entry(name).or_insert_with(|| {
            self.bytes += ENTRY_BYTES;
            Arc::default()
        }))
    }

    /// Makes a file the one that declares a module, which then has no exports.
    pub fn declare_module(&mut self, name: Atom, file: u32) {
        self.clear_exports(name);
        self.disown_module(name);
        self.module_mut(name).file = Some(file);
        self.files.ties_mut(file).modules.push(name);
        let index = self.modules.get_index_of(&name).unwrap_or_default();
        self.modules.move_index(index, self.modules.len() - 1);
    }

    pub fn forget_module(&mut self, name: Atom) {
        self.clear_exports(name);
        self.disown_module(name);
        if let Some(module) = self.modules.shift_remove(&name) {
            self.bytes -= ENTRY_BYTES + module.libraries().map(bytes_of).sum::<usize>();
        }
    }

    fn disown_module(&mut self, name: Atom) {
        if let Some(file) = self.module_mut(name).file.take() {
            self.files.ties_mut(file).modules.retain(|&other| other != name);
        }
    }

    /// Takes from a file the modules that it declares, and gives their names.
    pub fn disown_modules(&mut self, file: u32) -> Vec<Atom> {
        let names = std::mem::take(&mut self.files.ties_mut(file).modules);
        names.iter().for_each(|&name| self.module_mut(name).file = None);
        names
    }

    pub fn add_export(&mut self, module: Atom, export: Vec<Cell>, place: Vec<Cell>) {
        if !self.module_mut(module).exports.contains_key(&export) {
            self.bytes += bytes_of(&export);
            self.module_mut(module).exports.insert(export, place);
        }
    }

    pub fn add_library(&mut self, module: Atom, library: Vec<Cell>) {
        let bytes = bytes_of(&library);
        let is_new = self.module_mut(module).libraries.insert(library);
        self.bytes += if is_new { bytes } else { 0 };
    }

    pub fn clear_exports(&mut self, module: Atom) {
        let exports = std::mem::take(&mut self.module_mut(module).exports);
        self.bytes -= exports.keys().map(|export| bytes_of(export)).sum::<usize>();
    }

    pub fn bytes(&self) -> usize {
        self.files.bytes() + self.bytes + self.main_goal.as_deref().map_or(0, size_of_val)
    }

    /// The flat terms, whose atoms the collector must keep.
    pub fn terms(&self) -> impl Iterator<Item = &[Cell]> {
        let goals = self.open.iter().flat_map(|load| &load.initialization).chain(&self.main_goal);
        let exports = self.modules.values().flat_map(|module| module.exports().flatten());
        let libraries = self.modules.values().flat_map(|module| module.libraries());
        goals.chain(&self.lacking).map(Vec::as_slice).chain(exports).chain(libraries)
    }

    /// The other atoms that the collector must keep.
    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        let askers = self.files.iter().flat_map(|(_, file)| &file.ties.loaded_into);
        let dialects = self.open.iter().filter_map(|load| load.dialect);
        self.modules.keys().chain(askers).copied().chain(dialects)
    }

    /// The predicates that the collector must keep.
    pub fn predicates(&self) -> impl Iterator<Item = PredicateId> {
        self.open.iter().flat_map(|load| {
            let caller = load.caller.map(|caller| caller.predicate);
            load.defined.keys().copied().chain(load.previous).chain(caller)
        })
    }
}
