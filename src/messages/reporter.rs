//! Where a diagnostic goes: to the host's handler, to the load under way, or to standard error.

use super::{Diagnostic, Excerpt};
use crate::load::state::Loader;
use crate::syntax::Class;
use std::collections::VecDeque;
use std::sync::Arc;

/// What the engine remembers of its messages.
#[derive(Clone, Default)]
pub struct Ledger {
    /// The errors and the warnings that were shown.
    pub(super) counts: [usize; 2],
    pub(super) held: VecDeque<Diagnostic>,
    /// Where the latest syntax errors are.
    pub(super) unreadable: VecDeque<Excerpt>,
}

impl Ledger {
    pub fn count(&mut self, diagnostic: &Diagnostic) {
        self.counts[usize::from(!diagnostic.is_error())] += 1;
        if diagnostic.words.class == Class::Syntax
            && let (Some(source), Some(span)) = (&diagnostic.source, diagnostic.words.span)
        {
            self.unreadable.push_front(Excerpt(source.0.clone(), span));
            self.unreadable.truncate(MOST_SYNTAX_ERRORS);
        }
    }
}

const MOST_SYNTAX_ERRORS: usize = 100;

/// An untrusted program can report without end, and must not flood the host's log.
const MOST_PRINTED: usize = 100;

type Handler = dyn Fn(&Diagnostic) + Send + Sync;

/// Where diagnostics go.
#[derive(Clone, Default)]
pub struct Reporter {
    pub handler: Option<Arc<Handler>>,
    pub ledger: Ledger,
    /// How many diagnostics of queries have been printed for want of a handler.
    printed: usize,
}

impl Reporter {
    /// Prints the warnings of a load that has succeeded, unless a handler has had them.
    pub fn print_unhandled(&self, warnings: impl IntoIterator<Item = Diagnostic>) {
        if self.handler.is_none() {
            warnings.into_iter().for_each(|warning| eprintln!("{warning}"));
        }
    }

    pub fn report(&mut self, loader: &mut Loader, diagnostic: Diagnostic) {
        self.ledger.count(&diagnostic);
        if let Some(handler) = &self.handler {
            handler(&diagnostic);
        } else if loader.reported.is_none() && self.printed < MOST_PRINTED {
            self.printed += 1;
            eprintln!("{diagnostic}");
            if self.printed == MOST_PRINTED {
                eprintln!(
                    "note: this engine prints no more; `Engine::on_diagnostic` gets them all"
                );
            }
        }
        loader.keep((diagnostic.words, diagnostic.source.map(|source| source.0)));
    }
}
