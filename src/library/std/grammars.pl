% Calling grammar rules, and translating them to clauses.

%! phrase(:Grammar, ?List)
%  Grammar describes List.
phrase(Grammar, List) :- phrase_between(Grammar, List, []).

%! phrase(:Grammar, ?List, ?Rest)
%  Grammar describes the part of List before Rest.
phrase(Grammar, List, Rest) :- phrase_between(Grammar, List, Rest).

phrase_between(Grammar, List, Rest) :-
    strip_module(Grammar, Module, Body),
    '$grammar_body'(Body, List, Rest, Goal),
    call(Module:Goal).

%! dcg_translate_rule(+Rule, -Clause)
%  Clause is what the grammar rule stands for.
dcg_translate_rule(Rule, Clause) :-
    Rule = (_ --> _),
    '$grammar_rule'(Rule, Clause).
