#!/usr/bin/env fourport
:- initialization(main, main).

main([]) :- throw(no_arguments).
main([First | Rest]) :- First \== fail, print([First | Rest]), nl.
