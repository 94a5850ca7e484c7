//! The command in a console: its keys, its signals and its escape codes.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};
use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::Console::*;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, CreateRemoteThread};
use windows_sys::s;

const VK_RIGHT: u16 = 0x27;
const VK_F1: u16 = 0x70;

/// Starts a goal that never ends, and presses a key as the console does: by starting a thread in
/// that process, at a routine that has one address in all of them. Gives the status and the output.
fn interrupted(event: u32) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fourport"));
    command.args([
        "--time-limit=60",
        "-g",
        "write(kept), writeln(user_error, ready), write(too), repeat, fail",
    ]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    // SAFETY: `CtrlRoutine` is made to start a thread, and takes the event as its argument.
    unsafe {
        let routine = GetProcAddress(GetModuleHandleA(s!("kernel32.dll")), s!("CtrlRoutine"));
        type Start = unsafe extern "system" fn(*mut std::ffi::c_void) -> u32;
        let start =
            std::mem::transmute::<unsafe extern "system" fn() -> isize, Start>(routine.unwrap());
        let event = std::ptr::without_provenance(event as usize);
        let thread =
            CreateRemoteThread(child.as_raw_handle(), null(), 0, Some(start), event, 0, null_mut());
        assert!(!thread.is_null());
    }
    let mut output = String::new();
    child.stdout.take().unwrap().read_to_string(&mut output).unwrap();
    (child.wait().unwrap().code(), output)
}

#[test]
fn ctrl_c_stops_a_goal_and_ctrl_break_ends_the_process() {
    let (status, output) = interrupted(CTRL_C_EVENT);
    assert!(status == Some(130) && output.starts_with("kept"), "{status:?} {output}");
    // Wine ends it with 0.
    assert!(matches!(interrupted(CTRL_BREAK_EVENT).0, Some(STATUS_CONTROL_C_EXIT | 0)));
}

struct Console {
    keyboard: File,
    screen: File,
    command: Child,
}

/// Runs the current test again in a process that has a new console, and the steps there, with the
/// command started on that console.
fn in_console(arguments: &[&str], steps: impl FnOnce(&mut Console)) {
    if std::env::var_os("FOURPORT_OWN_CONSOLE").is_none() {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", std::thread::current().name().unwrap()]);
        let output =
            again.env("FOURPORT_OWN_CONSOLE", "1").creation_flags(CREATE_NO_WINDOW).output();
        let report = String::from_utf8(output.unwrap().stdout).unwrap();
        return assert!(report.contains(" 1 passed"), "{report}");
    }
    let open = |name| File::options().read(true).write(true).open(name).unwrap();
    let screen = open("CONOUT$");
    // SAFETY: the handle is open. This is the classic console's mode, which has no escape codes.
    unsafe {
        SetConsoleMode(screen.as_raw_handle(), ENABLE_PROCESSED_OUTPUT | ENABLE_WRAP_AT_EOL_OUTPUT)
    };
    let mut command = Command::new(env!("CARGO_BIN_EXE_fourport"));
    command
        .args(arguments)
        .env("FOURPORT_HISTORY", "NUL")
        .env_remove("NO_COLOR")
        .env_remove("TERM");
    command.stdin(open("CONIN$")).stdout(open("CONOUT$")).stderr(open("CONOUT$"));
    steps(&mut Console { keyboard: open("CONIN$"), screen, command: command.spawn().unwrap() });
}

impl Console {
    fn press(&self, key: u16, character: u16, held: u32) {
        let event = KEY_EVENT_RECORD {
            bKeyDown: 1,
            wRepeatCount: 1,
            wVirtualKeyCode: key,
            wVirtualScanCode: 0,
            uChar: KEY_EVENT_RECORD_0 { UnicodeChar: character },
            dwControlKeyState: held,
        };
        let record =
            INPUT_RECORD { EventType: KEY_EVENT as u16, Event: INPUT_RECORD_0 { KeyEvent: event } };
        // SAFETY: the handle is open, and there is one record.
        assert!(
            unsafe { WriteConsoleInputW(self.keyboard.as_raw_handle(), &record, 1, &mut 0) } != 0
        );
    }

    /// Types the text, and waits until the screen has these words, with any space between them.
    fn converse(&self, typed: &str, reply: &str) {
        for character in typed.encode_utf16() {
            self.press(if character == 13 { 13 } else { 0 }, character, 0);
        }
        let started = Instant::now();
        loop {
            let mut cells = [0; 8000];
            let mut count = 0;
            let screen = self.screen.as_raw_handle();
            // SAFETY: the handle is open, and there is room for as many cells as are asked for.
            unsafe {
                ReadConsoleOutputCharacterW(
                    screen,
                    cells.as_mut_ptr(),
                    8000,
                    COORD::default(),
                    &mut count,
                )
            };
            let shown = String::from_utf16_lossy(&cells[..count as usize]);
            let shown = Vec::from_iter(shown.split_whitespace()).join(" ");
            if shown.contains(reply) {
                return;
            }
            assert!(started.elapsed() < Duration::from_secs(30), "after {typed:?}: {shown}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        _ = self.command.kill();
        _ = self.command.wait();
    }
}

#[test]
fn the_console_obeys_escape_codes_before_any_message() {
    in_console(&["-g", "ansi_format(bold, hello, []), flush_output, sleep(60)"], |console| {
        console.converse("", "hello");
        let mut mode = 0;
        // SAFETY: the handle is open.
        unsafe { GetConsoleMode(console.screen.as_raw_handle(), &mut mode) };
        assert!(mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING != 0);
    });
}

#[test]
fn the_prompt_takes_queries_and_single_keys() {
    in_console(&["-q"], |console| {
        console.converse("", "?-");
        console.converse("member(X, [blå, 2, 3]).\r", "X = blå");
        console.press(VK_F1, 0, 0);
        console.press(VK_RIGHT, 0, LEFT_CTRL_PRESSED);
        console.converse("", "Action?");
        console.converse(";", "Action? ; X = 2");
        console.converse("\r", "X = 2 .");
        console.converse("read(T).\rtea(1+1).\r", "T = tea(1+1).");
        console.press(u16::from(b'D'), 4, LEFT_CTRL_PRESSED);
        assert!(console.command.wait().unwrap().success());
    });
}
