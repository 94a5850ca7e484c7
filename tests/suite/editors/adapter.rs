//! `--dap`.

use super::client::Client;
use super::{QUEENS, folder};
use serde_json::{Value, json};
use std::path::PathBuf;

struct Debugger {
    client: Client,
    folder: PathBuf,
    count: u64,
}

/// The trace of `permutation([1,2,3], P)` up to its first answer, as the course gives it.
const PORTS: [&str; 14] = [
    "Call: (1) permutation([1, 2, 3], P)",
    "Call: (2) permutation([2, 3], L)",
    "Call: (3) permutation([3], L_2)",
    "Call: (4) permutation([], L_3)",
    "Exit: (4) permutation([], [])",
    "Call: (4) insert(3, [], L_2)",
    "Exit: (4) insert(3, [], [3])",
    "Exit: (3) permutation([3], [3])",
    "Call: (3) insert(2, [3], L)",
    "Exit: (3) insert(2, [3], [2, 3])",
    "Exit: (2) permutation([2, 3], [2, 3])",
    "Call: (2) insert(1, [2, 3], P)",
    "Exit: (2) insert(1, [2, 3], [1, 2, 3])",
    "Exit: (1) permutation([1, 2, 3], [1, 2, 3])",
];

impl Debugger {
    fn new(name: &str, files: &[(&str, &str)]) -> Debugger {
        let mut debugger =
            Debugger { client: Client::start(&["--dap"]), folder: folder(name, files), count: 0 };
        assert_eq!(
            debugger.ask("initialize", json!({ "adapterID": "fourport" }))["supportsStepBack"],
            true
        );
        debugger.event("initialized");
        debugger
    }

    /// Starts the query on `main.pl`.
    fn launch(&mut self, mut arguments: Value) {
        arguments["program"] = json!(self.folder.join("main.pl"));
        self.ask("launch", arguments);
        self.ask("configurationDone", json!({}));
    }

    fn request(&mut self, command: &str, arguments: Value) -> Value {
        self.count += 1;
        let seq = self.count;
        self.client.send(
            json!({ "seq": seq, "type": "request", "command": command, "arguments": arguments }),
        );
        self.client.receive(|message| message["request_seq"] == seq)
    }

    #[track_caller]
    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let response = self.request(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].clone()
    }

    #[track_caller]
    fn event(&mut self, name: &str) -> Value {
        self.client.receive(|message| message["event"] == name)["body"].clone()
    }

    fn break_at(&mut self, file: &str, lines: &[usize]) -> Value {
        let breakpoints: Vec<_> = lines.iter().map(|line| json!({ "line": line })).collect();
        let source = json!({ "path": self.folder.join(file) });
        self.ask("setBreakpoints", json!({ "source": source, "breakpoints": breakpoints }))["breakpoints"].clone()
    }

    fn frames(&mut self) -> Vec<Value> {
        self.ask("stackTrace", json!({ "threadId": 1 }))["stackFrames"].as_array().unwrap().clone()
    }

    /// Waits for a stop, and gives its reason and its innermost frame.
    #[track_caller]
    fn stop(&mut self) -> String {
        let reason = self.event("stopped")["reason"].clone();
        format!("{}, {}", reason.as_str().unwrap(), self.frames()[0]["name"].as_str().unwrap())
    }

    #[track_caller]
    fn go(&mut self, command: &str) -> String {
        self.ask(command, json!({ "threadId": 1 }));
        self.stop()
    }

    /// The variables of each scope of the innermost frame.
    fn variables(&mut self) -> Vec<String> {
        let scopes = self.ask("scopes", json!({ "frameId": 0 }));
        let scopes = scopes["scopes"].as_array().unwrap().iter().map(|scope| {
            let found = self.ask("variables", scope.clone());
            let binding =
                |it: &Value| ["name", "value"].map(|key| it[key].as_str().unwrap()).join(" = ");
            Vec::from_iter(found["variables"].as_array().unwrap().iter().map(binding)).join("; ")
        });
        scopes.collect()
    }

    fn type_in(&mut self, line: &str) -> Value {
        self.ask("evaluate", json!({ "expression": line, "context": "repl" }))["result"].clone()
    }

    /// Takes the output of a category that has come so far.
    fn output(&mut self, category: &str) -> String {
        let (own, others) =
            self.client.unread.drain(..).partition(|it| it["body"]["category"] == category);
        self.client.unread = others;
        own.iter().map(|event| event["body"]["output"].as_str().unwrap()).collect()
    }

    fn await_output(&mut self, text: &str) {
        self.client.receive(|it| it["body"]["output"].as_str().is_some_and(|it| it.contains(text)));
    }
}

#[test]
fn from_a_breakpoint_to_the_first_answer_and_back_through_the_fourteen_ports() {
    let mut debugger = Debugger::new("course", &[("main.pl", QUEENS)]);
    // Line 13 is the comment above insert/3.
    let set = debugger.break_at("main.pl", &[13, 999]);
    assert_eq!(set[0], json!({ "verified": true, "line": 14 }));
    assert_eq!(set[1]["verified"], false);
    debugger.launch(json!({ "query": "permutation([1,2,3], P)" }));
    let breakpoint = debugger.stop();
    assert!(breakpoint.starts_with("breakpoint, Take: (4) clause 1 of insert/3"), "{breakpoint}");
    assert_eq!(debugger.variables(), ["X = 3", "P = P"]);
    let frames = debugger.frames();
    let places = frames.iter().map(|it| {
        format!("{}:{}:{}", it["source"]["name"].as_str().unwrap(), it["line"], it["column"])
    });
    let expected = ["main.pl:14:1", "main.pl:22:22", "main.pl:22:5", "main.pl:22:5", "query:1:1"];
    assert_eq!(places.collect::<Vec<_>>(), expected);
    assert_eq!(frames[0]["source"]["path"], json!(debugger.folder.join("main.pl")));
    assert_eq!(frames[4]["name"], "(1) permutation([1, 2, 3], P)");
    assert_eq!(
        debugger.ask("source", frames[4]["source"].clone())["content"],
        "permutation([1,2,3], P)"
    );

    assert_eq!(debugger.go("continue"), "answer, Answer: P = [1, 2, 3]");
    assert_eq!(debugger.variables(), ["P = [1, 2, 3]"]);
    for port in PORTS.iter().rev() {
        assert_eq!(debugger.go("stepBack"), format!("step, {port}"));
    }
    assert_eq!(debugger.go("stepBack"), format!("entry, {}", PORTS[0]));
    assert_eq!(debugger.variables(), ["P = P"]);
    for port in &PORTS[1..] {
        assert_eq!(debugger.go("stepIn"), format!("step, {port}"));
    }
    assert_eq!(debugger.go("stepIn"), "answer, Answer: P = [1, 2, 3]");
    assert_eq!(debugger.go("reverseContinue"), breakpoint);
    assert_eq!(debugger.go("reverseContinue"), format!("entry, {}", PORTS[0]));
    assert_eq!(debugger.go("continue"), breakpoint);
    assert_eq!(debugger.go("nextAnswer"), "answer, Answer: P = [1, 2, 3]");
    debugger.type_in(";");
    assert_eq!(debugger.stop(), "answer, Answer: P = [2, 1, 3]");
    assert_eq!(debugger.output("console"), "P = [1, 2, 3] ;\nP = [2, 1, 3] ;\n");
    debugger.ask("disconnect", json!({}));
    assert_eq!(debugger.client.child.wait().unwrap().code(), Some(0));
}

#[test]
fn stepping_over_and_out_is_the_same_in_the_past() {
    let mut debugger = Debugger::new("steps", &[("main.pl", QUEENS)]);
    debugger.launch(json!({ "query": "trace, permutation([1,2,3], P).", "stopOnEntry": true }));
    let first = debugger.stop();
    assert_eq!(first, format!("entry, {}", PORTS[0]));
    for _ in 0..2 {
        for (command, port) in
            [("stepIn", 1), ("stepIn", 2), ("next", 7), ("next", 8), ("stepOut", 10), ("next", 11)]
        {
            assert_eq!(debugger.go(command), format!("step, {}", PORTS[port]));
        }
        assert_eq!(debugger.variables()[0], "H = 1; T = [2, 3]; P = P; L = [2, 3]");
        assert_eq!(debugger.type_in("T"), "[2, 3]");
        assert_eq!(debugger.request("evaluate", json!({ "expression": "halt" }))["success"], false);
        assert_eq!(debugger.go("reverseContinue"), first);
    }
}

#[test]
fn breakpoints_and_columns_hold_in_a_loaded_file() {
    let other = "% ø\r\nq(X) :-\r\n    X = '😀', r(X).\r\nr(_).\r\n";
    let files = [("main.pl", ":- [lib/other].\np(X) :-\n    q(X).\n"), ("lib/other.pl", other)];
    let mut debugger = Debugger::new("loaded", &files);
    debugger.break_at("lib/other.pl", &[3]);
    debugger.launch(json!({ "query": "p(A), B = A, dif(C, 1)" }));
    assert!(debugger.stop().starts_with("breakpoint, Call: (3) A="));
    assert!(debugger.go("continue").starts_with("breakpoint, Call: (3) r("));
    let frame = &debugger.frames()[0];
    assert_eq!([&frame["line"], &frame["column"], &frame["endColumn"]], [3, 15, 19]);
    assert_eq!(frame["source"]["name"], "other.pl");
    debugger.go("continue");
    assert_eq!(debugger.variables(), ["A = 😀; B = 😀; waiting = dif(C, 1)"]);
    debugger.ask("continue", json!({}));
    assert_eq!(debugger.event("exited")["exitCode"], 0);
    debugger.event("terminated");
}

/// Each line ends in the number of the line where its breakpoint is to stop.
const LINES: &str = "\
p :-                            % 1
    catch(                      % 2
        q(_),                   % 2
        _, true),               % 2
                                % 6
    findall(X,                  % 6
        ( q(X),                 % 6
          q(X) ), L),           % 6
    maplist([Y]>>(              % 9
        q(Y)), L),              % 9
    \\+ ( q(Z),                 % 11
          Z = 2 ),              % 11
    (   q(2)                    % 13
    ;                           % 15
        !                       % 15
    ),                          % 17
    G = r(1),                   % 17
    G,                          % 18
    user:                       % 19
        phrase(s, [a, b, c, d]) % 19
    .                           % 19
                                % 23
q(                              % 23
    1).                         % 23
r(X),                           % 25
    X > 0 =>                    % 26
    q(X).                       % 27
s -->                           % 28
    [a],                        % 30
    { X = 1,                    % 30
      q(X) },                   % 31
    t,                          % 32
    [c],                        % 33
    [d].                        % 34
t -->                           % 35
    [b].                        % 35
";

#[test]
fn a_breakpoint_in_a_clause_stays_there_and_is_hit() {
    let mut debugger = Debugger::new("lines", &[("main.pl", LINES)]);
    debugger.launch(json!({ "query": "p" }));
    assert_eq!(debugger.stop(), "answer, Answer: true");
    for (text, line) in LINES.lines().zip(1..) {
        let moved: usize = text.rsplit(' ').next().unwrap().parse().unwrap();
        let set = debugger.break_at("main.pl", &[line]);
        assert_eq!(set[0], json!({ "verified": true, "line": moved }), "line {line}");
        assert!(debugger.go("reverseContinue").starts_with("breakpoint, "), "line {line}");
        assert_eq!(debugger.frames()[0]["line"], moved);
        debugger.go("nextAnswer");
    }
}

#[test]
fn a_breakpoint_stays_in_a_clause_that_needs_its_loaders_operators() {
    let files = [
        ("main.pl", ":- op(700, xfx, likes).\n:- [rules].\n"),
        ("rules.pl", "X likes Y :-\n    p(X),\n    p(Y).\np(_).\n"),
    ];
    let mut debugger = Debugger::new("operators", &files);
    // Until the launch names the program, the clause cannot be read.
    assert_eq!(debugger.break_at("rules.pl", &[3])[0]["line"], 1);
    debugger.launch(json!({ "query": "a likes b" }));
    assert!(debugger.stop().starts_with("breakpoint, Take: (1) clause 1 of likes/2"));
    assert_eq!(debugger.break_at("rules.pl", &[3])[0]["line"], 3);
    assert_eq!(debugger.go("continue"), "breakpoint, Call: (2) p(b)");
}

#[test]
fn a_pause_shows_no_variables_from_before_the_goals_that_ran_unrecorded() {
    let text =
        "count(N) :- ( N =:= 100000 -> writeln(far), flush_output ; true ), M is N + 1, count(M).";
    let mut debugger = Debugger::new("stale", &[("main.pl", text)]);
    debugger.launch(json!({ "query": "count(0), Last = 1" }));
    debugger.await_output("far");
    assert!(debugger.go("pause").starts_with("pause, "));
    assert_eq!(debugger.variables(), ["Last = Last"]);
    // The next clause to be taken has its own.
    while debugger.variables().len() == 1 {
        debugger.go("stepIn");
    }
    assert!(debugger.type_in("N").as_str().unwrap().parse::<u64>().unwrap() > 100_000);
}

#[test]
fn a_halt_while_loading_is_explained() {
    let text = ":- initialization(main).\nmain :-\n    halt(3).\n";
    let mut debugger = Debugger::new("halting", &[("main.pl", text)]);
    debugger.break_at("main.pl", &[3]);
    debugger.launch(json!({ "query": "main" }));
    assert_eq!(debugger.event("exited")["exitCode"], 3);
    assert!(debugger.output("console").starts_with("% The program halted while it was loading"));
}

/// The program's thread would race with the end of the process, hence the rounds.
#[test]
fn the_program_says_nothing_after_a_disconnect() {
    for round in 0..20 {
        let mut debugger = Debugger::new("leaving", &[("main.pl", "")]);
        let is_stopped = round % 2 == 0;
        debugger.launch(json!({ "query": "read(X), writeln(X)", "stopOnEntry": is_stopped }));
        match is_stopped {
            true => _ = debugger.stop(),
            false => debugger.await_output("waits for input"),
        }
        debugger.ask("disconnect", json!({}));
        assert_eq!(debugger.client.last_messages(), [Value::Null; 0]);
    }
}

#[test]
fn one_can_step_back_from_a_failure_and_from_an_error() {
    for (query, outcome, port, status) in [
        ("p(0)", "failure, No more answers", "step, Fail: (1) p(0)", 1),
        ("p(a)", "exception, Error: ", "step, Exception: (1) p(a)", 2),
    ] {
        let mut debugger = Debugger::new("failure", &[("main.pl", "p(X) :- X > 0.")]);
        debugger.launch(json!({ "query": query }));
        let stop = debugger.stop();
        assert!(stop.starts_with(outcome), "{stop}");
        let before = debugger.go("stepBack");
        assert!(before.starts_with(port), "{before}");
        assert_eq!(debugger.go("continue"), stop);
        debugger.ask("continue", json!({}));
        assert_eq!(debugger.event("exited")["exitCode"], status);
    }
}

#[test]
fn output_and_input_pass_through_the_console() {
    let text = ":- writeln(loading).\n:- initialization(main, main).\n\
                main :- write('Content-Length: 1\\r\\n\\r\\nNavn? '), read(Name),\n\
                current_prolog_flag(argv, [Word]), format(user_error, '~w, ~w', [Word, Name]),\n\
                halt(7).\n";
    let mut debugger = Debugger::new("console", &[("main.pl", text)]);
    debugger.break_at("main.pl", &[5]);
    debugger.launch(json!({ "query": "main", "args": ["hei"] }));
    debugger.await_output("waits for input");
    assert_eq!(debugger.output("stdout"), "loading\nContent-Length: 1\r\n\r\nNavn? ");
    debugger.type_in("bjørn.");
    assert_eq!(debugger.stop(), "breakpoint, Call: (2) halt(7)");
    assert_eq!(debugger.output("stderr"), "hei, bjørn");
    // Stepping back and on again runs nothing twice.
    debugger.go("reverseContinue");
    debugger.go("continue");
    debugger.ask("continue", json!({}));
    assert_eq!(debugger.event("exited")["exitCode"], 7);
    assert_eq!(debugger.output("stdout") + &debugger.output("stderr"), "");
}

#[test]
fn the_standard_streams_of_files_and_commands_are_not_the_protocols() {
    let text = if cfg!(windows) {
        // No file's name leads to them there. `set /p` reads a line.
        "p(end_of_file) :- shell('echo stray& set /p line=& echo command', _)."
    } else {
        "p(C) :- open('/dev/stdout', append, Out), writeln(Out, stray), close(Out),\n\
         open('/dev/stdin', read, In), get_char(In, C), shell('cat; echo command')."
    };
    let mut debugger = Debugger::new("stray", &[("main.pl", text)]);
    debugger.launch(json!({ "query": "p(C)" }));
    assert_eq!(debugger.stop(), "answer, Answer: C = end_of_file");
    let mut output = String::new();
    while output.replace('\r', "") != "stray\ncommand\n" {
        output += debugger.event("output")["output"]
            .as_str()
            .filter(|it| !it.starts_with("C ="))
            .unwrap_or("");
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "slow; `--profile dev` runs it")]
fn an_endless_query_can_be_paused_given_a_breakpoint_and_left() {
    let text = "main :- count(0).\ncount(N) :-\n    ( N mod 100000 =:= 99999 -> writeln(far) ; true ),\n    M is N + 1, count(M).\n";
    let mut debugger = Debugger::new("paused", &[("main.pl", text)]);
    debugger.launch(json!({ "query": "main" }));
    debugger.await_output("far");
    assert_eq!(debugger.request("stepIn", json!({}))["message"], "the query is not stopped");
    assert!(debugger.go("pause").starts_with("pause, "));
    debugger.go("stepBack");
    debugger.await_output("without a record");
    debugger.client.unread.clear();
    debugger.ask("continue", json!({}));
    debugger.await_output("far");
    debugger.break_at("main.pl", &[4]);
    assert!(debugger.stop().starts_with("breakpoint, Call: "));
    assert_eq!(debugger.frames()[0]["line"], 4);
    debugger.break_at("main.pl", &[]);
    debugger.ask("continue", json!({}));
    debugger.ask("disconnect", json!({}));
    assert_eq!(debugger.client.child.wait().unwrap().code(), Some(0));
}

/// VS Code writes the drive's letter small, and every path with backslashes.
#[test]
#[cfg(windows)]
fn breakpoints_stop_in_files_outside_the_working_directory() {
    let files =
        [("main.pl", ":- [sub/a].\r\np :-\r\n    q.\r\n"), ("sub/a.pl", "q :-\r\n    1 < 2.\r\n")];
    let mut debugger = Debugger::new("drive", &files);
    let folder = debugger.folder.display().to_string();
    debugger.folder = (folder[..1].to_lowercase() + &folder[1..]).into();
    debugger.break_at("main.pl", &[3]);
    debugger.break_at(r"sub\a.pl", &[2]);
    debugger.launch(json!({ "query": "p", "cwd": std::env::temp_dir() }));
    assert_eq!(debugger.stop(), "breakpoint, Call: (2) q");
    assert_eq!(debugger.go("continue"), "breakpoint, Call: (3) 1<2");
    assert_eq!(debugger.frames()[0]["source"]["path"], json!(debugger.folder.join(r"sub\a.pl")));
}

#[test]
fn a_deep_stack_is_cut_and_notrace_hides_no_breakpoint() {
    let text = "down(N) :- N > 0, notrace, M is N - 1, down(M).\ndown(0) :-\n    0 < 1.\np :-\n    true.\n";
    let mut debugger = Debugger::new("deep", &[("main.pl", text)]);
    // A rule whose whole body is `true` is a fact.
    assert_eq!(debugger.break_at("main.pl", &[3, 5])[1], json!({ "verified": true, "line": 4 }));
    debugger.launch(json!({ "query": "down(24)" }));
    assert_eq!(debugger.stop(), "breakpoint, Call: (26) 0<1");
    let frames = debugger.frames();
    assert_eq!([&frames[19]["name"], &frames[20]["name"]], ["(7) down(18)", "and 6 more"]);
}

#[test]
fn running_without_debugging_stops_nowhere() {
    let mut debugger = Debugger::new("run", &[("main.pl", "p(X) :- read(L), member(X, L).")]);
    debugger.break_at("main.pl", &[1]);
    debugger.launch(json!({ "query": "p(X)", "noDebug": true, "input": "[a, b]." }));
    debugger.await_output("next answer");
    debugger.type_in(";");
    assert_eq!(debugger.event("exited")["exitCode"], 0);
    assert_eq!(debugger.output("console"), "X = a ;\nX = b.\n");
    assert!(debugger.client.unread.iter().all(|message| message["event"] != "stopped"));
}

#[test]
fn the_options_of_a_launch_hold() {
    let mut debugger = Debugger::new("options", &[("main.pl", ""), ("data/in.txt", "")]);
    let cwd = debugger.folder.join("data");
    debugger
        .launch(json!({ "query": "open('in.txt', read, _), X = \"a\"", "cwd": cwd, "iso": true }));
    assert_eq!(debugger.stop(), "answer, Answer: X = [97]");

    let mut debugger = Debugger::new("sandbox", &[("main.pl", "")]);
    debugger.launch(json!({ "query": "open('main.pl', read, _)", "sandbox": true }));
    assert!(debugger.stop().starts_with("exception, "));
}

#[test]
fn a_bad_launch_names_its_cause() {
    let mut debugger = Debugger::new("bad", &[("main.pl", "p(a)\np(b).\n")]);
    let program = debugger.folder.join("none.pl");
    for (arguments, cause) in [
        (json!({ "program": program }), "missing field `query`"),
        (json!({ "program": program, "query": "p" }), "there is no file"),
    ] {
        let response = debugger.request("launch", arguments);
        assert!(response["message"].as_str().unwrap().contains(cause), "{response}");
    }
    assert_eq!(debugger.request("attach", json!({}))["message"], "there is no request `attach`");
    debugger.launch(json!({ "query": "p(X" }));
    assert_eq!(debugger.event("exited")["exitCode"], 2);
    let errors = debugger.output("stderr");
    assert!(errors.contains("missing full stop") && errors.contains("p(X"), "{errors}");
    assert_eq!(debugger.output("console"), "");
}
