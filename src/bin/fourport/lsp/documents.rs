//! The texts: the editor's for the files that it has open, and else those on disk.

use super::addresses::{identity, path_of, uri_of};
use crate::positions::{Positions, Unit};
use fourport::Source;
use lsp_types::{Location, Position, Range, TextEdit, Uri};
use std::collections::BTreeMap;
use std::ops;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// The largest file that is read from disk, in bytes.
const MOST_BYTES: u64 = 64 << 20;

pub struct Document {
    pub uri: Uri,
    /// Its source is named by this path, so messages and `use_module/1` see what the editor does.
    pub path: PathBuf,
    pub identity: PathBuf,
    /// The editor's, if it is open.
    pub version: Option<i32>,
    pub positions: Positions,
    /// What its lines end in. In `positions` they end in `\n`, as in any text that is loaded.
    pub line_end: &'static str,
}

/// Differs once a file has changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stamp {
    /// The number of the edit that made it.
    Open(u64),
    OnDisk(Option<SystemTime>, u64),
    Missing,
}

/// A clone is cheap, and keeps the open texts as they are now.
#[derive(Clone)]
pub struct Documents {
    unit: Unit,
    /// By identity.
    open: BTreeMap<PathBuf, (Arc<Document>, Stamp)>,
    edits: u64,
}

impl Documents {
    pub fn new(unit: Unit) -> Documents {
        Documents { unit, open: BTreeMap::new(), edits: 0 }
    }

    /// Opens a document, or replaces its text.
    pub fn open(&mut self, uri: Uri, version: i32, text: String) {
        self.close(&uri);
        let path = path_of(&uri);
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let positions = Positions::new(Source::named(&path.to_string_lossy(), text), self.unit);
        let identity = identity(&path);
        let document =
            Document { uri, path, identity, version: Some(version), positions, line_end };
        self.edits += 1;
        self.open.insert(document.identity.clone(), (Arc::new(document), Stamp::Open(self.edits)));
    }

    pub fn close(&mut self, uri: &Uri) {
        self.open.retain(|_, (document, _)| document.uri != *uri);
    }

    pub fn opened(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.open.values().map(|(document, _)| document)
    }

    /// Only a regular file counts: reading a pipe or a device could wait for ever, or take the
    /// editor's messages.
    pub fn stamp(&self, path: &Path) -> Stamp {
        match (self.open.get(&identity(path)), path.metadata()) {
            (Some((_, stamp)), _) => *stamp,
            (_, Ok(file)) if file.is_file() => Stamp::OnDisk(file.modified().ok(), file.len()),
            _ => Stamp::Missing,
        }
    }

    pub fn read(&self, path: &Path) -> Option<Arc<Document>> {
        let identity = identity(path);
        let bytes = match self.stamp(path) {
            Stamp::Open(_) => return self.open.get(&identity).map(|open| open.0.clone()),
            // The kernel's own files claim to be empty, and some of them never end.
            Stamp::OnDisk(_, 0) => Vec::new(),
            Stamp::OnDisk(_, ..=MOST_BYTES) => std::fs::read(path).ok()?,
            _ => return None,
        };
        let source = Source::from_bytes(&path.to_string_lossy(), &bytes).0;
        Some(Arc::new(Document {
            uri: uri_of(path)?,
            path: path.into(),
            identity,
            version: None,
            positions: Positions::new(source, self.unit),
            line_end: if bytes.contains(&b'\r') { "\r\n" } else { "\n" },
        }))
    }
}

impl Document {
    pub fn text(&self) -> &str {
        self.positions.source.text()
    }

    pub fn offset(&self, position: Position) -> usize {
        self.positions.offset(position.line as usize, position.character as usize)
    }

    pub fn range(&self, span: &ops::Range<usize>) -> Range {
        let [start, end] = [span.start, span.end].map(|offset| {
            let (line, column) = self.positions.locate(offset);
            Position::new(line as u32, column as u32)
        });
        Range::new(start, end)
    }

    pub fn location(&self, span: &ops::Range<usize>) -> Location {
        Location::new(self.uri.clone(), self.range(span))
    }

    pub fn edit(&self, span: &ops::Range<usize>, text: &str) -> TextEdit {
        TextEdit::new(self.range(span), text.into())
    }

    /// `name.pl:line`, for a message.
    pub fn place(&self, offset: usize) -> String {
        let name = self.path.file_name().unwrap_or_default();
        format!("{}:{}", name.display(), self.positions.line_of(offset) + 1)
    }
}
