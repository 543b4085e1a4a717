% Who works which shift. This is plain clingo, which also runs by itself on a file of facts.
%
% Reads   shift(Shift), person(Person), away(Person, Shift), dislikes(Person, Shift, Amount),
%         promised(Person, Shift)   what people have already been told
%         too_long                  the period is more than may be planned

:- too_long.

% Each shift has one person, who is not away.
{ works(Person, Shift) : person(Person) } = 1 :- shift(Shift).
:- works(Person, Shift), away(Person, Shift).

% Nobody works two shifts in a row.
:- works(Person, Shift), works(Person, Shift + 1).

% Nobody works more than one shift above an even share among those who can work at all.
available(Person) :- person(Person), shift(Shift), not away(Person, Shift).
most((Shifts + People - 1) / People + 1) :-
    Shifts = #count { Shift : shift(Shift) }, People = #count { Person : available(Person) }, People > 0.
:- person(Person), most(Most), #count { Shift : works(Person, Shift) } > Most.

% A repair changes as few shifts as it can. After that, dislikes count.
#minimize { 1@2, Shift : promised(Person, Shift), shift(Shift), not works(Person, Shift) }.
#minimize { Amount@1, Shift : works(Person, Shift), dislikes(Person, Shift, Amount) }.

#defined too_long/0.
#defined away/2.
#defined dislikes/3.
#defined promised/2.
#show works/2.
