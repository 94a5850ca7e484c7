//! In both dialects, any text reads or is an error, and what reads is written to read back.

#![no_main]

const PROGRAM: &str = r#"
    check(Text) :- forall(member(Iso, [false, true]), (set_prolog_flag(iso, Iso), reads(Text))).
    reads(Text) :-
        catch(term_to_atom(Term, Text), error(Error, _), true),
        (   var(Error) -> forall(style(Options), reads_back(Term, Options))
        ;   functor(Error, Kind, _),
            memberchk(Kind, [syntax_error, representation_error, resource_error])
        ).
    style([quoted(true)]).
    style([quoted(true), ignore_ops(true)]).
    style([quoted(true), spacing(next_argument)]).
    reads_back(Term, Options) :-
        with_output_to(atom(Written), write_term(Term, Options)),
        write(Written), nl,
        term_to_atom(Again, Written),
        Again =@= Term.
    :- check('f(X, "a")'), set_prolog_flag(iso, false).
"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    fourport_fuzz::check(PROGRAM, text);
    if let Err(error) = fourport_fuzz::engine(PROGRAM).prepare(text) {
        std::hint::black_box(error.to_string());
    }
});
