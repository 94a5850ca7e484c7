% Taking, skipping, filtering and ordering the answers of a goal as they come.

%! call_nth(:Goal, ?Nth)
%  Goal succeeds for the Nth time.
call_nth(Goal, Nth) :-
    (   var(Nth) -> counted_call(Goal, Nth)
    ;   must_be(integer, Nth),
        ( Nth >= 1 -> true ; domain_error(not_less_than_one, Nth) ),
        counted_call(Goal, Nth),
        !
    ).

counted_call(Goal, Count) :-
    new_counter(Counter),
    call(Goal),
    counter_next(Counter, Next),
    Count = Next.

% A counter survives backtracking.
new_counter(Counter) :- functor(Counter, counter, 1), nb_setarg(1, Counter, 0).

counter_next(Counter, Next) :-
    arg(1, Counter, Count),
    Next is Count + 1,
    nb_setarg(1, Counter, Next).

%! limit(+Count, :Goal)
%  The first Count answers of Goal.
limit(Count, Goal) :-
    (   Count == infinite -> call(Goal)
    ;   Count > 0,
        counted_call(Goal, Nth),
        ( Nth >= Count -> ! ; true )
    ).

%! offset(+Count, :Goal)
%  The answers of Goal after the first Count.
offset(Count, Goal) :-
    ( Count >= 0 -> true ; domain_error(not_less_than_zero, Count) ),
    counted_call(Goal, Nth),
    Nth > Count.

%! distinct(:Goal)
%! distinct(?Witness, :Goal)
%  The answers of Goal, without those that repeat an earlier answer or Witness.
distinct(Goal) :- term_variables(Goal, Witness), distinct(Witness, Goal).
distinct(Witness, Goal) :-
    functor(Root, root, 1),
    call(Goal),
    copy_term_nat(Witness, Plain),
    '$variant_hash'(Plain, Hash),
    distinct_add(Root, 1, Hash, Plain).

% The answers seen form a search tree that survives backtracking. It is ordered by hash, which
% keeps it shallow without rebalancing.
distinct_add(Parent, Side, Hash, Term) :-
    arg(Side, Parent, Node),
    (   var(Node) -> nb_setarg(Side, Parent, node(_, _, Hash, Term))
    ;   Node = node(_, _, Here, Seen),
        (   Hash < Here -> distinct_add(Node, 1, Hash, Term)
        ;   ( Hash > Here -> true ; Term \=@= Seen ),
            distinct_add(Node, 2, Hash, Term)
        )
    ).

%! order_by(+Orders, :Goal)
%  The answers of Goal, sorted by a list of asc(Key) and desc(Key).
order_by(Orders, Goal) :-
    must_be(list, Orders),
    ( Orders == [] -> domain_error(non_empty_list, Orders) ; true ),
    maplist(order_direction, Orders, Directions, Keys),
    term_variables(Goal, Variables),
    append(Keys, [Variables], Columns),
    Row =.. [row|Columns],
    findall(Row, Goal, Rows),
    order_rows(Directions, 1, Rows, Sorted),
    member(Row, Sorted).

order_direction(Order, Direction, Key) :-
    (   var(Order) -> instantiation_error(Order)
    ;   Order = asc(Key) -> Direction = (@=<)
    ;   Order = desc(Key) -> Direction = (@>=)
    ;   domain_error(order_specifier, Order)
    ).

% Stable sorts, the least significant column first.
order_rows([], _, Rows, Rows).
order_rows([Direction|Directions], Column, Rows, Sorted) :-
    Next is Column + 1,
    order_rows(Directions, Next, Rows, Partly),
    sort(Column, Direction, Partly, Sorted).

%! findnsols(+Count, ?Template, :Goal, -List)
%! findnsols(+Count, ?Template, :Goal, -List, ?Tail)
%  Like findall/3, but with at most Count answers at a time, and the next ones on backtracking.
findnsols(Count, Template, Goal, List) :- findnsols(Count, Template, Goal, List, []).
findnsols(Count, Template, Goal, List, Tail) :-
    must_be(nonneg, Count),
    (   Count =:= 0 -> List = Tail
    ;   copy_term(Template-Goal, Answer-Copy),
        new_counter(Counter),
        functor(Shelves, shelves, 60),
        batch_fill(Count, Answer, Copy, Counter, Shelves),
        arg(1, Counter, Filled),
        nb_setarg(1, Counter, 0),
        batch_list(Filled, Shelves, Tail, Batch),
        List = Batch
    ).

batch_fill(Count, Answer, Goal, Counter, Shelves) :-
    (   call_cleanup(Goal, Last = true),
        counter_next(Counter, Index),
        batch_place(Index, Shelves, Shelf, Slot),
        nb_setarg(Slot, Shelf, Answer),
        ( Last == true -> ! ; Index =:= Count )
    ;   true
    ).

% The answers wait on shelves of 1, 2, 4, ... slots, so that adding one copies no others.
batch_place(Index, Shelves, Shelf, Slot) :-
    Level is msb(Index) + 1,
    Size is 1 << (Level - 1),
    Slot is Index - Size + 1,
    arg(Level, Shelves, Found),
    (   var(Found) -> functor(Empty, shelf, Size), nb_setarg(Level, Shelves, Empty)
    ;   true
    ),
    arg(Level, Shelves, Shelf).

batch_list(Index, Shelves, Later, List) :-
    (   Index =:= 0 -> List = Later
    ;   batch_place(Index, Shelves, Shelf, Slot),
        arg(Slot, Shelf, Answer),
        Before is Index - 1,
        batch_list(Before, Shelves, [Answer|Later], List)
    ).

%! group_by(+By, +Template, :Goal, -Bag)
%  As bagof/3, with a Bag for each value of the variables of By, and of no others.
group_by(By, Template, Goal, Bag) :-
    term_variables(By, Keys),
    term_variables(Keys-Goal, All),
    append(Keys, Others, All),
    bagof(Template, Others^Goal, Bag).
