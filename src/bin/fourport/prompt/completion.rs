//! What Tab completes: the names of predicates, and of files where a query names one.

use fourport::Engine;
use rustyline::completion::Completer;
use rustyline::{Context, Helper, highlight::Highlighter, hint::Hinter, validate::Validator};

/// The predicates whose first argument is a file even without quotes.
const LOADERS: [&str; 4] = ["consult(", "ensure_loaded(", "use_module(", "load_files("];

/// The names of the predicates that a query can call, sorted.
pub struct Vocabulary(Vec<String>);

impl Vocabulary {
    pub fn of(engine: &mut Engine) -> Vocabulary {
        let mut names: Vec<String> =
            engine.frontend().predicates().into_iter().map(|it| it.0).collect();
        names.dedup();
        Vocabulary(names)
    }

    /// Where the word that `typed` ends in starts, and all that it may become.
    fn candidates(&self, typed: &str) -> (usize, Vec<String>) {
        if let Some(quote) = open_quote(typed) {
            return (quote + 1, files(&typed[quote + 1..], true));
        }
        let before = typed.trim_end_matches(|last| is_letter(last) || "/.".contains(last));
        let opening = before.trim_end_matches(['[', ' ']);
        if before.trim_start().starts_with('[') && !before.contains(']')
            || LOADERS.iter().any(|loader| opening.ends_with(loader))
        {
            return (before.len(), files(&typed[before.len()..], false));
        }
        let start = typed.trim_end_matches(is_letter).len();
        let fits = |name: &&String| start < typed.len() && name.starts_with(&typed[start..]);
        (start, self.0.iter().filter(fits).cloned().collect())
    }
}

fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The place of the quote that the text leaves open.
fn open_quote(text: &str) -> Option<usize> {
    text.match_indices(['\'', '"']).fold(None, |open, (at, quote)| match open {
        Some(start) if text[start..].starts_with(quote) => None,
        None if !text[..at].ends_with('0') => Some(at),
        _ => open,
    })
}

/// The paths that start so. Outside quotes only Prolog source is offered, without its ending, and
/// in quotes where it would not read as a path.
fn files(start: &str, quoted: bool) -> Vec<String> {
    let (folder, start) = start.split_at(start.rfind('/').map_or(0, |slash| slash + 1));
    let entries = std::fs::read_dir(if folder.is_empty() { "." } else { folder });
    let path = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        if !name.starts_with(start) || name.starts_with('.') && start.is_empty() {
            return None;
        } else if entry.path().is_dir() {
            return Some(format!("{folder}{name}/"));
        } else if quoted {
            return Some(format!("{folder}{}", name.replace('\'', "\\'")));
        }
        let stem = format!("{folder}{}", name.strip_suffix(".pl")?);
        let is_atom =
            |part: &str| part.starts_with(char::is_lowercase) && part.chars().all(is_letter);
        let plain = stem.split('/').all(is_atom) && !start.contains('.');
        Some(if plain { stem } else { format!("'{}.pl'", stem.replace('\'', "\\'")) })
    };
    let mut paths: Vec<String> = entries.into_iter().flatten().flatten().filter_map(path).collect();
    paths.sort();
    paths
}

impl Completer for Vocabulary {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.candidates(&line[..at]))
    }
}

impl Hinter for Vocabulary {
    type Hint = String;
}
impl Highlighter for Vocabulary {}
impl Validator for Vocabulary {}
impl Helper for Vocabulary {}

#[test]
fn completes_predicates_and_files() {
    let names = Vocabulary(vec!["append".into(), "apply".into(), "member".into()]);
    for (typed, start, expected) in [
        ("X = 0'a, app", 9, "append apply"),
        ("X = 'a', mem", 9, "member"),
        ("member(", 7, ""),
        ("[prog", 1, "programs/"),
        ("[a, programs/queens_s", 4, "programs/queens_swap"),
        ("consult(./programs/bo", 8, "'./programs/board.pl'"),
        ("see('Cargo.t", 5, "Cargo.toml"),
    ] {
        let (at, candidates) = names.candidates(typed);
        assert_eq!((at, &*candidates.join(" ")), (start, expected), "{typed}");
    }
}
