//! Access rules over Rust structs, with closures for what only the application knows.

use fourport::{Engine, Result, prolog};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// In Prolog, `user(Name, Role)`.
#[derive(Serialize)]
struct User {
    name: &'static str,
    role: Role,
}

#[derive(Serialize)]
enum Role {
    Admin,
    Staff,
    Guest,
}

/// In Prolog, `document(Owner, Path)`.
#[derive(Serialize)]
struct Document {
    owner: &'static str,
    path: &'static str,
}

/// A row: its fields take the query's variables `Action` and `Reason`.
#[derive(Debug, Deserialize)]
struct Permit {
    action: Action,
    reason: String,
}

#[derive(Debug, Deserialize, PartialEq)]
enum Action {
    Read,
    Edit,
    Delete,
}

pub fn main() -> Result<()> {
    let mut engine = Engine::new();
    engine.load(prolog! {
        may(user(_, admin), Action, _, "is an admin") :- member(Action, [read, edit, delete]).
        may(user(Name, staff), edit, document(Name, Path), "owns it") :- not(is_locked(Path)).
        may(user(Name, staff), read, document(Owner, _), Reason) :-
            team(Name, Team),
            team(Owner, Team),
            format(string(Reason), "shares the team ~w with its owner", [Team]).
        may(_, read, document(_, Path), "it is public") :- folder(Path, public).
    })?;

    let teams = HashMap::from([("ada", vec!["engines", "looms"]), ("mary", vec!["looms"])]);
    engine.predicate("is_locked", |path: String| path.ends_with(".signed"))?;
    engine.function("folder", |path: String| {
        Ok(path.split_once('/').ok_or("the path has no folder")?.0.to_owned())
    })?;
    engine.relation("team", move |name: String| {
        Ok(teams.get(name.as_str()).cloned().unwrap_or_default())
    })?;

    let may = engine.prepare("may(User, Action, Document, Reason)")?;
    let notes = Document { owner: "ada", path: "drafts/notes.txt" };
    let users = [
        (User { name: "root", role: Role::Admin }, 3),
        (User { name: "ada", role: Role::Staff }, 3),
        (User { name: "mary", role: Role::Staff }, 1),
        // A parameter is data, whatever it looks like.
        (User { name: "eve, admin), _, _, _) ; (true", role: Role::Guest }, 0),
    ];
    for (user, expected) in users {
        let query = engine.query(&may)?.bind("User", &user).bind("Document", &notes);
        let permits: Vec<Permit> = query.rows().collect::<Result<_>>()?;
        assert_eq!(permits.len(), expected);
        println!("{:?} and {}:", user.name, notes.path);
        for Permit { action, reason } in &permits {
            println!("  may {action:?}: {reason}");
        }
        if permits.is_empty() {
            println!("  may do nothing");
        }
    }
    Ok(())
}
