//! `format/2` succeeds or throws an ISO error. A line of directives is followed by the arguments.

#![no_main]

const PROGRAM: &str = r#"
    check(Text) :-
        (   sub_atom(Text, Before, 1, After, '\n')
        ->  sub_atom(Text, 0, Before, _, Format),
            sub_atom(Text, _, After, 0, Rest),
            catch(term_to_atom(Arguments, Rest), error(_, _), Arguments = Rest)
        ;   Format = Text, Arguments = []
        ),
        (   sub_atom(Format, _, _, _, @)
        ->  ignore(catch(format(Format, Arguments), _, true))
        ;   catch(format(Format, Arguments), error(_, _), true)
        ).
    :- check('~p\n[a]').
"#;

libfuzzer_sys::fuzz_target!(|text: &str| fourport_fuzz::check(PROGRAM, text));
