lodger(Pet, Name) :-
    length(Row, 3),
    maplist([Person]>>(Person = _-_), Row),
    nextto(ada-_, _-cat, Row), last(Row, bo-_), member(cy-dog, Row), dif(Fish, cat), member(ada-Fish, Row), Fish = fish,
    member(Name-Pet, Row).
