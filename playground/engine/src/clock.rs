//! The browser's clock, and sleep for a worker that must not block.
//!
//! Sleeping only puts the clock forward, which soon ends the slice. The page then waits that long
//! before its next request, and the clock stands still meanwhile, so it comes right again.

use fourport::TimeSource;
use std::cell::Cell;
use std::time::Duration;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn date() -> f64;
}

thread_local! {
    /// Sleep that no real wait has made up for yet.
    static AHEAD: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    /// The time spent between requests, and when the last one ended.
    static IDLE: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static PAUSED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

fn real() -> Duration {
    Duration::from_secs_f64(milliseconds() / 1000.0)
}

/// Serves a request, and tells how long it slept.
pub fn serving<Reply>(serve: impl FnOnce() -> Reply) -> (Reply, Duration) {
    let waited = real().saturating_sub(PAUSED.get());
    let ahead = AHEAD.get().saturating_sub(waited);
    AHEAD.set(ahead);
    IDLE.set(IDLE.get() + waited);
    let reply = serve();
    PAUSED.set(real());
    (reply, AHEAD.get() - ahead)
}

pub struct Browser;

impl TimeSource for Browser {
    fn now(&self) -> Duration {
        Duration::from_secs_f64(date().max(0.0) / 1000.0) + AHEAD.get()
    }

    fn sleep(&self, time: Duration) {
        AHEAD.set(AHEAD.get() + time);
    }

    fn steady(&self) -> Duration {
        real() + AHEAD.get()
    }

    fn processor(&self) -> Duration {
        real().saturating_sub(IDLE.get())
    }
}
