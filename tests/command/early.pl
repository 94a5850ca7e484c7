:- initialization(main).

main(Arguments) :- print(Arguments), nl.
