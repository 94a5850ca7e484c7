% Sets as lists in the standard order of terms, without duplicates.

%! list_to_ord_set(+List, -Set)
%  Set is the ordered set of the elements of List.
list_to_ord_set(List, Set) :- sort(List, Set).

%! is_ordset(?Term)
%  Term is a strictly ascending list.
is_ordset(Term) :- is_list(Term), sort(Term, Sorted), Sorted == Term.

%! ord_empty(?Set)
%  Set has no elements.
ord_empty([]).

%! ord_seteq(+Set1, +Set2)
%  The sets have the same elements.
ord_seteq(Set1, Set2) :- Set1 == Set2.

%! ord_memberchk(+Element, +Set)
%  Element is identical to an element of Set.
ord_memberchk(Element, [First|Rest]) :-
    ( First @< Element -> nonvar(Rest), ord_memberchk(Element, Rest) ; First == Element ).

%! ord_add_element(+Set, +Element, -Larger)
%! ord_insert(+Set, +Element, -Larger)
%  Larger is Set with Element.
ord_add_element(Set, Element, Larger) :- ord_union(Set, [Element], Larger).
ord_insert(Set, Element, Larger) :- ord_union(Set, [Element], Larger).

%! ord_del_element(+Set, +Element, -Smaller)
%  Smaller is Set without Element.
ord_del_element(Set, Element, Smaller) :- ord_subtract(Set, [Element], Smaller).

%! ord_selectchk(+Element, ?Set, ?Others)
%  Set is Others with Element, which is not in Others.
ord_selectchk(Element, Set, Others) :-
    (   is_list(Set) -> ord_memberchk(Element, Set), ord_del_element(Set, Element, Others)
    ;   \+ ord_memberchk(Element, Others), ord_add_element(Others, Element, Set)
    ).

%! ord_union(+Set1, +Set2, -Union)
%  Union has the elements that are in either set.
ord_union(Set1, Set2, Union) :- ordset_merge(Set1, Set2, keep, keep, keep, Union).

% Every operation on two sets is one merge. The three switches say what becomes of an element
% that is only in the first set, in both, or only in the second.
ordset_merge(As, Bs, First, Both, Second, Set) :-
    (   nonvar(As), As = [A|MoreAs], nonvar(Bs), Bs = [B|MoreBs]
    ->  compare(Order, A, B),
        (   Order == (<)
        ->  ( First == keep -> Set = [A|Rest] ; Set = Rest ),
            ordset_merge(MoreAs, Bs, First, Both, Second, Rest)
        ;   Order == (>)
        ->  ( Second == keep -> Set = [B|Rest] ; Set = Rest ),
            ordset_merge(As, MoreBs, First, Both, Second, Rest)
        ;   ( Both == keep -> Set = [A|Rest] ; Set = Rest ),
            ordset_merge(MoreAs, MoreBs, First, Both, Second, Rest)
        )
    ;   As == [] -> ( Second == keep -> Set = Bs ; Set = [] )
    ;   Bs == [] -> ( First == keep -> Set = As ; Set = [] )
    ;   must_be(list, As), must_be(list, Bs)
    ).

%! ord_union(+Sets, -Union)
%  Union has the elements that are in any of Sets.
ord_union(Sets, Union) :- append(Sets, Elements), sort(Elements, Union).

%! ord_union(+Set1, +Set2, -Union, -New)
%  Union has the elements of either set, and New those that only Set2 has.
ord_union(Set1, Set2, Union, New) :- ord_union(Set1, Set2, Union), ord_subtract(Set2, Set1, New).

%! ord_intersection(+Set1, +Set2, -Common)
%! ord_intersect(+Set1, +Set2, -Common)
%  Common has the elements that are in both sets.
ord_intersection(Set1, Set2, Common) :- ordset_merge(Set1, Set2, drop, keep, drop, Common).
ord_intersect(Set1, Set2, Common) :- ord_intersection(Set1, Set2, Common).

%! ord_intersection(+Sets, -Common)
%  Common has the elements that are in all of Sets.
ord_intersection([Set|Sets], Common) :- foldl(ord_intersection, Sets, Set, Common).

%! ord_intersection(+Set1, +Set2, -Common, -New)
%  Common has the elements of both sets, and New those that only Set2 has.
ord_intersection(Set1, Set2, Common, New) :-
    ord_intersection(Set1, Set2, Common),
    ord_subtract(Set2, Set1, New).

%! ord_subtract(+Set, +Unwanted, -Kept)
%  Kept has the elements of Set that are not in Unwanted.
ord_subtract(Set, Unwanted, Kept) :- ordset_merge(Set, Unwanted, keep, drop, drop, Kept).

%! ord_symdiff(+Set1, +Set2, -Difference)
%  Difference has the elements that are in exactly one of the sets.
ord_symdiff(Set1, Set2, Difference) :- ordset_merge(Set1, Set2, keep, drop, keep, Difference).

%! ord_subset(+Part, +Set)
%  Every element of Part is in Set.
ord_subset(Part, Set) :- ord_subtract(Part, Set, []).

%! ord_disjoint(+Set1, +Set2)
%  The sets have no element in common.
ord_disjoint(Set1, Set2) :- ord_intersection(Set1, Set2, []).

%! ord_intersect(+Set1, +Set2)
%  The sets have an element in common.
ord_intersect(Set1, Set2) :- \+ ord_disjoint(Set1, Set2).
