% Sequences that a finite automaton accepts. Each step of a run is a row of its table of arcs.

%! automaton(+Labels, +Nodes, +Arcs)
%  Labels, a list of variables, spell a path from a source(Node) to a sink(Node) of Nodes. Each of
%  the Arcs is arc(From, Label, To), with an integer Label.
automaton(Labels, Nodes, Arcs) :- automaton(Labels, _, Labels, Nodes, Arcs, [], [], _).

%! automaton(?Items, ?Template, +Labels, +Nodes, +Arcs, +Counters, +Initial, ?Final)
%  Like automaton/3, with Counters that go from Initial to Final. An arc(From, Label, To, Updates)
%  gives each its next value, as an expression in Counters and in Template, which stands for the
%  item at that step. Other arcs keep the values. Unbound Items are the Labels.
automaton(Items, Template, Labels, Nodes, Arcs, Counters, Initial, Final) :-
    fd_variables(Labels),
    maplist(must_be(list), [Nodes, Arcs, Counters, Initial]),
    ( var(Items) -> Items = Labels ; must_be(list, Items) ),
    maplist(fd_arc(Counters), Arcs, Full),
    fd_node_numbers(Nodes, Full, Numbers),
    foldl(fd_arc_row(Numbers), Full, Rows, 1, _),
    fd_node_among(source, Nodes, Numbers, First),
    fd_node_among(sink, Nodes, Numbers, Last),
    foldl(fd_transition, Labels, Steps, First, Last),
    (   Counters == []
    ->  maplist(fd_without_arc, Steps, Short),
        maplist(fd_without_arc, Rows, Table), tuples_in(Short, Table),
        Final = Initial
    ;   tuples_in(Steps, Rows),
        foldl(fd_count_step(Template-Counters, Full), Items, Steps, Initial, Final)
    ).

fd_arc(Counters, Arc, Full) :-
    must_be(nonvar, Arc),
    (   Arc = arc(From, Label, To) -> Full = arc(From, Label, To, Counters)
    ;   Arc = arc(_, _, _, Updates), is_list(Updates), same_length(Updates, Counters) -> Full = Arc
    ;   domain_error(automaton_arc, Arc)
    ).

fd_node_numbers(Nodes, Arcs, Numbers) :-
    findall(Node, ( member(End, Nodes), arg(1, End, Node)
                  ; member(arc(From, _, To, _), Arcs), member(Node, [From, To]) ), Found),
    must_be(ground, Found),
    sort(Found, Distinct),
    findall(Node-Number, nth0(Number, Distinct, Node), Pairs),
    list_to_assoc(Pairs, Numbers).

% A row, like a step, is the node before, the label, the node after, and the arc's position.
fd_arc_row(Numbers, arc(From, Label, To, _), [Before, Label, After, Position], Position, Next) :-
    must_be(integer, Label),
    get_assoc(From, Numbers, Before),
    get_assoc(To, Numbers, After),
    Next is Position + 1.

fd_transition(Label, [Before, Label, After, _], Before, After).

fd_without_arc([Before, Label, After, _], [Before, Label, After]).

fd_node_among(Kind, Nodes, Numbers, Variable) :-
    End =.. [Kind, Node],
    findall(Number, ( member(End, Nodes), get_assoc(Node, Numbers, Number) ), Found),
    foldl(fd_unite, Found, '..'(1, 0), Domain),
    in(Variable, Domain).

fd_count_step(Names, Arcs, Item, [_, _, _, Taken], Before, After) :-
    same_length(Before, After),
    foldl(fd_count_arc(Names, Item-Before, Taken, After), Arcs, 1, _).

fd_count_arc(Names, Values, Taken, After, arc(_, _, _, Updates), Position, Next) :-
    term_variables(Names, Local),
    term_variables(Local-Updates, All),
    append(Local, Shared, All),
    copy_term_nat(Shared-Names-Updates, Shared-Values-Expressions),
    maplist(fd_update_if('#='(Taken, Position)), After, Expressions),
    Next is Position + 1.

fd_update_if(Condition, Counter, Expression) :- '#==>'(Condition, '#='(Counter, Expression)).
