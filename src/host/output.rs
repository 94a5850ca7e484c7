//! The writing side of a stream: a buffer of encoded bytes, and where they go.
//!
//! Bytes that could not be written are reported once and dropped, so that the stream can still be
//! closed.

use super::Encoding;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

const BUFFER: usize = 1 << 13;

/// When written text leaves the buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffering {
    Full,
    Line,
    None,
}

enum Sink {
    Writer(Box<dyn Write + Send>),
    File(File),
    /// The buffer keeps everything.
    Memory,
    /// The real output, which a [`Flusher`](super::Flusher) can reach too.
    Shared(Arc<Mutex<Output>>),
}

pub struct Output {
    pub buffering: Buffering,
    /// Whether a person sees it, so that it may be coloured.
    pub is_terminal: bool,
    /// The reader at the other end of the pipe has gone.
    pub(super) broken: bool,
    sink: Sink,
    buffer: Vec<u8>,
}

impl Output {
    fn new(sink: Sink, buffering: Buffering) -> Output {
        Output { buffering, is_terminal: false, broken: false, sink, buffer: Vec::new() }
    }

    pub fn writer(writer: impl Write + Send + 'static, buffering: Buffering) -> Output {
        Output::new(Sink::Writer(Box::new(writer)), buffering)
    }

    /// Keeps what is written for [`Streams::take_text`](super::Streams::take_text).
    pub fn memory() -> Output {
        Output::new(Sink::Memory, Buffering::Full)
    }

    pub(super) fn file(file: File) -> Output {
        Output::new(Sink::File(file), Buffering::Full)
    }

    /// Puts the buffer behind a lock, for the flusher. `None` if there is nothing new to share.
    pub(super) fn share(&mut self) -> Option<Arc<Mutex<Output>>> {
        matches!(self.sink, Sink::Writer(_) | Sink::File(_)).then_some(())?;
        let mut real = Output::new(std::mem::replace(&mut self.sink, Sink::Memory), self.buffering);
        real.buffer = std::mem::take(&mut self.buffer);
        let real = Arc::new(Mutex::new(real));
        self.sink = Sink::Shared(real.clone());
        Some(real)
    }

    /// Runs an operation on the real output, if this one is shared.
    #[inline]
    fn forward<Value>(&mut self, operation: impl FnOnce(&mut Output) -> Value) -> Option<Value> {
        let Sink::Shared(real) = &self.sink else { return None };
        let mut real = real.lock().unwrap_or_else(PoisonError::into_inner);
        real.buffering = self.buffering;
        let value = operation(&mut real);
        self.broken = real.broken;
        Some(value)
    }

    pub(super) fn bytes(&self) -> usize {
        if matches!(self.sink, Sink::Shared(_)) { 2 * BUFFER } else { self.buffer.capacity() }
    }

    /// Gives the number of bytes that the text became. Memory grows by `spare_bytes` at most.
    pub(super) fn write(
        &mut self,
        text: &str,
        encoding: Encoding,
        spare_bytes: usize,
    ) -> io::Result<usize> {
        if let Some(outcome) = self.forward(|real| real.write(text, encoding, spare_bytes)) {
            return outcome;
        }
        let before = self.buffer.len();
        let capacity = self.buffer.capacity();
        if matches!(self.sink, Sink::Memory) && before + text.len() > capacity {
            let wanted = before + text.len() + before / 2;
            if wanted - capacity > spare_bytes {
                return Err(io::ErrorKind::OutOfMemory.into());
            }
            self.buffer.reserve_exact(wanted - before);
        }
        encoding.encode(text, &mut self.buffer)?;
        let length = self.buffer.len() - before;
        let due = match self.buffering {
            Buffering::Full => false,
            Buffering::Line => text.contains('\n'),
            Buffering::None => true,
        };
        if due || self.buffer.len() >= BUFFER {
            self.flush()?;
        }
        Ok(length)
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        let sink: &mut dyn Write = match &mut self.sink {
            Sink::Shared(_) => return self.forward(Output::flush).unwrap_or(Ok(())),
            _ if self.buffer.is_empty() => return Ok(()),
            Sink::Memory => return Ok(()),
            Sink::Writer(writer) => writer,
            Sink::File(file) => file,
        };
        let outcome = sink.write_all(&self.buffer).and_then(|()| sink.flush());
        self.buffer.clear();
        self.buffer.shrink_to(2 * BUFFER);
        outcome.inspect_err(|error| self.broken |= error.kind() == io::ErrorKind::BrokenPipe)
    }

    pub(super) fn take_text(&mut self) -> String {
        let bytes = if matches!(self.sink, Sink::Memory) {
            std::mem::take(&mut self.buffer)
        } else {
            Vec::new()
        };
        String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
    }

    pub(super) fn seek(&mut self, offset: u64) -> io::Result<()> {
        if let Some(outcome) = self.forward(|real| real.seek(offset)) {
            return outcome;
        }
        self.flush()?;
        match &mut self.sink {
            Sink::File(file) => file.seek(SeekFrom::Start(offset)).map(drop),
            _ => Err(io::ErrorKind::NotSeekable.into()),
        }
    }
}

impl Drop for Output {
    /// The last resort: closing and halting flush first, and report a failure.
    fn drop(&mut self) {
        let _ = self.flush();
    }
}
