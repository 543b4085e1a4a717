% Episodic memory: an action that brings back episodes from beyond the memory window.
%
% Reads   worth_recalling(Cue, Ground)   offers the action recall(Cue); give it effects
%         recall_limit(N)                the most episodes for one cue; 3 by default
% Cues    entity(Thing), type(Type), time(FromSecondsAgo, ToSecondsAgo), likeness, both(Cue, Cue)
% Gives   recalled(Cue, Id)              each proposition and action that came back; past/2 and did/2 show them
%         forgotten(Cue)                 nothing came back
% Lifts   recollection, in the cycle after the recall: one for each episode, or one with no episode

#defined worth_recalling/2.
#defined recall_limit/1.

proposition(recall(cue)).
proposition(recollection(by, episode, set(items))).
_oat_private(recollection).
_oat_extension(recall).
_oat_report(recall_limit, 1).

%% Recall is an action

subordinate(recall(Cue)) :- worth_recalling(Cue, _).
about(recall(Cue), Ground) :- worth_recalling(Cue, Ground).

%% What came back

% The cycle gives _oat_cued(Action, Cue) for each recall that it answers.
recalled(Cue, Id) :- recollection(_, Action, _, Items), _oat_cued(Action, Cue), member(Items, Id).
forgotten(Cue) :- recollection(_, Action, none, _), _oat_cued(Action, Cue).
