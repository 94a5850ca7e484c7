//! `--tree`: prints a query's answers as usual, and draws its search.

use crate::arguments::Options;
use crate::screen::remark;
use crate::{answers, interrupt};
use fourport::trace::{Action, Event, Format, Inspector, SearchTree, Tracer};
use fourport::{Canceller, Engine, ErrorKind, Result};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

/// How long a query may go on once its tree is full. An endless search is worth a picture too.
const GRACE: Duration = Duration::from_secs(3);

struct Drawing {
    tree: SearchTree,
    canceller: Option<Canceller>,
}

impl Tracer for Drawing {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        let action = self.tree.event(event, query);
        if let Some(canceller) = self.canceller.take_if(|_| !self.tree.is_complete()) {
            std::thread::spawn(move || {
                std::thread::sleep(GRACE);
                canceller.cancel();
            });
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

    interrupt::catch(engine.canceller());
    let drawing = Drawing { tree: SearchTree::default(), canceller: Some(engine.canceller()) };
    let (outcome, drawing) =
        engine.observe(drawing, |engine| answers::list(engine, query, options));
    output.write_all(drawing.tree.render(format).as_bytes()).map_err(unwritable)?;
    remark(&format!("% Wrote {}: {}", file.display(), drawing.tree));
    match outcome {
        Err(error) if error.kind() == ErrorKind::Cancelled && !interrupt::take() => {
            remark("% The query was stopped, since it ran on long after its tree was full.");
            Ok(true)
        }
        outcome => outcome,
    }
}
