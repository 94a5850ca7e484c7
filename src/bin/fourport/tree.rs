//! `--tree`: prints a query's answers as usual, and draws its search.

use crate::arguments::Options;
use crate::screen::remark;
use crate::{answers, interrupt};
use fourport::trace::{Action, Event, Format, Inspector, SearchTree, Tracer};
use fourport::{Canceller, Engine, ErrorKind, Result};
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

/// How long a query may go on once its tree is full. An endless search is worth a picture too.
const GRACE: Duration = Duration::from_secs(3);

struct Drawing {
    tree: SearchTree,
    canceller: Option<Canceller>,
    /// The thread that ends the grace, which dropping the sender calls off.
    timer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Tracer for Drawing {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        let action = self.tree.event(event, query);
        if let Some(canceller) = self.canceller.take_if(|_| !self.tree.is_complete()) {
            let (sender, receiver) = mpsc::channel();
            let thread = std::thread::spawn(move || {
                if receiver.recv_timeout(GRACE) == Err(RecvTimeoutError::Timeout) {
                    canceller.cancel();
                }
            });
            self.timer = Some((sender, thread));
        }
        action
    }
}

/// Tells whether the query has an answer, or was stopped. The tree is written however it ends.
pub fn draw(engine: &mut Engine, query: &str, file: &Path, options: &Options) -> Result<bool> {
    let unwritable = |error: io::Error| {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", file.display()))
    };
    // A mistake in the name or in the query should cost neither a long search nor an older picture.
    let format = Format::of(file).map_err(unwritable)?;
    engine.prepare(query)?;
    let mut output = std::fs::File::create(file).map_err(unwritable)?;

    let drawing =
        Drawing { tree: SearchTree::default(), canceller: Some(engine.canceller()), timer: None };
    let (outcome, drawing) =
        engine.observe(drawing, |engine| answers::list(engine, query, options));
    if let Some((sender, thread)) = drawing.timer {
        drop(sender);
        _ = thread.join();
        engine.canceller().reset();
    }
    output.write_all(drawing.tree.render(format).as_bytes()).map_err(unwritable)?;
    remark(&format!("% Wrote {}: {}", file.display(), drawing.tree));
    match outcome {
        Err(error) if error.kind() == ErrorKind::Cancelled && interrupt::cause().is_none() => {
            remark("% The query was stopped, since it ran on long after its tree was full.");
            Ok(true)
        }
        outcome => outcome,
    }
}
