//! What only Windows has: its paths, its shell and its console. `.ci/windows` runs these under Wine.

use crate::loading::{check, engine_with};
use fourport::Grant;
use std::io::{BufRead, BufReader, Read};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::{Child, Command, Stdio};
use std::ptr::{null, null_mut};
use windows_sys::Win32::Foundation::{GENERIC_READ, GENERIC_WRITE, STATUS_CONTROL_C_EXIT};
use windows_sys::Win32::System::Console::*;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
use windows_sys::Win32::System::Threading::CreateRemoteThread;
use windows_sys::s;

#[test]
fn paths_come_back_with_forward_slashes() {
    let files = [("sub/a.pl", ":- prolog_load_context(directory, D), assertz(from(D)).\np.")];
    for goal in [
        "absolute_file_name('sub/a.pl', P)",
        r"absolute_file_name('sub\\a', P, [extensions([pl]), access(read)])",
        r"consult('sub\\a'), source_file(p, P)",
        "[sub/a], predicate_property(p, file(P))",
        "[sub/a], from(D), atom_concat(D, '/a.pl', P)",
        "cd(sub), working_directory(D, '..'), atom_concat(D, 'a.pl', P)",
        r"absolute_file_name('sub/a.pl', A), prolog_to_os_filename(A, N), atom_concat('\\\\?\\', N, V), absolute_file_name(V, P)",
    ] {
        let (mut engine, _, folder) =
            engine_with(&files.map(|(name, text)| (name, text.as_bytes())));
        let expected = std::path::absolute(folder.join("sub/a.pl")).unwrap();
        let expected = expected.to_str().unwrap().replace('\\', "/");
        assert!(engine.query(format!("{goal}, write(P)")).unwrap().succeeds().unwrap(), "{goal}");
        assert_eq!(engine.take_output(), expected, "{goal}");
    }
    for (goal, output) in [
        (r"tmp_file(a, F), \+ sub_atom(F, _, _, _, \)", ""),
        (r"expand_file_name('sub\\*.pl', Files), print(Files)", "['sub/a.pl']"),
        (r"file_directory_name('C:\\a\\b\\c.pl', D), write(D)", "C:/a/b"),
        (r"absolute_file_name('\\\\?\\UNC\\server\\share\\a', P), write(P)", "//server/share/a"),
        ("uri_file_name('file:///c%3A/a%20b', F), write(F)", "c:/a b"),
        ("uri_file_name(U, 'C:/a b'), write(U)", "file:///C:/a%20b"),
        ("relative_file_name('C:/a/b/c', 'C:/a/d/e', R), write(R)", "../b/c"),
        ("open(nul, write, S), write(S, lost), close(S)", ""),
    ] {
        check(&files, goal, output, &[]);
    }
}

#[test]
fn a_file_loads_once_however_its_name_is_written() {
    let goal = r"ensure_loaded(sub/a), ensure_loaded('sub\\a.pl'), ensure_loaded('SUB/A.PL')";
    check(&[("sub/a.pl", ":- write(loaded).")], goal, "loaded", &[]);
}

#[test]
fn a_command_runs_in_cmd_with_the_engines_directory_and_variables() {
    let (mut engine, _, folder) = engine_with(&[]);
    engine.grant(Grant::Environment);
    engine.grant(Grant::Shell);
    let goal = r#"shell('exit 3', 3), make_directory('mine øvinger'), cd('mine øvinger'),
        setenv(word, tea), shell('echo %word%>"a b.txt"')"#;
    assert!(engine.query(goal).unwrap().succeeds().unwrap());
    assert_eq!(std::fs::read(folder.join("mine øvinger/a b.txt")).unwrap(), b"tea\r\n");
}

#[test]
fn the_command_loads_what_notepad_saves() {
    let (_, _, folder) = engine_with(&[]);
    let folder = folder.join("Åse Ødegård/課題 1");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("main.pl"), "\u{feff}:- ['blåbær'].\r\n").unwrap();
    std::fs::write(folder.join("blåbær.pl"), "\u{feff}% jam\r\np('sø\\\r\nt').\r\n").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_fourport"));
    let output =
        command.arg(folder.join("main.pl")).args(["-g", "p(X), write(X-é)"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "søt-é");
}

/// Starts a goal that never ends, and presses a key as the console does: by starting a thread in
/// that process, at a routine that has one address in all of them. Gives the status and the output.
fn interrupted(event: u32) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fourport"));
    command.args([
        "--time-limit=60",
        "-g",
        "write(kept), writeln(user_error, ready), write(too), repeat, fail",
    ]);
    let mut child: Child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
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
    assert_eq!(interrupted(CTRL_BREAK_EVENT).0, Some(STATUS_CONTROL_C_EXIT));
}

#[test]
fn the_console_obeys_escape_codes_before_any_message() {
    let mut mode = ENABLE_PROCESSED_OUTPUT;
    // SAFETY: the new screen's handle is checked, and nothing else owns it.
    let screen = unsafe {
        // This does nothing where the tests have a console already.
        AllocConsole();
        let access = GENERIC_READ | GENERIC_WRITE;
        let screen = CreateConsoleScreenBuffer(access, 3, null(), CONSOLE_TEXTMODE_BUFFER, null());
        assert!(SetConsoleMode(screen, mode) != 0, "{}", std::io::Error::last_os_error());
        OwnedHandle::from_raw_handle(screen)
    };
    let mut command = Command::new(env!("CARGO_BIN_EXE_fourport"));
    command.args(["-g", "ansi_format(bold, hello, [])"]).env_remove("NO_COLOR");
    assert!(command.stdout(screen.try_clone().unwrap()).status().unwrap().success());
    // SAFETY: the screen is still open.
    unsafe { GetConsoleMode(screen.as_raw_handle(), &mut mode) };
    assert!(mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING != 0);
}
