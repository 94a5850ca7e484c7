% Term and goal expansion

%! expand_term(+Term, -Expanded)
%  Expanded is what loading makes of Term: by the program's term_expansion/2, the translation of
%  grammar rules, and its goal_expansion/2.
expand_term(Term, Expanded) :-
    ( '$loading'(_, Module, _) -> true ; Module = user ),
    expanded_terms(Module, Term, Terms),
    ( Terms = [One] -> Expanded = One ; Expanded = Terms ).

expanded_terms(Module, Term, Terms) :-
    (   nonvar(Term), expansion(Module, term_expansion(Term, Result))
    ->  ( is_list(Result) -> Results = Result ; Results = [Result] )
    ;   Results = [Term]
    ),
    maplist(expanded_rule(Module), Results, Rules),
    findall(Step, library_expansion(Module, Step), Steps),
    foldl(expanded_by(Module), Steps, Rules, Terms).

% The library's own expansions, which come after the program's. call(Step, Module, Term, Terms)
% fails for a term that it leaves alone. The module is unbound if the step is for all modules.
:- dynamic(library_expansion/2).

expanded_by(_, _, [], []).
expanded_by(Module, Step, [Term|Terms], All) :-
    ( nonvar(Term), call(Step, Module, Term, New) -> append(New, Rest, All) ; All = [Term|Rest] ),
    expanded_by(Module, Step, Terms, Rest).

expansion(Module, Hook) :-
    functor(Hook, Name, Arity),
    ( Owner = Module ; Module \== user, Owner = user ),
    current_predicate(Owner:Name/Arity),
    call(Owner:Hook).

expanded_rule(Module, Term, Expanded) :-
    ( nonvar(Term), Term = (_ --> _) -> dcg_translate_rule(Term, Clause) ; Clause = Term ),
    (   nonvar(Clause), current_predicate(Module:goal_expansion/2),
        expanded_body(hooked_goal(Module), Clause, Expanded)
    ->  true
    ;   Expanded = Clause
    ).

%! expand_goal(:Goal, -Expanded)
%  Expanded is what loading makes of Goal, by goal_expansion/2 and arithmetic_function/1.
expand_goal(Qualified, Expanded) :-
    must_be(acyclic, Qualified),
    strip_module(Qualified, Module, Goal),
    expanded_goal(hooked_goal(Module), [], Goal, Hooked),
    expanded_goal(expanded_evaluation(Module), [], Hooked, Expanded).

hooked_goal(Module, Goal, Expanded) :- expansion(Module, goal_expansion(Goal, Expanded)).

expanded_body(Rewrite, (Head :- Body), (Head :- New)) :- expanded_goal(Rewrite, [], Body, New).
expanded_body(Rewrite, (Head => Body), (Head => New)) :- expanded_goal(Rewrite, [], Body, New).
expanded_body(Rewrite, (:- Body), (:- New)) :- expanded_goal(Rewrite, [], Body, New).

% Done holds the goals that led to this one, so that an expansion may contain its own goal.
expanded_goal(Rewrite, Done, Goal, Expanded) :-
    (   ( var(Goal) ; member(Earlier, Done), Earlier == Goal )
    ->  Expanded = Goal
    ;   call(Rewrite, Goal, Next)
    ->  expanded_goal(Rewrite, [Goal|Done], Next, Expanded)
    ;   compound(Goal), compound_name_arity(Goal, Name, Arity), compound_name_arity(Modes, Name, Arity),
        (   memberchk(Modes, [(0, 0), (0 ; 0), (0 -> 0), (0 *-> 0), call(0)])
        ;   library_modes(Modes)
        )
    ->  Goal =.. [_|Parts], Modes =.. [_|Kinds],
        maplist(expanded_argument(Rewrite, Done), Kinds, Parts, News), Expanded =.. [Name|News]
    ;   Expanded = Goal
    ).

expanded_argument(Rewrite, Done, Mode, Part, New) :-
    ( Mode == 0 -> expanded_goal(Rewrite, Done, Part, New) ; New = Part ).
