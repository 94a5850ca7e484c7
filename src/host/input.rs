//! The reading side of a stream: a source, and what has been read from it but not yet consumed.
//!
//! A reader is read a line at a time, so a terminal is asked for no more than is needed and a
//! source shared with the prompt loses nothing; a file gives all the lines that it has at hand.
//! Unconsumed text is kept with the bytes that it came from, so a new encoding takes effect at the
//! very next byte, and positions count real bytes. A binary stream holds one character for each byte.

use super::decoder::{Decoded, Decoder};
use super::encoding::{Format, Newline};
use super::{Encoding, decode_source};
use crate::syntax::Damage;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Seek, SeekFrom};

/// A longer line arrives in several pieces.
const PIECE: usize = 1 << 13;

/// What reading does after it has given the end of the stream once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndAction {
    Error,
    Code,
    Reset,
}

enum Source {
    Reader(Box<dyn BufRead + Send>),
    File(BufReader<File>),
    Memory(Cursor<Vec<u8>>),
}

pub struct Input {
    pub end_action: EndAction,
    /// Whether a person types it, so that reading shows a prompt.
    pub interactive: bool,
    /// Whether a byte order mark counts. If this is not said, it does in a Unicode encoding.
    pub heeds_mark: Option<bool>,
    /// The source has no more.
    pub(super) ended: bool,
    /// The end has been consumed.
    pub past_end: bool,
    source: Source,
    decoder: Decoder,
    decoded: Decoded,
    /// Where the unconsumed part of the text starts.
    consumed: usize,
    bytes: Vec<u8>,
    /// Where the unconsumed part of `bytes` starts, and where the part not yet decoded does.
    bytes_consumed: usize,
    bytes_decoded: usize,
    /// How many bytes of the source come before `bytes`.
    bytes_dropped: usize,
}

impl Input {
    fn new(source: Source) -> Input {
        Input {
            end_action: EndAction::Code,
            interactive: false,
            heeds_mark: None,
            ended: false,
            past_end: false,
            source,
            decoder: Decoder::default(),
            decoded: Decoded::default(),
            consumed: 0,
            bytes: Vec::new(),
            bytes_consumed: 0,
            bytes_decoded: 0,
            bytes_dropped: 0,
        }
    }

    pub fn reader(reader: impl BufRead + Send + 'static, interactive: bool) -> Input {
        let input = Input::new(Source::Reader(Box::new(reader)));
        Input { interactive, end_action: EndAction::Reset, ..input }
    }

    pub fn memory(text: String) -> Input {
        Input { heeds_mark: Some(false), ..Input::new(Source::Memory(Cursor::new(text.into()))) }
    }

    pub(super) fn file(file: File) -> Input {
        Input::new(Source::File(BufReader::with_capacity(PIECE, file)))
    }

    /// The text that has been read from the source and not consumed.
    #[inline]
    pub fn buffered(&self) -> &str {
        &self.decoded.text[self.consumed..]
    }

    /// The next character, if nothing has to be done to get it.
    #[inline]
    pub(super) fn ready(&self) -> Option<char> {
        self.buffered().chars().next().filter(|_| !self.past_end)
    }

    /// Whether looking at the source could wait for someone.
    pub fn may_block(&self) -> bool {
        matches!(self.source, Source::Reader(_)) && !self.ended && self.buffered().is_empty()
    }

    pub(super) fn memory_held(&self) -> usize {
        let source = match &self.source {
            Source::Reader(_) => 0,
            Source::File(_) => PIECE,
            Source::Memory(cursor) => cursor.get_ref().capacity(),
        };
        self.decoded.memory_held() + self.bytes.capacity() + source
    }

    /// How many bytes of the source come before this place in the buffered text.
    #[inline]
    pub(super) fn offset_after(&self, length: usize) -> usize {
        let taken = self.decoded.source_length(self.consumed..self.consumed + length);
        self.bytes_dropped + self.bytes_consumed + taken
    }

    /// Where the first `length` bytes of the buffered text stand for invalid bytes.
    #[inline]
    pub fn damage(&self, length: usize) -> impl Iterator<Item = usize> {
        self.decoded.damage(self.consumed..self.consumed + length)
    }

    /// The first `length` bytes of the buffered text as a program, which may name its own encoding.
    pub fn as_source(&self, length: usize, encoding: Encoding) -> (String, Damage) {
        if matches!(self.source, Source::Memory(_)) && encoding == Encoding::Utf8 {
            // This was text all along, whatever a directive in it says.
            return (self.buffered()[..length].into(), Damage::default());
        }
        let end = self.offset_after(length) - self.bytes_dropped;
        decode_source(&self.bytes[self.bytes_consumed..end], encoding)
    }

    /// Consumes text, up to the offset that [`Input::offset_after`] gave for it.
    pub(super) fn consume(&mut self, length: usize, offset: usize) {
        self.consumed += length;
        self.bytes_consumed = offset - self.bytes_dropped;
    }

    /// Forgets the unconsumed text, so that its bytes are decoded again.
    pub(super) fn undecode(&mut self) {
        self.ended &= self.bytes_consumed == self.bytes.len();
        self.decoded = Decoded::default();
        self.consumed = 0;
        self.bytes_decoded = self.bytes_consumed;
        self.decoder = Decoder::default();
    }

    /// Adds a line or more to the buffered text, and tells whether there was any.
    pub(super) fn fill(&mut self, format: &mut Format) -> io::Result<bool> {
        self.drop_consumed();
        let start = self.decoded.text.len();
        while !self.ended {
            if self.bytes_decoded == self.bytes.len() {
                // Stopping right after a CR LF is sure to end the piece, in UTF-16 too.
                let most = if self.decoded.text[start..].ends_with('\r') { 1 } else { PIECE };
                match self.take_lines(most) {
                    Err(error) if error.kind() == ErrorKind::Interrupted && !self.interactive => {
                        continue;
                    }
                    Err(error)
                        if error.kind() == ErrorKind::WouldBlock
                            && self.decoded.text.len() > start =>
                    {
                        break;
                    }
                    taken => self.ended = taken? == 0,
                }
            }
            if self.bytes_dropped + self.bytes_decoded == 0
                && self.heeds_mark.unwrap_or(format.encoding.is_unicode())
                && let Some((marked, length)) = Encoding::marked(&self.bytes)
            {
                format.encoding = marked;
                self.bytes_consumed = length;
                self.bytes_decoded = length;
            }
            let fresh = &self.bytes[self.bytes_decoded..];
            self.decoder.decode(format.encoding, fresh, self.ended, &mut self.decoded);
            self.bytes_decoded = self.bytes.len();
            // A piece does not end between CR and LF, unless the source holds nothing but CRs.
            let new = &self.decoded.text[start..];
            if new.ends_with('\n')
                || new.len() >= if new.ends_with('\r') { 8 * PIECE } else { PIECE }
            {
                break;
            }
        }
        if format.newline != Newline::Posix && format.encoding != Encoding::Octet {
            self.decoded.join_line_ends(start);
        }
        Ok(self.decoded.text.len() > start)
    }

    /// Moves bytes from the source, up to the end of a line, and tells how many.
    fn take_lines(&mut self, most: usize) -> io::Result<usize> {
        let is_shared = matches!(self.source, Source::Reader(_));
        let source: &mut dyn BufRead = match &mut self.source {
            Source::Reader(reader) => reader,
            Source::File(file) => file,
            Source::Memory(cursor) => cursor,
        };
        let ready = source.fill_buf()?;
        let ready = &ready[..ready.len().min(most)];
        let find = if is_shared { memchr::memchr } else { memchr::memrchr };
        let length = find(b'\n', ready).map_or(ready.len(), |end| end + 1);
        self.bytes.extend_from_slice(&ready[..length]);
        source.consume(length);
        Ok(length)
    }

    /// Frees what has been consumed, once that is half of what is held.
    fn drop_consumed(&mut self) {
        if self.consumed >= self.decoded.text.len() / 2 {
            let spare = self.buffered().len() + 2 * PIECE;
            self.decoded.drop_start(std::mem::take(&mut self.consumed), spare);
            let length = std::mem::take(&mut self.bytes_consumed);
            self.bytes.drain(..length);
            self.bytes.shrink_to(2 * (self.bytes.len() + PIECE));
            self.bytes_decoded -= length;
            self.bytes_dropped += length;
        }
    }

    /// Goes to a byte of a file, or of a text in memory.
    pub(super) fn seek(&mut self, offset: usize) -> io::Result<()> {
        match &mut self.source {
            Source::Reader(_) => return Err(ErrorKind::NotSeekable.into()),
            Source::File(file) => drop(file.seek(SeekFrom::Start(offset as u64))?),
            Source::Memory(cursor) => cursor.set_position(offset as u64),
        }
        self.bytes.clear();
        self.bytes_consumed = 0;
        self.bytes_dropped = offset;
        self.undecode();
        self.ended = false;
        self.past_end = false;
        Ok(())
    }
}
