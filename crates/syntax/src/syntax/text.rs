//! A source text, which is immutable and shared by the clauses and messages that point into it.

use super::{Damage, Dialect, Lines};
use crate::term::{Atoms, Cell, Heap};
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, OnceLock};

/// The Rust values of a text that a macro made. The text has a placeholder for each, which is
/// either in double quotes or a compound. So a value is never written out and read again.
pub trait Values: Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// The term for the placeholder that starts at this byte, if one does.
    fn build(
        &self,
        start: usize,
        arguments: &[Cell],
        heap: &mut Heap,
        atoms: &mut Atoms,
        dialect: Dialect,
    ) -> Option<Cell>;
}

/// A decoded source text, with the name that messages give it.
#[derive(Debug)]
pub struct Text {
    pub name: Option<String>,
    pub text: String,
    pub damage: Damage,
    pub values: Option<Box<dyn Values>>,
    lines: OnceLock<Lines>,
}

impl Text {
    pub fn new(name: Option<String>, text: String) -> Arc<Text> {
        Text::decoded(name, (text, Damage::default()))
    }

    pub fn decoded(name: Option<String>, (text, damage): (String, Damage)) -> Arc<Text> {
        Arc::new(Text { name, text, damage, values: None, lines: OnceLock::new() })
    }

    pub fn with_values(name: String, text: String, values: impl Values + 'static) -> Arc<Text> {
        Arc::new(Text {
            name: Some(name),
            text,
            damage: Damage::default(),
            values: Some(Box::new(values)),
            lines: OnceLock::new(),
        })
    }

    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(&self.text))
    }

    /// `name:line` of a byte of the text.
    pub fn place(&self, offset: usize) -> String {
        let line = self.lines().locate(&self.text, offset).0;
        self.name.as_ref().map_or(format!("line {line}"), |name| format!("{name}:{line}"))
    }
}
