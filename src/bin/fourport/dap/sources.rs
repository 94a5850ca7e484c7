//! The program's files as the client knows them: their positions and their breakpoints.

use crate::positions::{Positions, Unit};
use fourport::editing::{ClauseKind, FileIndex};
use fourport::trace::{Breakpoint, Clause};
use fourport::{Engine, Source};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How long the check that finds a file's goals may take.
const TIME_LIMIT: Duration = Duration::from_secs(10);

pub struct Sources {
    /// The numbers that the client gives to the first line, and to the first column.
    first_line: usize,
    first_column: usize,
    /// Each file as it was when it was first shown, if it could be read.
    texts: HashMap<PathBuf, Option<Positions>>,
    /// The lines, from 1, by the client's path.
    breakpoints: BTreeMap<PathBuf, Vec<usize>>,
}

/// The name that loading gives to a file: its path from the working directory, if it is in there.
pub fn name_of(path: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}

fn read(path: &Path) -> Option<Source> {
    let bytes = path.is_file().then(|| std::fs::read(path).ok())??;
    Some(Source::from_bytes(&path.to_string_lossy(), &bytes).0)
}

/// A file as a part of the program, which may give it operators, or else by itself.
fn index(path: &Path, program: Option<&Path>, iso: bool) -> Option<FileIndex> {
    let mut engine = Engine::new();
    engine.set_flag("iso", iso).ok()?;
    engine.set_time_limit(Some(TIME_LIMIT));
    let real = path.canonicalize().ok()?;
    let is_it = |name: &str| Path::new(name).canonicalize().is_ok_and(|it| it == real);
    let roots = program.into_iter().chain([path]);
    let mut files = roots.flat_map(|it| engine.frontend().survey(&[it.into()], read).index().files);
    files.find(|file| file.source.name().is_some_and(is_it))
}

/// Where a breakpoint on a line stops, with lines from 0. It never leaves its clause.
fn stopping_line(file: &FileIndex, positions: &Positions, line: usize) -> Option<usize> {
    let lines = |span: &Range<usize>| positions.line_of(span.start)..=positions.line_of(span.end);
    // Directives run while the file loads, which is not traced.
    let mut run = file.clauses.iter().filter(|clause| match clause.kind {
        ClauseKind::Definition { .. } | ClauseKind::Test { .. } => true,
        _ => clause.is_broken && !file.source.text()[clause.span.start..].starts_with(":-"),
    });
    let clause = run.find(|clause| line <= *lines(&clause.span).end())?;
    let head = *lines(&clause.span).start();
    // A goal inside another has that one's place in the trace.
    let goals: Vec<_> = [head..=head].into_iter().chain(clause.goals.iter().map(lines)).collect();
    let on_line = goals.iter().find(|goal| *goal.start() == line);
    let around_or_below = goals.iter().find(|goal| line <= *goal.end());
    Some(*on_line.or(around_or_below).or(goals.last())?.start())
}

impl Sources {
    /// From the arguments of `initialize`.
    pub fn new(client: &Value) -> Sources {
        let first = |key: &str| usize::from(client[key] != false);
        Sources {
            first_line: first("linesStartAt1"),
            first_column: first("columnsStartAt1"),
            texts: HashMap::new(),
            breakpoints: BTreeMap::new(),
        }
    }

    /// Replaces a file's breakpoints, and describes them. Each moves to a line that can stop.
    pub fn set_breakpoints(
        &mut self,
        path: PathBuf,
        asked: &[usize],
        program: Option<&Path>,
        iso: bool,
    ) -> Vec<Value> {
        let file = if asked.is_empty() { None } else { index(&path, program, iso) };
        let positions = file.as_ref().map(|it| Positions::new(it.source.clone(), Unit::Utf8));
        let moved = |&line: &usize| {
            let line = line.saturating_sub(self.first_line);
            Some(stopping_line(file.as_ref()?, positions.as_ref()?, line)? + 1)
        };
        let described = asked.iter().map(|line| match moved(line) {
            Some(line) => json!({ "verified": true, "line": line - 1 + self.first_line }),
            None => {
                json!({ "verified": false, "message": "no clause or goal starts here or below" })
            }
        });
        let described = described.collect();
        let lines = asked.iter().filter_map(moved).collect();
        self.breakpoints.insert(path, lines);
        described
    }

    /// Each breakpoint, under every name by which its file may have been loaded.
    pub fn breakpoints(&self) -> Vec<Breakpoint> {
        let mut all = Vec::new();
        for (path, lines) in &self.breakpoints {
            let real = path.canonicalize().unwrap_or_else(|_| path.clone());
            for name in BTreeSet::from([name_of(path), name_of(&real)]) {
                let file = Some(name.to_string_lossy().into());
                all.extend(lines.iter().map(|&line| Breakpoint { file: file.clone(), line }));
            }
        }
        all
    }

    /// The fields of a stack frame that is at these bytes of a clause, if the clause is in a file.
    pub fn place(&mut self, clause: &Clause, span: Range<usize>) -> Option<Value> {
        let path =
            std::path::absolute(&**clause.file.as_ref()?).ok().filter(|_| clause.line > 0)?;
        let source = json!({ "name": path.file_name()?.to_string_lossy(), "path": path.to_str()? });
        let load = |path: &PathBuf| Some(Positions::new(read(path)?, Unit::Utf16));
        let positions = self.texts.entry(path).or_insert_with_key(load).as_ref();
        // The file may have layout before the full stop.
        let term = clause.text.strip_suffix('.').unwrap_or(&clause.text);
        let exact = positions.zip(clause.offset).filter(|(positions, offset)| {
            positions.source.text().get(*offset..).is_some_and(|it| it.starts_with(term))
        });
        let [start, end] = match exact {
            Some((positions, offset)) => {
                [span.start, span.end].map(|it| positions.locate(offset + it))
            }
            // The file has changed, or an expansion made the clause.
            None => [(clause.line - 1, 0); 2],
        };
        Some(self.frame_fields(source, start, end))
    }

    /// The fields of a stack frame that is at the query, whose text the client asks for by number.
    pub fn place_of_query(&self) -> Value {
        self.frame_fields(json!({ "name": "query", "sourceReference": 1 }), (0, 0), (0, 0))
    }

    fn frame_fields(&self, source: Value, start: (usize, usize), end: (usize, usize)) -> Value {
        json!({
            "source": source,
            "line": start.0 + self.first_line,
            "column": start.1 + self.first_column,
            "endLine": end.0 + self.first_line,
            "endColumn": end.1 + self.first_column,
        })
    }
}
