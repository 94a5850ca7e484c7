//! An access-control service: 100,000 users in nested groups, a pool of threads, a policy that is
//! replaced while they work, and denials explained as JSON.

use fourport::Result;
use fourport::why::Explanation;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, RwLock, mpsc};
use std::thread;

pub const USERS: u32 = 100_000;
const TEAMS: u32 = 1000;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct UserId(u32);

#[derive(Clone, Serialize, Deserialize)]
pub struct Group(String);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Action {
    Read,
    Write,
}

/// A way to sign in.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Factor {
    Password,
    Key,
}

#[derive(Serialize, Deserialize)]
pub struct File {
    path: String,
    owner: UserId,
    readers: Group,
}

fourport::program! {
    pub mod policy;

    facts member_of(user: UserId, group: Group);
    facts subgroup(inner: Group, outer: Group);
    facts suspended(user: UserId);
    request signed_in_with(factor: Factor);
    request fn locked(path: &str) -> bool;

    /// Whether the user may do this to the file.
    query allow(user: UserId, action: Action, file: &File) -> bool;

    rules {
        path(File { path: Path, .. }, Path).
        owner(File { owner: User, .. }, User).
        readers(File { readers: Group, .. }, Group).

        belongs(User, Group) :- member_of(User, Team), within(Team, Group).

        // The table is what makes this end, even if the groups form a cycle.
        :- table within/2.
        within(Group, Group).
        within(Group, Outer) :- within(Group, Inner), subgroup(Inner, Outer).
    }

    include "access.pl";
}

pub struct Request {
    user: UserId,
    action: Action,
    file: File,
    factors: Vec<Factor>,
    /// The paths that are locked just now.
    locked: Vec<String>,
}

impl Request {
    /// A user asks for a colleague's file, which all of engineering may read.
    pub fn sample(user: u32, action: Action) -> Request {
        let readers = Group("engineering".into());
        let file = File { path: "plans.txt".into(), owner: UserId(0), readers };
        let factors = vec![Factor::Password, Factor::Key];
        Request { user: UserId(user), action, file, factors, locked: vec![] }
    }

    pub fn is_allowed(&self, program: &mut policy::Program) -> Result<bool> {
        self.scope(program)?.allow(self.user, self.action, &self.file)
    }

    fn explain(&self, program: &mut policy::Program) -> Result<Explanation> {
        self.scope(program)?.explain_allow(self.user, self.action, &self.file)
    }

    /// The program, with what only this request knows.
    fn scope<'a>(&'a self, program: &'a mut policy::Program) -> Result<policy::Scope<'a>> {
        program.request(policy::Request {
            signed_in_with: self.factors.iter().copied(),
            locked: |path: &str| self.locked.iter().any(|locked| locked == path),
        })
    }
}

pub struct Service {
    /// Changes are made here, one at a time.
    editor: Mutex<policy::Program>,
    /// Requests are answered from here.
    current: RwLock<policy::Snapshot>,
}

impl Service {
    pub fn new() -> Result<Service> {
        let group = |name: &str| Group(name.into());
        let team = |number: u32| Group(format!("team{}", number % TEAMS));
        let department = |number: u32| group(["engineering", "sales"][number as usize % 2]);
        let departments = (0..TEAMS).map(|number| (team(number), department(number)));
        // Someone has made each of these two a part of the other.
        let cycle = [("engineering", "product"), ("product", "engineering")];

        let mut program = policy::Program::new()?;
        program.engine().set_inference_limit(Some(1_000_000));
        program.set_member_of((0..USERS).map(|user| (UserId(user), team(user))))?;
        program.set_subgroup(departments.chain(cycle.map(|(a, b)| (group(a), group(b)))))?;
        program.set_suspended([])?;
        Ok(Service { current: RwLock::new(program.snapshot()), editor: Mutex::new(program) })
    }

    /// Requests under way end with the old program. A faulty change never reaches any.
    fn change(&self, change: impl FnOnce(&mut policy::Program) -> Result<()>) -> Result<()> {
        let mut editor = self.editor.lock().expect("no thread panics");
        change(&mut editor)?;
        let snapshot = editor.snapshot();
        *self.current.write().expect("no thread panics") = snapshot;
        Ok(())
    }

    pub fn program(&self) -> policy::Program {
        self.current.read().expect("no thread panics").program()
    }
}

pub fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let service = &Service::new()?;
    let (sender, receiver) = mpsc::sync_channel::<Request>(64);
    let receiver = &Mutex::new(receiver);
    let allowed = &AtomicUsize::new(0);
    let next = || receiver.lock().expect("no thread panics").recv().ok();
    let reload = |from: &str, to: &str| {
        service.change(|program| program.reload(include_str!("access.pl").replace(from, to)))
    };

    thread::scope(|threads| {
        let work = move || {
            while let Some(request) = next() {
                // An error is a denial too, and a real service would log it.
                let verdict = request.is_allowed(&mut service.program()).unwrap_or(false);
                allowed.fetch_add(verdict.into(), Ordering::Relaxed);
            }
        };
        (0..4).for_each(|_| _ = threads.spawn(work));
        for number in 0..2000 {
            sender.send(Request::sample(number * 49 + 10, Action::Read)).expect("the pool runs");
            if number == 500 {
                let error = reload("suspended(User)", "suspended(File)").expect_err("a slip");
                println!("This policy was refused, and the old one stays:\n{error}\n");
            } else if number == 1000 {
                reload("with(key)", "with(password)").expect("this one is sound");
                service.change(|program| program.set_suspended([UserId(2)])).expect("it fits");
            }
        }
        drop(sender);
    });
    assert_eq!(allowed.load(Ordering::Relaxed), 1000);
    println!("Of 2000 requests, the 1000 from engineering were allowed.\n");

    let write = || Request { factors: vec![Factor::Password], ..Request::sample(0, Action::Write) };
    assert!(write().is_allowed(&mut service.program())?);
    let locked = Request { locked: vec!["plans.txt".into()], ..write() };
    for request in [Request::sample(1, Action::Read), locked, Request::sample(2, Action::Read)] {
        let why = request.explain(&mut service.program())?;
        assert!(!why.holds);
        println!("{why}\nAs JSON: {}\n", serde_json::to_string(&why)?);
    }
    Ok(())
}
