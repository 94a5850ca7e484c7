% library(record) and library(settings).

:- use_module(library(record)).
:- use_module(library(settings)).

:- record point(x:integer=0, y:integer, label=none), empty.

:- setting(tries, integer, 50 * 2, 'How many').
:- setting(name, atom, env('FOURPORT_NOT_SET', a) + b, 'A name').
:- setting(other:list, list(atom), [a], 'A list').

case((default_point(P), \+ is_point(P), point_x(P, X)), P-X, [point(0, _, none)-0]).
case(make_point([label(a), y(1), y(2)], P), P, [point(0, 2, a)]).
case((make_point([q(1), x(2)], P, Rest), \+ make_point([q(1)], _)), P-Rest, [point(2, _, none)-[q(1)]]).
case(make_point([x(a)], _), yes, error(type_error(integer, a))).
case(make_point(_, _), yes, error(instantiation_error)).
case((member(P, [point(1, 2, 3), point(a, 2, 3), point(_, 2, 3), _, foo]), is_point(P)), P, [point(1, 2, 3)]).
case(point_data(Name, point(1, 2, 3), Value), Name-Value, [x-1, y-2, label-3]).
case((set_y_of_point(4, point(1, 2, 3), P), set_point_field(x(5), P, Q)),
     P-Q, [point(1, 4, 3)-point(5, 4, 3)]).
case((default_point(P), ( set_x_of_point(1, P), nb_set_y_of_point(2, P), fail ; true )),
     P, [point(0, 2, none)]).
case((default_point(P), set_x_of_point(a, P)), yes, error(type_error(integer, a))).
case((default_empty(E), make_empty([], E)), E, [empty]).
case((current_record(point, Declaration), once(current_record_predicate(point, point_x/N))),
     Declaration-N, [point(x:integer=0, y:integer, label=none)-2]).

case((setting(tries, N), setting(other:list, L)), N-L, [100-[a]]).
case(current_setting(Name), Name, [tries, name]).
case(setting(nope, _), yes, error(existence_error(setting, user:nope))).
case(set_setting(tries, a), yes, error(type_error(integer, a))).
case((setting_property(user:tries, type(T)), setting_property(user:tries, comment(C))),
     T-C, [integer-'How many']).
case((listen(settings(Event), print(Event)), set_setting(tries, 5), set_setting(tries, 5), unlisten(user)),
     yes, output('changed(user:tries,100,5)')).
case((tmp_file(settings, F), save_settings(F), restore_setting(tries), setting(tries, A), load_settings(F), delete_file(F), setting(tries, B)),
     A-B, [100-5]).
case((set_setting_default(other:list, [b]), setting(other:list, L)), L, [[b]]).
case((convert_setting_text(integer, '1+2', N), convert_setting_text(list(atom), '[a]', L)), N-L, [3-[a]]).
