//! Between bytes of a text, and the lines and columns of an editor.

use fourport::Source;

/// What an editor's columns count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Utf8,
    Utf16,
}

/// A text whose lines end in `\n`. Lines and columns count from 0.
pub struct Positions {
    pub source: Source,
    line_starts: Vec<usize>,
    /// Whether a column is a count of bytes.
    is_bytewise: bool,
}

impl Positions {
    pub fn new(source: Source, unit: Unit) -> Positions {
        let text = source.text();
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(later).collect();
        let is_bytewise = unit == Unit::Utf8 || text.is_ascii();
        Positions { source, line_starts, is_bytewise }
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// The line and the column of a byte.
    pub fn locate(&self, offset: usize) -> (usize, usize) {
        let text = self.source.text();
        let offset = text.floor_char_boundary(offset);
        let line = self.line_of(offset);
        let before = &text[self.line_starts[line]..offset];
        (line, if self.is_bytewise { before.len() } else { before.encode_utf16().count() })
    }

    /// A column past the end of its line means that end, and so does a line past the last.
    pub fn offset(&self, line: usize, column: usize) -> usize {
        let text = self.source.text();
        let Some(&start) = self.line_starts.get(line) else { return text.len() };
        let end = self.line_starts.get(line + 1).map_or(text.len(), |next| next - 1);
        let mut passed = 0;
        let found = text[start..end].char_indices().find(|(_, character)| {
            passed += if self.is_bytewise { character.len_utf8() } else { character.len_utf16() };
            passed > column
        });
        found.map_or(end, |(at, _)| start + at)
    }
}
