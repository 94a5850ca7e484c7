% The program's first attributed variable reaches a clause that was compiled before it was made.

marked(Term, _) :- freeze(Variable, fail), nb_setarg(1, Term, Variable), fail.
marked(f(1), first) :- !.
marked(_, second).

case(marked(f(_), R), R, [second]).
