//! Output is never lost in silence.

use fourport::{Engine, ErrorKind, Grant};

fn engine() -> Engine {
    let mut engine = Engine::new();
    engine.grant(Grant::Files);
    engine
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    use super::{check, expect};
    let goals = [
        "open('/dev/full', write, S), write(S, a), close(S)",
        "open('/dev/full', write, S), write(S, a), flush_output(S)",
        "open('/dev/full', write, S), repeat, put_char(S, a), fail",
        "open('/dev/full', write, S, [type(binary)]), put_byte(S, 1), close(S)",
        "tell('/dev/full'), write(a), told",
        "setup_call_cleanup(open('/dev/full', write, S), write(S, a), close(S))",
    ];
    check(goals, |goal| expect(&mut engine(), goal, "io_error(write,"));
    for goal in ["tell('/dev/full'), write(a)", "tell('/dev/full'), write(a), halt"] {
        let error = engine().query(goal).unwrap().succeeds().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Io(std::io::ErrorKind::StorageFull), "{goal}");
    }
}

#[test]
fn open_streams_are_flushed_at_halt() -> fourport::Result<()> {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/halted.txt");
    let mut engine = engine();
    let query = engine.query("open(Path, write, S), write(S, kept), halt(3)")?.bind("Path", path);
    assert_eq!(query.succeeds().unwrap_err().kind(), ErrorKind::Halt(3));
    assert_eq!(std::fs::read_to_string(path)?, "kept");
    Ok(())
}

#[test]
fn a_locked_file_is_not_emptied_by_a_second_writer() -> fourport::Result<()> {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/locked.txt");
    std::fs::write(path, "what was there before")?;
    let goal = "open(Path, write, Holder, [lock(write)]), write(Holder, kept), flush_output(Holder),
        forall(member(Mode, [read, write]),
               catch((open(Path, Mode, _, [lock(Mode)]), fail), error(permission_error(lock, _, _), _), true)),
        close(Holder),
        open(Path, read, _, [lock(shared)]), open(Path, read, _, [lock(shared)])";
    assert!(engine().query(goal)?.bind("Path", path).succeeds()?);
    assert_eq!(std::fs::read_to_string(path)?, "kept");
    Ok(())
}
