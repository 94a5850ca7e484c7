//! The command as a child process, with the framing that both protocols use.

use serde_json::Value;
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// Only a test that would hang waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub child: Child,
    messages: Receiver<Value>,
    /// The messages that have come and that nothing has asked for yet.
    pub unread: VecDeque<Value>,
}

impl Client {
    pub fn start(arguments: &[&str]) -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fourport"));
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        // Any byte that is not part of a message ends this thread, and so fails the test.
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                output.read_line(&mut header).unwrap();
                let length = header.strip_prefix("Content-Length: ");
                let length = length.and_then(|it| it.strip_suffix("\r\n\r\n")).expect(&header);
                let mut body = vec![0; length.parse().unwrap()];
                output.read_exact(&mut body).unwrap();
                _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        Client { child, messages, unread: VecDeque::new() }
    }

    pub fn send(&mut self, message: Value) {
        let body = message.to_string();
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.child.stdin.as_mut().unwrap().write_all(framed.as_bytes()).unwrap();
    }

    /// Takes the first message that passes a test.
    #[track_caller]
    pub fn receive(&mut self, test: impl Fn(&Value) -> bool) -> Value {
        if let Some(place) = self.unread.iter().position(&test) {
            return self.unread.remove(place).unwrap();
        }
        let started = Instant::now();
        loop {
            assert!(started.elapsed() < PATIENCE, "only other messages have come");
            match self.messages.recv_timeout(PATIENCE) {
                Ok(message) if test(&message) => return message,
                Ok(message) => self.unread.push_back(message),
                Err(error) => panic!("{error}, after {:?}", self.unread),
            }
        }
    }

    /// The messages from here to the end of the process.
    pub fn last_messages(&mut self) -> Vec<Value> {
        std::iter::from_fn(|| self.messages.recv_timeout(PATIENCE).ok()).collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
