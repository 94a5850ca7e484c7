% Documents

%! get_field(?Key, +Document, ?Value)
%  Value is the field Key of a dict, or of a list of Key-Value pairs such as a Rust map, a JSON object
%  or a struct in `Document`. A list of keys is a path, in which an integer counts into a list from 0.
get_field(Key, Document, Value) :-
    (   is_list(Key), Key \== []
    ->  foldl(field_step, Key, Document, Found)
    ;   field_step(Key, Document, Found)
    ),
    (   Value == none, string(Found), atom_string(none, Found)
    ->  Reason = 'the field is the text "none", which the atom does not match; write it in double quotes',
        throw(error(type_error(string, none), context(get_field/3, Reason)))
    ;   Value = Found
    ).

field_step(Key, Document, Value) :-
    (   string(Key)
    ->  % A strict engine makes none of these three atoms from a text.
        once(( ( member(Name, [true, false, none]) ; true ), atom_string(Name, Key) )),
        field_step(Name, Document, Value)
    ;   var(Document) -> throw(error(instantiation_error, context(get_field/3, _)))
    ;   is_dict(Document) -> get_dict(Key, Document, Value)
    ;   ( Document = @(_) ; Document == null ) -> fail
    ;   \+ is_list(Document)
    ->  Reason = 'a Rust struct keeps its names only if it is passed as Document(value)',
        throw(error(type_error(document, Document), context(get_field/3, Reason)))
    ;   Document = [First|_], \+ subsumes_term(_-_, First)
    ->  ( var(Key) ; integer(Key), Key >= 0 ), nth0(Key, Document, Value)
    ;   % Rust's texts `true`, `false` and `none` are strings, also where they are keys.
        atom(Key), memberchk(Key, [true, false, none])
    ->  once(( member(Name-Value, Document), ( string(Name) -> atom_string(Key, Name) ; Name == Key ) ))
    ;   ground(Key) -> memberchk(Key-Value, Document)
    ;   member(Key-Value, Document)
    ).
