enrol(Name, Year, Old, New) :- \+ memberchk(_-Name, Old), ord_add_element(Old, Year-Name, New).

by_year(School, Groups) :- group_pairs_by_key(School, Groups).

longest_first(School, Names) :-
    pairs_values(School, All), map_list_to_pairs(string_length, All, Keyed),
    predsort([Order, A-X, B-Y]>>compare(Order, B-X, A-Y), Keyed, Sorted), pairs_values(Sorted, Names).
