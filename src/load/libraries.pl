% The libraries that can be asked for, and loading a file that needs one that is missing.

has_library(Name) :-
    ground(Name),
    (   memberchk(Name, [aggregate, ansi_term, apply, apply_macros, arithmetic, assoc, atom, backcomp,
                         broadcast, charsio, check, codesio, csv, ctypes, date, 'dcg/basics', dcg/basics,
                         'dcg/high_order', dcg/high_order, debug, dialect, dicts, dif, edinburgh, error,
                         filesex, format, gensym, hashtable, heaps, 'http/json', http/json, json,
                         lazy_lists, listing, lists, main, make, modules, nb_rbtrees, nb_set, occurs,
                         operators, option, ordsets, pairs, pio, plunit, portray_text, pprint,
                         predicate_options, prolog_code, prolog_stack, pure_input, quintus, random,
                         rbtrees, readutil, record, settings, solution_sequences, sort, statistics,
                         strings, system, tabling, terms, time, ugraphs, uri, utf8, varnumbers, when,
                         writef, yall])
    ->  true
    ;   % A build may leave these out.
        memberchk(Name, [base64, crypto, md5, pcre, sha])
    ->  predicate_property(system:re_flush, defined)
    ;   is_clpfd(Name)
    ).

% Whether an error only follows from a lack that has been reported. The first one is noted.
is_known_lack(source_sink, library(Name)) :-
    library_family(Name, Family),
    (   \+ '$note_lacking'(Family) -> true
    ;   forall(lacking_operators(Family, Priority, Kind, Names), op(Priority, Kind, Names)),
        ( Family == chr -> style_check([-singleton, -discontiguous]) ; true ),
        fail
    ).
is_known_lack(procedure, _) :- '$lacks_library'.

library_family(Name, Family) :-
    (   Name = clp/Inner -> library_family(Inner, Family)
    ;   Name = Outer/_ -> library_family(Outer, Family)
    ;   atom(Name), atomic_list_concat([Outer, Inner|_], /, Name) -> library_family(Outer/Inner, Family)
    ;   Family = Name
    ).

% With these the rest of a file that needs the library still reads.
lacking_operators(bounds, 760, yfx, [#<==>]).
lacking_operators(bounds, 750, xfy, [#==>, #<==]).
lacking_operators(bounds, 740, yfx, [#\/, #\, #/\]).
lacking_operators(bounds, 710, fy, [#\]).
lacking_operators(bounds, 700, xfx, [#=, #\=, #<, #>, #=<, #>=, in, ins]).
lacking_operators(bounds, 450, xfx, [..]).
lacking_operators(clpb, 300, fy, [~]).
lacking_operators(clpb, 500, yfx, [#]).
lacking_operators(chr, 1200, xfx, [@]).
lacking_operators(chr, 1180, xfx, [==>, <=>]).
lacking_operators(chr, 1150, fx, [chr_constraint, chr_type, ?]).
lacking_operators(chr, 1130, xfx, [--->]).
lacking_operators(chr, 1100, xfx, [\]).
lacking_operators(persistency, 1150, fx, [persistent]).
