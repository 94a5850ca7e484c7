//! What Prolog text cannot set up: sources that arrive in pieces, sinks that fail, the sandbox.

use super::*;
use crate::syntax::{Dialect, Span};
use std::io::{Cursor, ErrorKind, Write};

const ROOM: usize = 1 << 20;

struct Failing(ErrorKind);

impl Write for Failing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Each character with the byte offset after it. `?` stands for an error.
fn characters(bytes: &'static [u8], encoding: &str, piece: usize) -> (String, Vec<usize>) {
    let mut streams = Streams::new();
    let id = streams.add(Input::reader(BufReader::with_capacity(piece, Cursor::new(bytes)), false));
    let format = Format { encoding: Encoding::named(encoding).unwrap(), newline: Newline::Detect };
    streams.get(id).unwrap().set_format(format);
    std::iter::from_fn(|| {
        let character = streams.next(id).unwrap_or(Some('?'))?;
        Some((character, streams.get(id).unwrap().position.bytes))
    })
    .unzip()
}

#[test]
fn text_decodes_the_same_in_pieces_of_any_size() {
    let cases: [(&[u8], &str, &str, &[usize]); 13] = [
        ("aé€😀\r\nb\r".as_bytes(), "utf8", "aé€😀\nb\r", &[1, 3, 6, 10, 12, 13, 14]),
        (b"\xef\xbb\xbfa\n", "utf8", "a\n", &[4, 5]),
        (b"f\xe9 \x80\xef\xbf\xbd\xe2\x82", "utf8", "f? ?\u{fffd}?", &[1, 2, 3, 4, 7, 9]),
        (b"\xff\xfea\0\r\0\n\0\xe9\0", "utf8", "a\né", &[4, 8, 10]),
        (b"\xfe\xff\0a\0\r\0\n\0\xe9", "utf8", "a\né", &[4, 8, 10]),
        (b"\x3d\xd8\x00\xde\x3d\xd8a\0b\0c", "utf16le", "😀?ab?", &[4, 6, 8, 10, 11]),
        (b"\xe6\r\na", "cp1251", "ж\na", &[1, 3, 4]),
        (b"\xd2a\xe1", "cp1253", "?aα", &[1, 2, 3]),
        (b"a\xe9b", "ascii", "a?b", &[1, 2, 3]),
        (b"\xed\x40x\x81 \x82\xa0", "shift_jis", "纊x? あ", &[2, 3, 4, 5, 7]),
        (b"\x8f\xb0\xa1a", "euc-jp", "丂a", &[3, 4]),
        (b"\x81\x30\x81\x30a\x81\x30b", "gb18030", "\u{80}a?0b", &[4, 5, 6, 7, 8]),
        (b"a\x1b$B\x24\x22\x1b(Bb", "iso-2022-jp", "aあb", &[1, 6, 10]),
    ];
    for (bytes, encoding, text, offsets) in cases {
        for piece in 3..9 {
            let expected = (text.into(), offsets.into());
            assert_eq!(characters(bytes, encoding, piece), expected, "in pieces of {piece}");
        }
    }
}

#[test]
fn sources_decode_as_people_save_them() {
    let cases: [(&[u8], &str, bool); 12] = [
        (b"\xef\xbb\xbf\xc3\xa9\r\na\rb", "é\na\nb", false),
        (b"\xff\xfe\xe9\0\r\0\n\0", "é\n", false),
        (b"\xfe\xff\0\xe9", "é", false),
        (b"\xc3\xa9 \xe9", "é \u{fffd}", true),
        (b"%\xe9\r\n'\xef\xbf\xbd'/*\xe9*/", "%\u{fffd}\n'\u{fffd}'/*\u{fffd}*/", false),
        (b"'%\xe9'", "'%\u{fffd}'", true),
        (b"%\xe6\r:- encoding(cp1251).", "%ж\n:- encoding(cp1251).", false),
        (b":- encoding(utf8). \xe6", ":- encoding(utf8). \u{fffd}", true),
        (b":- encoding(iso_latin_1). \x80", ":- encoding(iso_latin_1). \u{80}", false),
        (b"/*\n:- encoding(cp1251).\n*/\xc3\xa9", "/*\n:- encoding(cp1251).\n*/é", false),
        (b"'\n:- encoding(cp1251).\n\xc3\xa9'", "'\n:- encoding(cp1251).\né'", false),
        (b"\xc3\xa9. :- encoding('koi8-r'). \xd6", "é. :- encoding('koi8-r'). ж", false),
    ];
    for (bytes, expected, is_faulty) in cases {
        let (text, damage) = decode_source(bytes, Encoding::Utf8);
        let error = damage.error(&text, Span::new(0, text.len()), Dialect::default());
        assert_eq!((&*text, error.is_some()), (expected, is_faulty));
    }
    assert_eq!(decode_source(b"\xb1", Encoding::named("iso_8859_2").unwrap()).0, "ą");
}

#[test]
fn a_person_is_prompted_at_the_start_of_a_line_only() {
    let mut streams = Streams::new();
    streams.connect_input(Input::reader(Cursor::new("a\nb\n"), true));
    streams.connect_output(Output::memory());
    streams.read_more(StreamId::INPUT, ROOM).unwrap();
    assert_eq!(streams.buffered(StreamId::INPUT), "a\n");
    streams.write(StreamId::OUTPUT, "Name? ", ROOM).unwrap();
    streams.read_more(StreamId::INPUT, ROOM).unwrap();
    assert_eq!(streams.take_text(StreamId::OUTPUT), "|: Name? ");
}

#[test]
fn failed_writes_are_reported() {
    let failing = |kind| Output::writer(Failing(kind), Buffering::Full);
    let mut streams = Streams::new();
    let id = streams.add(failing(ErrorKind::StorageFull));
    streams.write(id, "a", ROOM).unwrap();
    assert_eq!(streams.close(id).unwrap_err().kind(), ErrorKind::StorageFull);
    assert!(streams.get(id).is_err());

    streams.connect_output(failing(ErrorKind::BrokenPipe));
    streams.write(StreamId::OUTPUT, "a", ROOM).unwrap();
    streams.write(StreamId::ERROR, "b", ROOM).unwrap();
    assert!(streams.output_closed());
    assert_eq!(streams.flush_all().unwrap_err().kind(), ErrorKind::BrokenPipe);
}

#[test]
fn memory_streams_are_capped_and_counted() {
    let mut streams = Streams::new();
    let before = streams.bytes();
    let text = "a".repeat(5000);
    let id = streams.add(Output::memory());
    assert_eq!(streams.write(id, &text, 4999).unwrap_err().kind(), ErrorKind::OutOfMemory);
    streams.write(id, &text, ROOM).unwrap();
    assert!(streams.bytes() >= before + text.len());
    streams.close(id).unwrap();
    assert_eq!(streams.bytes(), before);
}

#[test]
fn a_sandbox_has_no_files_and_no_environment() {
    let mut host = Host::sandbox();
    let refusal = host.open("Cargo.toml", OpenMode::Read, None).err().map(|error| error.kind());
    assert_eq!(refusal, Some(ErrorKind::PermissionDenied));
    assert_eq!(host.variable("PATH"), None);
    host.files = true;
    host.environment = true;
    assert!(host.open("Cargo.toml", OpenMode::Read, None).is_ok());
    assert!(host.variable("PATH").is_some());
}
