//! The loaded program, as the queries so far have left it.
//!
//! Answers run on one engine for as long as the text is unchanged, so what one query asserts the
//! next can see, as at a prompt. Explanations run on clones, and change nothing.

use crate::protocol::{Program, Subject};
use fourport::Engine;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

/// What a program may use. A phone's browser gives a page little more.
pub const MEMORY: usize = 256 << 20;
pub const SLICE: Duration = Duration::from_millis(50);

/// An engine whose queries stop, and can be resumed, after `time`.
pub fn new_engine(time: Duration) -> Engine {
    let mut engine = Engine::new();
    engine.frontend().set_time_source(crate::clock::Browser);
    engine.set_memory_limit(MEMORY);
    engine.set_time_limit(Some(time));
    engine
}

struct Loaded {
    /// The program's name is left out, so that renaming it keeps the database.
    text: String,
    /// Absent while a query has it.
    latest: Option<Engine>,
    /// The latest query, and the engine as that found it. This is what explains that query, even
    /// if it has retracted the facts that it used.
    earlier: (String, Engine),
}

#[derive(Clone, Default)]
pub struct Workspace(Rc<RefCell<Option<Loaded>>>);

impl Workspace {
    pub fn forget(&self) {
        self.0.take();
    }

    /// Takes the engine for a query that may change it, until [`Workspace::give_back`].
    pub fn take(&self, program: &Program) -> Option<Engine> {
        self.0.borrow_mut().as_mut().filter(|it| it.text == program.text)?.latest.take()
    }

    /// Notes how the engine stands before it answers the subject's query.
    pub fn begin(&self, subject: &Subject, engine: &Engine) {
        let earlier = (subject.query.clone(), engine.clone());
        self.0.replace(Some(Loaded { text: subject.program.text.clone(), latest: None, earlier }));
    }

    pub fn give_back(&self, engine: Engine) {
        if let Some(loaded) = self.0.borrow_mut().as_mut() {
            loaded.latest = Some(engine);
        }
    }

    /// An engine on which to explain the subject's query, if the program is loaded.
    pub fn copy(&self, subject: &Subject) -> Option<Engine> {
        let loaded = self.0.borrow();
        let Loaded { latest, earlier, .. } =
            loaded.as_ref().filter(|it| it.text == subject.program.text)?;
        Some(latest.as_ref().filter(|_| earlier.0 != subject.query).unwrap_or(&earlier.1).clone())
    }
}
