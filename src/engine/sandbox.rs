//! What a program may reach outside its engine.

use super::state::{Engine, Outlet};
use crate::host::{Buffering, Host, Input, Output, StreamId};
use std::io::{BufRead, Write};

/// A part of the world that [`Engine::grant`] opens to a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Grant {
    /// Looking at, reading, writing and consulting any file that the process may.
    Files,
    /// Reading the process's environment variables.
    Environment,
    /// The process's standard input, output and error.
    StandardStreams,
    /// Running commands with `shell/1,2`, which can do all that the process may, whatever the
    /// other grants are. It never holds in a check or while a program is being marked.
    Shell,
}

impl Engine {
    /// Opens a part of the world to the program. Without grants it has no files, shell or
    /// environment, its input is empty and its output is dropped. No grant lets it end the
    /// process: `halt/0` only returns [`ErrorKind::Halt`](crate::ErrorKind::Halt).
    ///
    /// ```
    /// use fourport::{Engine, Grant};
    ///
    /// let mut engine = Engine::new();
    /// assert!(engine.query("open('Cargo.toml', read, _)")?.succeeds().is_err());
    /// engine.grant(Grant::Files);
    /// assert!(engine.query("open('Cargo.toml', read, _)")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn grant(&mut self, grant: Grant) {
        match grant {
            Grant::Files => self.machine.host.files = true,
            Grant::Environment => self.machine.host.environment = true,
            Grant::Shell => self.machine.host.shell = true,
            Grant::StandardStreams => {
                self.machine.host.grant_standard_streams();
                self.outlet = Outlet { standard: true, captured: false };
            }
        }
    }

    /// Keeps what the program writes to `user_output` for [`Engine::take_output`]. A clone keeps
    /// its own.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.capture_output();
    /// engine.query("write(1 + 2), nl")?.succeeds()?;
    /// assert_eq!(engine.take_output(), "1+2\n");
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn capture_output(&mut self) {
        self.machine.host.streams.connect_output(Output::memory());
        self.outlet.captured = true;
    }

    /// The output that has been [captured](Engine::capture_output) since the last call.
    pub fn take_output(&mut self) -> String {
        self.machine.host.streams.take_text(StreamId::OUTPUT)
    }

    /// Sends `user_output` to a writer, a line at a time and at each answer. A clone does not
    /// inherit the writer.
    ///
    /// ```
    /// fourport::Engine::new().set_output(std::io::stderr());
    /// ```
    pub fn set_output(&mut self, writer: impl Write + Send + 'static) {
        self.machine.host.streams.connect_output(Output::writer(writer, Buffering::Line));
        self.outlet.captured = false;
    }

    /// Sends `user_error` to a writer, as [`Engine::set_output`] does `user_output`.
    ///
    /// ```
    /// let (reader, writer) = std::io::pipe()?;
    /// let mut engine = fourport::Engine::new();
    /// engine.set_error_output(writer);
    /// engine.query("writeln(user_error, oops)")?.succeeds()?;
    /// drop(engine);
    /// assert_eq!(std::io::read_to_string(reader)?, "oops\n");
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn set_error_output(&mut self, writer: impl Write + Send + 'static) {
        self.machine.host.streams.connect_error(Output::writer(writer, Buffering::Line));
    }

    /// Takes `user_input` from a reader. A clone does not inherit the reader.
    ///
    /// A reader that has no text yet and cannot wait gives [`std::io::ErrorKind::WouldBlock`]. The query
    /// then stops with [`ErrorKind::WaitingForInput`](crate::ErrorKind::WaitingForInput), and
    /// reads on, with nothing lost, once it is [resumed](super::Query::resume).
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.set_input("tea\n".as_bytes());
    /// assert!(engine.query("get_char(t)")?.succeeds()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn set_input(&mut self, reader: impl BufRead + Send + 'static) {
        self.machine.host.streams.connect_input(Input::reader(reader, false));
    }

    pub(crate) fn fork_host(&self) -> Host {
        let mut host = self.machine.host.fork();
        if self.outlet.standard {
            host.grant_standard_streams();
        }
        if self.outlet.captured {
            host.streams.connect_output(Output::memory());
        }
        host
    }
}
