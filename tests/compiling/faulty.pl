% It lacks a comma.
safe([Queen | Others]) :-
    noattack(Queen Others, 1).
