% Flags and options are honoured or refused.

portray(secret(_)) :- write(hidden).

with_flag(Flag, Value, Goal) :-
    current_prolog_flag(Flag, Old),
    setup_call_cleanup(set_prolog_flag(Flag, Value), once(Goal), set_prolog_flag(Flag, Old)).
quotient(X, Y, Z) :- Z is X / Y.
product(X, Y, Z) :- Z is X * Y.

case(write_term(f(secret(1), 'A b', '$VAR'(1), [a|secret(2)]), [portray(true)]), _, output('f(hidden,A b,B,[a|hidden])')).
case(write_term(secret(1), [portray(false)]), _, output('secret(1)')).
case(format("~W", [[secret(1), 'A'], [portrayed(true), quoted(true)]]), _, output('[hidden,\'A\']')).
case(term_string(f(secret(1), 'A'), S, [portray(true)]), S, ["f(hidden,'A')"]).
case((X = f(secret(1), X), with_output_to(atom(A), print(X)), sub_atom(A, _, _, _, 'f(hidden,')), yes, [yes]).
case((X = [secret(1), a|X], with_output_to(atom(A), print(X)), sub_atom(A, _, _, _, '[hidden,a|')), yes, [yes]).
case(forall(member(T, [a, b, 1, +, -, (a, b), f(x), 'A b', 'C', [1], -1]),
            write_term(T, [partial(true), quoted(true), priority(999)])), _,
     output('a b 1+ - (a,b)f(x)\'A b\' \'C\'[1]-1')).
case((write(a), write_term(b, [partial(true)]), write_term(c, [])), _, output('a bc')).
case((X = f(X), catch(write_term(X, [cycles(false)]), error(domain_error(D, _), _), true)), D, [cyclic_term]).
case((X = f(X, a), term_string(X, S, [cycles(true)]), term_string(Y, S, [cycles(true)]), X == Y), yes, [yes]).
case(term_string(T, "@(A, [A = b])", [cycles(false)]), T, [@(A, [A = b])]).
case(term_string(T, "`ab`", [back_quotes(string)]), T, ["ab"]).
case((current_output(S), portray_clause(S, (a :- b), [indent(2)])), _, output('  a :-\n      b.\n')).

case(with_flag(float_zero_div, infinity, (quotient(1, 0.0, X), quotient(-1, 0, Y), Z is 0.0 ** -1)),
     [X, Y, Z], [[1.0Inf, -1.0Inf, 1.0Inf]]).
case(with_flag(float_zero_div, infinity, quotient(0, 0.0, _)), _, error(evaluation_error(undefined))).
case(with_flag(float_overflow, infinity, (product(1.0e308, 10, X), Y is float(10 ** 400), Z is log(0))),
     [X, Y, Z], [[1.0Inf, 1.0Inf, -1.0Inf]]).
case(with_flag(float_overflow, infinity, X is 10 ** 400 / (3 * 10 ** 399)), X, [3.3333333333333335]).
case(with_flag(float_undefined, nan, (quotient(0, 0.0, X), Y is sqrt(-1), X =\= X, Y =\= Y)), yes, [yes]).
case(quotient(1, 0.0, _), _, error(evaluation_error(zero_divisor))).
case((tmp_file(flag, F),
      with_flag(encoding, iso_latin_1, (open(F, write, S), put_code(S, 233), close(S))),
      read_file_to_codes(F, Bytes, [type(binary)]), delete_file(F)), Bytes, [[233]]).
case((set_prolog_flag(print_write_options, [max_depth(2)]),
      call_cleanup(print('A'(secret(b))),
                   set_prolog_flag(print_write_options, [portray(true), numbervars(true), quoted(true)]))), _,
     output('A(secret(...))')).
case(forall(member(F-V, [prefer_rationals-false, var_prefix-off, optimise-true, gc-true, generate_debug_info-false]),
            set_prolog_flag(F, V)), yes, [yes]).

case((create_prolog_flag(kept, 1, []), create_prolog_flag(kept, 2, [keep(true)]), current_prolog_flag(kept, V)), V, [1]).
case((create_prolog_flag(typed, 1, [type(integer)]), set_prolog_flag(typed, x)), _, error(type_error(integer, x))).
case((create_prolog_flag(frozen, 1, [access(read_only)]), set_prolog_flag(frozen, 2)), _,
     error(permission_error(modify, flag, frozen))).
case(with_flag(float_undefined, error, (create_prolog_flag(float_undefined, nan, []), X is 0 / 0.0, X =\= X)), yes, [yes]).

case((absolute_file_name('Cargo', P, [extensions([toml, none, lock]), access(read), solutions(all)]),
      file_base_name(P, B)), B, ['Cargo.toml', 'Cargo.lock']).
case((absolute_file_name('Cargo.t*', P, [expand(true)]), file_base_name(P, B)), B, ['Cargo.toml']).

% SWI-Prolog honours these.
case(set_prolog_flag(prefer_rationals, true), _, error(domain_error(flag_value, prefer_rationals+true))).
case(set_prolog_flag(float_rounding, to_zero), _, error(domain_error(flag_value, float_rounding+to_zero))).
case(create_prolog_flag(var_prefix, true, []), _, error(domain_error(flag_value, var_prefix+true))).
case(set_prolog_flag(answer_write_options, [quoted(false)]), _, error(domain_error(write_option, quoted(false)))).

% A truth value may be written `on` or `off`.
case(write_term('a b', [quoted(on)]), _, output('\'a b\'')).
case(write_term('a b'+c, [quoted(off), ignore_ops(on)]), _, output('+(a b,c)')).
case(write_term('a\nb', [character_escapes(off)]), _, output('a\nb')).
case(write_term('a\nb', [character_escapes(on), quoted(true)]), _, output('\'a\\nb\'')).
case(term_string(T, "@(X, [X = a])", [cycles(on), var_prefix(off)]), T, [a]).
case((open('Cargo.toml', read, S, [bom(off), reposition(on), alias(on)]),
      stream_property(S, alias(A)), close(S, [force(on)])), A, [on]).
case((T = f(_), numbervars(T, 0, _, [singletons(on)])), T, [f('$VAR'('_'))]).
case((create_prolog_flag(kept, 1, []), create_prolog_flag(kept, 2, [keep(on)]),
      current_prolog_flag(kept, V)), V, [1]).
case((set_prolog_flag(iso, off), current_prolog_flag(iso, V)), V, [false]).

case(current_prolog_flag(version_data, V), V, [swi(9, 0, 4, [])]).
case(set_prolog_flag(version_data, 1), _, error(permission_error(modify, flag, version_data))).
