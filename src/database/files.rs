//! The texts that clauses were read from, kept for messages and the tracer.

use crate::syntax::Text;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

/// A text that has been loaded. Loading a path again reuses its number.
#[derive(Clone, Debug)]
pub struct File {
    pub text: Arc<Text>,
    /// A text from the host has none, and only ever adds clauses.
    pub path: Option<PathBuf>,
    pub modified: Option<SystemTime>,
    /// The number of the file that includes this one, or else its own.
    pub owner: u32,
}

impl File {
    fn bytes(&self) -> usize {
        256 + self.text.text.len()
    }
}

impl super::Database {
    /// The file of an [`Origin`](super::Origin).
    pub fn file(&self, number: u32) -> Option<&File> {
        self.files.get((number as usize).checked_sub(1)?)
    }

    pub fn files(&self) -> impl Iterator<Item = (u32, &File)> {
        (1..).zip(&self.files)
    }

    /// Keeps a file in place of its last version, and gives its number. An owner of 0 is itself.
    pub fn add_file(&mut self, mut file: File) -> u32 {
        let is_same = |&(number, old): &(u32, &File)| {
            old.path == file.path && old.owner == if file.owner == 0 { number } else { file.owner }
        };
        let known = file.path.as_ref().and_then(|_| self.files().find(is_same));
        let number = known.map_or(self.files.len() as u32 + 1, |known| known.0);
        if file.owner == 0 {
            file.owner = number;
        }
        self.bytes += file.bytes();
        match self.files.get_mut(number as usize - 1) {
            Some(old) => self.bytes -= std::mem::replace(old, file).bytes(),
            None => self.files.push(file),
        }
        number
    }

    /// Empties the text of a large table of facts, which no message needs. Its name stays.
    pub fn drop_long_text(&mut self, number: u32) {
        let file = &mut self.files[number as usize - 1];
        if file.text.text.len() > 1 << 20 {
            self.bytes -= file.text.text.len();
            file.text = Text::new(file.text.name.clone(), String::new());
        }
    }

    /// Forgets the newest file if it has this number and no path. No clause may come from it.
    pub fn drop_file(&mut self, number: u32) {
        let is_newest = self.files.len() == number as usize;
        let dropped = self.files.pop_if(|file| is_newest && file.path.is_none());
        self.bytes -= dropped.map_or(0, |file| file.bytes());
    }
}
