//! The primitives under `library/std/regex.pl`, on `fancy_regex`.
//!
//! A pattern is translated from PCRE's syntax (`pattern.rs`), compiled, and kept in the engine's
//! cache. A search returns only the positions of the match and its groups. The Prolog side extracts
//! the substrings.

mod metered;
mod pattern;

use super::text::{listed_text, stored_text};
use super::{Builtin, builtin};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Fault, Map};
use fancy_regex::{CompileError, Error, Regex, RegexBuilder, RegexInput, RuntimeError};
use metered::Metered;
use pattern::{Problem, translate};
use std::ops::Range;
use std::sync::Arc;

const MAX_PATTERN_BYTES: usize = 1 << 16;
const MAX_CACHED: usize = 256;
/// How often one search may backtrack, unless its text is long. It is PCRE's default.
const MIN_BACKTRACKS: usize = 10_000_000;
const BACKTRACKS_PER_BYTE: usize = 32;

pub const BUILTINS: &[Builtin] = &[
    builtin("$regex_names(+Pattern, +Options, -Names)", "", |machine, arguments| {
        let key = Key::read(machine, arguments, 0)?;
        let compiled = compiled(machine, key)?;
        let names = compiled.names.iter().map(|name| machine.atom(name)).collect();
        machine.unify_list(arguments[2], names)
    }),
    builtin("$regex_matches(+Pattern, +Options, +Text, +Start, +All, -Matches)", "", matches),
];

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    pattern: Arc<str>,
    options: Vec<String>,
    backtracks: usize,
}

struct Compiled {
    /// `None` if the options leave it nothing to match.
    regex: Option<Regex>,
    names: Vec<String>,
}

impl Key {
    fn read(machine: &Machine, arguments: &[Cell], text_bytes: usize) -> Fallible<Key> {
        let name = |option| Ok(machine.atoms.text(machine.expect_atom(option)?).to_owned());
        let options: Fallible<_> =
            machine.heap.elements(arguments[1])?.into_iter().map(name).collect();
        let backtracks = text_bytes.next_power_of_two().saturating_mul(BACKTRACKS_PER_BYTE);
        let pattern = listed_text(machine, arguments[0])?;
        Ok(Key { pattern, options: options?, backtracks: backtracks.max(MIN_BACKTRACKS) })
    }

    fn has(&self, option: &str) -> bool {
        self.options.iter().any(|given| given == option)
    }
}

fn cache(machine: &mut Machine) -> &mut Map<Key, Arc<Compiled>> {
    let cache = machine.patterns.get_or_insert_with(|| Box::<Map<Key, Arc<Compiled>>>::default());
    cache.downcast_mut().expect("only patterns are kept there")
}

fn compiled(machine: &mut Machine, key: Key) -> Fallible<Arc<Compiled>> {
    if let Some(found) = cache(machine).get(&key) {
        return Ok(found.clone());
    }
    let compiled = Arc::new(compile(machine, &key)?);
    let cache = cache(machine);
    if cache.len() >= MAX_CACHED {
        cache.clear();
    }
    cache.insert(key, compiled.clone());
    Ok(compiled)
}

fn compile(machine: &mut Machine, key: &Key) -> Fallible<Compiled> {
    let too_large =
        Fault::Explained(Fault::Resource("memory").into(), "The pattern is too large".into());
    if key.pattern.len() > MAX_PATTERN_BYTES {
        return too_large.raise();
    }
    machine.afford(1024 * key.pattern.len())?;
    machine.work(256 * key.pattern.len());
    let translated = translate(&key.pattern, &key.options).map_err(|problem| match problem {
        Problem::Invalid(words) => invalid(machine, words),
        Problem::Lacking(feature) => lacking(machine, key, feature),
    })?;
    let most_bytes = (machine.limits.memory / MAX_CACHED).clamp(1 << 18, 1 << 22);
    let mut builder = RegexBuilder::new(&translated.pattern);
    builder.backtrack_limit(key.backtracks).find_not_empty(key.has("notempty"));
    builder.delegate_size_limit(most_bytes).delegate_dfa_size_limit(most_bytes);
    let built = build(&builder).map_err(|_| Fault::Resource("threads"))?;
    let regex = match built {
        Ok(regex) => Some(regex),
        Err(Error::CompileError(error)) => match *error {
            CompileError::PatternCanNeverMatch => None,
            CompileError::InnerError(inner) if inner.size_limit().is_some() => {
                return too_large.raise();
            }
            CompileError::InnerError(_) => {
                return Err(invalid(machine, "unknown property after \\P or \\p"));
            }
            other => return Err(lacking(machine, key, &format!("this: {other}"))),
        },
        Err(other) => return Err(lacking(machine, key, &format!("this: {other}"))),
    };
    Ok(Compiled { regex, names: translated.names })
}

/// The crate compiles by recursion with large frames, and an engine's thread may have a small stack.
fn build(builder: &RegexBuilder) -> std::io::Result<Result<Regex, Error>> {
    if cfg!(target_family = "wasm") {
        return Ok(builder.build());
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(8 << 20);
        let outcome = thread.spawn_scoped(scope, || builder.build())?.join();
        Ok(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

fn invalid(machine: &mut Machine, words: &str) -> Box<Fault> {
    let words = machine.atom(words);
    Fault::Formal(machine.structure("syntax_error", &[words])).into()
}

fn lacking(machine: &mut Machine, key: &Key, feature: &str) -> Box<Fault> {
    let fault = Fault::Domain("regular_expression", machine.heap.string(&key.pattern));
    Fault::Explained(fault.into(), format!("Fourport's patterns do not have {feature}")).into()
}

/// The range in bytes of each group of a match, the whole first.
type Groups = Vec<Option<Range<usize>>>;

fn search(
    machine: &mut Machine,
    key: &Key,
    text: &str,
    from: usize,
    steps: &mut usize,
) -> Fallible<Option<Groups>> {
    let compiled = compiled(machine, key.clone())?;
    let Some(regex) = &compiled.regex else { return Ok(None) };
    let metered = Metered::new(text, machine.watch(), *steps);
    let input = RegexInput::new(&metered).from_pos(from).anchored(key.has("anchored"));
    let outcome = metered.run(|| regex.captures_input(input));
    *steps = metered.steps();
    match outcome.ok_or(Fault::Interrupted(*steps))? {
        Ok(found) => Ok(found.map(|groups| groups.iter().collect())),
        Err(Error::RuntimeError(RuntimeError::BacktrackLimitExceeded)) => {
            machine.work(key.backtracks);
            Fault::Resource("match_limit").raise()
        }
        Err(_) => Fault::Resource("memory").raise(),
    }
}

/// Gives the first match or all, each as a list of `Start-Length` in characters. A group that took
/// no part is empty, and is left out if no later one did.
fn matches(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let text = listed_text(machine, arguments[2])?;
    let key = Key::read(machine, arguments, text.len())?;
    let start = machine.expect_count(arguments[3])?;
    let indexed = stored_text(machine, arguments[2]).ok_or(Fault::Type("text", arguments[2]))?;
    if start > indexed.characters {
        return Fault::Domain("offset", arguments[3]).raise();
    }
    let mut cursor = Cursor { text: &text, bytes: indexed.offset(start), characters: start };
    // After an empty match, the next may start at the same place only if it is not empty too.
    let mut moving = key.clone();
    moving.options.push("notempty_atstart".into());
    let mut next = &key;
    let mut from = cursor.bytes;
    let mut steps = (text.len() - from) / 8;
    let mut found = Vec::new();
    while let Some(groups) = search(machine, next, &text, from, &mut steps)? {
        let whole = groups[0].clone().unwrap_or(from..from);
        let count = groups.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let ranges = groups[..count].iter().map(|group| {
            let range = group.clone().unwrap_or(whole.end..whole.end);
            let start = cursor.move_to(range.start);
            let length = cursor.move_to(range.end).saturating_sub(start);
            machine.heap.compound(Atom::MINUS, &[start, length].map(Cell::count))
        });
        let ranges: Vec<Cell> = ranges.collect();
        machine.afford(16 * (found.len() + count))?;
        found.push(machine.heap.list(ranges));
        if arguments[4] != Cell::TRUE {
            break;
        }
        next = if whole.is_empty() { &moving } else { &key };
        from = whole.end;
    }
    machine.work(steps);
    machine.unify_list(arguments[5], found)
}

/// Counts characters from the last offset that was asked for, which is usually near.
struct Cursor<'text> {
    text: &'text str,
    bytes: usize,
    characters: usize,
}

impl Cursor<'_> {
    fn move_to(&mut self, bytes: usize) -> usize {
        if bytes < self.bytes {
            self.characters -= self.text[bytes..self.bytes].chars().count();
        } else {
            self.characters += self.text[self.bytes..bytes].chars().count();
        }
        self.bytes = bytes;
        self.characters
    }
}
