% A grammar for a little English. It checks that subject and verb agree in number, builds a parse
% tree, and runs backwards to make sentences.
%
%   ?- parse("The cat sleeps", Tree).
%   Tree = s(np(the, cat), vp(sleeps)) .
%
%   ?- parse("the cats sleeps", Tree).
%   false.
%
% Who has the telescope? There is a tree for each reading:
%
%   ?- aggregate_all(count, parse("the child sees a dog with a telescope", _), Readings).
%   Readings = 2.
%
%   ?- length(Words, 3), phrase(sentence(_), Words).
%   Words = [the, cat, sleeps] ;
%   Words = [the, cats, sleep] .

parse(Text, Tree) :-
    string_lower(Text, Lower),
    split_string(Lower, " ", " .", Parts),
    exclude(==(""), Parts, Strings),
    maplist(atom_string, Words, Strings),
    phrase(sentence(Tree), Words).

sentence(s(Subject, Predicate)) --> noun_phrase(Number, Subject), verb_phrase(Number, Predicate).

noun_phrase(Number, Tree) -->
    determiner(Number, Determiner),
    noun(Number, Noun),
    modified(np(Determiner, Noun), Tree).

verb_phrase(Number, Tree) --> verb(intransitive, Number, Verb), modified(vp(Verb), Tree).
verb_phrase(Number, Tree) -->
    verb(transitive, Number, Verb),
    noun_phrase(_, Object),
    modified(vp(Verb, Object), Tree).

% A phrase may be followed by any number of modifiers. Passing the tree so far along avoids a
% left-recursive rule, on which Prolog would loop.
modified(Tree, Tree) --> [].
modified(Head, Tree) -->
    [Preposition],
    { preposition(Preposition) },
    noun_phrase(_, Object),
    modified(modified(Head, pp(Preposition, Object)), Tree).

determiner(_, the) --> [the].
determiner(singular, a) --> [a].
determiner(plural, some) --> [some].

noun(Number, Word) --> [Word], { noun_forms(One, Many), inflected(Number, One, Many, Word) }.

verb(Kind, Number, Word) -->
    [Word],
    { verb_forms(Kind, One, Many), inflected(Number, One, Many, Word) }.

inflected(singular, Word, _, Word).
inflected(plural, _, Word, Word).

noun_forms(cat, cats).
noun_forms(child, children).
noun_forms(dog, dogs).
noun_forms(garden, gardens).
noun_forms(telescope, telescopes).

verb_forms(intransitive, sleeps, sleep).
verb_forms(transitive, chases, chase).
verb_forms(transitive, sees, see).

preposition(in).
preposition(with).
