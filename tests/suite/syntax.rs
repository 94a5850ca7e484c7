//! The built-ins that read and write terms, run through the binary.

use std::io::Write;
use std::process::{Command, Stdio};

/// Runs each line's goal with `input`, and expects the output after `==>`. An error's formal part
/// counts as output.
fn check(options: &[&str], input: &str, cases: &str) {
    for (goal, expected) in cases.trim().lines().map(|line| line.split_once(" ==> ").unwrap()) {
        let caught = format!("catch(({goal}), error(Formal, _), writeq(Formal))");
        let mut command = Command::new(env!("CARGO_BIN_EXE_fourport"));
        command.args(options).args(["-g", &caught]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // A goal that reads nothing may be over before its input is written.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end(), expected, "{goal}");
        assert!(output.status.success(), "{goal}");
    }
}

#[test]
fn reading_from_a_pipe() {
    let cases = r#"
        read(X), get_char(C), write_canonical(X-C) ==> -(f(A,_,A,"s"),' ')
        read(_), read(_) ==> syntax_error(operator_expected)
        read(_), catch(read(_), _, true), read(X), read(Y), print(X-Y) ==> last-end_of_file
        read(_), read_term(X, [syntax_errors(dec10)]), print(X) ==> last
        read(_), \+ read_term(_, [syntax_errors(quiet)]), write(failed) ==> failed
        read_term(_, [variable_names(L)]), write_canonical(L) ==> [=('X',_),=('Y',_)]
        read_term(_, [singletons([Name=_]), variables([_, _])]), write(Name) ==> Y
        read_term(f(_, _, _, S), [double_quotes(chars)]), print(S) ==> [s]
        read_term(_, [term_position(P)]), stream_position_data(line_count, P, N), print(N) ==> 2
        char_conversion(f, g), char_conversion(s, t), set_prolog_flag(char_conversion, on), read(X), write_canonical(X) ==> g(A,_,A,"s")"#;
    check(&[], "% first.\nf(X, Y,\n  X, \"s\"). a b.\nlast.", cases);
}

#[test]
fn writing_operators_and_grammars() {
    let cases = r#"
        term_to_atom(T, 'p(X, Y, X)'), write_canonical(T) ==> p(A,_,A)
        term_string(['A'|"b"], S), writeq(S) ==> "['A'|\"b\"]"
        atom_to_term('X + Y', T, Names), write_term(T, [variable_names(Names)]) ==> X+Y
        write_term((a, 'B'), [priority(999), spacing(next_argument), fullstop(true)]) ==> (a, B).
        portray_clause(user_output, f(X, Y, Y, _), [variable_names(['A'=X])]) ==> f(A, B, B, _).
        assertz((portray(secret(_)) :- write(hidden))), print(f([secret(1)], 'A')) ==> f([hidden],'A')
        op(700, xfx, [likes, user:is_a]), writeq(likes(a, is_a(b, c))) ==> a likes (b is_a c)
        op(0, xfx, =), writeq(=(a, b)) ==> =(a,b)
        findall(P-T, current_op(P, T, -), L), msort(L, Sorted), print(Sorted) ==> [200-fy,500-yfx]
        op(1201, xfx, a) ==> domain_error(operator_priority,1201)
        findall(L, phrase(([a], ([b] | "c"), \+ {fail}, !), L), Ls), print(Ls) ==> [[a,b]]
        G = [b], phrase(([a], G, call(=)), L, [c]), print(L) ==> [a,b,c]
        dcg_translate_rule((a, [p] --> [q]), C), assertz(C), phrase(a, [q, r], R), print(R) ==> [p,r]
        phrase(([a], 1), _) ==> type_error(callable,1)
        G = (a, G), phrase(G, _) ==> resource_error(memory)
        X = X - 1, write_term(X, [max_depth(1000000000000)]) ==> @(S_1,[S_1=S_1-1])
        numlist(1, 60, L), foldl([_, T, T-T]>>true, L, a, Huge), write(Huge) ==> resource_error(memory)"#;
    check(&[], "", cases);
}

#[test]
fn strict_errors() {
    let cases = "
        write_term(a, [unknown(true)]) ==> domain_error(write_option,unknown(true))
        write_term(a, [quoted(_)]) ==> instantiation_error
        write_term(a, [quoted(on)]) ==> domain_error(write_option,quoted(on))
        current_prolog_flag(version_data, _) ==> domain_error(prolog_flag,version_data)
        writeq([m², '½']) ==> [m²,'½']
        write_term(a, [variable_names([1=b])]) ==> domain_error(write_option,variable_names([1=b]))
        op(200, xf, *) ==> permission_error(create,operator,*)
        char_conversion(97, b) ==> representation_error(character)
        char_conversion(a, b), findall(X-Y, current_char_conversion(X, Y), L), write(L) ==> [a-b]";
    check(&["--iso"], "", cases);
}
