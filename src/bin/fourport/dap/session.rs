//! The client's requests, and the moves through the record.
//!
//! An outcome, such as an answer, is one more place to stop, after the newest moment. So one can
//! step back from a failure or an error before the session ends.

use super::program::{Launch, Outcome, Program, Report};
use super::sources::Sources;
use super::views::View;
use super::wire::{Request, Wire};
use anyhow::{Context, Result, bail, ensure};
use fourport::trace::{Moment, Recording, Target};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::mpsc::{Receiver, Sender};

/// The query is the one thread that the client sees.
const THREAD: u64 = 1;

pub enum Message {
    Request(Result<Request>),
    Report(Report),
    /// The client has closed its end.
    Closed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Move {
    Entry,
    In,
    Over,
    Out,
    Continue,
    Pause,
    /// On to the next answer, past any breakpoints.
    Answer,
    Back,
    Reverse,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// The client has yet to send `launch` or `configurationDone`.
    Configuring,
    Running(Move),
    /// At the record's cursor.
    AtMoment,
    AtOutcome,
    Ended,
}

pub struct Session {
    wire: Wire,
    sender: Sender<Message>,
    sources: Sources,
    launch: Option<Launch>,
    program: Option<Program>,
    is_configured: bool,
    is_loaded: bool,
    state: State,
    /// What the move under way runs to, apart from the breakpoints.
    depth: usize,
    /// The outcome that follows the newest moment, if the query waits at one.
    outcome: Option<Outcome>,
    has_answered: bool,
}

impl Session {
    pub fn new(wire: Wire, sender: Sender<Message>) -> Session {
        Session {
            wire,
            sender,
            sources: Sources::new(&Value::Null),
            launch: None,
            program: None,
            is_configured: false,
            is_loaded: false,
            state: State::Configuring,
            depth: 0,
            outcome: None,
            has_answered: false,
        }
    }

    /// Returns once the client has left.
    pub fn serve(&mut self, messages: &Receiver<Message>) -> Result<()> {
        loop {
            match messages.recv()? {
                Message::Report(report) => self.take_report(report),
                Message::Closed => return Ok(()),
                Message::Request(request) => {
                    let request = request?;
                    // The events that a move causes must follow its response.
                    let mut step = None;
                    let response = self.answer(&request, &mut step);
                    self.wire.respond(&request, response);
                    match &*request.command {
                        "disconnect" => return Ok(()),
                        "initialize" => self.wire.event("initialized", json!({})),
                        "launch" | "configurationDone" => self.start_when_ready(),
                        _ => step.into_iter().for_each(|step| self.take(step)),
                    }
                }
            }
        }
    }

    /// Writes out what the program's streams hold.
    pub fn flush(&self) {
        self.program.iter().for_each(|program| program.flusher.flush());
    }

    fn answer(&mut self, request: &Request, step: &mut Option<Move>) -> Result<Value> {
        let arguments = &request.arguments;
        let number = |key: &str| arguments[key].as_u64().unwrap_or_default();
        let asked = match &*request.command {
            "initialize" => {
                self.sources = Sources::new(arguments);
                return Ok(json!({
                    "supportsConfigurationDoneRequest": true,
                    "supportsStepBack": true,
                    "supportsEvaluateForHovers": true,
                }));
            }
            "launch" => return self.launch(arguments),
            "setBreakpoints" => return self.set_breakpoints(arguments),
            "setExceptionBreakpoints" | "disconnect" => return Ok(json!({})),
            "configurationDone" => {
                self.is_configured = true;
                return Ok(json!({}));
            }
            "threads" => return Ok(json!({ "threads": [{ "id": THREAD, "name": "query" }] })),
            "source" => {
                let query = self.launch.as_ref().map(|it| &it.query);
                return Ok(json!({ "content": query, "mimeType": "text/x-prolog" }));
            }
            "stackTrace" => {
                let frames = self.look(|view, sources| view.frames(sources))?;
                let most = Some(number("levels") as usize).filter(|&most| most > 0);
                let part = frames.iter().skip(number("startFrame") as usize);
                let part: Vec<_> = part.take(most.unwrap_or(usize::MAX)).collect();
                return Ok(json!({ "stackFrames": part, "totalFrames": frames.len() }));
            }
            "scopes" => {
                return self.look(|view, _| json!({ "scopes": view.scopes(number("frameId")) }));
            }
            "variables" => {
                let scope = number("variablesReference");
                return self.look(|view, _| json!({ "variables": view.variables(scope) }));
            }
            "evaluate" => {
                let result = self.evaluate(arguments, step)?;
                return Ok(json!({ "result": result, "variablesReference": 0 }));
            }
            "pause" => return self.pause(),
            "stepIn" => Move::In,
            "next" => Move::Over,
            "stepOut" => Move::Out,
            "continue" => Move::Continue,
            "stepBack" => Move::Back,
            "reverseContinue" => Move::Reverse,
            "nextAnswer" => Move::Answer,
            other => bail!("there is no request `{other}`"),
        };
        self.expect_stop()?;
        *step = Some(asked);
        Ok(json!({}))
    }

    fn launch(&mut self, arguments: &Value) -> Result<Value> {
        ensure!(self.program.is_none(), "a program has been launched already");
        let mut launch = Launch::deserialize(arguments).context("cannot launch")?;
        launch.enter()?;
        let sender = self.sender.clone();
        let reporter = move |report| _ = sender.send(Message::Report(report));
        self.program = Some(Program::start(launch.clone(), self.wire.clone(), reporter)?);
        self.launch = Some(launch);
        Ok(json!({}))
    }

    fn start_when_ready(&mut self) {
        if let Some(launch) = &self.launch
            && self.is_configured
            && self.state == State::Configuring
        {
            match launch.stop_on_entry {
                true => self.run(Move::Entry, usize::MAX),
                false => self.run(Move::Continue, 0),
            }
        }
    }

    fn is_debugging(&self) -> bool {
        self.launch.as_ref().is_some_and(|launch| !launch.no_debug)
    }

    fn set_breakpoints(&mut self, arguments: &Value) -> Result<Value> {
        let path = arguments["source"]["path"].as_str().context("breakpoints need a file")?;
        let asked = arguments["breakpoints"].as_array().into_iter().flatten();
        let lines: Vec<_> =
            asked.map(|it| it["line"].as_u64().unwrap_or_default() as usize).collect();
        let iso = self.launch.as_ref().is_some_and(|launch| launch.iso);
        let program = self.launch.as_ref().map(|launch| &*launch.program);
        let had_none = self.sources.breakpoints().is_empty();
        let described = self.sources.set_breakpoints(path.into(), &lines, program, iso);
        if let State::Running(step) = self.state {
            self.redirect(step, had_none);
        }
        Ok(json!({ "breakpoints": described }))
    }

    fn pause(&mut self) -> Result<Value> {
        if let State::Running(_) = self.state {
            self.state = State::Running(Move::Pause);
            self.depth = usize::MAX;
            self.redirect(Move::Pause, true);
        }
        Ok(json!({}))
    }

    /// Gives a running query a new target. It makes no events if it has had nothing to look for.
    fn redirect(&self, step: Move, may_be_silent: bool) {
        let Some(program) = &self.program else { return };
        let mut recording = program.recording();
        if recording.is_seeking() {
            recording.seek(Some(self.target(step, self.depth)));
            if may_be_silent && self.is_loaded && self.is_debugging() {
                program.canceller.cancel();
            }
        }
    }

    /// In the console a line is the program's input while it runs, and `;` asks for the next answer.
    fn evaluate(&mut self, arguments: &Value, step: &mut Option<Move>) -> Result<String> {
        let text = arguments["expression"].as_str().unwrap_or_default();
        let is_typed = arguments["context"] == "repl";
        if is_typed && let State::Running(_) = self.state {
            let typist = self.program.as_ref().and_then(|program| program.typist.as_ref());
            typist.context("the launch has given the whole input")?.send(format!("{text}\n"))?;
            return Ok(String::new());
        }
        self.expect_stop()?;
        if is_typed && text.trim() == ";" {
            *step = Some(Move::Answer);
            return Ok(String::new());
        }
        let value = self.look(|view, _| view.value_of(text.trim()).map(String::from))?;
        value.context(
            "type the name of a variable of this clause or the query, or `;` for the next answer",
        )
    }

    fn expect_stop(&self) -> Result<()> {
        ensure!(
            matches!(self.state, State::AtMoment | State::AtOutcome),
            "the query is not stopped"
        );
        Ok(())
    }

    fn look<Seen>(&mut self, look: impl FnOnce(View, &mut Sources) -> Seen) -> Result<Seen> {
        self.expect_stop()?;
        let recording = self.program.as_ref().context("no program is launched")?.recording();
        let view = match self.state {
            State::AtOutcome => self.outcome.as_ref().map(View::Outcome),
            _ => recording.moment().map(View::Moment),
        };
        Ok(look(view.context("nothing has been recorded")?, &mut self.sources))
    }

    fn target(&self, step: Move, depth: usize) -> Target {
        let heeds_breakpoints =
            matches!(step, Move::Over | Move::Out | Move::Continue | Move::Reverse);
        let breakpoints = if heeds_breakpoints { self.sources.breakpoints() } else { Vec::new() };
        Target { depth, spies: false, breakpoints }
    }

    /// Makes a move from a stop.
    fn take(&mut self, step: Move) {
        let Some(program) = &self.program else { return };
        let mut recording = program.recording();
        let is_at_outcome = self.state == State::AtOutcome;
        let moment = recording.moment().filter(|_| !is_at_outcome);
        let depth = match (step, moment) {
            (Move::Continue | Move::Reverse | Move::Answer, _) => 0,
            // From a clause's head, the next line is its first goal.
            (Move::Over, Some(moment)) if moment.is_port() => moment.skip().depth,
            (Move::Out, Some(moment)) => moment.up().depth,
            _ => usize::MAX,
        };
        let target = self.target(step, depth);
        if matches!(step, Move::Back | Move::Reverse) {
            let gaps = |it: &Recording| it.later().filter(|moment| moment.follows_gap).count();
            let gaps_before = gaps(&recording);
            let has_arrived = go_back(&mut recording, &target, is_at_outcome);
            let has_passed_gap =
                gaps(&recording) > gaps_before || is_at_outcome && program.has_gap();
            let has_moments = recording.moment().is_some();
            drop(recording);
            if has_passed_gap {
                self.wire.print("console", "% The goals in between ran without a record.\n");
            }
            self.state = if has_moments { State::AtMoment } else { State::AtOutcome };
            return self.announce(if has_arrived { step } else { Move::Entry });
        }
        let is_recorded = !is_at_outcome && recording.forward(&target);
        if !is_recorded {
            recording.go_to_present();
        }
        drop(recording);
        match &self.outcome {
            _ if is_recorded => self.announce(step),
            Some(_) if !is_at_outcome => {
                self.state = State::AtOutcome;
                self.announce(step);
            }
            None | Some(Outcome::Answer { is_last: false, .. }) => self.run(step, depth),
            Some(_) => self.end_after_outcome(),
        }
        if step == Move::Answer && matches!(self.state, State::Running(_)) && self.is_debugging() {
            self.wire.event("continued", json!({ "threadId": THREAD }));
        }
    }

    /// Lets the query run on from the present.
    fn run(&mut self, step: Move, depth: usize) {
        let Some(program) = &self.program else { return };
        program.recording().seek(Some(self.target(step, depth)));
        // A pause may have come just as the query stopped by itself.
        program.canceller.reset();
        program.resume();
        self.depth = depth;
        self.outcome = None;
        self.state = State::Running(step);
    }

    fn take_report(&mut self, report: Report) {
        let State::Running(step) = self.state else { return };
        self.flush();
        match report {
            Report::Started => self.is_loaded = true,
            Report::NeedsInput => self
                .wire
                .print("important", "The program waits for input: type it in the debug console.\n"),
            Report::Ended(status) => self.end(status),
            Report::Arrived => {
                self.state = State::AtMoment;
                self.announce(step);
            }
            Report::Outcome(outcome) => {
                match &outcome {
                    Outcome::Answer { shown, is_last } => {
                        self.has_answered = true;
                        self.wire.print(
                            "console",
                            &format!("{shown}{}\n", if *is_last { "." } else { " ;" }),
                        );
                    }
                    Outcome::NoAnswer => self.wire.print("console", "false.\n"),
                    Outcome::Error(_) => {}
                }
                let is_open = matches!(outcome, Outcome::Answer { is_last: false, .. });
                self.outcome = Some(outcome);
                self.state = State::AtOutcome;
                match self.is_debugging() {
                    true => self.announce(step),
                    false if is_open => {
                        self.wire.print("console", "% Type `;` for the next answer.\n")
                    }
                    false => self.end_after_outcome(),
                }
            }
        }
    }

    /// Tells the client where a move has ended.
    fn announce(&mut self, step: Move) {
        let target = self.target(step, 0);
        let stop = self.look(|view, _| {
            let reason = match view {
                View::Outcome(Outcome::Answer { .. }) => "answer",
                View::Outcome(Outcome::NoAnswer) => "failure",
                View::Outcome(Outcome::Error(_)) => "exception",
                View::Moment(moment) if is_at_breakpoint(moment, &target) => "breakpoint",
                View::Moment(_) if step == Move::Entry => "entry",
                View::Moment(_) if step == Move::Pause => "pause",
                View::Moment(_) => "step",
            };
            json!({ "reason": reason, "description": view.title(), "threadId": THREAD, "allThreadsStopped": true })
        });
        stop.into_iter().for_each(|stop| self.wire.event("stopped", stop));
    }

    /// The status is that of `--query`.
    fn end_after_outcome(&mut self) {
        self.end(match self.outcome {
            Some(Outcome::Error(_)) => crate::ERROR,
            _ => crate::status_of(self.has_answered),
        });
    }

    fn end(&mut self, status: i32) {
        self.state = State::Ended;
        self.wire.event("exited", json!({ "exitCode": status }));
        self.wire.event("terminated", json!({}));
    }
}

fn is_at_breakpoint(moment: &Moment, target: &Target) -> bool {
    moment.breakpoint().is_some_and(|here| target.breakpoints.contains(&here))
}

/// Moves the cursor back to a target and tells whether there is one, or else goes to the first port.
fn go_back(recording: &mut Recording, target: &Target, is_at_outcome: bool) -> bool {
    // The cursor is then on the newest moment, which is itself a step back.
    let is_met = |it: &Moment| it.is_port() && target.depth > 0 || is_at_breakpoint(it, target);
    let has_arrived =
        is_at_outcome && recording.moment().is_some_and(is_met) || recording.back(target);
    while !has_arrived && recording.back(&Target::PORT) {}
    has_arrived
}
