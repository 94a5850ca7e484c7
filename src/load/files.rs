//! The texts that clauses were read from, kept for messages and the tracer.

use crate::syntax::Text;
use crate::term::Atom;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

/// The name of the texts that `[user]` reads.
pub const TYPED: &str = "user";

/// A text that has been loaded. Loading a path or a label again reuses its number.
#[derive(Clone, Debug)]
pub struct File {
    pub text: Arc<Text>,
    /// A text from the host has none, and redefines no predicate of another. It is relative for a
    /// text that was typed, or read from a stream.
    pub path: Option<PathBuf>,
    /// The name under which the host replaces a text.
    pub label: Option<String>,
    pub modified: Option<SystemTime>,
    /// The number of the file that includes this one, or else its own. It is 0 in an entry that
    /// waits to be used again.
    pub owner: u32,
    /// The modules that have asked for it, if it has a path.
    pub loaded_into: Vec<Atom>,
}

impl File {
    /// A text with no path and no label, which no other includes.
    pub fn new(text: Arc<Text>) -> File {
        File { text, path: None, label: None, modified: None, owner: 0, loaded_into: Vec::new() }
    }

    /// Whether a later load can take its place.
    pub fn is_replaceable(&self) -> bool {
        self.path.is_some() || self.label.is_some()
    }

    fn bytes(&self) -> usize {
        256 + self.text.text.len()
    }
}

/// The files, numbered from 1.
#[derive(Clone, Default)]
pub struct Files {
    files: Vec<File>,
    bytes: usize,
}

impl Files {
    /// The file of an [`Origin`](crate::database::Origin).
    pub fn get(&self, number: u32) -> Option<&File> {
        self.files.get((number as usize).checked_sub(1)?).filter(|file| file.owner != 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &File)> {
        (1..).zip(&self.files)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Notes that a module has asked for a file.
    pub fn load_into(&mut self, number: u32, module: Atom) {
        let file = &mut self.files[number as usize - 1];
        if file.path.is_some() && !file.loaded_into.contains(&module) {
            file.loaded_into.push(module);
        }
    }

    /// Forgets what a module has asked for, and gives the files that no other has asked for.
    pub fn release(&mut self, module: Atom) -> Vec<u32> {
        let alone = self.iter().filter(|(_, file)| file.loaded_into == [module]);
        let alone = alone.map(|(number, _)| number).collect();
        self.files.iter_mut().for_each(|file| file.loaded_into.retain(|&other| other != module));
        alone
    }

    /// Keeps a file in place of its last version, and gives its number. An owner of 0 is itself.
    pub fn add(&mut self, mut file: File) -> u32 {
        let is_same = |&(number, old): &(u32, &File)| {
            let owner = if file.owner == 0 { number } else { file.owner };
            (&old.path, &old.label, old.owner) == (&file.path, &file.label, owner)
        };
        let vacant = || self.iter().find(|old| old.1.owner == 0);
        let known = file.is_replaceable().then(|| self.iter().find(is_same).or_else(vacant));
        let known = known.flatten();
        let number = known.map_or(self.files.len() as u32 + 1, |known| known.0);
        if file.owner == 0 {
            file.owner = number;
        }
        self.bytes += file.bytes();
        match self.files.get_mut(number as usize - 1) {
            Some(old) => {
                file.loaded_into = std::mem::take(&mut old.loaded_into);
                self.bytes -= std::mem::replace(old, file).bytes();
            }
            None => self.files.push(file),
        }
        number
    }

    /// Forgets a file, and lets a later one have its number. No clause may come from it.
    pub fn vacate(&mut self, number: u32) {
        let vacant = File::new(Text::new(None, String::new()));
        self.bytes += vacant.bytes();
        self.bytes -= std::mem::replace(&mut self.files[number as usize - 1], vacant).bytes();
    }

    /// Empties the text of a large table of facts, which no message needs. Its name stays.
    pub fn drop_long_text(&mut self, number: u32) {
        let Some(file) = self.files.get_mut(number as usize - 1) else { return };
        if file.text.text.len() > 1 << 20 {
            self.bytes -= file.text.text.len();
            file.text = Text::new(file.text.name.clone(), String::new());
        }
    }

    /// Forgets the newest file if it has this number and cannot be replaced. No clause may come from it.
    pub fn drop_newest(&mut self, number: u32) {
        let is_newest = self.files.len() == number as usize;
        let dropped = self.files.pop_if(|file| is_newest && !file.is_replaceable());
        self.bytes -= dropped.map_or(0, |file| file.bytes());
    }
}
