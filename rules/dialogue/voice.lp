% From something worth saying to scored speech: whether to say it, in what manner, and when to say it again.
%
% Reads   message(To, Type, Content, Ground)   could be said, on the ground of a lifted proposition
%         stake(Ground, Entity, Delta)         whose interests gain if it is heeded; 30 to the hearer by default
%         replies(Ground, Act)                 messages on this ground are in response to that speech act
%         presses(Ground)                      they may be repeated while they are offered; others are said once
%         manner(Type, Manner, Force, Strain)  Force is the percentage of the stake that this manner secures, and
%                                              Strain its cost in comfort; with none, a type is said plainly
%         load(Hearer, Level)                  how much more it costs to disturb this hearer now
%         hearer_patience(Hearer, Seconds)     in place of usual_patience
%         also_about(Ground, Other)            messages on this ground rest on Other too
%         reply_awaited(Act)                   its speaker is still waiting, so a reply is no disturbance
% Gives   conveys(Speech, Ground)              the speech on offer, for further effects
%         said(Ground, To)                     a message on this ground has been spoken to this hearer
%         being_said(Ground, Type)             in Act: a message on this ground is spoken in this cycle
%
% Speech is an intervention in the hearer's well-being (WBM), weighed by the ATTM like any other action.
% Nothing here counts attempts. Repeating oneself costs less as time passes, and a rising stake pays for a
% harsher manner or a more distant hearer.

#include "oat/attachments.lp".
#include "oat/voice.lp".

#const interruption_cost = 3.
#const nagging_cost = 15.
#const usual_patience = 60.

#defined message/4.
#defined stake/3.
#defined replies/2.
#defined presses/1.
#defined manner/4.
#defined load/2.
#defined hearer_patience/2.
#defined also_about/2.
#defined reply_awaited/1.

%% What has been said

_oat_message_said(To, Type, Content, Ground, Action) :-
    did(Action, speak(To, Type, Content, _)), refers(Action, about, Ground).
said(Ground, To) :- _oat_message_said(To, _, _, Ground, _).

% A message stays on offer until it has been said, or for as long as its ground presses.
_oat_message_on_offer(To, Type, Content, Ground) :-
    message(To, Type, Content, Ground), not _oat_message_said(To, Type, Content, Ground, _).
_oat_message_on_offer(To, Type, Content, Ground) :- message(To, Type, Content, Ground), presses(Ground).

%% Speech in each manner

_oat_manner(Type, Manner, Force, Strain) :- _oat_message_on_offer(_, Type, _, _), manner(Type, Manner, Force, Strain).
_oat_manner(Type, plain, 100, 0) :- _oat_message_on_offer(_, Type, _, _), not manner(Type, _, _, _).

conveys(speak(To, Type, Content, Manner), Ground) :-
    _oat_message_on_offer(To, Type, Content, Ground), _oat_manner(Type, Manner, _, _).

% Speech can go along with whatever else is done.
speech_offer(Speech, Ground) :- conveys(Speech, Ground).
about(Speech, Other) :- conveys(Speech, Ground), also_about(Ground, Other).
in_response_to(Speech, Act) :- conveys(Speech, Ground), replies(Ground, Act).

%% What it gains

_oat_stake(To, Ground, Entity, Delta) :- _oat_message_on_offer(To, _, _, Ground), stake(Ground, Entity, Delta).
_oat_stake(To, Ground, To, 30) :- _oat_message_on_offer(To, _, _, Ground), not stake(Ground, _, _).

% The manner decides how much of the stake is secured. A stake that grows without end is held to 1000.
effect(speak(To, Type, Content, Manner), Entity, interest_horizon, Gain, heeded(Ground, Delta)) :-
    conveys(speak(To, Type, Content, Manner), Ground), _oat_stake(To, Ground, Entity, Delta),
    _oat_manner(Type, Manner, Force, _), Held = #min { 1000; Each : Each = Delta }, Gain = Held * Force / 100.

%% What it costs

% Any speech interrupts a little, and a harsh manner is a strain.
effect(speak(To, Type, Content, Manner), To, comfort_horizon, -interruption_cost, interruption) :-
    conveys(speak(To, Type, Content, Manner), _).
effect(speak(To, Type, Content, Manner), To, comfort_horizon, -Strain, strain) :-
    conveys(speak(To, Type, Content, Manner), _), _oat_manner(Type, Manner, _, Strain), Strain != 0.

% A busy hearer minds more, unless they are waiting for this very reply.
_oat_is_awaited_reply(Speech) :- conveys(Speech, Ground), replies(Ground, Act), speech_act(Act, _, _, _, _).
_oat_is_awaited_reply(Speech) :- conveys(Speech, Ground), replies(Ground, Act), reply_awaited(Act).
effect(speak(To, Type, Content, Manner), To, comfort_horizon, -Level, load(Level)) :-
    conveys(speak(To, Type, Content, Manner), _), load(To, Level),
    not _oat_is_awaited_reply(speak(To, Type, Content, Manner)).

%% Follow-up

_oat_hearer_patience(To, Seconds) :- _oat_message_on_offer(To, _, _, _), hearer_patience(To, Seconds).
_oat_hearer_patience(To, usual_patience) :- _oat_message_on_offer(To, _, _, _), not hearer_patience(To, _).

% How long ago the matter was first and last raised with this hearer.
_oat_matter_raised(To, Ground, Seconds) :-
    _oat_message_on_offer(To, _, _, Ground), presses(Ground), _oat_message_said(To, _, _, Ground, Action),
    age(Action, Seconds).
_oat_matter_was_raised(To, Ground) :- _oat_matter_raised(To, Ground, _).
_oat_matter_first_and_last_raised(To, Ground, First, Last) :-
    _oat_matter_was_raised(To, Ground),
    First = #max { Seconds : _oat_matter_raised(To, Ground, Seconds) },
    Last = #min { Seconds : _oat_matter_raised(To, Ground, Seconds) }.

% A repeat nags by the length of the whole affair over that of the latest pause, so the pauses lengthen.
% Long spans are counted in coarser units, to stay within clingo's integers.
_oat_nagging_cost(To, Ground, Cost) :-
    _oat_matter_first_and_last_raised(To, Ground, First, Last), _oat_hearer_patience(To, Patience),
    Unit = First / 100000 + Patience / 100000 + 1, Affair = First / Unit + Patience / Unit,
    Cost = #min { 1000; Each : Each = nagging_cost * Affair / (Last / Unit + 1) }.
effect(speak(To, Type, Content, Manner), To, comfort_horizon, -Cost, nagging(Ground)) :-
    conveys(speak(To, Type, Content, Manner), Ground), _oat_nagging_cost(To, Ground, Cost).

#program act.

% The grounds on which something was said in this cycle.
being_said(Ground, Type) :-
    do(speak(To, Type, Content, Manner)), conveys(speak(To, Type, Content, Manner), Ground).
