price(Item, Price) :- Item costs Price.
