% Small things that packs are built on.

:- '$hide'(user:shade/1).
:- redefine_system_predicate(ignore(_)).

shade(dark).
shade(Shade) :- Shade = light.

file_search_path(drawer, '/desk').
file_search_path(here, '/no such place').
file_search_path(here, tests).

swap(Left-Right, Right-Left).

case(call_dcg("ab", `abc`, Rest), Rest, [`c`]).
case(call_dcg(_, [], _), yes, error(instantiation_error)).
case((member(H, [append(_, _, _), option(_, _), atom(_), phrase(_, _)]), predicate_property(H, imported_from(M))), M,
     [lists, swi_option, system, '$dcg']).
case((predicate_property(last(_, _), implementation_module(M)), M:last([a], X)), M-X, [lists-a]).
case(predicate_property(not_written_yet(_), implementation_module(M)), M, [user]).
case(predicate_property(not_written_yet(_), defined), yes, []).
case((copy_predicate_clauses(shade/1, tint/1), assertz(tint(none)), tint(X)), X, [dark, light, none]).
case(once(prolog_file_type(Ending, prolog)), Ending, [pl]).
case(expand_file_search_path(drawer(pen), Path), Path, ['/desk/pen']).
case((call_time(member(X, [a, b]), T), dict_keys(T, K)), X-K, [a-[cpu, inferences, wall], b-[cpu, inferences, wall]]).
case(call_time(fail, _, Result), Result, [false]).
case((member(S, ['OneTwo', oneTwo, one_two, 'One_Two', style(true, false, -)]), restyle_identifier(S, 'myOld car_ID', N)),
     N, ['MyOldCarID', myOldCarID, my_old_car_ID, 'My_Old_Car_ID', 'My-old-car-ID']).
case(restyle_identifier(one_two, '_a', _), yes, []).
case((stamp_date_time(1700000000.123, D, 0), arg(6, D, S)), S, [20.122999906]).
case((absolute_file_name(here(language), A), absolute_file_name('tests/language', A)), yes, [yes]).
case((absolute_file_name(here(language/packs), A, [file_type(prolog), access(read)]), file_base_name(A, B)), B, ['packs.pl']).
case(findall(x, absolute_file_name(here(a), _, [solutions(all)]), L), L, [[x, x]]).
case(absolute_file_name(nowhere(a), _, []), yes, error(existence_error(source_sink, nowhere(a)))).
case((setrand(rand(1, 2, 3)), random(X), setrand(rand(1, 2, 3)), random(X)), yes, [yes]).
case((G = phrase(swap, a-b, _), G), yes, error(type_error(list, a-b))).
case(current_arithmetic_function([]), yes, []).
case((current_prolog_flag(cpu_count, N), N >= 1), yes, [yes]).
case(predicate_property(transpose(_, _), implementation_module(M)), M, [user]).
