//! The reading side of a stream: a source, and the text decoded from it but not yet consumed.
//!
//! The source is read a line at a time, so a terminal is asked for no more than is needed and a
//! source shared with the prompt loses nothing. In text, CR LF arrives as one line feed. A binary
//! stream holds one character for each byte.

use super::encoding::{Decoder, Encoding};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};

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
    /// All the text is there from the start, and stays.
    Memory,
}

pub struct Input {
    pub end_action: EndAction,
    /// Whether a person types it, so that reading shows a prompt.
    pub interactive: bool,
    /// Whether a byte order mark is still to be looked for.
    pub expects_mark: bool,
    /// The source has no more.
    pub(super) ended: bool,
    /// The end has been consumed.
    pub past_end: bool,
    source: Source,
    decoder: Decoder,
    text: String,
    consumed: usize,
}

impl Input {
    fn new(source: Source, text: String) -> Input {
        Input {
            end_action: EndAction::Code,
            interactive: false,
            expects_mark: true,
            ended: matches!(source, Source::Memory),
            past_end: false,
            source,
            decoder: Decoder::default(),
            text,
            consumed: 0,
        }
    }

    pub fn reader(reader: impl BufRead + Send + 'static, interactive: bool) -> Input {
        let input = Input::new(Source::Reader(Box::new(reader)), String::new());
        Input { interactive, end_action: EndAction::Reset, ..input }
    }

    pub fn memory(text: String) -> Input {
        Input::new(Source::Memory, text)
    }

    pub(super) fn file(file: File) -> Input {
        Input::new(Source::File(BufReader::with_capacity(PIECE, file)), String::new())
    }

    /// The text that has been read from the source and not consumed.
    pub fn buffered(&self) -> &str {
        &self.text[self.consumed..]
    }

    /// Whether looking at the source could wait for someone.
    pub fn may_block(&self) -> bool {
        matches!(self.source, Source::Reader(_)) && !self.ended && self.buffered().is_empty()
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.capacity() + if matches!(self.source, Source::File(_)) { PIECE } else { 0 }
    }

    pub(super) fn consume(&mut self, length: usize) -> &str {
        self.consumed += length;
        &self.text[self.consumed - length..self.consumed]
    }

    /// Adds a line to the buffered text, and tells whether there was one.
    pub(super) fn fill(&mut self, encoding: &mut Encoding, binary: bool) -> io::Result<bool> {
        let source: &mut dyn BufRead = match &mut self.source {
            Source::Reader(reader) => reader,
            Source::File(file) => file,
            Source::Memory => return Ok(false),
        };
        if self.consumed >= self.text.len() / 2 {
            self.text.drain(..std::mem::take(&mut self.consumed));
            self.text.shrink_to(2 * (self.text.len() + PIECE));
        }
        let start = self.text.len();
        while !self.ended {
            let bytes = match source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted && !self.interactive => {
                    continue;
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock && self.text.len() > start => break,
                other => other?,
            };
            if std::mem::take(&mut self.expects_mark)
                && !binary
                && let Some((marked, length)) = encoding_rs::Encoding::for_bom(bytes)
            {
                *encoding = marked.into();
                source.consume(length);
                continue;
            }
            let line = super::first_line(&bytes[..bytes.len().min(PIECE)]);
            let length = line.len();
            self.decoder.decode(*encoding, line, &mut self.text);
            source.consume(length);
            self.ended = length == 0;
            // A piece does not end between CR and LF, unless the source holds nothing but CRs.
            let new = &self.text[start..];
            if new.ends_with('\n')
                || new.len() >= if new.ends_with('\r') { 8 * PIECE } else { PIECE }
            {
                break;
            }
        }
        if !binary && self.text[start..].contains('\r') {
            let new = self.text.split_off(start);
            self.text.push_str(&new.replace("\r\n", "\n"));
        }
        Ok(self.text.len() > start)
    }

    /// Goes to a byte of a file, or to the start of a text in memory.
    pub(super) fn seek(&mut self, offset: u64) -> io::Result<()> {
        if let Source::File(file) = &mut self.source {
            file.seek(SeekFrom::Start(offset))?;
            (self.ended, self.expects_mark, self.decoder) = (false, true, Decoder::default());
            self.text.clear();
        }
        (self.consumed, self.past_end) = (0, false);
        Ok(())
    }
}
