% Importing library(clpfd). This file alone is part of the library from the start.

is_clpfd(Name) :- memberchk(Name, [clpfd, clpz, clp/clpfd, 'clp/clpfd']).

% A list of imports brings only the operators that it names.
library_imported(Name, _, Options) :-
    (   is_clpfd(Name)
    ->  '$extend_library',
        option(imports(Imports), Options, all),
        forall(( clpfd_operator(Name, Priority, Kind, Operator),
                 is_imported(op(Priority, Kind, Operator), Imports) ),
               op(Priority, Kind, Operator))
    ;   true
    ).

is_imported(Operator, Imports) :-
    (   Imports == all -> true
    ;   Imports = except(Excluded) -> \+ memberchk(Operator, Excluded)
    ;   \+ \+ memberchk(Operator, Imports)
    ).

clpfd_operator(_, 760, yfx, '#<==>').
clpfd_operator(_, 750, xfy, '#==>').
clpfd_operator(_, 750, yfx, '#<==').
clpfd_operator(_, 740, yfx, '#\\/').
clpfd_operator(_, 730, yfx, '#\\').
clpfd_operator(_, 720, yfx, '#/\\').
clpfd_operator(_, 710, fy, '#\\').
clpfd_operator(_, 700, xfx, Name) :- member(Name, ['#=', '#\\=', '#<', '#>', '#=<', '#>=', in, ins, in_set]).
clpfd_operator(_, 450, xfx, '..').
clpfd_operator(clpz, 150, fx, '#').
