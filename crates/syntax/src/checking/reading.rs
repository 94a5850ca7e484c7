//! Reading whole texts as the loader would, following only the directives that change the syntax.

use super::library::Library;
use crate::syntax::{
    Class, Diagnostic, Dialect, Operators, Quotes, Read, Reader, Specifier, Text, clause_end,
    is_blank, review,
};
use crate::term::{Atom, Atoms, Cell, Heap, View};

/// The terms of some texts, and the operators that those have declared so far.
pub struct Reading {
    pub heap: Heap,
    pub atoms: Atoms,
    pub operators: Operators,
    pub(super) library: Library,
    dialect: Dialect,
    reports_singletons: bool,
    /// How many `:- if` are open. Which branch is taken is not known, so none of them is judged.
    conditions: usize,
}

impl Reading {
    /// The texts are read as a strict engine reads them, or else as any other does.
    pub fn new(strict: bool) -> Reading {
        let mut atoms = Atoms::default();
        let double_quotes = if strict { Quotes::Atom } else { Quotes::String };
        Reading {
            heap: Heap::default(),
            operators: Operators::new(&mut atoms, false),
            atoms,
            library: Library::default(),
            dialect: Dialect { strict, double_quotes, ..Dialect::default() },
            reports_singletons: true,
            conditions: 0,
        }
    }

    /// Takes on the operators of an engine, whose atoms are not these.
    pub fn copy_operators(&mut self, operators: &Operators, atoms: &Atoms) {
        for (name, operator) in self.operators.clone().iter() {
            self.operators.define(&mut self.atoms, name, 0, operator.specifier);
        }
        for (name, operator) in operators.iter() {
            let name = self.atoms.intern(atoms.text(name));
            self.operators.define(&mut self.atoms, name, operator.priority, operator.specifier);
        }
    }

    fn reader(&mut self) -> Reader<'_> {
        let Reading { heap, atoms, operators, dialect, .. } = self;
        Reader { heap, atoms, operators, dialect: *dialect }
    }

    /// The clauses and directives of a program, and what is wrong with them.
    pub fn read_program(&mut self, source: &Text) -> (Vec<Read>, Vec<Diagnostic>) {
        let mut clauses = Vec::new();
        let mut findings = Vec::new();
        let mut position = 0;
        self.reports_singletons = true;
        self.conditions = 0;
        loop {
            let found = match self.reader().read_source(source, &mut position) {
                Ok(Some(read)) if read.term != Atom::END_OF_FILE.into() => {
                    let mut remarks = review(&self.heap, &self.atoms, &read, &source.text);
                    let is_query = self.heap.unpack::<1>(read.term, Atom::QUERY).is_some();
                    remarks.retain(|remark| {
                        !is_query && (self.reports_singletons || remark.class != Class::Singletons)
                    });
                    self.review_rust_names(source, &read, &mut remarks);
                    if let Some(goal) = directive(&self.heap, read.term) {
                        self.follow(goal);
                    }
                    clauses.push(read);
                    remarks
                }
                Ok(_) => return (clauses, findings),
                Err(error) => vec![error.diagnostic(&source.text).of(Class::Syntax)],
            };
            if self.conditions == 0 {
                findings.extend(found);
            }
        }
    }

    /// The same for a text that may be a query instead. That is one term which is not a rule, and
    /// which has no full stop or is no clause.
    pub fn read_program_or_query(&mut self, source: &Text) -> (Vec<Read>, Vec<Diagnostic>) {
        let end = clause_end(&source.text, self.dialect);
        if end.is_some_and(|end| !is_blank(&source.text[end..], self.dialect)) {
            return self.read_program(source);
        }
        let Ok(Some(read)) = self.reader().read_source_term(source) else {
            return self.read_program(source);
        };
        let is_query = match self.heap.view(read.term) {
            View::Compound(Atom::NECK | Atom::GRAMMAR_ARROW | Atom::MATCH_ARROW, _) => false,
            View::Compound(Atom::COMMA | Atom::SEMICOLON | Atom::ARROW, _) => true,
            _ => end.is_none(),
        };
        if !is_query {
            return self.read_program(source);
        }
        let mut remarks = Vec::new();
        self.review_rust_names(source, &read, &mut remarks);
        (Vec::new(), remarks)
    }

    /// Finds the variables that were meant as Rust's values. The usual advice for a singleton is
    /// to write `_`, which would make them match everything.
    fn review_rust_names(&self, source: &Text, read: &Read, remarks: &mut Vec<Diagnostic>) {
        let is_among_rust = source.values.is_some();
        for variable in &read.variables {
            let name = variable.name.of(&source.text);
            let is_like_constant = name.len() > 2
                && name.starts_with(char::is_uppercase)
                && !name.contains(char::is_lowercase);
            if name == "None" && (is_among_rust || self.dialect.strict) {
                let words =
                    Diagnostic::error("`None` is a Prolog variable, which matches anything");
                remarks.retain(|remark| remark.class != Class::Singletons);
                remarks
                    .push(words.at(variable.name, "").with_help("Rust's `None` is written `none`"));
            } else if is_among_rust && is_like_constant && variable.occurrences == 1 {
                for remark in remarks.iter_mut().filter(|it| it.class == Class::Singletons) {
                    remark.help = Some(format!(
                        "`{name}` is a Prolog variable; Rust's constant is written `self::{name}`"
                    ));
                }
            }
        }
    }

    /// The name and the arguments of an atom or a compound.
    pub(super) fn parts(&self, term: Cell) -> Option<(&str, &[Cell])> {
        let name = self.heap.functor(term)?.name();
        Some((self.atoms.text(name), self.heap.arguments(self.heap.resolve(term))))
    }

    fn follow(&mut self, goal: Cell) {
        for goal in items(&self.heap, goal) {
            match self.parts(goal) {
                Some(("op", &[priority, specifier, names])) => {
                    self.define(priority, specifier, names);
                }
                Some(("module", &[_, exports])) => {
                    let name = self.atoms.intern("op");
                    for export in items(&self.heap, exports) {
                        if let Some([priority, specifier, names]) = self.heap.unpack(export, name) {
                            self.define(priority, specifier, names);
                        }
                    }
                }
                Some(("use_module" | "ensure_loaded" | "reexport" | "autoload", &[files, ..])) => {
                    items(&self.heap, files).into_iter().for_each(|file| self.import(file));
                }
                Some(("style_check", &[changes])) => self.set_style(changes),
                Some(("if", [_])) => self.conditions += 1,
                Some(("endif", [])) => self.conditions = self.conditions.saturating_sub(1),
                _ => {}
            }
        }
    }

    /// Follows `op/3`. A faulty call is left for the loader to report.
    fn define(&mut self, priority: Cell, specifier: Cell, names: Cell) {
        let specifier = self.parts(specifier).and_then(|parts| Specifier::named(parts.0));
        let (Some(priority @ 0..=1200), Some(specifier)) = (priority.as_small(), specifier) else {
            return;
        };
        for name in items(&self.heap, unqualified(&self.heap, names)) {
            if let Some(name) = unqualified(&self.heap, name).as_atom() {
                self.operators.define(&mut self.atoms, name, priority as u16, specifier);
            }
        }
    }

    fn import(&mut self, file: Cell) {
        let Some(("library", &[path])) = self.parts(file) else { return };
        let steps = self.heap.unpack::<2>(path, Atom::SLASH).map_or(vec![path], Vec::from);
        let steps: Vec<&str> = steps.iter().filter_map(|&step| Some(self.parts(step)?.0)).collect();
        for &(name, operator) in self.library.import(&steps.join("/")) {
            let name = self.atoms.intern(name);
            self.operators.define(&mut self.atoms, name, operator.priority, operator.specifier);
        }
    }

    fn set_style(&mut self, changes: Cell) {
        let singleton = Cell::from(self.atoms.intern("singleton"));
        for change in items(&self.heap, changes) {
            if let Some((sign, &[styles])) = self.parts(change)
                && items(&self.heap, styles).contains(&singleton)
            {
                self.reports_singletons = sign == "+";
            }
        }
    }
}

/// The goal of `:- Goal` or `?- Goal`.
pub fn directive(heap: &Heap, term: Cell) -> Option<Cell> {
    let [goal] = heap.unpack(term, Atom::NECK).or_else(|| heap.unpack(term, Atom::QUERY))?;
    Some(goal)
}

/// The items of a list or of a sequence with commas, or else the term alone.
pub fn items(heap: &Heap, term: Cell) -> Vec<Cell> {
    let mut found = Vec::new();
    let mut pending = vec![term];
    while let Some(term) = pending.pop() {
        match heap.view(term) {
            View::Compound(Atom::COMMA | Atom::LIST, &[first, rest]) => {
                pending.extend([rest, first]);
            }
            View::Atom(Atom::NIL) => {}
            _ => found.push(heap.resolve(term)),
        }
    }
    found
}

fn unqualified(heap: &Heap, term: Cell) -> Cell {
    heap.unpack(term, Atom::COLON).map_or(term, |[_, plain]| plain)
}
