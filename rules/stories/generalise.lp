% Induces one generalisation: the few features under which an outcome mostly followed a sort of action.
%
% Reads   followed(Case), spared(Case)   whether the outcome came
%         has(Case, Feature)
% Shows   condition(Feature)

case(Case) :- followed(Case).
case(Case) :- spared(Case).

% A rule has at most three conditions, each seen with the outcome at least twice.
recurring(Feature) :- has(_, Feature), #count { Case : followed(Case), has(Case, Feature) } >= 2.
{ condition(Feature) : recurring(Feature) } 3.

% It covers the cases that meet every condition.
missed(Case) :- case(Case), condition(Feature), not has(Case, Feature).
support(Case) :- followed(Case), not missed(Case).
exception(Case) :- spared(Case), not missed(Case).

% One case is no pattern, and neither is an outcome that fails to come as often as not.
:- #count { Case : support(Case) } < 2.
:- #sum { 1, Case : support(Case); -1, Case : exception(Case) } < 1.

% Level 3: the fewest mistakes. Level 2: the fewest conditions. Level 1: a steady tie-break.
:~ followed(Case), missed(Case). [1@3, Case]
:~ exception(Case). [1@3, Case]
:~ condition(Feature). [1@2, Feature]
:~ condition(Feature). [Feature@1, Feature]

#show condition/1.
