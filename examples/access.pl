% The policy of access.rs, which declares the predicates that Rust supplies.

allow(User, Action, File) :- \+ suspended(User), grants(User, Action, File).

grants(User, read, File) :- readers(File, Group), belongs(User, Group).
grants(User, write, File) :-
    owner(File, User),
    signed_in_with(key),
    path(File, Path),
    \+ locked(Path).
