//! Messages about a place in a text, and how they are drawn.
//!
//! Any span is safe. Only an excerpt of bounded size is looked at, so with the text's [`Lines`]
//! at hand a message costs the same however large the text is.

use super::Span;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// What a message is about, for code that must tell messages apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// A term that cannot be read, or that is no clause though it was meant as one.
    Syntax,
    /// A variable that appears once in a clause or a branch, or is marked so and does not.
    Singletons,
    Discontiguous,
    Redefinition,
    UndefinedCall,
    Other,
}

/// A change that may mend what a message is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fix {
    /// Put this text in the place of the part at fault, which may be empty.
    Replace(String),
    /// Import the library of this name.
    Import(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub class: Class,
    pub message: String,
    pub file: Option<String>,
    pub span: Option<Span>,
    /// The words beside the marker.
    pub label: String,
    /// Other places nearby, each with its words.
    pub related: Vec<(Span, String)>,
    pub help: Option<String>,
    pub notes: Vec<String>,
    pub fixes: Vec<Fix>,
}

/// The most bytes shown of a line on either side of the marker, and under it.
const CONTEXT: usize = 160;
/// How far away, in bytes, a related place may be.
const NEARBY: usize = 2000;
/// The bytes between the landmarks of [`Lines`].
const STRIDE: usize = 1024;

/// Finds lines and columns in one text, in constant time.
#[derive(Clone, Debug)]
pub struct Lines {
    landmarks: Vec<(usize, usize)>,
}

impl Lines {
    pub fn new(text: &str) -> Lines {
        let mut landmarks = vec![(1, 1)];
        for chunk in text.as_bytes().chunks(STRIDE) {
            landmarks.push(moved(landmarks[landmarks.len() - 1], chunk));
        }
        Lines { landmarks }
    }

    /// The line and the column in characters, both from 1, of a byte of the same text.
    pub fn locate(&self, text: &str, offset: usize) -> (usize, usize) {
        let offset = offset.min(text.len());
        let index = (offset / STRIDE).min(self.landmarks.len() - 1);
        moved(self.landmarks[index], &text.as_bytes()[index * STRIDE..offset])
    }
}

fn moved((line, column): (usize, usize), bytes: &[u8]) -> (usize, usize) {
    let characters = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
    match bytes.iter().rposition(|&byte| byte == b'\n') {
        Some(last) => {
            let lines = bytes.iter().filter(|&&byte| byte == b'\n').count();
            (line + lines, characters(&bytes[last..]))
        }
        None => (line, column + characters(bytes)),
    }
}

/// The start of the character that holds this byte, or the end of the text.
fn boundary(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rfind(|&offset| text.is_char_boundary(offset)).unwrap_or(0)
}

/// The span's part of its first line, and what is shown of that line.
fn excerpt(text: &str, span: Span) -> (Span, Span) {
    let line_end = |from: usize| {
        let limit = boundary(text, from + CONTEXT);
        text[from..limit].find(['\n', '\r']).map_or(limit, |length| from + length)
    };
    let start = boundary(text, span.start);
    let end = boundary(text, span.end).clamp(start, line_end(start));
    let limit = boundary(text, start.saturating_sub(CONTEXT));
    let line_start = text[limit..start].rfind('\n').map_or(limit, |at| limit + at + 1);
    (Span::new(start, end), Span::new(line_start, line_end(end)))
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Diagnostic {
        let message = message.into();
        let label = String::new();
        let related = vec![];
        let notes = vec![];
        let class = Class::Other;
        let file = None;
        let span = None;
        let help = None;
        let fixes = vec![];
        Diagnostic { severity, class, message, file, span, label, related, help, notes, fixes }
    }

    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, message)
    }

    pub fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, message)
    }

    pub fn at(self, span: Span, label: impl Into<String>) -> Diagnostic {
        Diagnostic { span: Some(span), label: label.into(), ..self }
    }

    pub fn of(self, class: Class) -> Diagnostic {
        Diagnostic { class, ..self }
    }

    pub fn with_help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(help.into()), ..self }
    }

    /// The message with its excerpt of `source`, without a final line end.
    pub fn render(&self, source: &str, colour: bool) -> String {
        self.render_with(source, &Lines::new(source), colour)
    }

    /// The same, for many messages about one source.
    pub fn render_with(&self, source: &str, lines: &Lines, colour: bool) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&self.message));
        let file = self.file.as_deref();
        let mut correction = None;
        if let Some(span) = self.span {
            let (marked, mut shown) = excerpt(source, span);
            let mut marks = vec![(AnnotationKind::Primary, marked, &self.label)];
            for (span, label) in self.related.iter().take(8) {
                let (related, line) = excerpt(source, *span);
                if related.start.abs_diff(marked.start) < NEARBY {
                    shown = Span::new(shown.start.min(line.start), shown.end.max(line.end));
                    marks.push((AnnotationKind::Context, related, label));
                }
            }
            let (first_line, first_column) = lines.locate(source, shown.start);
            let (line, column) = lines.locate(source, marked.start);
            // The renderer counts columns from the start of the excerpt.
            if let Some(file) = file.filter(|_| line == first_line && first_column > 1) {
                let columns = [column + 1 - first_column, column];
                correction = Some(columns.map(|column| format!("{file}:{line}:{column}")));
            }
            let marks = marks.into_iter().map(|(kind, span, label)| {
                let label = Some(label).filter(|label| !label.is_empty());
                kind.span(span.start - shown.start..span.end - shown.start).label(label)
            });
            let snippet = Snippet::source(shown.of(source)).line_start(first_line).path(file);
            group = group.element(snippet.annotations(marks));
        } else if let Some(file) = file {
            group = group.element(Origin::path(file));
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        let help = self.help.iter().map(|help| Level::HELP.message(help));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let text = renderer.render(&[group.elements(notes.chain(help))]);
        correction.map(|[wrong, right]| text.replacen(&wrong, &right, 1)).unwrap_or(text)
    }
}
