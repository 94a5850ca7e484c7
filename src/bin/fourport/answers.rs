//! Running one query and showing its answers: all of them, or as many as the user asks for.

use crate::arguments::Options;
use crate::interrupt::{self, Cause};
use crate::keys::{self, Key};
use crate::screen::{self, print, remark};
use fourport::{Answer, Engine, ErrorKind, Query, Result, Shown};

/// The longest value, in bytes, that is shown whole to a person, and to another program.
pub const READABLE: usize = 50_000;
const WHOLE: usize = 1 << 28;

const KEYS: &str = "
  ; or space   the next answer
  a            all the other answers
  t            trace the search for the next answer
  Enter or .   no more answers";

/// How many answers to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// The user says after each one whether to go on.
    Ask,
    AtMost(u64),
}

impl Wanted {
    pub const ALL: Wanted = Wanted::AtMost(u64::MAX);
}

/// Prints the answers to `--query`, and tells whether there are any.
pub fn list(engine: &mut Engine, query: &str, options: &Options) -> Result<bool> {
    let query = engine.query(query)?;
    let most = options.answers.unwrap_or(u64::MAX);
    if !options.json {
        let longest = if screen::width().is_some() { READABLE } else { WHOLE };
        return show(query.shown(longest), Wanted::AtMost(most));
    }
    let mut found = false;
    for (_, answer) in (0..most).zip(query) {
        print(&json_line(&answer?).map_err(std::io::Error::other)?)?;
        found = true;
    }
    Ok(found)
}

/// The answer's object, with one more key if goals still wait. No variable has that name.
fn json_line(answer: &Answer) -> serde_json::Result<String> {
    let mut object = serde_json::to_string(answer)?;
    if !answer.residual_goals().is_empty() {
        object.pop();
        let comma = if object == "{" { "" } else { "," };
        let goals = serde_json::to_string(answer.residual_goals())?;
        object += &format!(r#"{comma}"residual_goals":{goals}}}"#);
    }
    Ok(object + "\n")
}

/// Prints answers as the prompt does, and tells whether there are any.
pub fn show(mut query: Query<Shown>, mut wanted: Wanted) -> Result<bool> {
    let mut count = 0;
    let attended = wanted == Wanted::Ask;
    loop {
        let answer = match query.next().transpose() {
            Err(error) if error.kind() == ErrorKind::Cancelled && attended => {
                if !interrupted(&mut query)? {
                    return Err(error);
                }
                query.resume();
                continue;
            }
            outcome => outcome?,
        };
        query.end_line()?;
        let Some(answer) = answer else {
            print("false.\n")?;
            return Ok(count > 0);
        };
        count += 1;
        let text = layout(&answer);
        print(&text)?;
        let open = query.has_alternatives();
        // A full stop straight after a symbol would read as part of it.
        if open || text.ends_with(|last| "+-*/\\^<>=~:.?@#&$".contains(last)) {
            print(" ")?;
        }
        if open && wanted == Wanted::Ask {
            wanted = ask(&mut query, count)?;
        }
        let more = open && !matches!(wanted, Wanted::AtMost(most) if count >= most);
        print(if more { ";\n" } else { ".\n" })?;
        if answer.is_cut() {
            remark(
                "% A huge value was cut at `...`. To see all of X, add `, print(X)` to the query.",
            );
        }
        if !more {
            return Ok(true);
        }
    }
}

fn layout(answer: &Shown) -> String {
    match screen::width() {
        Some(width) if !answer.parts().is_empty() => {
            // The last columns are for what follows an answer.
            let wrap = |part: &String| crate::wrap::wrap(part, width.saturating_sub(3));
            answer.parts().iter().map(wrap).collect::<Vec<_>>().join(",\n")
        }
        _ => answer.to_string(),
    }
}

/// Waits for a key after the answer numbered `count`.
fn ask(query: &mut Query<Shown>, count: u64) -> Result<Wanted> {
    loop {
        match keys::read()? {
            Key::Char(';' | ' ' | 'n' | 'r') | Key::Tab => return Ok(Wanted::Ask),
            Key::Char('t') => {
                query.trace();
                return Ok(Wanted::Ask);
            }
            Key::Char('a') => return Ok(Wanted::ALL),
            Key::Char('.' | 'c' | 'q' | '\x04') | Key::Enter | Key::Escape | Key::CtrlC => {
                return Ok(Wanted::AtMost(count));
            }
            _ => print(&format!("{KEYS}\nAction? "))?,
        }
    }
}

/// Asks what to do with a query that Ctrl-C has stopped, and tells whether it is to go on.
fn interrupted(query: &mut Query<Shown>) -> Result<bool> {
    if interrupt::cause() == Some(Cause::Message) {
        return Ok(false);
    }
    interrupt::take();
    print("\nInterrupted: c to continue, t to trace, a or Enter to abort? ")?;
    let word = match keys::read()? {
        Key::Char('c') => "continue\n",
        Key::Char('t') => {
            query.trace();
            "trace\n"
        }
        _ => return Ok(print("abort\n").map(|()| false)?),
    };
    Ok(print(word).map(|()| true)?)
}
