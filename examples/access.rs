//! An access-control service: 100,000 users in nested groups, a pool of threads, a policy that is
//! replaced while they work, and denials explained as JSON.

use fourport::why::Explanation;
use fourport::{Document, Engine, Prepared, Result, Scope, Snapshot, Source, prolog};
use serde::Serialize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, RwLock, mpsc};
use std::thread;

pub const USERS: usize = 100_000;
const TEAMS: usize = 1000;

#[derive(Serialize)]
pub struct File {
    path: String,
    owner: String,
    readers: String,
}

pub struct Request {
    user: String,
    action: &'static str,
    file: File,
    /// How the user signed in.
    factors: Vec<&'static str>,
    /// The paths that are locked just now.
    locked: Vec<String>,
}

impl Request {
    /// A user asks for a colleague's file, which all of engineering may read.
    pub fn sample(user: usize, action: &'static str) -> Request {
        let path = "plans.txt".into();
        let owner = "user0".into();
        let readers = "engineering".into();
        let user = format!("user{user}");
        let file = File { path, owner, readers };
        Request { user, action, file, factors: vec!["password", "key"], locked: vec![] }
    }
}

fn policy(suspended: &[&str]) -> Source {
    prolog! {
        allow(User, Action, File) :- ~+ suspended(User), grants(User, Action, File).

        grants(User, read, File) :- get_field(readers, File, Group), belongs(User, Group).
        grants(User, write, File) :-
            get_field(owner, File, User),
            signed_in_with(key),
            get_field(path, File, Path),
            ~+ locked(Path).

        suspended(User) :- memberchk(User, %{suspended}).
    }
}

pub struct Service {
    /// Changes are made here, one at a time.
    editor: Mutex<Engine>,
    /// Requests are answered from here.
    current: RwLock<Snapshot>,
    allow: Prepared,
}

impl Service {
    pub fn new() -> Result<Service> {
        let mut engine = Engine::strict();
        engine.set_inference_limit(Some(1_000_000));
        let team = |number: usize| format!("team{}", number % TEAMS);
        let department = |number: usize| ["engineering", "sales"][number % 2];
        engine.facts("member_of", (0..USERS).map(|user| (format!("user{user}"), team(user))))?;
        engine.facts("subgroup", (0..TEAMS).map(|number| (team(number), department(number))))?;
        // Someone has made each of these two a part of the other.
        engine.facts("subgroup", [("engineering", "product"), ("product", "engineering")])?;
        engine.declare("signed_in_with/1")?;
        engine.declare("locked/1")?;
        engine.load(prolog! {
            belongs(User, Group) :- member_of(User, Team), within(Team, Group).

            // The table is what makes this end, despite the cycle.
            :- table within/2.
            within(Group, Group).
            within(Group, Outer) :- within(Group, Inner), subgroup(Inner, Outer).
        })?;
        engine.replace("policy", policy(&[]))?;
        let allow = engine.prepare("allow(User, Action, File)")?;
        let allow = allow.inputs(["User", "Action", "File"])?;
        Ok(Service { current: RwLock::new(engine.snapshot()), editor: Mutex::new(engine), allow })
    }

    /// Requests under way end under the old policy. A faulty one never reaches any.
    fn replace_policy(&self, policy: impl Into<Source>) -> Result<()> {
        let mut editor = self.editor.lock().expect("no thread panics");
        editor.replace("policy", policy)?;
        let snapshot = editor.snapshot();
        *self.current.write().expect("no thread panics") = snapshot;
        Ok(())
    }

    pub fn engine(&self) -> Engine {
        self.current.read().expect("no thread panics").engine()
    }

    pub fn allows(&self, engine: &mut Engine, request: &Request) -> Result<bool> {
        self.ask(&mut scope(engine, request)?, request)?.succeeds()
    }

    pub fn explain(&self, engine: &mut Engine, request: &Request) -> Result<Explanation> {
        self.ask(&mut scope(engine, request)?, request)?.explain()
    }

    fn ask<'a>(&self, scope: &'a mut Scope, request: &Request) -> Result<fourport::Query<'a>> {
        let query = scope.query(&self.allow)?.bind("User", &request.user);
        Ok(query.bind("Action", request.action).bind("File", Document(&request.file)))
    }
}

/// The engine, with what only this request knows.
fn scope<'a>(engine: &'a mut Engine, request: &'a Request) -> Result<Scope<'a>> {
    let mut scope = engine.scope();
    scope.facts("signed_in_with", &request.factors)?;
    scope.predicate("locked", |path: &str| request.locked.iter().any(|it| it == path))?;
    Ok(scope)
}

pub fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let service = &Service::new()?;
    let (sender, receiver) = mpsc::sync_channel::<Request>(64);
    let receiver = &Mutex::new(receiver);
    let allowed = &AtomicUsize::new(0);
    let next = || receiver.lock().expect("no thread panics").recv().ok();

    thread::scope(|threads| {
        let work = move || {
            while let Some(request) = next() {
                // An error is a denial too, and a real service would log it.
                let verdict = service.allows(&mut service.engine(), &request).unwrap_or(false);
                allowed.fetch_add(verdict.into(), Ordering::Relaxed);
            }
        };
        (0..4).for_each(|_| _ = threads.spawn(work));
        for number in 0..2000 {
            sender.send(Request::sample(number * 49 + 10, "read")).expect("the pool runs");
            if number == 500 {
                let typo = "allow(User, read, _) :- belongs(Usr, engineering).";
                let error = service.replace_policy(typo).expect_err("it would allow everyone");
                println!("This policy was refused, and the old one stays:\n{error}\n");
            } else if number == 1000 {
                service.replace_policy(policy(&["user2"])).expect("this one is sound");
            }
        }
        drop(sender);
    });
    assert_eq!(allowed.load(Ordering::Relaxed), 1000);
    println!("Of 2000 requests, the 1000 from engineering were allowed.\n");

    let locked = Request { locked: vec!["plans.txt".into()], ..Request::sample(0, "write") };
    assert!(service.allows(&mut service.engine(), &Request::sample(0, "write"))?);
    for request in [Request::sample(1, "read"), locked, Request::sample(2, "read")] {
        let why = service.explain(&mut service.engine(), &request)?;
        assert!(!why.holds);
        println!("{why}\nAs JSON: {}\n", serde_json::to_string(&why)?);
    }
    Ok(())
}
