%%% What `oat why-not` adds to choose.lp, so that it can waive any critic and see what that critic cost.
% Reads _oat_why_veto/2, which stands for the _oat_veto/2 of critics.lp, and _oat_barred/3.
% Gives _oat_objection/2. No cycle that acts uses this file.

% A veto of one action becomes an objection to each bundle that does it.
_oat_objection(Critic, (Action,)) :-
    _oat_why_veto(Critic, Action), _oat_do(Action), not _oat_barred(Critic, Action, primary).
_oat_objection(Critic, (Action,)) :- _oat_barred(Critic, Action, do), _oat_do(Action).

% A constraint on primary/1 still lets the action be a subordinate.
_oat_objection(Critic, (Action,)) :- _oat_barred(Critic, Action, primary), _oat_primary(Action).
