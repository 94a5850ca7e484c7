% Tables that are changed in place: ht(Count, Buckets), whose changes backtracking undoes, and
% nb_set(Count, Buckets), whose changes stay. Each argument of Buckets is a list of Key-Value.

bucket_of(Buckets, Key, Index, Bucket) :-
    '$variant_hash'(Key, Hash),
    functor(Buckets, _, Size),
    Index is Hash mod Size + 1,
    arg(Index, Buckets, Bucket).

empty_buckets(Size, Buckets) :-
    length(Lists, Size), maplist(=([]), Lists), Buckets =.. [buckets|Lists].

bucket_pairs(Buckets, Pairs) :- Buckets =.. [_|Lists], append(Lists, Pairs).

% Fails while there are buckets enough for so many keys.
more_buckets(Count, Buckets, More) :-
    functor(Buckets, _, Size),
    Count > Size,
    Larger is 4 * Size,
    empty_buckets(Larger, More),
    bucket_pairs(Buckets, Pairs),
    maplist(add_to_bucket(More), Pairs).

add_to_bucket(Buckets, Pair) :-
    Pair = Key-_, bucket_of(Buckets, Key, Index, Bucket), setarg(Index, Buckets, [Pair|Bucket]).

table_parts(Kind, Table, Count, Buckets) :-
    (   var(Table) -> instantiation_error(Table)
    ;   functor(Table, Kind, 2), arg(1, Table, Count), arg(2, Table, Buckets), compound(Buckets) -> true
    ;   type_error(Kind, Table)
    ).

%! ht_new(-Table)
%  Table is a new hash table. It is changed in place, and backtracking undoes the changes.
ht_new(Table) :- empty_buckets(4, Buckets), Table = ht(0, Buckets).

%! ht_is_hashtable(@Term)
%  Term is a hash table.
ht_is_hashtable(Term) :- nonvar(Term), Term = ht(Count, Buckets), integer(Count), compound(Buckets).

%! ht_size(+Table, -Count)
%  Table has Count keys.
ht_size(Table, Count) :- table_parts(ht, Table, Found, _), Count = Found.

%! ht_get(+Table, +Key, -Value)
%  Table maps Key to Value.
ht_get(Table, Key, Value) :-
    table_parts(ht, Table, _, Buckets), bucket_of(Buckets, Key, _, Bucket), bucket_value(Bucket, Key, Value).

bucket_value([K-V|Pairs], Key, Value) :- ( K == Key -> Value = V ; bucket_value(Pairs, Key, Value) ).

bucket_without([Pair|Pairs], Key, Value, Others) :-
    Pair = K-V,
    ( K == Key -> Value = V, Others = Pairs ; Others = [Pair|Rest], bucket_without(Pairs, Key, Value, Rest) ).

%! ht_put(+Table, +Key, ?Value)
%! ht_put(+Table, +Key, ?Value, +IfNew, -Old)
%  Maps Key to Value. Old is the value that it had, or IfNew if it had none.
ht_put(Table, Key, Value) :- ht_put(Table, Key, Value, _, _).
ht_put(Table, Key, Value, IfNew, Old) :-
    ( ht_update(Table, Key, Found, Value) -> Old = Found ; Old = IfNew, ht_add(Table, Key, Value) ).

%! ht_put_new(+Table, +Key, ?Value)
%  As ht_put/3, but fails if Table has Key.
ht_put_new(Table, Key, Value) :- \+ ht_get(Table, Key, _), ht_add(Table, Key, Value).

ht_add(Table, Key, Value) :-
    ( var(Key) -> instantiation_error(Key) ; true ),
    Table = ht(Count, Buckets),
    add_to_bucket(Buckets, Key-Value),
    Next is Count + 1,
    setarg(1, Table, Next),
    ( more_buckets(Next, Buckets, More) -> setarg(2, Table, More) ; true ).

%! ht_update(+Table, +Key, ?Old, ?New)
%  Changes the value of Key from Old to New; fails if Table does not have Key.
ht_update(Table, Key, Old, New) :-
    table_parts(ht, Table, _, Buckets),
    bucket_of(Buckets, Key, Index, Bucket),
    bucket_without(Bucket, Key, Old, Others),
    setarg(Index, Buckets, [Key-New|Others]).

%! ht_del(+Table, +Key, -Value)
%  Removes Key, whose value was Value; fails if Table does not have it.
ht_del(Table, Key, Value) :-
    table_parts(ht, Table, Count, Buckets),
    bucket_of(Buckets, Key, Index, Bucket),
    bucket_without(Bucket, Key, Value, Others),
    setarg(Index, Buckets, Others),
    Fewer is Count - 1,
    setarg(1, Table, Fewer).

%! ht_gen(+Table, ?Key, ?Value)
%  Table maps Key to Value; enumerates in no set order.
ht_gen(Table, Key, Value) :-
    table_parts(ht, Table, _, Buckets), bucket_pairs(Buckets, Pairs), member(Key-Value, Pairs).

%! ht_pairs(?Table, ?Pairs)
%  Pairs has the Key-Value pairs of Table in ascending order of keys. An unbound Table is made of them.
ht_pairs(Table, Pairs) :-
    (   var(Table) -> must_be(list(pair), Pairs), ht_new(Table), maplist(ht_put_pair(Table), Pairs)
    ;   table_parts(ht, Table, _, Buckets), bucket_pairs(Buckets, Found), keysort(Found, Pairs)
    ).

ht_put_pair(Table, Key-Value) :- ht_put(Table, Key, Value).

%! ht_keys(+Table, -Keys)
%  Keys has the keys of Table in ascending order.
ht_keys(Table, Keys) :- must_be(nonvar, Table), ht_pairs(Table, Pairs), pairs_keys(Pairs, Keys).

%! empty_nb_set(?Set)
%  Set is a new set, whose changes backtracking does not undo, or one that is still empty.
empty_nb_set(Set) :- ( var(Set) -> empty_buckets(4, Buckets), Set = nb_set(0, Buckets) ; Set = nb_set(0, _) ).

%! add_nb_set(+Term, +Set)
%! add_nb_set(+Term, +Set, ?IsNew)
%  Adds a copy of Term to Set, unless a variant of it is there. IsNew is `true` or `false`; given
%  as `false`, it only tests.
add_nb_set(Term, Set) :- add_nb_set(Term, Set, _).
add_nb_set(Term, Set, IsNew) :-
    table_parts(nb_set, Set, Count, Buckets),
    bucket_of(Buckets, Term, Index, Bucket),
    (   member(Known-_, Bucket), Known =@= Term
    ->  IsNew = false
    ;   IsNew = true,
        % The bucket is linked and not copied, since all that is in it is a copy already.
        nb_setarg(Index, Buckets, [Term-[]]),
        arg(Index, Buckets, Longer),
        nb_linkarg(2, Longer, Bucket),
        Next is Count + 1,
        nb_setarg(1, Set, Next),
        ( more_buckets(Next, Buckets, More) -> nb_setarg(2, Set, More) ; true )
    ).

%! size_nb_set(+Set, -Count)
%  Set has Count elements.
size_nb_set(Set, Count) :- table_parts(nb_set, Set, Found, _), Count = Found.

%! nb_set_to_list(+Set, -Elements)
%! gen_nb_set(+Set, -Element)
%  The elements of Set in ascending order: as a list, or on backtracking.
nb_set_to_list(Set, Elements) :-
    table_parts(nb_set, Set, _, Buckets), bucket_pairs(Buckets, Pairs), pairs_keys(Pairs, Keys), sort(Keys, Elements).
gen_nb_set(Set, Element) :- nb_set_to_list(Set, Elements), member(Element, Elements).
