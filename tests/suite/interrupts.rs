//! Limits reach into single long built-ins, which go on to the right answer when resumed. So do
//! reads that must wait, and time may be the embedder's.

use fourport::{Engine, ErrorKind, TimeSource};
use std::io::{self, BufReader, Read};
use std::sync::Mutex;
use std::time::Duration;

/// How often the limit stopped the goal before it succeeded.
fn stops(engine: &mut Engine, goal: &str, inferences: u64) -> usize {
    engine.set_inference_limit(Some(inferences));
    let mut query = engine.query(goal).unwrap();
    for stops in 0..100 {
        match query.next().expect("the goal holds") {
            Ok(_) => return stops,
            Err(error) => assert_eq!(error.kind(), ErrorKind::InferenceLimit),
        }
        query.resume();
    }
    panic!("{goal} makes no progress");
}

#[test]
fn a_long_sort_is_stopped_midway_and_resumed() {
    let mut engine = Engine::new();
    let fill = "findall(f(X), (between(1, 30000, I), X is I * 7919 mod 30011), L), nb_setval(l, L)";
    assert!(engine.query(fill).unwrap().succeeds().unwrap());
    // A limit that was only noticed after the sort would stop it once.
    let goal = "nb_getval(l, _L), msort(_L, [f(1), f(2)|_])";
    assert!(stops(&mut engine, goal, 500) > 1);
}

#[test]
fn a_product_too_long_for_one_step_is_exact() {
    let goal = "_A is (1 << 4500000) - 12345, _B is 777 - (1 << 4300000), \
                _A * _B =:= (777 << 4500000) - (1 << 8800000) - 12345 * 777 + (12345 << 4300000)";
    assert!(stops(&mut Engine::new(), goal, 100_000) > 1);
}

#[test]
fn a_power_that_would_take_minutes_is_stopped() {
    let mut engine = Engine::new();
    engine.set_inference_limit(Some(100_000));
    let error = engine.query("catch(_ is 9 ^ 9 ^ 9, _, true)").unwrap().succeeds().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InferenceLimit);
}

/// Has no text twice before each byte, since a read that has just got some does not stop at once.
struct Hesitant(&'static [u8], usize);

impl Read for Hesitant {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1 = (self.1 + 1) % 3;
        if self.1 > 0 {
            Err(io::ErrorKind::WouldBlock.into())
        } else {
            self.0.read(&mut buffer[..1])
        }
    }
}

#[test]
fn a_read_waits_for_input_and_loses_nothing() {
    for (goal, input) in [
        ("read(f('é', 1)), read(g)", "f('é',\n1).\ng.\n"),
        ("read_line_to_string(user_input, \"ab\"), get_char(c)", "ab\nc"),
        ("read_string(user_input, 3, \"abc\"), peek_char(d), get_char(d)", "abcd"),
        ("\\+ at_end_of_stream, get_single_char(0'y), at_end_of_stream", "y\n"),
        ("[user], p(1)", "p(1).\n"),
        ("trace, catch(read(a), _, fail), notrace", "a.\n"),
    ] {
        let mut engine = Engine::new();
        let mut waits = 0;
        engine.set_input(BufReader::new(Hesitant(input.as_bytes(), 0)));
        let mut query = engine.query(goal).unwrap();
        while let Err(error) = query.next().expect(goal) {
            assert_eq!(error.kind(), ErrorKind::WaitingForInput, "{goal}: {error}");
            waits += 1;
            query.resume();
        }
        assert!(waits >= input.len(), "{goal}");
    }
}

/// Time passes only in sleep.
struct Dream(Mutex<Duration>);

impl TimeSource for Dream {
    fn now(&self) -> Duration {
        *self.0.lock().unwrap()
    }

    fn sleep(&self, time: Duration) {
        *self.0.lock().unwrap() += time;
    }
}

#[test]
fn clocks_sleep_and_the_time_limit_follow_the_embedder() {
    let mut engine = Engine::new();
    engine.frontend().set_time_source(Dream(Mutex::new(Duration::from_secs(1000))));
    let mut engine = engine.clone();
    engine.set_time_limit(Some(Duration::from_secs(100)));
    let goal = "get_time(1000.0), sleep(60), get_time(T), round(T) =:= 1060, cputime =:= T";
    assert!(engine.query(goal).unwrap().succeeds().unwrap());
    let error = engine.query("sleep(200)").unwrap().succeeds().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TimeLimit);
}

#[test]
fn walltime_passes_in_sleep() {
    let goal =
        "statistics(walltime, _), sleep(0.05), statistics(walltime, [_, Since]), Since >= 49";
    assert!(Engine::new().query(goal).unwrap().succeeds().unwrap());
}
