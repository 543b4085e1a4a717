% Critics as internal sensors: what went wrong in one cycle is perceived in the next, so it can be repaired.
%
% Reads   believes(Id, Topic, Value)        a proposition that gives a topic one value
%         predicts(Model, Claim, Ground)    a prediction, which stands until borne_out(Claim) or refuted(Claim)
%         adequate_score(Points)            the least score that is good enough; 0 by default
%         patience(Critic, N)               failures in a row before `prediction` or `impasse` reports; 3 by default
% Lifts   vetoed, belief_conflict, prediction, prediction_outcome, failing_model, impasse
%
% The cycle gives, of the cycle before: _oat_was_vetoed(Critic, Action, Decision), _oat_was_scored(Decision,
% Points or blocked), and _oat_sensed(Finding) for each _oat_finding(Finding).

#defined believes/3.
#defined predicts/3.
#defined borne_out/1.
#defined refuted/1.
#defined adequate_score/1.
#defined patience/2.

proposition(vetoed(critic, action, decision)).
proposition(belief_conflict(topic, one, other)).
proposition(prediction(model, claim, because)).
proposition(prediction_outcome(prediction, model, result)).
proposition(failing_model(model, number(failures), latest)).
proposition(impasse(number(cycles), decision)).
standing(prediction).
_oat_private(vetoed; belief_conflict; prediction; prediction_outcome; failing_model; impasse).
_oat_extension(critics).
_oat_report(_oat_finding, 1).

#program observe.

_oat_counting_critic(prediction; impasse).
_oat_patience(Critic, Times) :- patience(Critic, Times).
_oat_patience(Critic, 3) :- _oat_counting_critic(Critic), not patience(Critic, _).

%% A veto

vetoed(veto_of(Critic, Action), Critic, Action, Decision) :- _oat_was_vetoed(Critic, Action, Decision).

%% Contradictory beliefs

belief_conflict(clash(Topic, One, Other), Topic, One, Other) :- _oat_sensed(clash(Topic, One, Other)).

%% Predictions that keep failing

% A failure counts until the same model is next borne out.
_oat_recent_refutation(Model, Outcome, Ago) :-
    past(prediction_outcome(Outcome, _, Model, refuted), Ago),
    Ago < Since : past(prediction_outcome(_, _, Model, borne_out), Since).
failing_model(doubt(Model), Model, Failures, Latest) :-
    _oat_recent_refutation(Model, _, 1), _oat_patience(prediction, Times), Failures >= Times,
    Failures = #count { Outcome : _oat_recent_refutation(Model, Outcome, _) },
    Latest = #max { Outcome : _oat_recent_refutation(Model, Outcome, 1) }.

%% Repeatedly finding no adequate action

_oat_inadequate_decision(Decision) :- _oat_was_scored(Decision, blocked).
_oat_inadequate_decision(Decision) :- _oat_was_scored(Decision, Points), adequate_score(Enough), Points < Enough.
_oat_inadequate_decision(Decision) :- _oat_was_scored(Decision, Points), not adequate_score(_), Points < 0.

_oat_finding(stuck(Cycles + 1)) :- _oat_inadequate_decision(_), _oat_sensed(stuck(Cycles)).
_oat_finding(stuck(1)) :- _oat_inadequate_decision(_), not _oat_sensed(stuck(_)).
impasse(stuck_for(Cycles), Cycles, Decision) :-
    _oat_finding(stuck(Cycles)), _oat_patience(impasse, Times), Cycles >= Times, _oat_inadequate_decision(Decision).

#program act.

%% What the critics find as the cycle ends

% Two beliefs clash when they give one topic different values.
_oat_finding(clash(Topic, One, Other)) :-
    believes(One, Topic, Value), believes(Other, Topic, Different), One < Other, Value != Different.

% A prediction is judged from the cycle after it is made, once.
prediction(forecast(Model, Claim), Model, Claim, Ground) :-
    predicts(Model, Claim, _), not _oat_standing_prediction(_, Model, Claim),
    Ground = #min { Each : predicts(Model, Claim, Each) }.
_oat_prediction_judged(Prediction, Model, refuted) :-
    _oat_standing_prediction(Prediction, Model, Claim), refuted(Claim).
_oat_prediction_judged(Prediction, Model, borne_out) :-
    _oat_standing_prediction(Prediction, Model, Claim), borne_out(Claim), not refuted(Claim).
prediction_outcome(outcome_of(Prediction), Prediction, Model, Result) :-
    _oat_prediction_judged(Prediction, Model, Result).
ended(Prediction) :- _oat_prediction_judged(Prediction, _, _).

% The same claim may be made afresh as the old one is judged.
prediction(forecast(Model, Claim), Model, Claim, Ground) :-
    predicts(Model, Claim, _), _oat_standing_prediction(Prediction, Model, Claim),
    _oat_prediction_judged(Prediction, _, _),
    Ground = #min { Each : predicts(Model, Claim, Each) }.

#program base.

_oat_standing_prediction(Prediction, Model, Claim) :- prediction(Prediction, Model, Claim, _).
