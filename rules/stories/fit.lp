% Fits attachment weights to the choices in a story, as the least change that explains them.
%
% Reads   free(Cell, Weight), fixed(Cell, Weight)   the hearer's weights, and whether they may change
%         lead(Pair, Cell, Delta)                   how far a chosen option beat a rejected one in a cell
% Shows   step(Cell, Amount)                        the amounts of a cell add up to its change

% A weight moves up or down by a sum of powers of two, and stays within 0 and 100.
{ step(Cell, Sign * 2 ** Bit) : Bit = 0..6, Sign = (1; -1) } :- free(Cell, _), lead(_, Cell, _).
rises(Cell) :- step(Cell, Amount), Amount > 0.
:- rises(Cell), step(Cell, Amount), Amount < 0.
:- free(Cell, Weight), not -Weight <= #sum { Amount : step(Cell, Amount) } <= 100 - Weight.

% Every chosen option must come out ahead.
weight(Cell, Weight) :- free(Cell, Weight).
weight(Cell, Weight) :- fixed(Cell, Weight).
:- lead(Pair, _, _),
   #sum { Delta * Weight, Cell : lead(Pair, Cell, Delta), weight(Cell, Weight);
          Delta * Amount, Cell, Amount : lead(Pair, Cell, Delta), step(Cell, Amount) } < 1.

% Level 1: the least change in all.
:~ step(Cell, Amount). [|Amount|@1, Cell, Amount]

#show step/2.
