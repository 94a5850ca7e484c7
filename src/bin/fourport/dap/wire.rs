//! The protocol's messages: JSON, each after a header that gives its length.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use std::fs::File;
use std::io::{self, BufRead, BufReader, PipeWriter, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Deserialize)]
pub struct Request {
    seq: i64,
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

/// The way to the client, for any thread. It holds the number of the latest message.
#[derive(Clone)]
pub struct Wire(Arc<Mutex<(File, u64)>>);

/// Sends what is written to it as `output` events.
pub struct Console {
    wire: Wire,
    category: &'static str,
    /// The start of a character whose end has not been written yet.
    unfinished: Vec<u8>,
}

/// Takes over the standard streams.
pub fn open() -> io::Result<(impl Iterator<Item = Result<Request>> + Send, Wire)> {
    let (mut stray, writer) = io::pipe()?;
    let (input, output) = take_standard_streams(writer)?;
    let wire = Wire(Arc::new(Mutex::new((output, 0))));
    let mut console = wire.console("stdout");
    std::thread::spawn(move || io::copy(&mut stray, &mut console));
    let mut input = BufReader::new(input);
    let mut is_in_step = true;
    let requests = std::iter::from_fn(move || {
        let request = is_in_step.then(|| read(&mut input).transpose())??;
        is_in_step = request.is_ok();
        Some(request)
    });
    Ok((requests, wire))
}

/// Moves the protocol to streams of its own, which it returns, since a program can open
/// `/dev/stdout` or run a command that inherits it. Standard input is then empty, and standard
/// output is `stray`.
#[cfg(unix)]
fn take_standard_streams(stray: PipeWriter) -> io::Result<(File, File)> {
    use std::os::fd::{AsFd, AsRawFd};
    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    let nothing = File::open("/dev/null")?;
    for (new, standard) in [(nothing.as_fd(), 0), (stray.as_fd(), 1)] {
        // SAFETY: both descriptors are open, and no value owns a standard one.
        if unsafe { libc::dup2(new.as_raw_fd(), standard) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok((input.into(), output.into()))
}

#[cfg(windows)]
fn take_standard_streams(stray: PipeWriter) -> io::Result<(File, File)> {
    use std::os::windows::io::{AsHandle, IntoRawHandle};
    use windows_sys::Win32::System::Console::{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};
    let input = io::stdin().as_handle().try_clone_to_owned()?;
    let output = io::stdout().as_handle().try_clone_to_owned()?;
    let nothing = File::open("NUL")?.into_raw_handle();
    for (new, standard) in
        [(nothing, STD_INPUT_HANDLE), (stray.into_raw_handle(), STD_OUTPUT_HANDLE)]
    {
        // SAFETY: the handle is open, and stays so because no value owns it.
        if unsafe { SetStdHandle(standard, new) } == 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok((input.into(), output.into()))
}

/// `None` at the end of the input.
fn read(input: &mut impl BufRead) -> Result<Option<Request>> {
    let mut length = None;
    for line in input.by_ref().lines() {
        let line = line?;
        if line.is_empty() {
            let length = length.context("a message has no Content-Length")?;
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body)?;
            return serde_json::from_slice(&body).context("a message is no request");
        }
        let (name, value) = line.split_once(':').context("a message has no header")?;
        if name.eq_ignore_ascii_case("Content-Length") {
            length = Some(value.trim().parse().context("a Content-Length is no number")?);
        }
    }
    Ok(None)
}

impl Wire {
    /// A failure is ignored: a client that has gone has closed the input too, which ends the session.
    fn send(&self, mut message: Value) {
        let (output, count) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *count += 1;
        message["seq"] = json!(count);
        let body = message.to_string();
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        _ = output.write_all(framed.as_bytes());
    }

    pub fn respond(&self, request: &Request, outcome: Result<Value>) {
        let mut response = json!({
            "type": "response",
            "request_seq": request.seq,
            "command": request.command,
            "success": outcome.is_ok(),
        });
        match outcome {
            Ok(body) => response["body"] = body,
            Err(error) => response["message"] = json!(format!("{error:#}")),
        }
        self.send(response);
    }

    pub fn event(&self, name: &str, body: Value) {
        self.send(json!({ "type": "event", "event": name, "body": body }));
    }

    pub fn print(&self, category: &str, text: &str) {
        self.event("output", json!({ "category": category, "output": text }));
    }

    pub fn console(&self, category: &'static str) -> Console {
        Console { wire: self.clone(), category, unfinished: Vec::new() }
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut all = std::mem::take(&mut self.unfinished);
        all.extend(bytes);
        let last = all.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        if str::from_utf8(last).is_err_and(|error| error.error_len().is_none()) {
            self.unfinished = all.split_off(all.len() - last.len());
        }
        if !all.is_empty() {
            self.wire.print(self.category, &String::from_utf8_lossy(&all));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
