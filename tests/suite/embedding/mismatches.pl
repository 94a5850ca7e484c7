deny(User) :- text(User).

users(User) :- text(User).
