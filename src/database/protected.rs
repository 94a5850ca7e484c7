//! The control constructs and ISO built-ins, which no program may redefine.
//!
//! That is what lets the compiler inline them. Everything else in the library gives way to a
//! program's own definition.

/// Names by arity. `call/N` is protected for every N.
const PROTECTED: [&str; 6] = [
    "! true fail false repeat halt nl flush_output at_end_of_stream",
    "\\+ once throw halt var nonvar atom number atomic compound callable integer float ground \
     acyclic_term current_predicate asserta assertz retract retractall abolish current_input \
     current_output set_input set_output close flush_output at_end_of_stream get_char peek_char \
     put_char nl get_code peek_code put_code get_byte peek_byte put_byte read write writeq \
     write_canonical",
    ", ; -> *-> : :- = \\= == \\== @< @> @=< @>= =.. is =:= =\\= < > =< >= unify_with_occurs_check \
     subsumes_term sort keysort copy_term term_variables clause close stream_property \
     set_stream_position get_char peek_char put_char get_code peek_code put_code get_byte \
     peek_byte put_byte read_term read write_term write writeq write_canonical char_conversion \
     current_char_conversion atom_length atom_chars atom_codes char_code number_chars \
     number_codes set_prolog_flag current_prolog_flag",
    "catch compare functor arg findall bagof setof open read_term write_term op current_op \
     atom_concat",
    "open",
    "sub_atom",
];

pub fn is_protected(name: &str, arity: usize) -> bool {
    name == "call" && arity > 0
        || PROTECTED.get(arity).is_some_and(|names| names.split(' ').any(|known| known == name))
}
