//! The texts that clauses were read from, kept for messages and the tracer.

use crate::syntax::Text;
use crate::term::{Atom, Map, Set};
use std::path::{Path, PathBuf};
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
    pub ties: Ties,
}

/// What loading a file has tied it to. Reading the file again keeps this.
#[derive(Clone, Debug, Default)]
pub struct Ties {
    pub was_loaded: bool,
    /// The modules that have asked for it, if it has a path.
    pub loaded_into: Vec<Atom>,
    /// The modules that it declares.
    pub modules: Vec<Atom>,
    /// The files that it asks for.
    pub asks_for: Set<u32>,
    /// Whether the host or a query has asked for it, and not only other files.
    is_root: bool,
    /// Whether it is to be read again the next time that it is asked for.
    pub is_stale: bool,
}

/// What tells one replaceable file from another: its path, its label, and the file that includes
/// it or else 0.
type Key = (Option<PathBuf>, Option<String>, u32);

impl File {
    /// A text with no path and no label, which no other includes.
    pub fn new(text: Arc<Text>) -> File {
        File { text, path: None, label: None, modified: None, owner: 0, ties: Ties::default() }
    }

    /// Whether a later load can take its place.
    pub fn is_replaceable(&self) -> bool {
        self.path.is_some() || self.label.is_some()
    }

    fn key(&self, number: u32) -> Key {
        (self.path.clone(), self.label.clone(), if self.owner == number { 0 } else { self.owner })
    }

    fn bytes(&self) -> usize {
        256 + self.text.text.len()
    }
}

/// The files, numbered from 1.
#[derive(Clone, Default)]
pub struct Files {
    files: Vec<File>,
    numbers: Arc<Map<Key, u32>>,
    vacant: Vec<u32>,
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

    /// The file with this path that no other includes.
    pub fn named(&self, path: &Path) -> Option<u32> {
        self.numbers.get(&(Some(path.into()), None, 0)).copied()
    }

    pub fn ties_mut(&mut self, number: u32) -> &mut Ties {
        &mut self.files[number as usize - 1].ties
    }

    /// Notes that a module has asked for a file.
    pub fn load_into(&mut self, number: u32, module: Atom) {
        let file = &mut self.files[number as usize - 1];
        if file.path.is_some() && !file.ties.loaded_into.contains(&module) {
            file.ties.loaded_into.push(module);
        }
    }

    /// Forgets what a module has asked for, and gives the files that no other has asked for.
    pub fn release(&mut self, module: Atom) -> Vec<u32> {
        let alone = self.iter().filter(|(_, file)| file.ties.loaded_into == [module]);
        let alone = alone.map(|(number, _)| number).collect();
        for file in &mut self.files {
            file.ties.loaded_into.retain(|&other| other != module);
        }
        alone
    }

    /// A text that cannot be replaced asks for good, as the host does.
    pub fn note_asked(&mut self, asker: Option<u32>, number: u32) {
        match asker.filter(|&asker| self.get(asker).is_some_and(File::is_replaceable)) {
            Some(asker) => _ = self.ties_mut(asker).asks_for.insert(number),
            None => self.ties_mut(number).is_root = true,
        }
    }

    /// These files and all that they ask for, directly or not.
    pub fn needed_by(&self, mut pending: Vec<u32>) -> Set<u32> {
        let mut needed = Set::default();
        while let Some(number) = pending.pop() {
            if let Some(file) = self.get(number).filter(|_| needed.insert(number)) {
                pending.extend(&file.ties.asks_for);
            }
        }
        needed
    }

    /// The files that the host or a query has asked for, directly or not.
    pub fn needed(&self) -> Set<u32> {
        self.needed_by(self.iter().filter(|(_, file)| file.ties.is_root).map(|it| it.0).collect())
    }

    /// Keeps a file in place of its last version, and gives its number. An owner of 0 is itself.
    pub fn add(&mut self, mut file: File) -> u32 {
        let mut number = self.files.len() as u32 + 1;
        if file.is_replaceable() {
            let known = Arc::make_mut(&mut self.numbers).entry(file.key(0));
            number = *known.or_insert_with(|| self.vacant.pop().unwrap_or(number));
        }
        if file.owner == 0 {
            file.owner = number;
        }
        self.bytes += file.bytes();
        match self.files.get_mut(number as usize - 1) {
            Some(old) => {
                file.ties = std::mem::take(&mut old.ties);
                self.bytes -= std::mem::replace(old, file).bytes();
            }
            None => self.files.push(file),
        }
        number
    }

    /// Forgets a file, and lets a later one have its number. No clause may come from it.
    pub fn vacate(&mut self, number: u32) {
        let Some(key) = self.get(number).map(|file| file.key(number)) else { return };
        Arc::make_mut(&mut self.numbers).remove(&key);
        self.vacant.push(number);
        let vacant = File::new(Text::new(None, String::new()));
        self.bytes += vacant.bytes();
        self.bytes -= std::mem::replace(&mut self.files[number as usize - 1], vacant).bytes();
        self.files.iter_mut().for_each(|file| _ = file.ties.asks_for.remove(&number));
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
        let dropped = self
            .files
            .pop_if(|file| is_newest && !file.is_replaceable() && file.ties.modules.is_empty());
        self.bytes -= dropped.map_or(0, |file| file.bytes());
    }
}
