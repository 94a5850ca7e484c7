//! The part of the system that is written in Prolog, one file a topic.
//!
//! All files form one module, which is read lazily, a section at a time. A section starts at a
//! `%!` header that names its public predicates; every other predicate is private. A bare `%!`
//! starts a section that has no public one.

pub const FILES: &[&str] = &[
    include_str!("aggregate.pl"),
    include_str!("apply.pl"),
    include_str!("assoc.pl"),
    include_str!("control.pl"),
    include_str!("coroutining.pl"),
    include_str!("counting.pl"),
    include_str!("database.pl"),
    include_str!("dcg_basics.pl"),
    include_str!("debug.pl"),
    include_str!("edinburgh.pl"),
    include_str!("embedding.pl"),
    include_str!("errors.pl"),
    include_str!("explaining.pl"),
    include_str!("flags.pl"),
    include_str!("heaps.pl"),
    include_str!("help.pl"),
    include_str!("lists.pl"),
    include_str!("loading.pl"),
    include_str!("messages.pl"),
    include_str!("modules.pl"),
    include_str!("numbers.pl"),
    include_str!("operators.pl"),
    include_str!("options.pl"),
    include_str!("ordsets.pl"),
    include_str!("pairs.pl"),
    include_str!("random.pl"),
    include_str!("readutil.pl"),
    include_str!("records.pl"),
    include_str!("sequences.pl"),
    include_str!("solutions.pl"),
    include_str!("streams.pl"),
    include_str!("system.pl"),
    include_str!("terms.pl"),
    include_str!("text.pl"),
    include_str!("tracing.pl"),
    include_str!("yall.pl"),
];
