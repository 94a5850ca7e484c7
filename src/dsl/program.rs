//! A strict engine whose rules are held to declarations, with no Rust types left in sight.

use super::constants::Conversion;
use crate::engine::{self, Answer, Engine, Prepared, Query, Source};
use crate::host::Location;
use crate::load::files::File;
use crate::messages::{Diagnostic, Error, ErrorKind, Result};
use crate::term::{Atom, Atoms, Cell, Functor, Heap, Set};
use crate::values::{Exporter, Row, Term};
use fourport_syntax::checking::{Argument, Declaration, Place, Reading, Role, check_program};
use serde::Serialize;
use std::path::Path;
use std::sync::Arc;

/// The name by which a reload replaces the included file.
const INCLUDED: &str = "the included file";

/// A declaration as the macro writes it. It has its role, its name, its number of inputs, and for
/// each argument the name, the Rust type and the conversion to that.
type Written<'code> = (Role, &'code str, usize, &'code [(&'code str, &'code str, Conversion)]);

#[derive(Clone, Debug)]
pub struct Program {
    engine: Engine,
    common: Arc<Common>,
}

/// What the programs from one snapshot have in common, besides what their engines have.
#[derive(Clone, Debug, Default)]
struct Common {
    declarations: Vec<Declaration>,
    conversions: Vec<Vec<Conversion>>,
    /// The `rules` blocks.
    rules: Vec<Source>,
    queries: Vec<Prepared>,
    /// The tables that were never set. Taken as empty, a table of bans would let everyone in.
    unset: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Snapshot {
    engine: engine::Snapshot,
    common: Arc<Common>,
}

#[derive(Debug)]
pub struct Scope<'host> {
    scope: engine::Scope<'host>,
    common: &'host Common,
}

impl Program {
    /// The engine has the closures already.
    pub fn new(
        mut engine: Engine,
        written: &[Written],
        rules: Vec<Source>,
        included: Option<Source>,
    ) -> Result<Program> {
        let mut common = Common { rules, ..Common::default() };
        for &(role, name, inputs, arguments) in written {
            let indicator = format!("{name}/{}", arguments.len());
            match role {
                Role::Table => {
                    engine.facts(&indicator, [(); 0])?;
                    common.unset.push(name.into());
                }
                Role::Request => engine.declare(&indicator)?,
                Role::Closure => {}
                Role::Query => engine.declare_query(name, arguments.len(), inputs)?,
            }
            common.conversions.push(arguments.iter().map(|argument| argument.2).collect());
            let arguments = arguments.iter().map(|&(name, rust_type, _)| Argument {
                name: name.into(),
                rust_type: rust_type.into(),
            });
            let arguments = arguments.collect();
            common.declarations.push(Declaration { role, name: name.into(), arguments });
        }
        common.load(&mut engine, &common.rules, included)?;
        for &(_, name, inputs, arguments) in written.iter().filter(|it| it.0 == Role::Query) {
            let variables = arguments.iter().map(|argument| argument.0);
            let goal = Term::compound(name, variables.clone().map(Term::variable));
            common.queries.push(engine.prepare(goal)?.inputs(variables.take(inputs))?);
        }
        Ok(Program { engine, common: Arc::new(common) })
    }

    pub fn reload(&mut self, rules: Source) -> Result<()> {
        self.common.load(&mut self.engine, &[], Some(rules))
    }

    pub fn reload_file(&mut self, path: &Path) -> Result<()> {
        let name = path.to_string_lossy();
        let most = self.engine.machine.spare_bytes() / 2;
        let bytes = Location::granted(path).and_then(|file| file.read(most)).map_err(|error| {
            Error::plain(ErrorKind::Io(error.kind()), format!("cannot read {name}: {error}"))
        })?;
        // The load reports any bytes that could not be decoded.
        self.reload(Source::from_bytes(&name, &bytes).0)
    }

    /// Makes these rows the whole of a table. A row that comes again is left out.
    pub fn set_table(
        &mut self,
        name: &str,
        rows: impl IntoIterator<Item: Serialize>,
    ) -> Result<()> {
        let declaration = self.common.declarations.iter().find(|declared| declared.name == name);
        let arity = declaration.map_or(0, |declaration| declaration.arguments.len());
        self.engine.change_whole(|engine| {
            engine.with_machine(|machine, _| {
                let functor = Functor::new(machine.atoms.intern(name), arity);
                let table = machine.predicate(Atom::USER, functor);
                machine.erase_clauses(table, |_| true);
                Ok(())
            })?;
            distinct(rows).try_for_each(|row| engine.assert(Term::compound(name, row?)))
        })?;
        if !self.common.unset.is_empty() {
            Arc::make_mut(&mut self.common).unset.retain(|table| table != name);
        }
        Ok(())
    }

    #[inline]
    pub fn query(&mut self, position: usize) -> Result<Query<'_>> {
        self.engine.query(self.common.prepared(position)?)
    }

    pub fn scope(&mut self) -> Scope<'_> {
        Scope { scope: self.engine.scope(), common: &self.common }
    }

    pub fn snapshot(&mut self) -> Snapshot {
        Snapshot { engine: self.engine.snapshot(), common: self.common.clone() }
    }

    pub fn engine(&mut self) -> &mut Engine {
        &mut self.engine
    }
}

impl Common {
    /// Checks the rules with this text as the included one, and then loads it after `fixed`.
    fn load(&self, engine: &mut Engine, fixed: &[Source], included: Option<Source>) -> Result<()> {
        let sources: Vec<&Source> = self.rules.iter().chain(&included).collect();
        sources.iter().try_for_each(|source| engine.admit(source))?;
        let findings = self.check(engine, &sources);
        if !findings.is_empty() {
            return Err(Error::new(ErrorKind::Load, findings));
        }
        // The texts may call each other, so they are one change.
        engine.change_whole(|engine| {
            let fixed = fixed.iter().map(|source| File::new(source.0.clone()));
            let label = Some(INCLUDED.into());
            let included = included.map(|source| File { label, ..File::new(source.0) });
            fixed.chain(included).try_for_each(|file| engine.load_text(file))
        })
    }

    fn check(&self, engine: &Engine, sources: &[&Source]) -> Vec<Diagnostic> {
        let mut reading = Reading::new(true);
        reading.copy_operators(&engine.machine.operators, &engine.machine.atoms);
        let texts: Vec<_> = sources.iter().map(|source| &*source.0).collect();
        let fits = |[declaration, argument]: [usize; 2], term: Cell, heap: &Heap, atoms: &Atoms| {
            let has_variables = heap.contains(term, Cell::is_variable);
            let term = Exporter::new(heap, atoms).export(term);
            self.conversions[declaration][argument](&term, has_variables)
                .map_err(|error| error.message().into())
        };
        let findings = check_program(&mut reading, &self.declarations, &texts, &fits).into_iter();
        let diagnostics = findings.map(|finding| match finding.place {
            Place::Text(position) => Diagnostic::new(finding.words, Some(sources[position])),
            Place::Declaration(_) => Diagnostic::new(finding.words, None),
        });
        diagnostics.collect()
    }

    fn prepared(&self, position: usize) -> Result<&Prepared> {
        let Some(table) = self.unset.first() else { return Ok(&self.queries[position]) };
        let advice = format!("call `set_{table}` first, with no rows if it is empty");
        Err(Error::plain(ErrorKind::Load, format!("the table {table} was never set; {advice}")))
    }
}

impl Snapshot {
    pub fn program(&self) -> Program {
        Program { engine: self.engine.engine(), common: self.common.clone() }
    }
}

impl<'host> Scope<'host> {
    pub fn untyped(&mut self) -> &mut engine::Scope<'host> {
        &mut self.scope
    }

    #[inline]
    pub fn query(&mut self, position: usize) -> Result<Query<'_>> {
        self.scope.query(self.common.prepared(position)?)
    }
}

/// The arguments of each row that has not come before.
fn distinct(rows: impl IntoIterator<Item: Serialize>) -> impl Iterator<Item = Result<Vec<Term>>> {
    let mut seen = Set::default();
    let rows = rows.into_iter().map(|row| Ok(Row::of(row)?.arguments));
    rows.filter(move |row: &Result<Vec<Term>>| {
        row.as_ref().map_or(true, |it| seen.insert(it.clone()))
    })
}

pub fn answers<'engine, Value: 'engine>(
    query: Query<'engine>,
    read: fn(&Answer) -> Result<Value>,
) -> impl Iterator<Item = Result<Value>> {
    query.map(move |answer| read(&answer?))
}

/// The first answer of a query that is declared to have one.
pub fn expect_answer<Value>(
    name: &str,
    query: Query,
    read: fn(&Answer) -> Result<Value>,
) -> Result<Value> {
    let advice = "if it may have none, declare it as returning an `Option`";
    let missing = || Error::conversion(format!("the query {name} has no answer; {advice}"));
    read(&query.first()?.ok_or_else(missing)?)
}
