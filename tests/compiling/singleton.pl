allow(User) :-
    admin(Usr).
