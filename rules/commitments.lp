% Commitments: who owes what to whom, and by when. Each is perceived every cycle until it is settled.
%
% Reads   speech of the type promise, said or heard, whose content is Conditions or within(Conditions, Seconds)
%         undertakes(Debtor, Creditor, Conditions, Deadline, Source)   any other way to take one on
%         settles(Commitment, kept | released | revoked)
%         under_review(Commitment)           the work is handed in, so the deadline cannot be missed
% Gives   commitment(Id, Debtor, Creditor, Conditions, Deadline, Source), from the cycle after its making;
%             Deadline is in seconds from then, or none
%         time_left(Commitment, Seconds), overdue(Commitment)
% Lifts   commitment, breach, settlement; and moves the creditor's trust in the debtor

#include "oat/trust.lp".

#defined undertakes/5.
#defined settles/2.
#defined under_review/1.
#defined _oat_not_a_promise/1.
#defined _oat_told_of_breach/1.

proposition(commitment(debtor, creditor, conditions, optional(number(deadline)), source)).
proposition(breach(commitment, debtor, creditor, conditions)).
proposition(settlement(commitment, debtor, creditor, conditions, outcome, source)).
proposition(within(conditions, number(seconds))).
standing(commitment).
standing(breach).
_oat_private(breach; settlement).

%% What stands

% The commitments and breaches that this cycle began with.
_oat_commitment(Id, Debtor, Creditor, Conditions, Source) :-
    commitment(Id, Debtor, Creditor, Conditions, _, Source).
_oat_noticed(Breach, Commitment) :- breach(Breach, Commitment, _, _, _).

% Both parties to a commitment are rated.
_oat_rated(Party) :- commitment(_, Party, "Self", _, _, _).
_oat_rated(Party) :- commitment(_, "Self", Party, _, _, _).

%% Deadlines

% The time left is negative once the deadline has passed.
time_left(Id, Deadline - Age) :- commitment(Id, _, _, _, Deadline, _), Deadline != none, age(Id, Age).

% A commitment is overdue when its time is up and the debtor has handed nothing in.
overdue(Id) :- time_left(Id, Seconds), Seconds < 0, not under_review(Id).

% It has been breached if it is or was overdue, by the agent's own clock or by the other party's word.
_oat_late(Id) :- overdue(Id).
_oat_late(Id) :- _oat_noticed(_, Id).
_oat_late(Id) :- _oat_told_of_breach(Id).

#program act.

%% Making

% A promise binds its speaker to its hearer, who may be the speaker itself.
_oat_promise("Self", Creditor, Content, none) :-
    do(speak(Creditor, promise, Content, _)), not _oat_not_a_promise(Content).
_oat_promise(Debtor, "Self", Content, Act) :-
    speech_act(Act, Debtor, promise, Content, _), Debtor != "Self", Content != none,
    not _oat_not_a_promise(Content).

% It may name a deadline, which is now at the earliest.
_oat_timed(within(Conditions, Seconds)) :- _oat_promise(_, _, within(Conditions, Seconds), _).
_oat_undertaken(Debtor, Creditor, Conditions, Seconds, Source) :-
    _oat_promise(Debtor, Creditor, within(Conditions, Seconds), Source), Seconds >= 0.
_oat_undertaken(Debtor, Creditor, Conditions, 0, Source) :-
    _oat_promise(Debtor, Creditor, within(Conditions, Seconds), Source), Seconds < 0.
_oat_undertaken(Debtor, Creditor, Content, none, Source) :-
    _oat_promise(Debtor, Creditor, Content, Source), not _oat_timed(Content).
_oat_undertaken(Debtor, Creditor, Conditions, Deadline, Source) :-
    undertakes(Debtor, Creditor, Conditions, Deadline, Source).

% To promise again what is already owed makes no second commitment, and does not restart the clock.
_oat_bound(Debtor, Creditor, Conditions, Deadline, Source) :-
    _oat_undertaken(Debtor, Creditor, Conditions, Deadline, Source),
    not _oat_commitment(_, Debtor, Creditor, Conditions, _),
    (Deadline, Source) <= (Other, From) : _oat_undertaken(Debtor, Creditor, Conditions, Other, From).

% The commitment stands from the next cycle on.
commitment(owed(Debtor, Creditor, Conditions, Source), Debtor, Creditor, Conditions, Deadline, Source) :-
    _oat_bound(Debtor, Creditor, Conditions, Deadline, Source).

%% Breach

% Debtor and creditor each notice a missed deadline, once.
_oat_missed(Id, Debtor, Creditor, Conditions) :-
    _oat_late(Id), not _oat_noticed(_, Id), _oat_commitment(Id, Debtor, Creditor, Conditions, _).
breach(missed(Id), Id, Debtor, Creditor, Conditions) :- _oat_missed(Id, Debtor, Creditor, Conditions).

% A breach lowers trust in the debtor.
_oat_trust_event(Debtor, breach, missed(Id)) :- _oat_missed(Id, Debtor, _, _).

%% Settlement

% The author's rules say when a commitment is over, and how.
_oat_settled(Id, Debtor, Creditor, Conditions, Outcome, Source) :-
    settles(Id, Outcome), _oat_commitment(Id, Debtor, Creditor, Conditions, Source).
settlement(settled(Id, Outcome, Source), Id, Debtor, Creditor, Conditions, Outcome, Source) :-
    _oat_settled(Id, Debtor, Creditor, Conditions, Outcome, Source).

% It ends then, with its breach.
ended(Id) :- _oat_settled(Id, _, _, _, _, _), Id != none.
ended(Breach) :- _oat_settled(Id, _, _, _, _, _), _oat_noticed(Breach, Id).
ended(missed(Id)) :- _oat_settled(Id, _, _, _, _, _), _oat_missed(Id, _, _, _).

% Keeping a commitment raises trust and revoking it lowers trust, unless its breach has been counted instead.
_oat_trust_event(Debtor, Outcome, settled(Id, Outcome, Source)) :-
    _oat_settled(Id, Debtor, _, _, Outcome, Source), not _oat_late(Id).
