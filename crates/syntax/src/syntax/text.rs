//! A source text, which is immutable and shared by the clauses and messages that point into it.

use super::{Damage, Lines};
use std::sync::{Arc, OnceLock};

/// A decoded source text, with the name that messages give it.
#[derive(Debug)]
pub struct Text {
    pub name: Option<String>,
    pub text: String,
    pub damage: Damage,
    lines: OnceLock<Lines>,
}

impl Text {
    pub fn new(name: Option<String>, text: String) -> Arc<Text> {
        Text::decoded(name, (text, Damage::default()))
    }

    pub fn decoded(name: Option<String>, (text, damage): (String, Damage)) -> Arc<Text> {
        Arc::new(Text { name, text, damage, lines: OnceLock::new() })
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
