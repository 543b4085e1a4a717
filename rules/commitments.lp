% Commitments: who owes what to whom, and by when. A commitment-creating speech act makes one, with its conditions
% of satisfaction, and it is perceived every cycle until it is settled.
%
% Reads   speech of the type promise, said or heard, whose content is Conditions or within(Conditions, Seconds)
%         undertakes(Debtor, Creditor, Conditions, Deadline, Source)   any other way to take one on
%         settles(Commitment, kept | released | revoked)
%         under_review(Commitment)           the work is handed in, so the deadline cannot be missed
%         makes_no_commitment(Content)       a promise with this content binds through other rules, or not at all
%         undertakes_anew(Debtor, Creditor, Conditions, Deadline, Source)   even if the same is owed already
%         settled_at_once(Debtor, Creditor, Conditions, Outcome, Source)    made and settled within this cycle
%         breach_reported(Commitment)        the other party says that the deadline was missed
% Gives   commitment(Id, Debtor, Creditor, Conditions, Deadline, Source), from the cycle after its making;
%             Deadline is in seconds from then, or none
%         time_left(Commitment, Seconds), overdue(Commitment), in_breach(Commitment)
% Lifts   commitment, breach, settlement; and moves the creditor's trust in the debtor

#include "oat/trust.lp".

#defined undertakes/5.
#defined settled_at_once/5.
#defined settles/2.
#defined under_review/1.
#defined makes_no_commitment/1.
#defined breach_reported/1.

proposition(commitment(debtor, creditor, conditions, optional(number(deadline)), source)).
proposition(breach(commitment, debtor, creditor, conditions)).
proposition(settlement(commitment, debtor, creditor, conditions, outcome, source)).
proposition(within(conditions, number(seconds))).
standing(commitment).
standing(breach).
_oat_private(breach; settlement).

%% What stands

% The commitments and breaches that this cycle began with.
_oat_standing_commitment(Id, Debtor, Creditor, Conditions, Source) :-
    commitment(Id, Debtor, Creditor, Conditions, _, Source).
_oat_standing_breach(Breach, Commitment) :- breach(Breach, Commitment, _, _, _).

% Both parties to a commitment are rated.
needs_trust(Party) :- commitment(_, Party, "Self", _, _, _).
needs_trust(Party) :- commitment(_, "Self", Party, _, _, _).

%% Deadlines

% The time left is negative once the deadline has passed.
time_left(Id, Deadline - Age) :- commitment(Id, _, _, _, Deadline, _), Deadline != none, age(Id, Age).

% A commitment is overdue when its time is up and the debtor has handed nothing in.
overdue(Id) :- time_left(Id, Seconds), Seconds < 0, not under_review(Id).

% It has been breached if it is or was overdue, by the agent's own clock or by the other party's word.
in_breach(Id) :- overdue(Id).
in_breach(Id) :- _oat_standing_breach(_, Id).
in_breach(Id) :- breach_reported(Id).

#program act.

%% Making

% A promise binds its speaker to its hearer, who may be the speaker itself.
_oat_promise_spoken("Self", Creditor, Content, none) :-
    do(speak(Creditor, promise, Content, _)), not makes_no_commitment(Content).
_oat_promise_spoken(Debtor, "Self", Content, Act) :-
    speech_act(Act, Debtor, promise, Content, _), Debtor != "Self", Content != none,
    not makes_no_commitment(Content).

% It may name a deadline, which is now at the earliest.
_oat_promise_has_deadline(within(Conditions, Seconds)) :- _oat_promise_spoken(_, _, within(Conditions, Seconds), _).
_oat_undertaken(Debtor, Creditor, Conditions, Seconds, Source) :-
    _oat_promise_spoken(Debtor, Creditor, within(Conditions, Seconds), Source), Seconds >= 0.
_oat_undertaken(Debtor, Creditor, Conditions, 0, Source) :-
    _oat_promise_spoken(Debtor, Creditor, within(Conditions, Seconds), Source), Seconds < 0.
_oat_undertaken(Debtor, Creditor, Content, none, Source) :-
    _oat_promise_spoken(Debtor, Creditor, Content, Source), not _oat_promise_has_deadline(Content).
_oat_undertaken(Debtor, Creditor, Conditions, Deadline, Source) :-
    undertakes(Debtor, Creditor, Conditions, Deadline, Source).

% To promise again what is already owed makes no second commitment, and does not restart the clock.
undertakes_anew(Debtor, Creditor, Conditions, Deadline, Source) :-
    _oat_undertaken(Debtor, Creditor, Conditions, Deadline, Source),
    not _oat_standing_commitment(_, Debtor, Creditor, Conditions, _),
    (Deadline, Source) <= (Other, From) : _oat_undertaken(Debtor, Creditor, Conditions, Other, From).

% The commitment stands from the next cycle on.
commitment(owed(Debtor, Creditor, Conditions, Source), Debtor, Creditor, Conditions, Deadline, Source) :-
    undertakes_anew(Debtor, Creditor, Conditions, Deadline, Source).

%% Breach

% Debtor and creditor each notice a missed deadline, once.
_oat_newly_breached(Id, Debtor, Creditor, Conditions) :-
    in_breach(Id), not _oat_standing_breach(_, Id), _oat_standing_commitment(Id, Debtor, Creditor, Conditions, _).
breach(missed(Id), Id, Debtor, Creditor, Conditions) :- _oat_newly_breached(Id, Debtor, Creditor, Conditions).

% A breach lowers trust in the debtor.
trust_event(Debtor, breach, missed(Id)) :- _oat_newly_breached(Id, Debtor, _, _).

%% Settlement

% The author's rules say when a commitment is over, and how.
_oat_settled(Id, Debtor, Creditor, Conditions, Outcome, Source) :-
    settles(Id, Outcome), _oat_standing_commitment(Id, Debtor, Creditor, Conditions, Source).
_oat_settled(none, Debtor, Creditor, Conditions, Outcome, Source) :-
    settled_at_once(Debtor, Creditor, Conditions, Outcome, Source).
settlement(settled(Id, Outcome, Source), Id, Debtor, Creditor, Conditions, Outcome, Source) :-
    _oat_settled(Id, Debtor, Creditor, Conditions, Outcome, Source).

% It ends then, with its breach.
ended(Id) :- _oat_settled(Id, _, _, _, _, _), Id != none.
ended(Breach) :- _oat_settled(Id, _, _, _, _, _), _oat_standing_breach(Breach, Id).
ended(missed(Id)) :- _oat_settled(Id, _, _, _, _, _), _oat_newly_breached(Id, _, _, _).

% Keeping a commitment raises trust and revoking it lowers trust, unless its breach has been counted instead.
trust_event(Debtor, Outcome, settled(Id, Outcome, Source)) :-
    _oat_settled(Id, Debtor, _, _, Outcome, Source), not in_breach(Id).
