% Counts, sums and extremes over the answers of a goal.

%! aggregate_all(+Summary, :Goal, -Result)
%  Summarises all answers of Goal by count, sum(X), max(X), min(X), max(X, W), min(X, W), bag(X) or set(X).
aggregate_all(Summary, Goal, Result) :-
    (   nonvar(Summary), aggregate_start(Summary, Start)
    ->  aggregate_running(Summary, Start, Goal, Result)
    ;   nonvar(Summary), Summary = bag(Template)
    ->  aggregate_unquantified(Goal, Plain), findall(Template, Plain, Result, [])
    ;   nonvar(Summary), Summary = set(Template)
    ->  aggregate_unquantified(Goal, Plain), findall(Template, Plain, Bag, []), sort(Bag, Result)
    ;   aggregate_check(Summary),
        aggregate_unquantified(Goal, Plain),
        findall(Summary, Plain, Answers),
        aggregate_answers(Summary, Answers, Result)
    ).

% These summaries keep only a running value, so they take constant space.
aggregate_start(count, 0).
aggregate_start(sum(_), 0).
aggregate_start(max(_), none).
aggregate_start(min(_), none).
aggregate_start(max(_, _), none).
aggregate_start(min(_, _), none).

aggregate_running(Summary, Start, Goal, Result) :-
    aggregate_open(Start, Running),
    ( call(Goal), aggregate_add(Summary, Running), fail ; aggregate_close(Running, Result) ).

% The compiler calls these three too, around a conjunction that it has compiled.
aggregate_open(Start, Running) :- functor(Running, running, 1), nb_setarg(1, Running, Start).
aggregate_close(Running, Result) :- arg(1, Running, Final), Final \== none, Result = Final.

% May fail when the running value stays as it is.
aggregate_add(count, Running) :- arg(1, Running, Old), New is Old + 1, nb_setarg(1, Running, New).
aggregate_add(sum(X), Running) :- arg(1, Running, Old), New is Old + X, nb_setarg(1, Running, New).
aggregate_add(max(X), Running) :-
    arg(1, Running, Old), ( atom(Old) -> New is X ; New is max(Old, X) ),
    New \== Old, nb_setarg(1, Running, New).
aggregate_add(min(X), Running) :-
    arg(1, Running, Old), ( atom(Old) -> New is X ; New is min(Old, X) ),
    New \== Old, nb_setarg(1, Running, New).
aggregate_add(max(X, Witness), Running) :-
    (   number(X)
    ->  arg(1, Running, Old), ( Old = max(Best, _) -> X > Best ; true ), nb_setarg(1, Running, max(X, Witness))
    ;   must_be(number, X)
    ).
aggregate_add(min(X, Witness), Running) :-
    (   number(X)
    ->  arg(1, Running, Old), ( Old = min(Best, _) -> X < Best ; true ), nb_setarg(1, Running, min(X, Witness))
    ;   must_be(number, X)
    ).

aggregate_simple(bag(_)).
aggregate_simple(set(_)).
aggregate_simple(Summary) :- aggregate_start(Summary, _).

% Any other compound term gives one summary for each of its arguments.
aggregate_check(Summary) :-
    (   compound(Summary), \+ aggregate_simple(Summary)
    ->  forall(each_arg(_, Summary, Part), aggregate_check_simple(Part))
    ;   aggregate_check_simple(Summary)
    ).

aggregate_check_simple(Summary) :-
    (   var(Summary) -> instantiation_error(Summary)
    ;   aggregate_simple(Summary) -> true
    ;   domain_error(aggregate_template, Summary)
    ).

aggregate_unquantified(Goal, Plain) :-
    strip_module(Goal, Module, Term),
    (   nonvar(Term), Term = _^Inner -> aggregate_unquantified(Module:Inner, Plain)
    ;   Plain = Module:Term
    ).

% Answers are instances of Summary.
aggregate_answers(bag(_), Answers, Bag) :- !, maplist(arg(1), Answers, Bag).
aggregate_answers(set(_), Answers, Set) :- !, maplist(arg(1), Answers, Bag), sort(Bag, Set).
aggregate_answers(Summary, Answers, Result) :-
    aggregate_start(Summary, Start),
    !,
    aggregate_running(Answer, Start, member(Answer, Answers), Result).
aggregate_answers(Summary, Answers, Result) :-
    Summary =.. [Name|Parts],
    foldl(aggregate_part(Answers), Parts, Results, 1, _),
    Result =.. [Name|Results].

aggregate_part(Answers, Part, Result, Index, Next) :-
    maplist(arg(Index), Answers, Column),
    aggregate_answers(Part, Column, Result),
    Next is Index + 1.

%! aggregate_all(+Summary, ?Discriminator, :Goal, -Result)
%  Like aggregate_all/3, but answers with the same Discriminator and Summary count once.
aggregate_all(Summary, Discriminator, Goal, Result) :-
    aggregate_check(Summary),
    aggregate_unquantified(Goal, Plain),
    findall(Discriminator-Summary, Plain, Pairs),
    sort(Pairs, Distinct),
    pairs_values(Distinct, Answers),
    aggregate_answers(Summary, Answers, Result).

%! aggregate(+Summary, :Goal, -Result)
%! aggregate(+Summary, ?Discriminator, :Goal, -Result)
%  Like aggregate_all/3, but with one Result for each binding of Goal's free variables, as in bagof/3.
aggregate(Summary, Goal, Result) :-
    aggregate_check(Summary),
    bagof(Summary, Goal, Answers),
    aggregate_answers(Summary, Answers, Result).
aggregate(Summary, Discriminator, Goal, Result) :-
    aggregate_check(Summary),
    setof(Discriminator-Summary, Goal, Pairs),
    pairs_values(Pairs, Answers),
    aggregate_answers(Summary, Answers, Result).

%! foreach(:Generator, :Goal)
%  Goal holds for all answers of Generator together; unlike forall/2, it keeps Goal's bindings.
foreach(Generator, Goal) :- foreach_instances(Generator, Goal, Goals), maplist(call, Goals).

% Term as it is for each answer of Generator. Only the values of Generator's variables are copied.
foreach_instances(Generator, Term, Instances) :-
    term_variables(Generator, Generated),
    variables_besides(Generated, Term, Shared),
    variables_besides(Shared, Term, Varying),
    findall(Varying, Generator, Rows),
    length(Rows, Count),
    '$renamings'(Count, Varying-Term, Shared, Pairs),
    pairs_keys_values(Pairs, Rows, Instances).

variables_besides(Known, Term, Others) :- term_variables(Known-Term, All), append(Known, Others, All).
