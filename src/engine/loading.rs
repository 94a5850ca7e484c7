//! Loading, replacing and unloading texts and files.
//!
//! A change that must be whole runs with a fork of the machine kept aside, which takes the machine's
//! place if it fails.

use super::{Engine, Source};
use crate::host::{Host, Location};
use crate::library_calls::LibraryCall;
use crate::load::files::File;
use crate::load::sources::read_granted;
use crate::machine::Machine;
use crate::messages::{Diagnostic, Error, ErrorKind, Result};
use crate::syntax::Text;
use crate::term::Cell;
use std::path::Path;

impl Engine {
    /// Adds the clauses of a text, and runs its directives within the engine's limits.
    ///
    /// Loading goes on past a faulty clause, and then returns [`ErrorKind::Load`] with up to 100
    /// faults. A [strict](Engine::strict) engine loads all or nothing, and there a
    /// [named](Source::named) source [replaces](Engine::replace) the last of that name.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.load(r"differ(X, Y) :- X \= Y.")?;
    /// assert!(engine.query("differ(tea, coffee)")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn load(&mut self, source: impl Into<Source>) -> Result<()> {
        let source = source.into();
        self.admit(&source)?;
        match source.own_name() {
            Some(name) if self.strict => self.replace(name, source.clone()),
            _ if self.strict => self.change_whole(|engine| engine.load_text(File::new(source.0))),
            _ => self.load_text(File::new(source.0)),
        }
    }

    /// Loads a file, as [`Engine::load`] does a text. The host chose the file, so this needs no
    /// [grant](Engine::grant); files that it includes do. `.pl` may be left out, and loading a
    /// file again replaces its clauses.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.load_file("programs/queens.pl")?;
    /// assert!(engine.query("safe([2, 4, 1, 3])")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn load_file(&mut self, path: impl AsRef<Path>) -> Result<()> {
        if self.strict { self.replace_file(path) } else { self.load_path(path.as_ref()) }
    }

    /// Loads a text in place of the one that has this name, if there is one. After any error the
    /// program is as it was, though output that the text's directives made is not taken back.
    ///
    /// The old text's clauses go. What its directives asserted or declared stays.
    ///
    /// ```
    /// let mut engine = fourport::Engine::strict();
    /// engine.replace("policy", "admin(ann). admin(eve).")?;
    /// engine.replace("policy", "admin(ann).")?;
    /// assert!(engine.replace("policy", "admin(bob). admin(ann.").is_err());
    /// let admins: Result<Vec<String>, _> = engine.query("admin(Name)")?.rows().collect();
    /// assert_eq!(admins?, ["ann"]);
    ///
    /// engine.unload("policy")?;
    /// assert!(engine.query("admin(ann)")?.succeeds().is_err());
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn replace(&mut self, name: &str, source: impl Into<Source>) -> Result<()> {
        let source = source.into();
        self.admit(&source)?;
        let text = match source.name() {
            Some(_) => source.0,
            None => Text::new(Some(name.into()), source.text().into()),
        };
        self.change_whole(|engine| {
            // The labelled one is left to the loader, which gives the new clauses their old places.
            for number in engine.sources(|file| file.label.is_none() && has_name(file, name)) {
                engine.run_loader(LibraryCall::Unload, number)?;
            }
            engine.load_text(File { label: Some(name.into()), ..File::new(text) })
        })
    }

    /// Loads a file in place of its last version, all or nothing, as [`Engine::replace`] does a text.
    ///
    /// The files that it loads are read again too. Those that it no longer loads are unloaded,
    /// unless the host or another file has asked for them.
    pub fn replace_file(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.change_whole(|engine| engine.reload_path(path.as_ref()))
    }

    /// Removes the clauses of the source that has this name; it is an error if none has. A
    /// [strict](Engine::strict) engine refuses if other rules still call them.
    /// [`Engine::replace`] has an example.
    pub fn unload(&mut self, name: &str) -> Result<()> {
        self.unload_sources(name, |file| has_name(file, name))
    }

    /// As [`Engine::unload`], for a file, which need not exist any more.
    pub fn unload_file(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let mut paths = Vec::new();
        for path in [path, &path.with_added_extension("pl")] {
            paths.push(Some(self.machine.host.first_path(Location::granted(path)?).path().into()));
        }
        self.unload_sources(&path.to_string_lossy(), |file| paths.contains(&file.path))
    }

    fn unload_sources(&mut self, name: &str, test: impl Fn(&File) -> bool) -> Result<()> {
        let numbers = self.sources(test);
        if numbers.is_empty() {
            return Err(Error::plain(ErrorKind::Load, format!("no source `{name}` is loaded")));
        }
        self.change_whole(|it| {
            numbers.into_iter().try_for_each(|file| it.run_loader(LibraryCall::Unload, file))
        })
    }

    /// The numbers of the files that pass the test and that no other includes.
    fn sources(&self, test: impl Fn(&File) -> bool) -> Vec<u32> {
        let files = self.machine.loader.files.iter();
        files.filter(|(number, file)| file.owner == *number && test(file)).map(|it| it.0).collect()
    }

    pub(crate) fn load_text(&mut self, file: File) -> Result<()> {
        self.close();
        let number = self.machine.loader.files.add(file);
        self.run_loader(LibraryCall::LoadFile, number)
    }

    fn load_path(&mut self, path: &Path) -> Result<()> {
        self.close();
        let number = read_granted(&mut self.machine, path)?;
        self.run_loader(LibraryCall::LoadFile, number)
    }

    fn reload_path(&mut self, path: &Path) -> Result<()> {
        let number = read_granted(&mut self.machine, path)?;
        let files = &mut self.machine.loader.files;
        let mut former = Vec::from_iter(files.needed_by(vec![number]));
        former.sort_unstable();
        former.iter().for_each(|&file| files.ties_mut(file).is_stale = true);
        self.run_loader(LibraryCall::LoadFile, number)?;
        let needed = self.machine.loader.files.needed();
        for file in former {
            // A directive may have unloaded it.
            if self.machine.loader.files.get(file).is_none_or(|found| found.owner != file) {
                continue;
            }
            self.machine.loader.files.ties_mut(file).is_stale = false;
            if !needed.contains(&file) {
                self.run_loader(LibraryCall::Unload, file)?;
            }
        }
        Ok(())
    }

    /// Calls a predicate of the loader on a file's number, and gathers the errors that it reports.
    fn run_loader(&mut self, call: LibraryCall, file: u32) -> Result<()> {
        let goal = self.machine.system_goal(call, &[Cell::count(file as usize)]);
        self.machine.loader.reported = Some(Default::default());
        self.open(goal, Cell::NIL);
        let outcome = self.advance();
        let cause = self.services.causes.latest();
        self.close();
        let [warnings, errors] = self.machine.loader.reported.take().unwrap_or_default();
        outcome?;
        if errors.is_empty() && (warnings.is_empty() || !self.strict) {
            self.services.reporter.print_unhandled(warnings.into_iter().map(Diagnostic::of_notice));
            return Ok(());
        }
        let findings = errors.into_iter().chain(warnings).map(Diagnostic::of_notice).collect();
        Err(self.load_error(findings).with_cause(cause))
    }

    /// Makes a change to the program, unless it fails or leaves a slip in a strict engine.
    pub(crate) fn change_whole(
        &mut self,
        change: impl FnOnce(&mut Engine) -> Result<()>,
    ) -> Result<()> {
        self.close();
        self.share();
        let former = Some(self.machine.fork(Host::sandbox()));
        let mut attempt = Attempt { engine: self, former };
        change(attempt.engine)?;
        attempt.engine.refuse_slips()?;
        attempt.former = None;
        Ok(())
    }
}

fn has_name(file: &File, name: &str) -> bool {
    file.label.as_deref().or(file.text.name.as_deref()) == Some(name)
}

/// Puts the former program back when it is dropped, so also if the host's handler panics.
struct Attempt<'engine> {
    engine: &'engine mut Engine,
    former: Option<Machine>,
}

impl Drop for Attempt<'_> {
    fn drop(&mut self) {
        let Some(former) = self.former.take() else { return };
        let tried = std::mem::replace(&mut *self.engine.machine, former);
        let machine = &mut *self.engine.machine;
        machine.host = tried.host;
        machine.limits.cancel = tried.limits.cancel;
        machine.tracing.tracer = tried.tracing.tracer;
        self.engine.open = false;
    }
}
