//! Checking a program whose files an editor supplies, and keeping what was loaded for its index.

use super::Frontend;
use super::index::{self, Index};
use crate::syntax::Fix;
use crate::{Diagnostic, Engine, Error, Source};
use indexmap::IndexMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// What a check has found, as [`Frontend::survey`] gives it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Survey {
    /// What is wrong with the program.
    pub diagnostics: Vec<Diagnostic>,
    /// What ended the check early: a limit, or an expansion hook that halted.
    pub stop: Option<Error>,
    engine: Engine,
    sources: Vec<Source>,
}

impl Frontend<'_> {
    /// As [`Frontend::check_files`], with every file taken from `read`, which gives a named source
    /// or `None` if there is no such file. So unsaved text is checked, and files load one another
    /// in an engine that has no grants.
    ///
    /// ```
    /// use fourport::{Engine, Source};
    ///
    /// let survey = Engine::new().frontend().survey(&["main.pl".into()], |path| {
    ///     match path.file_name()?.to_str()? {
    ///         "main.pl" => Some(Source::named("main", ":- consult(facts). drink(X) :- hot(X).")),
    ///         "facts.pl" => Some(Source::named("facts", "hot(tea).")),
    ///         _ => None,
    ///     }
    /// });
    /// assert!(survey.diagnostics.is_empty());
    /// assert_eq!(survey.index().files[1].mentions[0].predicate.to_string(), "hot/1");
    /// ```
    pub fn survey(
        &self,
        paths: &[PathBuf],
        read: impl Fn(&Path) -> Option<Source> + Send + Sync + 'static,
    ) -> Survey {
        // Each path is read once, so that the index is of the very texts that were checked.
        let texts = Arc::new(Mutex::new(IndexMap::<PathBuf, Option<Source>>::new()));
        let shared = Arc::clone(&texts);
        let read_once = move |path: &Path| {
            let mut texts = shared.lock().unwrap_or_else(PoisonError::into_inner);
            Some(texts.entry(path.into()).or_insert_with(|| read(path)).as_ref()?.0.clone())
        };
        // The files that were named are indexed even if the check stops before it reaches them.
        paths.iter().flat_map(std::path::absolute).for_each(|path| _ = read_once(&path));
        let mut engine = self.engine.clone();
        engine.machine.host.source_reader = Some(Arc::new(read_once));
        let (outcome, diagnostics) = engine.check_in_place(|engine| engine.load_each(paths));
        let texts = texts.lock().unwrap_or_else(PoisonError::into_inner);
        let by_name: IndexMap<_, _> = texts.values().flatten().map(|it| (it.name(), it)).collect();
        let sources = by_name.into_values().cloned().collect();
        Survey { diagnostics, stop: outcome.err(), engine, sources }
    }
}

impl Survey {
    /// Reads the files again, to find where each predicate and variable is written.
    pub fn index(self) -> Index {
        index::build(self.engine, self.sources)
    }
}

impl Diagnostic {
    /// The changes, any one of which may mend it.
    ///
    /// ```
    /// use fourport::editing::Fix;
    ///
    /// let found = fourport::Engine::new().check("hot(tea)\nhot(soup).")?;
    /// assert_eq!((found[0].span(), found[0].fixes()), (Some(8..8), &[Fix::Replace(".".into())][..]));
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn fixes(&self) -> &[Fix] {
        &self.words.fixes
    }
}
