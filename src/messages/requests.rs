//! The engine's side of `messages/messages.pl`: wording a request, counting what is shown, and
//! holding a message back while the program's `message_hook/3` looks at it.

use super::{Excerpt, explain, failed_test, undefined};
use crate::builtins::text::text_of;
use crate::machine::Machine;
use crate::messages::Diagnostic;
use crate::messages::Reporter;
use crate::syntax::{self, Class, Severity};
use crate::term::{Atom, Cell, Fallible, Fault};

/// How many messages may be held at once. Only a hook that reports something makes it more than one.
const MOST_HELD: usize = 16;

impl Reporter {
    /// Serves a request. A program can send any term, so none is trusted.
    pub fn serve(&mut self, machine: &mut Machine, request: Cell) -> Fallible<bool> {
        // What the program has written so far comes first.
        _ = machine.host.streams.flush_all();
        match machine.name_of(request) {
            Some(("count_messages", &[errors, warnings])) => {
                let counts = self.ledger.counts.map(Cell::count);
                Ok(machine.unify(errors, counts[0]) && machine.unify(warnings, counts[1]))
            }
            Some(("describe", &[ball, text])) => {
                let words = explain(machine, ball, None, &[], None, Severity::Error);
                let words = machine.heap.string(words.message());
                Ok(machine.unify(text, words))
            }
            Some(("hold", &[request, message, kind, text])) => {
                let Some(diagnostic) = self.word(machine, request)? else { return Ok(false) };
                let parts = for_hook(machine, &diagnostic);
                self.ledger.held.push_front(diagnostic);
                self.ledger.held.truncate(MOST_HELD);
                Ok(parts.into_iter().zip([message, kind, text]).all(|it| machine.unify(it.0, it.1)))
            }
            Some(("release", &[is_shown])) => {
                let held = self.ledger.held.pop_front();
                held.filter(|_| machine.heap.resolve(is_shown) == Cell::TRUE)
                    .into_iter()
                    .for_each(|held| self.report(&mut machine.loader, held));
                Ok(true)
            }
            name => {
                let is_all = matches!(name, Some(("notices", [])));
                for notice in std::mem::take(&mut machine.loader.notices) {
                    self.report(&mut machine.loader, Diagnostic::of_notice(notice));
                }
                if !is_all && let Some(diagnostic) = self.word(machine, request)? {
                    self.report(&mut machine.loader, diagnostic);
                }
                Ok(true)
            }
        }
    }

    /// The message that a request asks for, if there is anything to say.
    fn word(&self, machine: &mut Machine, request: Cell) -> Fallible<Option<Diagnostic>> {
        let severity = |machine: &Machine, kind: Cell| match machine.heap.resolve(kind) {
            kind if kind == Atom::ERROR.into() => Severity::Error,
            _ => Severity::Warning,
        };
        Ok(match machine.name_of(request) {
            Some(("notice", [])) => (!machine.loader.notices.is_empty())
                .then(|| Diagnostic::of_notice(machine.loader.notices.remove(0))),
            Some(("explain", &[kind, ball, goal, place])) => {
                let severity = severity(machine, kind);
                let place = Excerpt::read(machine, place);
                let goal = Some(machine.heap.resolve(goal)).filter(|&goal| goal != Cell::NIL);
                Some(explain(machine, ball, goal, &[], place, severity))
            }
            Some(("say", &[kind, text, help, place])) => {
                let mut words =
                    syntax::Diagnostic::new(severity(machine, kind), &*text_of(machine, text)?);
                words.help = Some(text_of(machine, help)?.to_string()).filter(|it| !it.is_empty());
                Some(Excerpt::mark_if_known(Excerpt::read(machine, place), words))
            }
            Some(("undefined_call", &[rule, indicator, wanted])) => {
                let only_slips = machine.name_of(wanted).is_some_and(|wanted| wanted.0 == "slip");
                undefined::warning(machine, rule, indicator, only_slips, &self.ledger.unreadable)
            }
            Some(("failed_test", &[subject, why, details, place])) => {
                Some(failed_test::report(machine, subject, why, details, place)?)
            }
            _ => return Fault::Domain("request", request).raise(),
        })
    }
}

/// What a hook is told: the term that SWI-Prolog has for such a notice, the kind, and the words.
fn for_hook(machine: &mut Machine, diagnostic: &Diagnostic) -> [Cell; 3] {
    let line = diagnostic.line();
    let column = diagnostic.column();
    let place = diagnostic.file().zip(line).map(|(file, line)| format!("{file}:{line}: "));
    let text = machine.heap.string(&(place.unwrap_or_default() + diagnostic.message()));
    let words = machine.atom(diagnostic.message());
    let unknown = [(); 3].map(|()| machine.heap.variable());
    let message = match diagnostic.words.class {
        Class::Syntax => {
            let file = machine.atom(diagnostic.file().unwrap_or_default());
            let [line, column, offset] = [line, column, diagnostic.span().map(|span| span.start)]
                .map(|number| Cell::count(number.unwrap_or(0)));
            let place = machine.structure("file", &[file, line, column, offset]);
            let formal = machine.structure("syntax_error", &[words]);
            machine.heap.compound(Atom::ERROR, &[formal, place])
        }
        Class::Singletons => machine.structure("singletons", &[unknown[0], words]),
        Class::Discontiguous => {
            machine.structure("discontiguous", &[words, unknown[0], unknown[1]])
        }
        Class::Redefinition => machine.structure("redefine_procedure", &[unknown[0], words]),
        _ => {
            let format = machine.atom("~w");
            let arguments = machine.heap.list([words]);
            machine.structure("format", &[format, arguments])
        }
    };
    [message, machine.atom(if diagnostic.is_error() { "error" } else { "warning" }), text]
}
