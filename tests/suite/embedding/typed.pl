allow(User, Action) :- \+ deny(User, Action), member_of(User, staff).

deny(User, _) :- banned(User).
deny(User, write) :- level(User, Level), Level < 3.
