#[derive(serde::Serialize)]
struct UserId(u32);

fourport::program! {
    mod policy;
    facts banned(user: UserId);
    fn is_open(hour: u8) -> bool;
    request suspended(user: UserId);
    request hour(hour: u8);
    query allow(user: UserId) -> bool;
    rules { allow(User) :- hour(Hour), is_open(Hour), ~+ banned(User), ~+ suspended(User). }
}

fn forgotten(policy: &mut policy::Program, scope: &mut policy::Scope) {
    _ = policy::Program::new(policy::Closures {});
    _ = policy.request(policy::Request { hour: [9] });
    _ = policy.allow(UserId(1));
    _ = scope.allow();
}

fn mistaken(policy: &mut policy::Program, scope: &mut policy::Scope) {
    _ = policy.set_baned([UserId(1)]);
    _ = policy.set_banned([(UserId(1), "spam")]);
    _ = scope.allow(1);
}

fn main() {}
