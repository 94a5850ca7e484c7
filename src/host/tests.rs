//! What Prolog text cannot set up: sources that arrive in pieces, sinks that fail, the sandbox.

use super::*;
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

#[test]
fn text_decodes_the_same_in_pieces_of_any_size() {
    let cases: [(&[u8], &str); 5] = [
        ("aé€😀\r\nb\r".as_bytes(), "aé€😀\nb\r"),
        (b"\xef\xbb\xbfa\n", "a\n"),
        (b"caf\xe9 \x80\xe2\x82", "café €â‚"),
        (b"\xff\xfea\0\r\0\n\0\xe9\0", "a\né"),
        (b"\xfe\xff\0a\0\r\0\n\0\xe9", "a\né"),
    ];
    for (bytes, expected) in cases {
        for piece in 3..9 {
            let mut streams = Streams::new();
            let id = streams
                .add(Input::reader(BufReader::with_capacity(piece, Cursor::new(bytes)), false));
            let text: String = std::iter::from_fn(|| streams.next(id).unwrap()).collect();
            assert_eq!(text, expected, "in pieces of {piece}");
            assert_eq!(streams.get(id).unwrap().position.bytes, bytes.len());
        }
    }
}

#[test]
fn sources_decode_as_people_save_them() {
    let cases: [(&[u8], &str, bool); 11] = [
        (b"\xef\xbb\xbf\xc3\xa9\r\na\rb", "é\na\nb", false),
        (b"\xff\xfe\xe9\0\r\0\n\0", "é\n", false),
        (b"\xfe\xff\0\xe9", "é", false),
        (b"\xe9\x80", "é€", true),
        (b"\xc3\xa9 \xe9", "é é", true),
        (b"%\xe6\r:- encoding(cp1251).", "%ж\n:- encoding(cp1251).", false),
        (b":- encoding(utf8). \xe6", ":- encoding(utf8). æ", true),
        (b":- encoding(iso_latin_1). \x80", ":- encoding(iso_latin_1). \u{80}", false),
        (b"/*\n:- encoding(cp1251).\n*/\xc3\xa9", "/*\n:- encoding(cp1251).\n*/é", false),
        (b"'\n:- encoding(cp1251).\n\xc3\xa9'", "'\n:- encoding(cp1251).\né'", false),
        (b"\xc3\xa9. :- encoding('koi8-r'). \xd6", "é. :- encoding('koi8-r'). ж", false),
    ];
    for (bytes, text, warns) in cases {
        let decoded = decode_source(bytes, None);
        assert_eq!((&*decoded.text, decoded.warning.is_some()), (text, warns));
    }
    assert_eq!(decode_source(b"\xb1", Encoding::named("iso_8859_2")).text, "ą");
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
    let (before, text) = (streams.bytes(), "a".repeat(5000));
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
    let refusal = host.open("Cargo.toml", OpenMode::Read).err().map(|error| error.kind());
    assert_eq!(refusal, Some(ErrorKind::PermissionDenied));
    assert_eq!(host.variable("PATH"), None);
    (host.files, host.environment) = (true, true);
    assert!(host.open("Cargo.toml", OpenMode::Read).is_ok());
    assert!(host.variable("PATH").is_some());
}
