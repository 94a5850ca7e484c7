//! Ctrl-C at the prompt: it stops the running query, even one that waits for input.

use fourport::Canceller;
use std::io::{self, Read};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

static CANCELLER: OnceLock<Canceller> = OnceLock::new();
static PRESSED: AtomicBool = AtomicBool::new(false);
static BROKE_READ: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C cancels the engine's query, and no longer ends the process.
pub fn catch(canceller: Canceller) {
    if CANCELLER.set(canceller).is_ok() {
        // If the handler cannot be set, Ctrl-C keeps its usual meaning.
        _ = ctrlc::set_handler(press);
    }
}

fn press() {
    let Some(canceller) = CANCELLER.get() else { std::process::exit(130) };
    PRESSED.store(true, Ordering::Relaxed);
    canceller.cancel();
}

/// Acts on a Ctrl-C that cuts a read short, and gives the error by which the read reports it.
pub fn raise() -> io::Error {
    press();
    BROKE_READ.store(true, Ordering::Relaxed);
    io::ErrorKind::Interrupted.into()
}

/// Whether Ctrl-C has made a read fail, so that the query cannot go on as if nothing happened.
pub fn broke_read() -> bool {
    BROKE_READ.load(Ordering::Relaxed)
}

/// Tells whether Ctrl-C has been pressed, and forgets it.
pub fn take() -> bool {
    CANCELLER.get().inspect(|canceller| canceller.reset());
    BROKE_READ.store(false, Ordering::Relaxed);
    PRESSED.swap(false, Ordering::Relaxed)
}

/// The terminal's input, whose reads Ctrl-C cuts short.
pub struct Typed;

impl Read for Typed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // The system restarts a plain read after the signal, so the wait is a poll.
        #[cfg(unix)]
        loop {
            use nix::poll::{PollFd, PollFlags, poll};
            let input = io::stdin();
            let waiting = PollFd::new(std::os::fd::AsFd::as_fd(&input), PollFlags::POLLIN);
            match poll(&mut [waiting], 50_u8) {
                _ if PRESSED.load(Ordering::Relaxed) => return Err(raise()),
                Ok(0) | Err(nix::errno::Errno::EINTR) => {}
                _ => break,
            }
        }
        let length = io::stdin().read(buffer)?;
        if length == 0 {
            // Unlike Enter, Ctrl-D leaves the cursor on the line.
            crate::screen::remark("");
        }
        Ok(length)
    }
}
