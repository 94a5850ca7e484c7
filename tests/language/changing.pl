% Changing a predicate that has live frames and choice points. A call sees the clauses that there
% were when it began.

:- dynamic(fact/1).
:- dynamic(rule/2).
:- dynamic(pair/2).

facts(Count) :- retractall(fact(_)), forall(between(1, Count, N), assertz(fact(N))).

% Runs the rules often enough that they are compiled, with a first argument that changes nothing.
rules(Rules) :-
    retractall(rule(_, _)),
    maplist(assertz, Rules),
    forall(( between(1, 20, _), rule(idle, _) ), true).

when_armed(idle, _).
when_armed(armed, Goal) :- Goal, churn.

% Makes garbage of terms, atoms, clauses and code, and collects it.
churn :-
    forall(between(1, 20, N),
           (   atom_concat(litter, N, Atom),
               assertz(( pair(litter, X) :- fact(X), X == Atom )),
               forall(between(1, 14, _), \+ pair(litter, _)),
               retractall(pair(litter, _))
           )),
    garbage_collect_atoms.

% Loads the clauses as the new contents of the file.
reload(File, Clauses) :-
    setup_call_cleanup(open(File, write, Stream),
                       forall(member(Clause, Clauses), portray_clause(Stream, Clause)),
                       close(Stream)),
    load_files(File, []),
    churn.

with_file(File, Goal) :-
    tmp_file(changing, Base), atom_concat(Base, '.pl', File),
    call_cleanup(Goal, ( reload(File, []), delete_file(File) )).

case(( facts(3), fact(X), retractall(fact(_)), churn ), X, [1, 2, 3]).
case(( facts(2), fact(X), assertz(fact(9)), asserta(fact(0)), churn ), X, [1, 2]).
case(fact(X), X, [0, 0, 1, 2, 9, 9]).
case(( facts(2), retract(fact(X)), ignore(retract(fact(2))) ), X, [1, 2]).
case(( facts(2), clause(fact(X), true), facts(5), churn ), X, [1, 2]).
case(( facts(2), fact(X), fact(Y), facts(1) ), X-Y, [1-1, 1-2, 2-1]).
case(( facts(2), fact(X), abolish(fact/1), dynamic(fact/1), churn ), X, [1, 2]).
case(( facts(30), assertz(fact(7)), fact(7), facts(40), churn ), yes, [yes, yes]).
case(( forall(between(1, 30, N), ( K is N mod 10, assertz(pair(key(K), N)) )),
       pair(key(3), X), retractall(pair(key(_), _)), asserta(pair(key(3), new)), churn
     ), X, [3, 13, 23]).
case(( rules([ ( rule(Mode, X-Y) :- when_armed(Mode, retractall(rule(_, _))), member(X, [1.5, "s"]),
                                    when_armed(Mode, true), ( Y = left ; Y = f(right) ) ),
               rule(_, last) ]),
       rule(armed, Answer)
     ), Answer, [1.5-left, 1.5-f(right), "s"-left, "s"-f(right), last]).
case(( rules([ ( rule(Mode, X) :- ( X = 1 ; X = 2 ; X = 3 ), when_armed(Mode, true) ) ]),
       rule(idle, Answer), abolish(rule/2), dynamic(rule/2), churn
     ), Answer, [1, 2, 3]).
case(( rules([ ( rule(Mode, X) :- when_armed(Mode, rules([rule(_, new)])),
                                  ( Mode == armed -> rule(idle, X) ; X = old ) ) ]),
       rule(armed, Answer)
     ), Answer, [new]).
case(( rules([ ( rule(Mode, X) :- member(X, [1, 2]), when_armed(Mode, ( churn, dif(_, a) )), X > 0 ) ]),
       rule(armed, Answer)
     ), Answer, [1, 2]).
case(( rules([ ( rule(Mode, X) :- catch(when_armed(Mode, ( rules([]), churn, throw(up) )), X, churn) ) ]),
       rule(armed, Answer)
     ), Answer, [up]).
case(with_file(File, ( reload(File, [loaded(1), loaded(2), loaded(3)]),
                       loaded(X), reload(File, [loaded(new)]), loaded(Y) )),
     X-Y, [1-new, 2-new, 3-new]).
case(with_file(File, ( reload(File, [ ( loaded(A-B) :- reload(File, [loaded(new)]),
                                                       ( A = 1.5 ; A = f(2) ), churn, loaded(B) ) ]),
                       loaded(Answer) )),
     Answer, [1.5-new, f(2)-new]).
