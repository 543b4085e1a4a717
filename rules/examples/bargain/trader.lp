% A trader who splits goods with the one other member of its society.
%
% Reads: matter/1, good/2, worth/2, walk_away/1 and opens, from the member's facts in society.toml.
% Gives: the partner and the attachments that oat/negotiation.lp needs.

#include "oat/negotiation.lp".

% The trader bargains over its matter with whoever else is there.
bargains(Matter, Partner) :- matter(Matter), society_member(Partner, _).

% It cares for its points, and as much for its resolve and for wasting nothing.
attachment("Self", near, 100).
attachment("Self", far, 100).

% Among offers that serve it alike, it picks what the partner would like, as that is soonest accepted.
individual(Partner, near) :- society_member(Partner, _).
attachment(Partner, near, 100) :- society_member(Partner, _).
