//! A job's two-way line to the page: the next reply as it is gathered, and the page's orders.
//!
//! It is also the program's standard streams. A reply holds a bounded amount of what the program
//! says: past the bound the oldest goes, since the page shows only the newest anyway.

use crate::protocol::{Item, Order, Reply, Target, Wait};
use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;

/// What a reply holds of output and messages, in bytes. A line counts as `LINE_WEIGHT` more, as
/// it does in the page's transcripts.
const MOST_WEIGHT: usize = 200_000;
const LINE_WEIGHT: usize = 40;
/// This many errors of a job are never dropped, however much output follows them.
const KEPT_ERRORS: usize = 20;

/// The user has pressed Stop.
pub struct Stopped;

#[derive(Default)]
struct State {
    reply: Reply,
    /// Output and messages since the reply's last item, and their weight.
    said: VecDeque<Said>,
    weight: usize,
    has_dropped: bool,
    kept_errors: usize,
    typed: VecDeque<u8>,
    /// Whether the user has ended the input, and the program has yet to read that end.
    input_ends: bool,
    target: Option<Target>,
    /// How many answers to find before pausing at one.
    answers: usize,
    is_stopped: bool,
}

enum Said {
    Output(Vec<u8>),
    Message(Item, usize),
}

impl Said {
    fn weight(&self) -> usize {
        match self {
            Said::Output(line) => line.len() + LINE_WEIGHT,
            Said::Message(_, weight) => *weight,
        }
    }
}

impl State {
    fn say(&mut self, said: Said) {
        self.weight += said.weight();
        self.said.push_back(said);
        while self.weight > MOST_WEIGHT && self.said.len() > 1 {
            self.weight -= self.said.pop_front().map_or(0, |oldest| oldest.weight());
            self.has_dropped = true;
        }
    }

    /// Moves what has been said into the reply, with neighbouring lines as one item.
    fn settle(&mut self) {
        let items = &mut self.reply.items;
        if std::mem::take(&mut self.has_dropped) {
            items.push(Item::Omission);
        }
        for said in self.said.drain(..) {
            match (said, items.last_mut()) {
                (Said::Message(item, _), _) => items.push(item),
                (Said::Output(line), Some(Item::Output { text })) => {
                    *text += &String::from_utf8_lossy(&line)
                }
                (Said::Output(line), _) => {
                    items.push(Item::Output { text: String::from_utf8_lossy(&line).into() })
                }
            }
        }
        self.weight = 0;
    }
}

/// There is one thread, but the engine asks that its streams and tracers be `Send`.
#[derive(Clone, Default)]
pub struct Channel(Arc<Mutex<State>>);

impl Channel {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a result to the reply, and tells how many items that has now.
    pub fn send(&self, item: Item) -> usize {
        let mut state = self.state();
        state.settle();
        state.reply.items.push(item);
        state.reply.items.len()
    }

    /// Adds an error or a warning, of which a program may make any number.
    pub fn report(&self, diagnostic: &fourport::Diagnostic) {
        let item = Item::from(diagnostic);
        if diagnostic.is_error() && self.state().kept_errors < KEPT_ERRORS {
            self.state().kept_errors += 1;
            self.send(item);
            return;
        }
        let length = if let Item::Message { text, .. } = &item { text.len() } else { 0 };
        self.state().say(Said::Message(item, length + 10 * LINE_WEIGHT));
    }

    /// Ends this request, and goes on at the next.
    pub async fn pause(&self, waits: Wait) -> Result<(), Stopped> {
        self.state().reply.waits = waits;
        let mut is_first = true;
        std::future::poll_fn(|_| match std::mem::take(&mut is_first) {
            true => Poll::Pending,
            false => Poll::Ready(()),
        })
        .await;
        if self.state().is_stopped { Err(Stopped) } else { Ok(()) }
    }

    pub fn take_reply(&self) -> Reply {
        let mut state = self.state();
        state.settle();
        std::mem::take(&mut state.reply)
    }

    pub fn give(&self, order: Order) {
        let mut state = self.state();
        match order {
            Order::Go => {}
            Order::Find { answers } => state.answers = answers,
            Order::Seek(target) => state.target = Some(target),
            Order::Stop => state.is_stopped = true,
            Order::Type { text: None } => state.input_ends = true,
            Order::Type { text: Some(text) } => {
                // A terminal would have shown it.
                state.say(Said::Output(text.clone().into()));
                state.typed.extend(text.as_bytes());
            }
        }
    }

    /// Counts an answer, and tells whether the page has asked for more.
    pub fn wants_another_answer(&self) -> bool {
        let mut state = self.state();
        state.answers = state.answers.saturating_sub(1);
        state.answers > 0
    }

    /// Takes the step that the debugger is to look for next, if the page has named one.
    pub fn take_target(&self) -> Option<Target> {
        self.state().target.take()
    }
}

impl Write for Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut state = self.state();
        let start = bytes.len().saturating_sub(MOST_WEIGHT / 2);
        state.has_dropped |= start > 0;
        for line in bytes[start..].split_inclusive(|&byte| byte == b'\n') {
            state.say(Said::Output(line.into()));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut state = self.state();
        match state.typed.is_empty() && !std::mem::take(&mut state.input_ends) {
            true => Err(io::ErrorKind::WouldBlock.into()),
            false => state.typed.read(buffer),
        }
    }
}
