% Assertions: what is asserted stands as a claim. A false one costs its speaker trust, and calls for a correction.
%
% Reads   contradicts(Evidence, Content)   a lifted proposition shows this content to be false
%         confirms(Evidence, Content)
%         doubt(Content, Percent)          how likely the agent thinks it that this is false
%         correction_worth(Content, Delta) what the hearer loses by going on believing it; 40 by default
%         makes_no_claim(Content)          to assert this commits nobody to it
% Lifts   claim, for claim_lapse seconds or until it is tested; contradiction, until it has been corrected

#include "oat/trust.lp".
#include "oat/dialogue/turns.lp".

#const claim_lapse = 3600.
#const credibility_cost = 60.
#const embarrassment_cost = 8.

#defined contradicts/2.
#defined confirms/2.
#defined doubt/2.
#defined correction_worth/2.

proposition(claim(speaker, hearer, content, source)).
proposition(contradiction(claim, evidence, hearer, content)).
proposition(correction(retracts)).
standing(claim).
standing(contradiction).

%% Claims

% An assertive commits whoever makes it. A claim is the speaker's word, and is not believed for that.
assertive(Type) :- speech_class(Type, assertive).
claim(_oat_claim_id(Act), Speaker, "Self", Content, Act) :-
    speech_act(Act, Speaker, Type, Content, _), Speaker != "Self", assertive(Type), Content != none,
    not makes_no_claim(Content).
claim(_oat_claim_id(Action), "Self", To, Content, Action) :-
    did(Action, speak(To, Type, Content, Manner)), in(Action, Situation), _oat_previous(Situation),
    To != "Self", assertive(Type), Type != correction, Manner != reason, not makes_no_claim(Content).

% Unknown words and bare answers say nothing that could be tested.
makes_no_claim(words(Text)) :- speech_act(_, _, _, words(Text), _).
makes_no_claim(answer(Value)) :- speech_act(_, _, _, answer(Value), _).

% To assert what may be false is to risk one's credibility.
effect(speak(To, Type, Content, Manner), "Self", interest_horizon, -credibility_cost * Percent / 100, doubt(Percent)) :-
    conveys(speak(To, Type, Content, Manner), _), assertive(Type), doubt(Content, Percent).

%% Tests

% The verdict moves trust in whoever made the claim, and settles the claim.
proved_false(Content) :- contradicts(_, Content).
proved_true(Content) :- confirms(_, Content).
ended(Claim) :- claim(Claim, _, _, Content, _), contradicts(_, Content).
ended(Claim) :- claim(Claim, _, _, Content, _), confirms(_, Content).
ended(Claim) :- claim(Claim, _, _, _, _), age(Claim, Seconds), Seconds > claim_lapse.

%% Correction

% The agent notices that it has misled someone. The same words said twice are one mistake.
_oat_claim_false(To, Content, Claim, Evidence) :- claim(Claim, "Self", To, Content, _), contradicts(Evidence, Content).
contradiction(_oat_contradiction_id(To, Content), Claim, Evidence, To, Content) :-
    _oat_claim_false(To, Content, Claim, Evidence),
    (Claim, Evidence) >= (Other, More) : _oat_claim_false(To, Content, Other, More).

% Owning up serves the hearer's interests, and is unpleasant.
message(To, correction, correction(Content), Error) :- contradiction(Error, _, _, To, Content).
stake(Error, To, Delta) :- contradiction(Error, _, _, To, Content), correction_worth(Content, Delta).
stake(Error, To, 40) :- contradiction(Error, _, _, To, Content), not correction_worth(Content, _).
effect(Speech, "Self", comfort_horizon, -embarrassment_cost, embarrassment) :-
    conveys(Speech, Error), contradiction(Error, _, _, _, _).

% A mistake that is never worth mentioning is forgotten, as is one that turns out to be none.
ended(Error) :- contradiction(Error, _, _, _, _), age(Error, Seconds), Seconds > claim_lapse.
ended(Error) :- contradiction(Error, _, _, _, Content), confirms(_, Content).

default_phrase(correction, plain, "I said \"{retracts:words}\", and I was wrong.").
default_phrase(contradiction, reason, "something that I had told {hearer} proved false").

#program act.

ended(Error) :- contradiction(Error, _, _, _, _), being_said(Error, _).
