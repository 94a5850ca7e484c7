% Saves facts to a file, reads them back, and prints a report in columns, which it then searches.
% expect: 1296965-25-312874976
size(25000).

main :-
    size(Count),
    tmp_file(facts, File),
    setup_call_cleanup(open(File, write, Out), forall(between(1, Count, I), save(Out, I)), close(Out)),
    setup_call_cleanup(open(File, read, In), entries(In, Entries), close(In)),
    delete_file(File),
    with_output_to(string(Report), maplist(row, Entries)),
    split_string(Report, "\n", "", Lines),
    aggregate_all(count, ( member(Line, Lines), sub_string(Line, _, _, _, "7.50") ), Found),
    foldl(round_trip, Entries, 0, Sum),
    string_length(Report, Length),
    writeln(Length-Found-Sum).

save(Out, I) :-
    Cents is I * 7919 mod 100000, Day is I mod 28 + 1, Client is I mod 500,
    format(atom(Name), "Client ~d", [Client]),
    writeq(Out, entry(I, Name, date(2024, 5, Day), Cents, [paid, "by card"])), write(Out, '.\n').

entries(In, Entries) :-
    read_term(In, Term, []),
    ( Term == end_of_file -> Entries = [] ; Entries = [Term|More], entries(In, More) ).

row(entry(I, Name, date(Y, M, D), Cents, _)) :-
    Amount is Cents / 100,
    format("~t~d~6| ~w~t~20|~d-~|~`0t~d~2+-~|~`0t~d~2+~t~2f~14+ ~D~n", [I, Name, Y, M, D, Amount, Cents]).

round_trip(entry(I, _, Date, _, _), Sum0, Sum) :-
    term_to_atom(key(I, Date), Atom),
    term_to_atom(key(J, date(_, _, Day)), Atom),
    Sum is Sum0 + J + Day.
