//! The program's files as the client knows them: their positions and their breakpoints.

use crate::positions::{Positions, Unit};
use fourport::editing::{ClauseKind, Role};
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

/// The lines, from 1, on which a clause or one of its goals starts.
fn stopping_lines(path: &Path, iso: bool) -> Option<BTreeSet<usize>> {
    let mut engine = Engine::new();
    engine.set_flag("iso", iso).ok()?;
    engine.set_time_limit(Some(TIME_LIMIT));
    let index = engine.frontend().survey(&[path.into()], read).index();
    let file = index.files.first()?;
    let positions = Positions::new(file.source.clone(), Unit::Utf8);
    // Directives run while the file loads, which is not traced.
    let is_run = |clause: &&fourport::editing::Clause| {
        !clause.is_broken
            && matches!(clause.kind, ClauseKind::Definition { .. } | ClauseKind::Test { .. })
    };
    let goals = file.mentions.iter().filter(|it| it.role == Role::Call).map(|it| it.span.start);
    let goals = goals.filter(|&start| file.clause_at(start).filter(is_run).is_some());
    // A rule whose whole body is `true` is a fact, and calls nothing.
    let text = file.source.text();
    let goals = goals.filter(|&start| {
        !(text[..start].trim_end().ends_with(":-") && text[start..].starts_with("true."))
    });
    let starts = file.clauses.iter().filter(is_run).map(|clause| clause.span.start).chain(goals);
    Some(starts.map(|start| positions.line_of(start) + 1).collect())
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

    /// Replaces a file's breakpoints, and describes them. Each moves down to a line that can stop.
    pub fn set_breakpoints(&mut self, path: PathBuf, asked: &[usize], iso: bool) -> Vec<Value> {
        let possible = if asked.is_empty() { None } else { stopping_lines(&path, iso) };
        let possible = possible.unwrap_or_default();
        let moved =
            |&line: &usize| possible.range(line.saturating_add(1 - self.first_line)..).next();
        let described = asked.iter().map(|line| match moved(line) {
            Some(line) => json!({ "verified": true, "line": line - 1 + self.first_line }),
            None => {
                json!({ "verified": false, "message": "no clause or goal starts here or below" })
            }
        });
        let described = described.collect();
        let lines = asked.iter().filter_map(moved).copied().collect();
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
        let exact = positions.zip(clause.offset).filter(|(positions, offset)| {
            positions.source.text().get(*offset..).is_some_and(|it| it.starts_with(&clause.text))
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
