%%% Decide, when a bundle is one primary and nothing else bears on it: no subordinate, speech, guardrail or
%%% critic of bundles. It chooses as choose.lp would, and grounding alone settles it.
% Reads the worth of three shortlisted primaries, of which an earlier one wins a tie. Gives the winner's place.

#program pick(turn, first, second, third).

_oat_pick(turn, Place) :- (_, Place) = #min { (-first, 0); (-second, 1); (-third, 2) }.
