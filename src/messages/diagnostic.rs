//! Errors and warnings about a place in a text.

use crate::engine::Source;
use crate::load::state::Notice;
use crate::syntax::{self, Class, Severity};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::fmt;
use std::ops::Range;

/// An error or a warning. `Display` shows it as a compiler would, with its line of the source.
///
/// ```
/// let error = "likes(sam,\n  tea coffee)".parse::<fourport::Term>().unwrap_err();
/// let diagnostic = &error.diagnostics()[0];
/// assert!(diagnostic.is_error());
/// assert_eq!(diagnostic.line(), Some(2));
/// assert!(diagnostic.to_string().contains("tea coffee"));
/// ```
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) words: syntax::Diagnostic,
    pub(crate) source: Option<Source>,
}

impl Diagnostic {
    /// The span of `words`, if any, is in `source`.
    pub(crate) fn new(mut words: syntax::Diagnostic, source: Option<&Source>) -> Diagnostic {
        words.file = words.file.or_else(|| source?.name().map(String::from));
        Diagnostic { words, source: source.cloned() }
    }

    pub(crate) fn of_notice((words, text): Notice) -> Diagnostic {
        Diagnostic::new(words, text.map(Source::of).as_ref())
    }

    /// Whether it is an error, not a warning.
    pub fn is_error(&self) -> bool {
        self.words.severity == Severity::Error
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.words.message
    }

    /// The likely fix.
    pub fn help(&self) -> Option<&str> {
        self.words.help.as_deref()
    }

    /// What it is about, as a word for programs: `syntax`, `singletons`, `discontiguous`,
    /// `redefinition`, `undefined_call` or `other`. More may come.
    pub fn code(&self) -> &'static str {
        match self.words.class {
            Class::Syntax => "syntax",
            Class::Singletons => "singletons",
            Class::Discontiguous => "discontiguous",
            Class::Redefinition => "redefinition",
            Class::UndefinedCall => "undefined_call",
            _ => "other",
        }
    }

    /// What it says besides its message and its help.
    pub fn notes(&self) -> &[String] {
        &self.words.notes
    }

    /// The name of the file or the [`Source`].
    pub fn file(&self) -> Option<&str> {
        self.words.file.as_deref()
    }

    /// The bytes at fault, in the text as it was decoded.
    pub fn span(&self) -> Option<Range<usize>> {
        self.words.span.map(|span| span.start..span.end)
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.position().map(|position| position.0)
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> Option<usize> {
        self.position().map(|position| position.1)
    }

    /// The text that `Display` gives, with a terminal's colours if asked.
    pub fn render(&self, colour: bool) -> String {
        match &self.source {
            Some(source) => self.words.render_with(source.text(), source.lines(), colour),
            None => self.words.render("", colour),
        }
    }

    fn position(&self) -> Option<(usize, usize)> {
        let source = self.source.as_ref()?;
        Some(source.lines().locate(source.text(), self.words.span?.start))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.render(false))
    }
}

/// A map of `severity`, `code`, `message`, `file`, `line`, `column`, `end_line`, `end_column`,
/// `notes` and `help`. The end is the first character after the part at fault.
impl Serialize for Diagnostic {
    fn serialize<Sink: Serializer>(&self, sink: Sink) -> Result<Sink::Ok, Sink::Error> {
        let end = self.source.as_ref().zip(self.span());
        let end = end.map(|(source, span)| source.lines().locate(source.text(), span.end));
        let mut map = sink.serialize_map(Some(10))?;
        map.serialize_entry("severity", if self.is_error() { "error" } else { "warning" })?;
        map.serialize_entry("code", self.code())?;
        map.serialize_entry("message", self.message())?;
        map.serialize_entry("file", &self.file())?;
        map.serialize_entry("line", &self.line())?;
        map.serialize_entry("column", &self.column())?;
        map.serialize_entry("end_line", &end.map(|end| end.0))?;
        map.serialize_entry("end_column", &end.map(|end| end.1))?;
        map.serialize_entry("notes", self.notes())?;
        map.serialize_entry("help", &self.help())?;
        map.end()
    }
}
