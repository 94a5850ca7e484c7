//! Input from a line editor, which must know what is on the cursor's line to draw it again.

use std::io::{self, Cursor, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Far more than a terminal's row holds.
const MOST_BYTES: usize = 1 << 12;

/// What standard output and standard error have written since the last line ended.
#[derive(Clone, Default)]
pub struct OpenLine(Arc<Mutex<String>>);

impl OpenLine {
    fn text(&self) -> MutexGuard<'_, String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, written: &str) {
        let mut text = self.text();
        let start = written.rfind(['\n', '\r']).map(|end| end + 1);
        if start.is_some() {
            text.clear();
        }
        let open = &written[start.unwrap_or(0)..];
        let room = MOST_BYTES - text.len();
        text.push_str(&open[..open.floor_char_boundary(room)]);
    }
}

pub struct EditedLines<Editor> {
    pub editor: Editor,
    pub shown: OpenLine,
    pub line: Cursor<String>,
}

impl<Editor: FnMut(&str) -> io::Result<Option<String>>> Read for EditedLines<Editor> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.position() == self.line.get_ref().len() as u64 {
            let shown = std::mem::take(&mut *self.shown.text());
            self.line = Cursor::new((self.editor)(&shown)?.unwrap_or_default());
        }
        self.line.read(buffer)
    }
}
