% Parses sentences with a grammar of feature terms and a lexicon of 60,000 forms. The chart is in
% the database, and is cleared and collected after each sentence.
% expect: 12000
:- dynamic word/2, found/3, wanted/4.

main :-
    forall(( between(1, 12000, N), entry(N, Form, Category) ), assertz(word(Form, Category))),
    findall(Count, ( between(1, 1000, Seed), sentence(Seed, Words), readings(Words, Count) ), Counts),
    sum_list(Counts, Total),
    writeln(Total).

entry(N, Form, Category) :-
    stem(N, Stem),
    member(Ending-Category, [ ''-noun(agree(one, third), Stem), s-noun(agree(many, third), Stem),
                              s-verb(agree(one, third), Stem), ''-verb(agree(many, _), Stem), ish-adjective(Stem) ]),
    atom_concat(Stem, Ending, Form).

stem(N, Stem) :- syllables(N, Parts), atomic_list_concat(Parts, Stem).

syllables(0, []) :- !.
syllables(N, [Consonant, Vowel | Rest]) :-
    C is N mod 12, V is N // 12 mod 5, Left is N // 60,
    sub_atom(bdfgklmnprtv, C, 1, _, Consonant), sub_atom(aeiou, V, 1, _, Vowel),
    syllables(Left, Rest).

word(the, determiner(_, the)).
word(each, determiner(agree(one, _), each)).
word(that, relative).
word(Word, preposition(Word)) :- memberchk(Word, [with, near, under]).

rule(sentence(Meaning), [phrase(Agree, Subject), predicate(Agree, Subject, Meaning)]).
rule(phrase(Agree, term(Quantifier, Kind)), [determiner(Agree, Quantifier), nominal(Agree, Kind)]).
rule(phrase(agree(many, Person), term(some, Kind)), [nominal(agree(many, Person), Kind)]).
rule(nominal(Agree, Stem), [noun(Agree, Stem)]).
rule(nominal(Agree, both(Stem, Kind)), [adjective(Stem), nominal(Agree, Kind)]).
rule(nominal(Agree, both(Kind, Place)), [nominal(Agree, Kind), place(Place)]).
rule(nominal(Agree, both(Kind, Claim)), [nominal(Agree, Kind), relative, predicate(Agree, it, Claim)]).
rule(place(at(Word, Thing)), [preposition(Word), phrase(_, Thing)]).
rule(predicate(Agree, Subject, event(Stem, Subject, Object)), [verb(Agree, Stem), phrase(_, Object)]).
rule(predicate(Agree, Subject, both(Claim, Place)), [predicate(Agree, Subject, Claim), place(Place)]).

sentence(Seed, Words) :-
    pick(Seed, [ [the, +ish, +'', +s, each, +'', with, the, +s, near, +ish, +s],
                 [+s, that, +'', the, +'', under, +s, +'', each, +ish, +'', with, the, +''],
                 [each, +'', near, the, +'', +s, +s, with, +s, under, the, +'', near, +s],
                 [the, +s, +'', each, +'', that, +s, the, +ish, +s, with, +s, near, the, +''] ], Pattern),
    foldl(filled, Pattern, Words, Seed, _).

pick(Seed, Choices, Choice) :- length(Choices, Count), Index is Seed mod Count, nth0(Index, Choices, Choice).

filled(+Ending, Word, Seed, Next) :- !,
    Next is (Seed * 1103 + 12345) mod 12000 + 1, stem(Next, Stem), atom_concat(Stem, Ending, Word).
filled(Word, Word, Seed, Seed).

readings(Words, Count) :-
    foldl(scan, Words, 0, End),
    aggregate_all(count, found(0, End, sentence(_)), Count),
    retractall(found(_, _, _)),
    retractall(wanted(_, _, _, _)),
    garbage_collect.

scan(Word, From, To) :- To is From + 1, forall(word(Word, Category), add(From, To, Category, [])).

% An edge has the category Whole once the Needs have been found after it.
add(From, To, Whole, []) :-
    (   found(From, To, Known), Known =@= Whole
    ->  true
    ;   assertz(found(From, To, Whole)),
        forall(rule(Larger, [Whole | Needs]), add(From, To, Larger, Needs)),
        forall(wanted(From, Whole, Start, Larger-Needs), add(Start, To, Larger, Needs))
    ).
add(From, To, Whole, [Next | Needs]) :- assertz(wanted(To, Next, From, Whole-Needs)).
