%%% Decide, when a bundle is one primary and nothing else bears on it: no subordinate, speech, guardrail or
%%% critic of bundles. It chooses as choose.lp would, and grounding alone settles it.
% Reads _oat_offer(Action, Worth, Count), where Count is 0 for silence and 1 for any other action.

% The highest worth, then fewer actions, then term order.
_oat_pick(Action) :- (_, _, Action) = #min { (-Worth, Count, Other) : _oat_offer(Other, Worth, Count) }.
