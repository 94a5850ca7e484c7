% Sets of integers as values. A set is fdset(Domain), with the domain as fd_dom/2 would give it.

%! in_set(?Variable, +Set)
%  Variable is in Set.
in_set(Variable, Set) :- fd_range(Set, Domain), in(Variable, Domain).

%! fd_set(?Variable, -Set)
%  The set of the values that Variable may still take.
fd_set(Variable, fdset(Domain)) :- fd_dom(Variable, Domain).

%! is_fdset(@Term)
%! empty_fdset(?Set)
%  Term is a set of integers; Set is the empty one.
is_fdset(Term) :- subsumes_term(fdset(_), Term), ground(Term).
empty_fdset(fdset('..'(1, 0))).

%! range_to_fdset(+Domain, -Set)
%! fdset_to_range(+Set, -Domain)
%  Set has the members of Domain, which is written as for in/2.
range_to_fdset(Domain, fdset(Normal)) :- '$fd_normal'(Domain, Normal).
fdset_to_range(Set, Domain) :- ( fdset_singleton(Set, Only) -> Domain = Only ; fd_range(Set, Domain) ).

%! list_to_fdset(+Integers, -Set)
%! fdset_to_list(+Set, -Integers)
%  Set has the Integers. A finite set gives them in rising order, and an infinite one fails.
list_to_fdset(Integers, Set) :-
    must_be(list(integer), Integers), foldl(fd_unite, Integers, '..'(1, 0), Domain), range_to_fdset(Domain, Set).
fdset_to_list(Set, Integers) :- \+ fdset_size(Set, sup), findall(Member, fdset_member(Member, Set), Integers).

%! fdset_member(?Integer, +Set)
%  Integer is in Set. Its members come in rising order.
fdset_member(Integer, Set) :-
    fd_intervals(Set, Intervals),
    (   var(Integer)
    ->  member(Low-High, Intervals),
        ( ( Low == inf ; High == sup ) -> instantiation_error(Integer) ; between(Low, High, Integer) )
    ;   fdset_singleton(Only, Integer), fdset_subset(Only, Set)
    ).

%! fdset_interval(?Set, ?Low, ?High)
%! fdset_singleton(?Set, ?Integer)
%  Set has just the integers from Low to High, and is not empty; or just the one Integer.
fdset_interval(Set, Low, High) :- empty_fdset(Empty), fdset_parts(Set, Low, High, Empty).
fdset_singleton(Set, Integer) :- fdset_interval(Set, Integer, Integer).

%! empty_interval(+Low, +High)
%  No integer lies from Low to High.
empty_interval(Low, High) :- ( ( Low == sup ; High == inf ) -> true ; integer(Low), integer(High), Low > High ).

%! fdset_parts(?Set, ?Low, ?High, ?Rest)
%  Set is the interval from Low to High, then a gap, and then the set Rest.
fdset_parts(Set, Low, High, Rest) :-
    (   var(Set)
    ->  \+ empty_interval(Low, High), fd_range(Rest, Later), range_to_fdset('..'(Low, High) \/ Later, Set)
    ;   true
    ),
    fd_intervals(Set, [Low-High|_]),
    fdset_subtract(Set, fdset('..'(Low, High)), Rest).

%! fdset_min(+Set, -Least)
%! fdset_max(+Set, -Greatest)
%! fdset_size(+Set, -Size)
%  The bounds of a set that is not empty, and the size of any. Each may be `inf` or `sup`.
fdset_min(Set, Least) :- fd_intervals(Set, [Least-_|_]).
fdset_max(Set, Greatest) :- fd_intervals(Set, Intervals), last(Intervals, _-Greatest).
fdset_size(Set, Size) :- fd_intervals(Set, Intervals), foldl(fd_add_size, Intervals, 0, Size).

fd_add_size(Low-High, Before, Size) :-
    ( maplist(integer, [Low, High, Before]) -> Size is Before + High - Low + 1 ; Size = sup ).

%! fdset_union(+Sets, -Union)
%! fdset_union(+Left, +Right, -Union)
%! fdset_intersection(+Left, +Right, -Common)
%! fdset_subtract(+Left, +Right, -Difference)
%! fdset_complement(+Set, -Others)
%  The operations on sets.
fdset_union(Sets, Union) :-
    maplist(fd_range, Sets, Domains), foldl(fd_unite, Domains, '..'(1, 0), Domain), range_to_fdset(Domain, Union).
fdset_union(Left, Right, Union) :- fdset_union([Left, Right], Union).
fdset_intersection(Left, Right, Common) :- fdset_complement(Right, Others), fdset_subtract(Left, Others, Common).
fdset_subtract(Left, Right, Difference) :-
    fdset_complement(Left, Others), fdset_union(Others, Right, Excluded), fdset_complement(Excluded, Difference).
fdset_complement(Set, Others) :- fd_range(Set, Domain), range_to_fdset(\ Domain, Others).

%! fdset_add_element(+Set, +Integer, -Larger)
%! fdset_del_element(+Set, +Integer, -Smaller)
%  The set with Integer, or without it.
fdset_add_element(Set, Integer, Larger) :- fdset_singleton(Only, Integer), fdset_union(Set, Only, Larger).
fdset_del_element(Set, Integer, Smaller) :- fdset_singleton(Only, Integer), fdset_subtract(Set, Only, Smaller).

%! fdset_eq(+Left, +Right)
%! fdset_subset(+Part, +Whole)
%! fdset_disjoint(+Left, +Right)
%! fdset_intersect(+Left, +Right)
%  The sets are equal; Part lies in Whole; they have no member in common; they have one.
fdset_eq(Left, Right) :- fd_range(Left, Domain), fd_range(Right, Domain).
fdset_subset(Part, Whole) :- fdset_subtract(Part, Whole, Rest), empty_fdset(Rest).
fdset_disjoint(Left, Right) :- fdset_intersection(Left, Right, Common), empty_fdset(Common).
fdset_intersect(Left, Right) :- \+ fdset_disjoint(Left, Right).

fd_range(Set, Domain) :- must_be(nonvar, Set), ( Set = fdset(Found) -> Domain = Found ; type_error(fdset, Set) ).

% Intervals are the Low-High of a set, in rising order.
fd_intervals(Set, Intervals) :-
    fd_range(Set, Written), '$fd_normal'(Written, Domain), fd_intervals(Domain, Intervals, []).

fd_intervals(Domain, Intervals, Later) :-
    (   Domain = Before \/ Last -> fd_intervals(Last, Rest, Later), fd_intervals(Before, Intervals, Rest)
    ;   Domain = '..'(1, 0) -> Intervals = Later
    ;   Domain = '..'(Low, High) -> Intervals = [Low-High|Later]
    ;   Intervals = [Domain-Domain|Later]
    ).
