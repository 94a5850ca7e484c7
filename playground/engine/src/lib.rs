//! Fourport's engine as a WebAssembly module, for the playground's worker.
//!
//! A worker cannot block and still hear of Stop or of typed input. So nothing here waits: a job
//! runs for a slice of time, and the reply says what it needs in order to go on.

#![cfg(target_arch = "wasm32")]

mod channel;
mod clock;
mod job;
mod looping;
mod protocol;
mod recorder;
mod workspace;

use channel::Channel;
use fourport::{Engine, Source};
use protocol::{Item, Order, Reply, Request, Task};
use std::collections::HashMap;
use std::pin::Pin;
use std::task::{Context, Waker};
use std::time::Duration;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};
use workspace::Workspace;

/// A text's expansion hooks run while it is checked, and may never end.
const CHECK_TIME: Duration = Duration::from_secs(4);
const MOST_PROBLEMS: usize = 100;

/// A job is an `async fn`, which lets it keep an engine and a query that borrows the engine from
/// one request to the next.
struct Job {
    future: Pin<Box<dyn Future<Output = ()>>>,
    channel: Channel,
}

/// All that a worker holds.
#[wasm_bindgen]
#[derive(Default)]
pub struct Session {
    workspace: Workspace,
    jobs: HashMap<Task, Job>,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Session {
        Session::default()
    }

    /// Gives the reply to a request, both in JSON.
    pub fn serve(&mut self, request: &str) -> Result<String, JsError> {
        let request = serde_json::from_str(request)?;
        let (reply, slept) = clock::serving(|| self.reply_to(request));
        Ok(serde_json::to_string(&Reply { sleep: slept.as_secs_f64() * 1000.0, ..reply })?)
    }

    fn reply_to(&mut self, request: Request) -> Reply {
        match request {
            Request::Start { task, subject } => {
                let channel = Channel::default();
                let future = job::run(task, subject, self.workspace.clone(), channel.clone());
                self.jobs.insert(task, Job { future: Box::pin(future), channel });
                self.resume(task, Order::Go)
            }
            Request::Resume { task, order } => self.resume(task, order),
            Request::Forget => {
                self.workspace.forget();
                Reply::default()
            }
            Request::Check { program } => {
                match workspace::new_engine(CHECK_TIME).check(program.source()) {
                    Ok(found) => found.iter().take(MOST_PROBLEMS).map(Item::from).collect(),
                    Err(error) => Item::Note { text: error.to_string() }.into(),
                }
            }
            Request::Describe => {
                Engine::new().frontend().descriptions().into_iter().map(Item::from).collect()
            }
            Request::Decode { bytes } => {
                Item::Text { text: Source::from_bytes("", &bytes).0.text().into() }.into()
            }
        }
    }

    fn resume(&mut self, task: Task, order: Order) -> Reply {
        let Some(job) = self.jobs.get_mut(&task) else { return Reply::default() };
        job.channel.give(order);
        let is_over = job.future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready();
        let reply = job.channel.take_reply();
        if is_over {
            self.jobs.remove(&task);
        }
        reply
    }
}
