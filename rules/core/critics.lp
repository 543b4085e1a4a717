%%% Decide, 2: critics of single actions. The constraints that enforce them are in choose.lp.
% Reads options.lp and veto/2. From the cycle: _oat_meets(Id, Act), true when the chain of Id meets that of
% Act or of the agent's own action which Act answered. An author's constraint on one action arrives as
% _oat_barred(Critic, Action, do or primary).

%% Grounding critic

% Speech is ungrounded when it rests on no lifted proposition. One percept is thin but valid.
_oat_ungrounded(Speech) :- _oat_speech(Speech, _), not _oat_about(Speech, _).
_oat_veto(ungrounded, Speech) :- _oat_ungrounded(Speech), not _oat_on_decision(Speech).

%% Responsiveness critic

% A reply is unresponsive when nothing that it rests on leads to what it answers.
_oat_responsive(Speech, Act) :- _oat_reply(Speech, Act), _oat_about(Speech, Id), _oat_meets(Id, Act).
_oat_unresponsive(Speech, Act) :- _oat_reply(Speech, Act), not _oat_responsive(Speech, Act).
_oat_veto(unresponsive, Speech) :- _oat_unresponsive(Speech, _), not _oat_on_decision(Speech).

%% The author's critics

_oat_veto(Critic, Action) :- veto(Critic, Action), _oat_option(Action).
_oat_veto(Critic, Action) :- _oat_barred(Critic, Action, do).
_oat_veto(Critic, Action) :- _oat_barred(Critic, Action, primary), _oat_candidate(Action).

% A constraint on primary/1 still lets the action be a subordinate.
_oat_rejected(Action) :- veto(_, Action).
_oat_rejected(Action) :- _oat_veto(Critic, Action), not _oat_barred(Critic, Action, primary).
_oat_rejected(Action) :- _oat_barred(_, Action, do).
