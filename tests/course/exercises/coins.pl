:- module(coins, [fewest/3]).

fewest(Coins, Total, Best) :- between(0, Total, Count), length(Best, Count), pay(Best, Coins, Total), !.

pay([], _, 0).
pay([Coin|Rest], Coins, Total) :- append(_, [Coin|Later], Coins), Left is Total - Coin, Left >= 0, pay(Rest, [Coin|Later], Left).
