% The words for what the loader's Prolog finds. Those of its primitives are in `loading.rs`.

report_load_error(Problem, Place) :-
    load_error_words(Problem, Format-Arguments, Help),
    format(string(Text), Format, Arguments),
    say(error, Text, Help, Place).

load_error_words(unclosed_if, 'this `:- if` is never closed'-[], 'end it with `:- endif.`').
load_error_words(no_if, 'there is no `:- if` for this to belong to'-[], '').
load_error_words(undefined_export(Indicator), '~q is exported, but not defined'-[Indicator],
                 'check its name and its number of arguments').

% Kind is directive, initialization or main.
report_failed_goal(Kind, Goal, Place) :-
    memberchk(Kind-Name, [directive-directive, (initialization)-'initialization goal', main-'main goal']),
    format(string(Text), 'this ~w failed', [Name]),
    say(goal_failed(Name, Goal), warning, Text, '', Place).

% Throws an error that gives its reason in words.
refuse_load(Formal, Reason) :-
    refusal_words(Reason, Format-Arguments),
    format(atom(Words), Format, Arguments),
    throw(error(Formal, context(_, Words))).

refusal_words(near_file(Name), 'did you mean ~w?'-[Name]).
refusal_words(includes_itself, 'it includes itself'-[]).
refusal_words(not_empty, 'it is not empty'-[]).
