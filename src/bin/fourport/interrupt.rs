//! Stopping the engine from outside: Ctrl-C, `--time-limit` and `--on-error=halt`.
//!
//! Each cancels the running query and leaves its cause here. The process is not simply ended, so
//! that what the program has written is flushed.

use crate::screen::remark;
use fourport::{Canceller, Flusher};
use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

/// What `timeout` exits with.
const TIMED_OUT: i32 = 124;
/// How long a stopped engine has to return. It cannot while it is inside one long built-in, or
/// in a write to a pipe that nobody empties.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    CtrlC,
    TimeLimit,
    /// An error or a warning, under `--on-error=halt` or `--on-warning=halt`.
    Message,
}

struct State {
    canceller: Option<Canceller>,
    cause: Option<Cause>,
    /// Whether a person is at the prompt, where a stop ends only the query.
    attended: bool,
}

static STATE: Mutex<State> = Mutex::new(State { canceller: None, cause: None, attended: false });

static FLUSHER: OnceLock<Flusher> = OnceLock::new();

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sets the engine that is to be stopped.
pub fn watch(canceller: Canceller) {
    state().canceller = Some(canceller);
}

/// Sets the streams that are to be flushed if the engine does not return in time.
pub fn keep_output(flusher: Flusher) {
    _ = FLUSHER.set(flusher);
}

/// Flushes the streams of an engine that is stuck, without getting stuck in a pipe as well.
pub fn rescue_output() {
    let Some(flusher) = FLUSHER.get() else { return };
    let (done, ended) = mpsc::channel();
    std::thread::spawn(move || {
        flusher.flush();
        done.send(())
    });
    _ = ended.recv_timeout(GRACE);
}

/// If the handler cannot be set, or the signal is to be ignored, all stays as it was.
#[cfg(unix)]
pub fn catch_ctrl_c() {
    _ = ctrlc::try_set_handler(on_ctrl_c);
}

/// The crate `ctrlc` would take Ctrl-Break too, which is the way to end a process that is stuck.
#[cfg(windows)]
pub fn catch_ctrl_c() {
    use windows_sys::Win32::System::Console::{CTRL_C_EVENT, SetConsoleCtrlHandler};
    extern "system" fn handle(event: u32) -> windows_sys::core::BOOL {
        (event == CTRL_C_EVENT).then(on_ctrl_c).is_some().into()
    }
    // SAFETY: Windows calls the handler on a thread of its own, where it may take locks.
    unsafe { SetConsoleCtrlHandler(Some(handle), true.into()) };
}

fn on_ctrl_c() {
    let is_repeated = cause().is_some();
    if is_repeated && !state().attended {
        exit(Cause::CtrlC);
    }
    stop(Cause::CtrlC);
}

/// Ends the run after this time, unless the prompt has a person by then.
pub fn start_timer(limit: Duration) {
    std::thread::spawn(move || {
        std::thread::sleep(limit);
        if !state().attended {
            stop(Cause::TimeLimit);
            std::thread::sleep(GRACE);
            exit(Cause::TimeLimit);
        }
    });
}

/// Runs an action that is to stop itself within this time, and ends the run if it does not.
pub fn within<Outcome>(limit: Duration, action: impl FnOnce() -> Outcome) -> Outcome {
    // The channel closes when the action has returned.
    let (_running, ended) = mpsc::channel::<()>();
    std::thread::spawn(move || {
        if ended.recv_timeout(limit.saturating_add(GRACE)) == Err(RecvTimeoutError::Timeout) {
            exit(Cause::TimeLimit);
        }
    });
    action()
}

pub fn attend() {
    state().attended = true;
}

pub fn stop(cause: Cause) {
    let mut state = state();
    state.cause.get_or_insert(cause);
    state.canceller.iter().for_each(Canceller::cancel);
}

pub fn cause() -> Option<Cause> {
    state().cause
}

/// The cause, if it is one that ends the process.
pub fn final_cause() -> Option<Cause> {
    let state = state();
    state.cause.filter(|_| !state.attended)
}

/// Tells whether the query was stopped, and forgets it.
pub fn take() -> bool {
    let mut state = state();
    state.canceller.iter().for_each(Canceller::reset);
    state.cause.take().is_some()
}

pub fn exit(cause: Cause) -> ! {
    rescue_output();
    std::process::exit(match cause {
        Cause::CtrlC => {
            // A shell leaves its loop over many files only if the signal itself ended the command.
            #[cfg(unix)]
            let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
            130
        }
        Cause::TimeLimit => {
            remark("error: the run reached its time limit");
            TIMED_OUT
        }
        Cause::Message => crate::FAILURE,
    })
}

/// The error by which a read that Ctrl-C cut short stops its query, past any `catch/3`.
pub fn broken_read() -> io::Error {
    state().cause.get_or_insert(Cause::CtrlC);
    io::ErrorKind::WouldBlock.into()
}

/// Standard input, whose reads a stop cuts short.
///
/// No system call can be relied on to return at a signal on every system, so a thread does the
/// waiting. If a read is given up, the next one takes over its thread.
#[derive(Default)]
pub struct StandardInput {
    waiting: Option<Receiver<io::Result<Vec<u8>>>>,
    ready: io::Cursor<Vec<u8>>,
}

impl Read for StandardInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.position() == self.ready.get_ref().len() as u64 {
            self.ready = io::Cursor::new(self.wait()?);
        }
        self.ready.read(buffer)
    }
}

impl StandardInput {
    fn wait(&mut self) -> io::Result<Vec<u8>> {
        let receiver = self.waiting.take().map_or_else(start_reading, Ok)?;
        loop {
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Timeout) if cause().is_none() => {}
                Err(_) => break,
            }
        }
        self.waiting = Some(receiver);
        Err(broken_read())
    }
}

fn start_reading() -> io::Result<Receiver<io::Result<Vec<u8>>>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        let mut bytes = vec![0; 1 << 16];
        let outcome = io::stdin().read(&mut bytes).inspect(|&length| bytes.truncate(length));
        sender.send(outcome.map(|_| bytes))
    })?;
    Ok(receiver)
}
