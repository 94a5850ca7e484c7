% Term and goal expansion
%
% A term goes through the term_expansion hook of its module, then that of `user`, then that of
% `system`, each taking what the one before made. Grammar rules are translated next, and functions
% on dicts become goals. Then the goals of each clause are expanded until no goal_expansion hook
% changes them. The library's own expansions come last.

%! expand_term(+Term, -Expanded)
%! expand_term(+Term, ?Position, -Expanded, -NewPosition)
%  Expanded is what loading makes of Term: by the hooks term_expansion/2,4, the translation of
%  grammar rules, and the hooks goal_expansion/2,4. Positions are left unbound.
expand_term(Term, Expanded) :-
    source_module(Module),
    expanded_terms(Module, Term, Terms),
    ( Terms = [One] -> Expanded = One ; Expanded = Terms ).
expand_term(Term, _, Expanded, _) :- expand_term(Term, Expanded).

has_expansion(Module) :- ( library_expansion(Module, _) -> true ; has_expansion_hook(Module) ).

has_expansion_hook(Module) :-
    \+ ( '$expansion_hooks'(Module, term_expansion, []), '$expansion_hooks'(Module, goal_expansion, []) ).

expanded_terms(Module, Term, Terms) :- hooks_results(Module, Term, Results), finished_terms(Module, Results, Terms).

% The same for the term last read. If that is no clause as it stands, a hook has to make one of it.
loaded_terms(Module, Term, Terms) :-
    hooks_results(Module, Term, Results),
    (   Results == [Term], '$raise_objections'
    ->  report_notices, Terms = []
    ;   finished_terms(Module, Results, Terms)
    ).

hooks_results(Module, Term, Results) :-
    '$expansion_hooks'(Module, term_expansion, Hooks), hooked_terms(Hooks, Term, Results, []).

finished_terms(Module, Results, Terms) :-
    maplist(expanded_rule(Module), Results, Rules),
    findall(Step, library_expansion(Module, Step), Steps),
    foldl(expanded_by(Module), Steps, Rules, Terms).

hooked_terms([], Term) --> [Term].
hooked_terms([Hook|Hooks], Term) -->
    (   { nonvar(Term), call_hook(Hook, term_expansion, Term, Result) }
    ->  hook_result(Hooks, Result)
    ;   hooked_terms(Hooks, Term)
    ).

% A clause keeps the place of the term that it came from, whatever place the hook names.
hook_result(Hooks, Result) -->
    (   { is_list(Result) } -> foldl(hook_result(Hooks), Result)
    ;   { subsumes_term('$source_location'(_, _):_, Result) } -> { Result = _:Term }, hooked_terms(Hooks, Term)
    ;   hooked_terms(Hooks, Result)
    ).

call_hook(Owner-Arities, Name, Old, New) :-
    member(Arity, Arities),
    ( Arity =:= 4 -> call(Owner:Name, Old, _, New, _) ; call(Owner:Name, Old, New) ).

% The library's own expansions, which come after the program's. call(Step, Module, Term, Terms)
% fails for a term that it leaves alone. The module is unbound if the step is for all modules.
:- dynamic(library_expansion/2).

expanded_by(_, _, [], []).
expanded_by(Module, Step, [Term|Terms], All) :-
    ( nonvar(Term), call(Step, Module, Term, New) -> append(New, Rest, All) ; All = [Term|Rest] ),
    expanded_by(Module, Step, Terms, Rest).

expanded_rule(Module, Term, Expanded) :-
    (   nonvar(Term), Term = Owner:Inner, atom(Owner)
    ->  Expanded = Owner:Plain, expanded_rule(Owner, Inner, Plain)
    ;   ( nonvar(Term), Term = (_ --> _) -> dcg_translate_rule(Term, Rule) ; Rule = Term ),
        ( '$has_functions'(Rule) -> functional_clause(Rule, Module, Clause) ; Clause = Rule ),
        (   nonvar(Clause), \+ '$expansion_hooks'(Module, goal_expansion, []),
            expanded_body(hooked_goal, Module, Clause, Expanded)
        ->  true
        ;   Expanded = Clause
        )
    ).

%! expand_goal(:Goal, -Expanded)
%! expand_goal(:Goal, ?Position, -Expanded, -NewPosition)
%  Expanded is what loading makes of Goal, by goal_expansion/2,4 and arithmetic_function/1.
expand_goal(Qualified, Expanded) :-
    must_be(acyclic, Qualified),
    strip_module(Qualified, Caller, Goal),
    % A hook that calls this is working on the file that is being loaded, and not on its own.
    ( '$loading'(_, Module, _) -> true ; Module = Caller ),
    ( '$has_functions'(Goal) -> functional_goal(Module, Goal, Plain) ; Plain = Goal ),
    expanded_goal(hooked_goal, Module, [], Plain, Hooked),
    expanded_goal(expanded_evaluation, Module, [], Hooked, Expanded).
expand_goal(Goal, _, Expanded, _) :- expand_goal(Goal, Expanded).

hooked_goal(Module, Goal, Expanded) :-
    '$expansion_hooks'(Module, goal_expansion, Hooks),
    member(Hook, Hooks),
    call_hook(Hook, goal_expansion, Goal, Expanded),
    Expanded \== Goal.

% call(Rewrite, Module, Goal, New) fails for a goal that it leaves alone.
expanded_body(Rewrite, Module, (Head :- Body), (Head :- New)) :- expanded_goal(Rewrite, Module, [], Body, New).
expanded_body(Rewrite, Module, (Left => Body), (NewLeft => New)) :-
    (   nonvar(Left), Left = (Head, Guard)
    ->  NewLeft = (Head, NewGuard), expanded_goal(Rewrite, Module, [], Guard, NewGuard)
    ;   NewLeft = Left
    ),
    expanded_goal(Rewrite, Module, [], Body, New).
expanded_body(Rewrite, Module, (:- Body), (:- New)) :- expanded_goal(Rewrite, Module, [], Body, New).
expanded_body(Rewrite, Module, (?- Body), (?- New)) :- expanded_goal(Rewrite, Module, [], Body, New).

% Done holds the goals that led to this one, so that an expansion may contain its own goal.
expanded_goal(Rewrite, Module, Done, Goal, Expanded) :-
    (   ( var(Goal) ; member(Earlier, Done), Earlier == Goal )
    ->  Expanded = Goal
    ;   call(Rewrite, Module, Goal, Next)
    ->  expanded_goal(Rewrite, Module, [Goal|Done], Next, Expanded)
    ;   Goal = Other:Plain
    ->  ( atom(Other) -> Expanded = Other:New, expanded_goal(Rewrite, Other, Done, Plain, New) ; Expanded = Goal )
    ;   compound(Goal), goal_modes(Module, Goal, Modes)
    ->  Goal =.. [Name|Parts], Modes =.. [_|Kinds],
        maplist(expanded_argument(Rewrite, Module, Done), Kinds, Parts, News), Expanded =.. [Name|News]
    ;   Expanded = Goal
    ).

% Modes says which arguments of Goal are goals, as meta_predicate/1 would.
goal_modes(Module, Goal, Modes) :-
    compound_name_arity(Goal, Name, Arity),
    Arity > 0,
    functor(Modes, Name, Arity),
    (   memberchk(Modes, [(0, 0), (0 ; 0), (0 -> 0), (0 *-> 0), ^(?, 0)]) -> true
    ;   '$callee'(Module, Goal, Owner, _), Owner \== system -> declared_modes(Owner, Modes)
    ;   declared_modes(Module, Modes) -> true
    ;   passes_on_others(Name) -> Added is Arity - 1, arg(1, Modes, Added)
    ;   library_modes(Modes)
    ).

expanded_argument(Rewrite, Module, Done, Mode, Part, New) :-
    (   ( Mode == 0 ; Mode == (^) ) -> expanded_goal(Rewrite, Module, Done, Part, New)
    ;   integer(Mode), callable(Part), Part \= _:_ -> expanded_closure(Rewrite, Module, Done, Mode, Part, New)
    ;   New = Part
    ).

% A closure is expanded as the goal that it will become. If that changes, a lambda stands for it.
expanded_closure(Rewrite, Module, Done, Count, Closure, New) :-
    length(Added, Count),
    extend_goal(Closure, Added, Goal),
    term_variables(Closure, Shared),
    (   expanded_goal(Rewrite, Module, Done, Goal, Expanded), Expanded \== Goal,
        % The hook must not have assumed anything about the arguments that are still to come.
        append(Shared, Added, Variables), term_variables(Variables, Still), Still == Variables
    ->  New = ({Shared}/Added>>Expanded)
    ;   New = Closure
    ).

%! compile_aux_clauses(+Clauses)
%  From an expansion hook, adds helper clauses to the file that is being loaded.
compile_aux_clauses(Clauses) :-
    ( is_list(Clauses) -> List = Clauses ; List = [Clauses] ),
    source_module(Module),
    forall(member(Clause, List),
           ( subsumes_term((:- _), Clause) -> Clause = (:- Goal), call(Module:Goal) ; '$add_auxiliary'(Clause) )).
