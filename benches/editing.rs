//! How long the language server takes to answer an edit of a long file:
//! `cargo bench --bench editing`. A number after `--` gives another count of lines.

#[expect(dead_code, reason = "the tests use more of it")]
#[path = "../tests/suite/editors/client.rs"]
mod client;

use client::Client;
use serde_json::{Value, json};
use std::time::Instant;

const EDITS: usize = 21;
const URI: &str = "untitled:long.pl";
const LINES_PER_PART: usize = 20;

/// Five predicates, with comments, a meta-call and a grammar rule.
fn part(number: usize) -> String {
    let next = number.saturating_sub(1);
    format!(
        "% total_{number}(Items, Total): the sum of the items' weights.
total_{number}([], 0).
total_{number}([Item|Items], Total) :-
    weight_{number}(Item, Weight),
    total_{next}(Items, Rest),
    Total is Weight + Rest.

weight_{number}(box(Side), Weight) :- Weight is Side ** 3.
weight_{number}(ball, 1).

heavy_{number}(Items, Heavy) :-
    (   include(is_heavy_{number}, Items, Heavy), Heavy \\== []
    ->  true
    ;   findall(Item, member(Item, Items), Heavy)
    ).

is_heavy_{number}(Item) :- weight_{number}(Item, Weight), Weight > 10.

items_{number}([Item|Items]) --> [Item], {{ is_heavy_{number}(Item) }}, items_{next}(Items).

"
    )
}

fn report(what: &str, mut milliseconds: Vec<f64>) {
    milliseconds.sort_by(f64::total_cmp);
    let slowest = milliseconds[milliseconds.len() - 1];
    println!(
        "{what}: median {:.1} ms, slowest {slowest:.1} ms",
        milliseconds[milliseconds.len() / 2]
    );
}

fn main() {
    let lines = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(5000);
    let program: String = (0..lines / LINES_PER_PART).map(part).collect();
    assert_eq!(program.lines().count(), lines);
    let message = |method: &str, params: Value| json!({ "method": method, "params": params });
    let mut client = Client::start(&["--lsp", "--time-limit", "60"]);
    client.send(json!({ "id": "start", "method": "initialize", "params": { "capabilities": {} } }));
    client.send(message("initialized", json!({})));
    let document = json!({ "uri": URI, "languageId": "prolog", "version": 0, "text": program });
    client.send(message("textDocument/didOpen", json!({ "textDocument": document })));
    let first = client.receive(|it| it["params"]["version"] == 0);
    assert_eq!(first["params"]["diagnostics"], json!([]));

    let mut checks = Vec::new();
    let mut completions = Vec::new();
    for version in 1..=EDITS {
        // A misspelt call is the slow case, since it makes the check look for excuses and near names.
        let text = format!("{program}edit_{version}(X) :- wieght_1(X, _).\n");
        let document = json!({ "uri": URI, "version": version });
        let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        let started = Instant::now();
        client.send(message("textDocument/didChange", change));
        let found = client.receive(|it| it["params"]["version"] == version);
        checks.push(started.elapsed().as_secs_f64() * 1000.0);
        assert_eq!(found["params"]["diagnostics"][0]["range"]["start"]["line"], lines);

        let place = json!({ "textDocument": document, "position": { "line": 3, "character": 7 } });
        let started = Instant::now();
        client.send(json!({ "id": version, "method": "textDocument/completion", "params": place }));
        let offered = client.receive(|it| it["id"] == version);
        completions.push(started.elapsed().as_secs_f64() * 1000.0);
        assert_eq!(offered["result"]["items"][0]["label"], "weight_0/2");
    }
    report(&format!("diagnostics after an edit of {lines} lines"), checks);
    report("the first completion after that", completions);
}
