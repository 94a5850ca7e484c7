% Documents

%! get_field(?Key, +Document, ?Value)
%  Value is the field Key of a list of Key-Value pairs, such as a Rust map, a JSON object or a
%  struct in `Document`. A list of keys is a path, in which an integer counts into a list from 0.
get_field(Key, Document, Value) :-
    (   is_list(Key), Key \== []
    ->  foldl(field_step, Key, Document, Found)
    ;   field_step(Key, Document, Found)
    ),
    % A document keeps a few texts as strings, to tell them from booleans and the empty list.
    (   string(Found), Found \== Value, atom_string(Text, Found), memberchk(Text, [true, false, [], none])
    ->  Value = Text
    ;   Value = Found
    ).

field_step(Key, Document, Value) :-
    (   string(Key) -> atom_string(Name, Key), field_step(Name, Document, Value)
    ;   var(Document) -> throw(error(instantiation_error, context(get_field/3, _)))
    ;   Document = @(_) -> fail
    ;   \+ is_list(Document)
    ->  Reason = 'a Rust struct keeps its names only if it is passed as Document(value)',
        throw(error(type_error(document, Document), context(get_field/3, Reason)))
    ;   Document = [First|_], \+ subsumes_term(_-_, First)
    ->  ( var(Key) ; integer(Key), Key >= 0 ), nth0(Key, Document, Value)
    ;   ground(Key) -> memberchk(Key-Value, Document)
    ;   member(Key-Value, Document)
    ).
