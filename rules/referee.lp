% The agent that a society with `protocols` adds to its members. It keeps the conversations between those who
% have no rules, is party to none of them, and speaks only of a missed deadline.

#include "oat/conversation/overhearing.lp".

proposition(missed_deadline(debtor, creditor, conditions)).

% Both parties should know when a deadline has been missed.
deadline_warning(speak(Party, warning, missed_deadline(Debtor, Creditor, Conditions), plain), Party, Breach) :-
    past(breach(Breach, _, Debtor, Creditor, Conditions), 1), Party = (Debtor; Creditor), refereed(_, member, Party).
speech_offer(Speech, Breach) :- deadline_warning(Speech, _, Breach).
effect(Speech, Party, near, 10, informed) :- deadline_warning(Speech, Party, _).
attachment(Party, near, 50) :- deadline_warning(_, Party, _).

default_phrase(missed_deadline, plain,
               "{debtor} has missed the deadline agreed with {creditor} for {conditions:words}.").
