% Writing a term on as many lines as it needs. A part that fits before the right margin is written
% on one line, and any other has a line for each of its own parts.

%! print_term(@Term, +Options)
%  Writes Term indented. The options are output(Stream), left_margin(Column), right_margin(Column),
%  tab_width(Columns), indent_arguments(auto, true, false or Columns), operators(Bool),
%  write_options(List), fullstop(Bool) and nl(Bool).
print_term(Term, Options) :-
    must_be(list, Options),
    ( option(output(Stream), Options) -> true ; current_output(Stream) ),
    ( option(left_margin(Left), Options) -> true ; line_position(Stream, Left) ),
    option(write_options(Given), Options, []),
    merge_options(Given, [quoted(true), numbervars(true), portray(true)], Writing),
    option(right_margin(Right), Options, 72),
    option(tab_width(Tab), Options, 8),
    option(indent_arguments(Indenting), Options, auto),
    option(operators(UsesOperators), Options, true),
    must_be(list(nonneg), [Left, Right, Tab]),
    Layout = layout(Stream, Right, Tab, Indenting, UsesOperators, Writing),
    copy_term_nat(Term, Copy),
    pretty_whole(Copy, Left, Layout),
    ( option(fullstop(true), Options) -> write(Stream, '.') ; true ),
    ( option(nl(true), Options) -> nl(Stream) ; true ).

pretty_whole(Term, Left, Layout) :-
    (   acyclic_term(Term)
    ->  numbervars(Term, 0, _, [singletons(true)]), pretty(Term, 1200, Left, Layout)
    ;   term_factorized(Term, Skeleton, Substitutions),
        foldl(name_substitution, Substitutions, 1, _),
        numbervars(Skeleton-Substitutions, 0, _, [singletons(true)]),
        pretty(Skeleton, 1200, Left, Layout),
        pretty_text(', % where', Layout),
        Inner is Left + 4,
        pretty_line(Inner, Layout),
        pretty_lines(Substitutions, ',', 999, Inner, Layout)
    ).

name_substitution('$VAR'(Name)=_, Number, Next) :- atom_concat('_S', Number, Name), Next is Number + 1.

pretty(Term, Priority, Column, Layout) :-
    (   ( \+ compound(Term) ; Term = '$VAR'(_) ; arg(4, Layout, false) )
    ->  pretty_flat(Term, Priority, Layout)
    ;   pretty_fits(Term, Priority, Column, Layout)
    ->  (   Term = (Head :- Body), Priority =:= 1200
        ->  pretty_flat(Head, 1199, Layout), pretty_text(' :- ', Layout), pretty_flat(Body, 1199, Layout)
        ;   pretty_flat(Term, Priority, Layout)
        )
    ;   Term = [_|_]
    ->  pretty_list(Term, Column, Layout)
    ;   is_dict(Term)
    ->  pretty_dict(Term, Column, Layout)
    ;   arg(5, Layout, true), pretty_operator(Term, Own, Form)
    ->  (   Own =< Priority -> pretty_operation(Form, Column, Layout)
        ;   pretty_bracketed(Term, Form, Column, Layout)
        )
    ;   pretty_compound(Term, Column, Layout)
    ).

% Counting subterms first keeps a large term from being written once for each of its levels.
pretty_fits(Term, Priority, Column, layout(_, Right, _, _, _, Writing)) :-
    Room is Right - Column - 1,
    ( memberchk(max_depth(_), Writing) -> true ; has_few_parts([Term], Room) ),
    write_length(Term, _, [max_length(Room), priority(Priority)|Writing]).

has_few_parts([], _).
has_few_parts([Term|Terms], Room) :-
    Room > 0,
    (   compound(Term), Term \= '$VAR'(_)
    ->  compound_name_arguments(Term, _, Parts), append(Parts, Terms, Later),
        ( Term = [_|_] -> Left is Room - 0.5 ; Left is Room - 1 )
    ;   Later = Terms, Left is Room - 0.5
    ),
    has_few_parts(Later, Left).

pretty_flat(Term, Priority, layout(Stream, _, _, _, _, Writing)) :-
    write_term(Stream, Term, [priority(Priority)|Writing]).

pretty_text(Text, Layout) :- arg(1, Layout, Stream), write(Stream, Text).

pretty_line(Column, layout(Stream, _, Tab, _, _, _)) :-
    ( Tab > 0 -> divmod(Column, Tab, Tabs, Spaces) ; Tabs = 0, Spaces = Column ),
    format(Stream, '~n~*c~*c', [Tabs, 0'\t, Spaces, 0'\s]).

pretty_lines([Term|Terms], Separator, Priority, Column, Layout) :-
    pretty(Term, Priority, Column, Layout),
    (   Terms = [_|_]
    ->  pretty_text(Separator, Layout), pretty_line(Column, Layout),
        pretty_lines(Terms, Separator, Priority, Column, Layout)
    ;   true
    ).

pretty_list(List, Column, Layout) :-
    Inner is Column + 2,
    pretty_text('[ ', Layout),
    pretty_lines(List, ',', 999, Inner, Layout),
    '$skip_list'(List, _, Tail),
    (   Tail == [] -> true
    ;   pretty_line(Column, Layout), pretty_text('| ', Layout), pretty(Tail, 999, Inner, Layout)
    ),
    pretty_line(Column, Layout),
    pretty_text(']', Layout).

pretty_dict(Dict, Column, Layout) :-
    dict_pairs(Dict, Tag, Pairs),
    arg(6, Layout, Writing),
    write_length(Tag, Length, Writing),
    Brace is Column + Length,
    pretty_flat(Tag, 0, Layout),
    pretty_text('{ ', Layout),
    foldl(pretty_entry(Brace, Layout), Pairs, first, _),
    pretty_line(Brace, Layout),
    pretty_text('}', Layout).

pretty_entry(Brace, Layout, Key-Value, Place, later) :-
    Inner is Brace + 2,
    ( Place == first -> true ; pretty_text(',', Layout), pretty_line(Inner, Layout) ),
    format(string(Text), '~q:', [Key]),
    pretty_text(Text, Layout),
    string_length(Text, Length),
    Column is Inner + Length,
    pretty(Value, 599, Column, Layout).

pretty_compound(Term, Column, Layout) :-
    Layout = layout(_, _, _, Indenting, _, Writing),
    compound_name_arguments(Term, Name, Arguments),
    write_length(Name, Length, Writing),
    pretty_flat(Name, 1200, Layout),
    pretty_text('(', Layout),
    (   integer(Indenting), Indenting =< Length -> Inner is Column + Indenting, pretty_line(Inner, Layout)
    ;   Inner is Column + Length + 1
    ),
    ( Arguments == [] -> true ; pretty_lines(Arguments, ',', 999, Inner, Layout) ),
    pretty_text(')', Layout).

% Each operand of the form comes with the highest priority that it may have.
pretty_operator(Term, Priority, Form) :-
    compound_name_arguments(Term, Name, Operands),
    current_op(Priority, Kind, Name),
    Less is Priority - 1,
    memberchk(Kind-Operands-Form,
              [ xfx-[Left, Right]-infix(Left-Less, Name, Right-Less),
                xfy-[Left, Right]-infix(Left-Less, Name, Right-Priority),
                yfx-[Left, Right]-infix(Left-Priority, Name, Right-Less),
                fx-[Right]-prefix(Name, Right-Less),
                fy-[Right]-prefix(Name, Right-Priority) ]),
    \+ ( Form = prefix(_, Operand-_), \+ compound(Operand) ).

pretty_operation(infix(Left-LeftPriority, Name, Right-RightPriority), Column, Layout) :-
    pretty_operand(Left, LeftPriority, Column, Layout),
    pretty_infix(Name, Mark),
    pretty_text(Mark, Layout),
    ( Mark == Name -> true ; pretty_text(' ', Layout) ),
    pretty_operand(Right, RightPriority, Column, Layout).
pretty_operation(prefix(Name, Operand-Priority), Column, Layout) :-
    format(atom(Plain), '~q', [Name]),
    with_output_to(string(Text), write_term(Operand, [quoted(true), max_depth(3), priority(Priority)])),
    string_code(1, Text, First),
    (   code_type(First, csym), \+ code_type(First, digit), sub_atom(Plain, _, 1, 0, Last), \+ char_type(Last, csym)
    ->  Mark = Plain
    ;   atom_concat(Plain, ' ', Mark)
    ),
    pretty_text(Mark, Layout),
    atom_length(Mark, Length),
    Inner is Column + Length,
    pretty_operand(Operand, Priority, Inner, Layout).

pretty_operand(Term, Priority, Column, Layout) :-
    (   atom(Term), current_op(_, _, Term)
    ->  pretty_text('(', Layout), pretty_flat(Term, 1200, Layout), pretty_text(')', Layout)
    ;   pretty(Term, Priority, Column, Layout)
    ).

pretty_infix(Name, Mark) :- ( memberchk(Name, [',', ;]) -> Mark = Name ; format(atom(Mark), ' ~q', [Name]) ).

% A run of one operator gets a line for each operand.
pretty_bracketed(Term, Form, Column, Layout) :-
    Inner is Column + 2,
    pretty_text('( ', Layout),
    (   Form = infix(_-LeftPriority, Name, _-RightPriority)
    ->  operand_run(Term, Name, LeftPriority-RightPriority, Operands, []),
        pretty_infix(Name, Mark),
        Priority is min(LeftPriority, RightPriority),
        pretty_lines(Operands, Mark, Priority, Inner, Layout)
    ;   pretty_operation(Form, Inner, Layout)
    ),
    pretty_line(Column, Layout),
    pretty_text(')', Layout).

operand_run(Term, Name, LeftPriority-RightPriority) -->
    (   { compound(Term), compound_name_arguments(Term, Name, [Left, Right]) }
    ->  ( { LeftPriority > RightPriority } -> operand_run(Left, Name, LeftPriority-RightPriority) ; [Left] ),
        ( { LeftPriority < RightPriority } -> operand_run(Right, Name, LeftPriority-RightPriority) ; [Right] )
    ;   [Term]
    ).
