% Answers questions in English about a catalogue of films. Each is parsed to a formula, whose goals
% are ordered by what they are likely to cost and then called.
% expect: 7000-120629
:- dynamic film/1, person/1, directed/2, acted_in/2, released/2, genre/2, born_in/2.

main :-
    catalogue(600, 400),
    findall(Count, ( between(1, 1000, Round), question(Round, Text), answer(Text, Found), length(Found, Count) ), Counts),
    length(Counts, Asked), sum_list(Counts, Total),
    writeln(Asked-Total).

catalogue(Films, People) :-
    forall(between(1, People, N),
           (   atom_concat(p, N, Person), assertz(person(Person)),
               pick(N * N + N // 7, [chile, ghana, india, japan, norway, peru, spain], Country),
               assertz(born_in(Person, Country))
           )),
    forall(between(1, Films, N),
           (   atom_concat(f, N, Film), assertz(film(Film)),
               Year is 1950 + N * 37 mod 70, assertz(released(Film, Year)),
               pick(N * 13 // 5, [comedy, drama, musical, thriller, western], Genre), assertz(genre(Film, Genre)),
               someone(N * 17, 90, Director), assertz(directed(Director, Film)),
               forall(between(1, 5, K), ( someone(N * K * 31 + K * K, People, Actor), assertz(acted_in(Actor, Film)) ))
           )).

pick(Seed, Choices, Choice) :- length(Choices, Count), Index is Seed mod Count, nth0(Index, Choices, Choice).
someone(Seed, Count, Person) :- N is Seed mod Count + 1, atom_concat(p, N, Person).

question(Round, Text) :-
    someone(Round * 7, 90, Person),
    pick(Round, [chile, ghana, india, japan, norway, peru, spain], Country),
    Year is 1960 + Round mod 50,
    member(Pattern-Values,
           [ 'which people acted in a film that ~w directed'-[Person],
             'which films that ~w directed feature a person from ~w'-[Person, Country],
             'which people from ~w directed a comedy after ~w'-[Country, Year],
             'which people directed a film that features a person that acted in a drama that ~w directed'-[Person],
             'which westerns before ~w feature no person from ~w'-[Year, Country],
             'which people from ~w acted in every musical that ~w directed'-[Country, Person],
             'which people from ~w acted in more than 2 thrillers'-[Country] ]),
    format(atom(Text), Pattern, Values).

answer(Text, Found) :-
    atomic_list_concat(Words, ' ', Text),
    once(phrase(sentence(X, Formula), Words)),
    plan(Formula, [], Goal),
    term_variables(Goal, Variables),
    exclude(==(X), Variables, Others),
    ( setof(X, Others^Goal, Found) -> true ; Found = [] ).

% A formula is a list of goals, some of which hold formulas.
sentence(X, Formula) --> [which], nominal(X, Number, Kind), verb_phrase(X, Number, Claim), { append(Kind, Claim, Formula) }.

nominal(X, Number, [Kind | Limits]) --> [Word], { noun(Word, Number, X, Kind) }, modifiers(X, Number, Limits).

modifiers(X, Number, Limits) --> modifier(X, Number, First), modifiers(X, Number, Rest), { append(First, Rest, Limits) }.
modifiers(_, _, []) --> [].

modifier(X, _, [born_in(X, Country)]) --> [from, Country].
modifier(X, _, [released(X, Year), Test]) -->
    [Word, Digits], { comparison(Word, Name), atom_number(Digits, Bound), Test =.. [Name, Year, Bound] }.
modifier(X, Number, Formula) --> [that], verb_phrase(X, Number, Formula).
modifier(X, _, Formula) --> [that], noun_phrase(Y, Number, [Goal], Formula), verb(Number, Y, X, Goal).

verb_phrase(X, Number, Formula) --> verb(Number, X, Y, Goal), noun_phrase(Y, _, [Goal], Formula).

noun_phrase(Name, one, Scope, Scope) --> [Name], { person(Name) }.
noun_phrase(X, Number, Scope, Formula) -->
    determiner(Number, Quantifier), nominal(X, Number, Kind), { quantified(Quantifier, X, Kind, Scope, Formula) }.

determiner(one, some) --> [a].
determiner(one, none) --> [no].
determiner(one, all) --> [every].
determiner(many, over(Count)) --> [more, than, Digits], { atom_number(Digits, Count) }.

quantified(some, _, Kind, Scope, Both) :- append(Kind, Scope, Both).
quantified(none, _, Kind, Scope, [never(Both)]) :- append(Kind, Scope, Both).
quantified(all, _, Kind, Scope, [never([never(Scope) | Kind])]).
quantified(over(Count), X, Kind, Scope, [over(Count, X, Both)]) :- append(Kind, Scope, Both).

noun(Word, Number, X, Goal) :-
    member(One/Many-Goal, [person/people-person(X), film/films-film(X), comedy/comedies-genre(X, comedy),
                           drama/dramas-genre(X, drama), musical/musicals-genre(X, musical),
                           thriller/thrillers-genre(X, thriller), western/westerns-genre(X, western)]),
    ( Word = One, Number = one ; Word = Many, Number = many ).

verb(_, X, Y, directed(X, Y)) --> [directed].
verb(_, X, Y, acted_in(X, Y)) --> [acted, in].
verb(one, X, Y, acted_in(Y, X)) --> [features].
verb(many, X, Y, acted_in(Y, X)) --> [feature].

comparison(after, >).
comparison(before, <).

% Takes the cheapest goal first, given the variables that are bound by then.
plan(Formula, Bound, Goal) :-
    map_list_to_pairs(cost(Bound), Formula, Costs),
    keysort(Costs, [_-Cheapest | Dearer]),
    planned(Cheapest, Bound, First),
    (   Dearer == [] -> Goal = First
    ;   pairs_values(Dearer, Others), term_variables(Cheapest-Bound, More),
        Goal = (First, Rest), plan(Others, More, Rest)
    ).

planned(never(Formula), Bound, \+ Goal) :- !, plan(Formula, Bound, Goal).
planned(over(Count, X, Formula), Bound, ( aggregate_all(set(X), Goal, Set), length(Set, Size), Size > Count )) :- !,
    plan(Formula, Bound, Goal).
planned(Goal, _, Goal).

cost(Bound, Goal, Cost) :-
    Goal =.. [Name | Arguments],
    maplist(state(Bound), Arguments, States),
    ( fan_out(Name, States, Cost) -> true ; memberchk(free, States) -> Cost = 1000 ; Cost = 0 ).

state(Bound, Term, State) :- ( var(Term), \+ ( member(X, Bound), X == Term ) -> State = free ; State = bound ).

fan_out(never, _, 2000).
fan_out(over, _, 2000).
fan_out(Name, [free, _], 3000) :- comparison(_, Name).
fan_out(directed, [bound, free], 7).
fan_out(directed, [free, bound], 1).
fan_out(acted_in, [bound, free], 8).
fan_out(acted_in, [free, bound], 5).
fan_out(released, [bound, free], 1).
fan_out(genre, [free, bound], 120).
fan_out(born_in, [free, bound], 60).
