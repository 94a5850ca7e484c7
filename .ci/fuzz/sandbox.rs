//! The engine that every target uses: no grants, and limits that keep each input short.

use fourport::{Engine, ErrorKind};
use std::time::Duration;

/// A fresh copy of the engine that has loaded `program`, which must be the same at each call.
pub fn engine(program: &str) -> Engine {
    thread_local!(static LOADED: std::cell::OnceCell<Engine> = Default::default());
    let load = || {
        let mut engine = Engine::new();
        engine.load(program).expect("the target's program loads");
        engine.capture_output();
        engine.set_memory_limit(8 << 20);
        engine.set_inference_limit(Some(20_000));
        engine.set_time_limit(Some(Duration::from_millis(300)));
        engine
    };
    LOADED.with(|loaded| loaded.get_or_init(load).clone())
}

/// Panics unless `check(Text)` succeeds or meets a limit.
pub fn check(program: &str, text: &str) {
    let mut engine = engine(program);
    let outcome = engine.query("check(Text)").unwrap().bind("Text", text).succeeds();
    match outcome {
        Ok(true) => {}
        Err(error) if error.kind() != ErrorKind::Exception => {}
        outcome => panic!("{outcome:?}\n{}", engine.take_output()),
    }
}
