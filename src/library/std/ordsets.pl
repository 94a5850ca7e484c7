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
ord_memberchk(Element, Set) :- '$ord_memberchk'(Element, Set).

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
ord_union(Set1, Set2, Union) :- '$ord_merge'(Set1, Set2, 0b111, Union).

%! ord_union(+Sets, -Union)
%  Union has the elements that are in any of Sets.
ord_union(Sets, Union) :- append(Sets, Elements), sort(Elements, Union).

%! ord_union(+Set1, +Set2, -Union, -New)
%  Union has the elements of either set, and New those that only Set2 has.
ord_union(Set1, Set2, Union, New) :- ord_union(Set1, Set2, Union), ord_subtract(Set2, Set1, New).

%! ord_intersection(+Set1, +Set2, -Common)
%! ord_intersect(+Set1, +Set2, -Common)
%  Common has the elements that are in both sets.
ord_intersection(Set1, Set2, Common) :- '$ord_merge'(Set1, Set2, 0b010, Common).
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
ord_subtract(Set, Unwanted, Kept) :- '$ord_merge'(Set, Unwanted, 0b100, Kept).

%! ord_symdiff(+Set1, +Set2, -Difference)
%  Difference has the elements that are in exactly one of the sets.
ord_symdiff(Set1, Set2, Difference) :- '$ord_merge'(Set1, Set2, 0b101, Difference).

%! ord_subset(+Part, +Set)
%  Every element of Part is in Set.
ord_subset(Part, Set) :- ord_subtract(Part, Set, []).

%! ord_disjoint(+Set1, +Set2)
%  The sets have no element in common.
ord_disjoint(Set1, Set2) :- ord_intersection(Set1, Set2, []).

%! ord_intersect(+Set1, +Set2)
%  The sets have an element in common.
ord_intersect(Set1, Set2) :- \+ ord_disjoint(Set1, Set2).
