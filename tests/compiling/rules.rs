fourport::program! {
    mod misspelt;
    facts banned(user: &str);
    query allow(user: &str) -> bool;
    rules {
        allow(User) :- ~+ baned(User).
        allow(User) :- ~+ banned(User, _).
    }
}

fourport::program! {
    mod unreached;
    facts fired(user: &str);
    query allow(user: &str) -> bool;
    rules {
        allow(User) :- ~+ deny(User, read).
        deny(mallory, _).
        deny(User) :- fired(User).
    }
}

fourport::program! {
    mod mistyped;
    facts level(user: &str, level: u32);
    query allow(user: &str) -> bool;
    rules {
        allow(User) :- level(_, User).
        allow(User) :- level(User, "3").
    }
}

fourport::program! {
    mod undefined;
    facts member(user: &str, group: &str);
    facts banned(user: &str);
    query allow(user: &str, action: &str) -> bool;
    rules {
        allow(User) :- member(User, staff).
        banned(eve).
        :- initialization(halt).
    }
}

fourport::program! {
    mod included;
    query allow(user: &str) -> bool;
    include "singleton.pl";
}

fn main() {}
