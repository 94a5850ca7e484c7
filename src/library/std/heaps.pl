% Priority queues as pairing heaps. A heap is heap(Tree, Size), and a tree is `nil` or
% t(Key, Priority, Subtrees), with no priority in Subtrees before Priority in the standard order.

%! empty_heap(?Heap)
%  Heap has no entries.
empty_heap(heap(nil, 0)).

%! singleton_heap(?Heap, ?Priority, ?Key)
%  Heap has just one entry.
singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).

%! heap_size(+Heap, -Size)
%  Heap has Size entries.
heap_size(heap(_, Size), Size).

%! add_to_heap(+Old, +Priority, ?Key, -New)
%  New is Old with an entry for Key at Priority.
add_to_heap(Old, Priority, Key, New) :-
    merge_heaps(Old, heap(t(Key, Priority, []), 1), New).

%! merge_heaps(+Heap1, +Heap2, -Heap)
%  Heap has the entries of both heaps.
merge_heaps(heap(Tree1, Size1), heap(Tree2, Size2), heap(Tree, Size)) :-
    Size is Size1 + Size2,
    heap_link(Tree1, Tree2, Tree).

heap_link(Tree1, Tree2, Tree) :-
    (   Tree1 == nil -> Tree = Tree2
    ;   Tree2 == nil -> Tree = Tree1
    ;   Tree1 = t(Key1, Priority1, Below1), Tree2 = t(Key2, Priority2, Below2),
        (   Priority1 @< Priority2 -> Tree = t(Key1, Priority1, [Tree2|Below1])
        ;   Tree = t(Key2, Priority2, [Tree1|Below2])
        )
    ).

%! min_of_heap(+Heap, -Priority, -Key)
%  Key is the entry of Heap with the smallest Priority.
min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).

%! min_of_heap(+Heap, -Priority1, -Key1, -Priority2, -Key2)
%  The two entries of Heap with the smallest priorities.
min_of_heap(Heap, Priority1, Key1, Priority2, Key2) :-
    get_from_heap(Heap, Priority1, Key1, Rest),
    min_of_heap(Rest, Priority2, Key2).

%! get_from_heap(+Old, -Priority, -Key, -New)
%  New is Old without Key, its entry with the smallest Priority.
get_from_heap(heap(t(Key, Priority, Below), Size), Priority, Key, heap(Tree, Smaller)) :-
    Smaller is Size - 1,
    heap_link_pairs(Below, Tree).

% Links neighbours, and then the results from the right.
heap_link_pairs([], nil).
heap_link_pairs([First|Trees], Tree) :-
    (   Trees = [Second|Rest]
    ->  heap_link(First, Second, Pair), heap_link_pairs(Rest, Others), heap_link(Pair, Others, Tree)
    ;   Tree = First
    ).

%! delete_from_heap(+Old, -Priority, +Key, -New)
%  New is Old without the first entry that matches Key.
delete_from_heap(Old, Priority, Key, New) :-
    get_from_heap(Old, FirstPriority, FirstKey, Rest),
    (   FirstPriority-FirstKey = Priority-Key -> New = Rest
    ;   delete_from_heap(Rest, Priority, Key, Without),
        add_to_heap(Without, FirstPriority, FirstKey, New)
    ).

%! list_to_heap(+Pairs, -Heap)
%  Heap has an entry for each pair Priority-Key.
list_to_heap(Pairs, Heap) :- expect_list(Pairs), foldl(heap_add_pair, Pairs, heap(nil, 0), Heap).

heap_add_pair(Priority-Key, Old, New) :- add_to_heap(Old, Priority, Key, New).

%! heap_to_list(+Heap, -Pairs)
%  Pairs has the entries of Heap as Priority-Key, smallest priority first.
heap_to_list(Heap, Pairs) :-
    (   get_from_heap(Heap, Priority, Key, Rest)
    ->  Pairs = [Priority-Key|More], heap_to_list(Rest, More)
    ;   Pairs = []
    ).
