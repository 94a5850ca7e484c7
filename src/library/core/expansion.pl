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
        ( Clause-Expanded = (Head :- Body)-(Head :- New) ; Clause-Expanded = (:- Body)-(:- New) )
    ->  expanded_goal(Module, [], Body, New)
    ;   Expanded = Clause
    ).

% Done holds the goals that led to this one, so that an expansion may contain its own goal.
expanded_goal(Module, Done, Goal, Expanded) :-
    (   ( var(Goal) ; member(Earlier, Done), Earlier == Goal )
    ->  Expanded = Goal
    ;   expansion(Module, goal_expansion(Goal, Next))
    ->  expanded_goal(Module, [Goal|Done], Next, Expanded)
    ;   Goal =.. [Name|Parts],
        memberchk(Goal, [(_, _), (_ ; _), (_ -> _), (_ *-> _), \+ _, not(_), once(_), ignore(_),
                         forall(_, _), catch(_, _, _)])
    ->  maplist(expanded_goal(Module, Done), Parts, News), Expanded =.. [Name|News]
    ;   Goal = findall(Template, Inner, List)
    ->  expanded_goal(Module, Done, Inner, New), Expanded = findall(Template, New, List)
    ;   Expanded = Goal
    ).
