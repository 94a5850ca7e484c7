% A grammar of English with agreement, relative clauses and ambiguous attachment: counts the parses.
% expect: 60

sentence(s(S, V)) --> noun_phrase(Number, S), verb_phrase(Number, V).

noun_phrase(singular, name(W)) --> [W], { proper(W) }.
noun_phrase(Number, np(D, As, N, Ms)) -->
    determiner(Number, D), adjectives(As), noun(Number, N), modifiers(Number, Ms).

adjectives([A|As]) --> [A], { adjective(A) }, adjectives(As).
adjectives([]) --> [].

modifiers(_, []) --> [].
modifiers(Number, [P|Ms]) --> place(P), modifiers(Number, Ms).
modifiers(Number, [that(V)]) --> [that], verb_phrase(Number, V).

verb_phrase(Number, vp(V, Ps)) --> verb(Number, alone, V), places(Ps).
verb_phrase(Number, vp(V, O, Ps)) --> verb(Number, object, V), noun_phrase(_, O), places(Ps).

places([]) --> [].
places([P|Ps]) --> place(P), places(Ps).

place(pp(W, N)) --> [W], { preposition(W) }, noun_phrase(_, N).

determiner(_, the) --> [the].
determiner(singular, a) --> [a].
determiner(singular, every) --> [every].
determiner(plural, some) --> [some].

noun(singular, N) --> [N], { nouns(N, _) }.
noun(plural, N) --> [W], { nouns(N, W) }.

verb(singular, Kind, V) --> [W], { verbs(V, W, Kind) }.
verb(plural, Kind, V) --> [V], { verbs(V, _, Kind) }.

proper(ada). proper(bob).
adjective(old). adjective(small). adjective(green). adjective(quiet).
preposition(in). preposition(on). preposition(near). preposition(with).
nouns(cat, cats). nouns(dog, dogs). nouns(hill, hills). nouns(park, parks). nouns(bird, birds).
nouns(tree, trees). nouns(lake, lakes). nouns(child, children). nouns(hat, hats).
verbs(see, sees, object). verbs(chase, chases, object). verbs(like, likes, object).
verbs(sleep, sleeps, alone). verbs(sing, sings, alone).

text([the, old, cat, near, the, lake, sees, some, small, green, birds, that, sing, in, a, tree,
      on, the, hill, near, the, park, with, ada]).
text([every, child, that, likes, the, quiet, dogs, in, the, park, chases, a, cat, with, a, hat,
      near, bob, on, the, hills]).
text([some, dogs, in, the, park, near, the, trees, on, a, hill, sleeps]).

parse(Tree) :- text(Words), phrase(sentence(Tree), Words).

times(_).
times(N) :- N > 1, M is N - 1, times(M).

main :- times(3000), parse(_), fail.
main :- findall(x, parse(_), All), length(All, N), write(N), nl.
