//! `--dap`: a debug adapter on standard input and output.
//!
//! The query runs on a thread of its own, with a tracer that hands each event to the library's
//! [`Recording`](fourport::trace::Recording) and waits wherever a move ends. The main thread answers
//! the client from that record, so it can pause or end a query that is busy. Stepping back, and
//! forward again, only moves the record's cursor.
//!
//! | File | Its job |
//! |---|---|
//! | `wire.rs` | The protocol's messages, and keeping the program away from their streams |
//! | `program.rs` | Loading and running, with the program's input and output |
//! | `session.rs` | The requests, and the moves through the record |
//! | `sources.rs` | Files, their positions and their breakpoints |
//! | `views.rs` | The stack and the variables |

mod program;
mod session;
mod sources;
mod views;
mod wire;

use session::{Message, Session};
use std::sync::mpsc;

/// Gives the exit status.
pub fn run() -> i32 {
    match serve() {
        Ok(()) => 0,
        Err(error) => {
            crate::screen::remark(&format!("error: {error:#}"));
            crate::ERROR
        }
    }
}

fn serve() -> anyhow::Result<()> {
    let (requests, wire) = wire::open()?;
    let (sender, messages) = mpsc::channel();
    let mut session = Session::new(wire, sender.clone());
    std::thread::spawn(move || {
        requests.for_each(|request| _ = sender.send(Message::Request(request)));
        _ = sender.send(Message::Closed);
    });
    let outcome = session.serve(&messages);
    session.flush();
    // Closing its channels would wake a waiting query, which would run on as the process ends.
    std::mem::forget(session);
    outcome
}
