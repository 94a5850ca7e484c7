% Loading programs

%! '$load_text'(+Name, +Text)
%  Loads the clauses and directives of the string Text into module user.
'$load_text'(_, Text) :- load_from(Text, 0).

load_from(Text, Start) :-
    (   '$load_clauses'(Text, Start, Directive, Next)
    ->  ignore(user:Directive),
        load_from(Text, Next)
    ;   true
    ).

'$warn_unknown'(_) :- fail.

'$trace'(Goal, Module) :- '$call_untraced'(Goal, Module).
