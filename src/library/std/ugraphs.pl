% Directed graphs, as ordered lists of Vertex-Neighbours, where Neighbours is an ordered set.

%! vertices_edges_to_ugraph(+Vertices, +Edges, -Graph)
%  Graph has the Edges, each From-To, with their ends and the further Vertices.
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    pairs_keys_values(Edges, Starts, Ends),
    append([Vertices, Starts, Ends], All),
    sort(All, Set),
    sort(Edges, Sorted),
    group_pairs_by_key(Sorted, Groups),
    foldl(ugraph_row, Set, Graph, Groups, []).

ugraph_row(Vertex, Vertex-Neighbours, Groups, Rest) :-
    (   Groups = [Start-Ends|Later], Start == Vertex -> Neighbours = Ends, Rest = Later
    ;   Neighbours = [], Rest = Groups
    ).

%! vertices(+Graph, -Vertices)
%! edges(+Graph, -Edges)
%  The ordered set of Graph's vertices, or of its edges as From-To.
vertices(Graph, Vertices) :- pairs_keys(Graph, Vertices).
edges(Graph, Edges) :- foldl(ugraph_row_edges, Graph, Edges, []).

ugraph_row_edges(From-Ends, Edges, Rest) :- foldl(ugraph_edge(From), Ends, Edges, Rest).

ugraph_edge(From, To, [From-To|Rest], Rest).

%! neighbours(+Vertex, +Graph, -Neighbours)
%! neighbors(+Vertex, +Graph, -Neighbours)
%  An edge leads from Vertex to each of Neighbours.
neighbours(Vertex, Graph, Neighbours) :-
    member(Start-Ends, Graph), Start == Vertex, !, Neighbours = Ends.
neighbors(Vertex, Graph, Neighbours) :- neighbours(Vertex, Graph, Neighbours).

%! add_vertices(+Graph, +Vertices, -New)
%! add_edges(+Graph, +Edges, -New)
%! ugraph_union(+Graph, +Other, -New)
%  New is Graph with more vertices, more edges, or all that the graph Other has.
add_vertices(Graph, Vertices, New) :- ugraph_extended(Graph, Vertices, [], New).
add_edges(Graph, Edges, New) :- ugraph_extended(Graph, [], Edges, New).
ugraph_union(Graph, Other, New) :-
    vertices(Other, Vertices), edges(Other, Edges), ugraph_extended(Graph, Vertices, Edges, New).

ugraph_extended(Graph, MoreVertices, MoreEdges, New) :-
    vertices(Graph, Vertices), append(MoreVertices, Vertices, AllVertices),
    edges(Graph, Edges), append(MoreEdges, Edges, AllEdges),
    vertices_edges_to_ugraph(AllVertices, AllEdges, New).

%! del_vertices(+Graph, +Vertices, -New)
%! del_edges(+Graph, +Edges, -New)
%  New is Graph without the Vertices and their edges, or without the Edges.
del_vertices(Graph, Vertices, New) :-
    sort(Vertices, Gone),
    convlist(ugraph_row_without(Gone), Graph, New).
del_edges(Graph, Edges, New) :-
    sort(Edges, Gone), edges(Graph, All), ord_subtract(All, Gone, Kept),
    vertices(Graph, Vertices), vertices_edges_to_ugraph(Vertices, Kept, New).

ugraph_row_without(Gone, Vertex-Ends, Vertex-Kept) :-
    \+ ord_memberchk(Vertex, Gone), ord_subtract(Ends, Gone, Kept).

%! transpose_ugraph(+Graph, -Reversed)
%  Reversed is Graph with each edge turned round.
transpose_ugraph(Graph, Reversed) :-
    vertices(Graph, Vertices), edges(Graph, Edges), transpose_pairs(Edges, Turned),
    vertices_edges_to_ugraph(Vertices, Turned, Reversed).

%! reachable(+Vertex, +Graph, -Vertices)
%  Vertices is the ordered set of Vertex and all that a path leads to from it.
reachable(Vertex, Graph, Vertices) :-
    list_to_assoc(Graph, Rows), ugraph_reach(Rows, [Vertex], Vertices).

ugraph_reach(Rows, Starts, Vertices) :-
    empty_assoc(None), ugraph_visit(Starts, Rows, None, Seen), assoc_to_keys(Seen, Vertices).

ugraph_visit([], _, Seen, Seen).
ugraph_visit([Vertex|Waiting], Rows, Seen, All) :-
    (   get_assoc(Vertex, Seen, _) -> ugraph_visit(Waiting, Rows, Seen, All)
    ;   get_assoc(Vertex, Rows, Ends), append(Ends, Waiting, Next),
        put_assoc(Vertex, Seen, true, More),
        ugraph_visit(Next, Rows, More, All)
    ).

%! transitive_closure(+Graph, -Closure)
%  Closure has an edge wherever Graph has a path.
transitive_closure(Graph, Closure) :-
    list_to_assoc(Graph, Rows), pairs_keys_values(Graph, Vertices, Neighbours),
    maplist(ugraph_reach(Rows), Neighbours, Reached),
    pairs_keys_values(Closure, Vertices, Reached).

%! top_sort(+Graph, -Sorted)
%  Sorted has the vertices in an order in which every edge leads forward. Fails on a cycle.
top_sort(Graph, Sorted) :-
    transpose_ugraph(Graph, Reversed),
    pairs_keys_values(Reversed, Vertices, Sources),
    maplist(length, Sources, Counts),
    pairs_keys_values(Pairs, Vertices, Counts),
    list_to_assoc(Pairs, Waiting),
    list_to_assoc(Graph, Rows),
    include(ugraph_is_ready(Waiting), Vertices, Ready),
    ugraph_order(Ready, Rows, Waiting, Order),
    same_length(Order, Graph),
    Sorted = Order.

ugraph_is_ready(Waiting, Vertex) :- get_assoc(Vertex, Waiting, 0).

% Waiting counts, for each vertex, the edges to it from vertices that are not placed yet.
ugraph_order([], _, _, []).
ugraph_order([Vertex|Ready], Rows, Waiting, [Vertex|Order]) :-
    get_assoc(Vertex, Rows, Ends),
    foldl(ugraph_release, Ends, Ready-Waiting, Next-Still),
    ugraph_order(Next, Rows, Still, Order).

ugraph_release(Vertex, Ready-Waiting, Next-Still) :-
    get_assoc(Vertex, Waiting, Count, Still, Fewer),
    Fewer is Count - 1,
    ( Fewer =:= 0 -> Next = [Vertex|Ready] ; Next = Ready ).
