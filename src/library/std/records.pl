% Counters and records kept under a key. Of a compound key only the name and arity count.

%! flag(+Key, -Old, +New)
%  Old is the value under Key, at first 0, and New, an atom or an expression, replaces it.
flag(Key, Old, New) :- get_flag(Key, Old), set_flag(Key, New).

:- dynamic(flag_stored/2).

record_key(Key, General) :-
    (   var(Key) -> instantiation_error(Key)
    ;   compound(Key)
    ->  compound_name_arity(Key, Name, Arity),
        compound_name_arity(General, Name, Arity)
    ;   ( atom(Key) ; integer(Key) ) -> General = Key
    ;   type_error(key, Key)
    ).

%! get_flag(+Key, -Value)
%  Value is what flag/3 holds under Key.
get_flag(Key, Value) :-
    record_key(Key, General),
    ( flag_stored(General, Stored) -> Value = Stored ; Value = 0 ).

%! set_flag(+Key, +Value)
%  Makes flag/3 hold Value under Key.
set_flag(Key, Value) :-
    record_key(Key, General),
    ( atom(Value) -> Stored = Value ; Stored is Value ),
    retractall(flag_stored(General, _)),
    assertz(flag_stored(General, Stored)).

%! gensym(+Base, -Atom)
%  Atom is Base followed by the next number: 1, 2 and so on.
gensym(Base, Atom) :-
    must_be(atomic, Base),
    ( retract(gensym_count(Base, Count)) -> Next is Count + 1 ; Next = 1 ),
    assertz(gensym_count(Base, Next)),
    atom_concat(Base, Next, Atom).

:- dynamic(gensym_count/2).

%! reset_gensym
%! reset_gensym(+Base)
%  Makes gensym/2 count from 1 again.
reset_gensym :- retractall(gensym_count(_, _)).
reset_gensym(Base) :- retractall(gensym_count(Base, _)).

%! recorda(+Key, ?Term)
%! recorda(+Key, ?Term, -Reference)
%  Records Term before the others under Key.
recorda(Key, Term) :- recorda(Key, Term, _).
recorda(Key, Term, Reference) :- record_new(Key, Term, Reference, Fact), asserta(Fact).

:- dynamic(record_stored/3).

record_new(Key, Term, Reference, record_stored(General, Number, Term)) :-
    record_key(Key, General),
    must_be(var, Reference),
    flag('$record', Number, Number + 1),
    Reference = '$record'(Number).

%! recordz(+Key, ?Term)
%! recordz(+Key, ?Term, -Reference)
%  Records Term after the others under Key.
recordz(Key, Term) :- recordz(Key, Term, _).
recordz(Key, Term, Reference) :- record_new(Key, Term, Reference, Fact), assertz(Fact).

%! recorded(?Key, ?Term)
%! recorded(?Key, ?Term, ?Reference)
%  Term is recorded under Key.
recorded(Key, Term) :- recorded(Key, Term, _).
recorded(Key, Term, '$record'(Number)) :- record_stored(Key, Number, Term).

%! erase(+Reference)
%  Removes the record or the clause that Reference names.
erase(Reference) :-
    (   \+ ground(Reference) -> instantiation_error(Reference)
    ;   Reference = '$clause'(_, _, _) -> '$erase'(Reference)
    ;   Reference \= '$record'(_) -> type_error(db_reference, Reference)
    ;   Reference = '$record'(Number), retract(record_stored(_, Number, _)) -> true
    ;   existence_error(db_reference, Reference)
    ).
