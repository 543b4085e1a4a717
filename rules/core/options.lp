%%% Decide, 1: the action options that Orient offers, and the lifted propositions that each rests on.
% Reads candidate/1, subordinate/1,2, about/2, in_response_to/2, unlifted/1 and effect/5,6.
% From the cycle: _oat_first_percept/1 (ids from this slot on are new), _oat_named/1 (the name of a derived
% proposition) and _oat_same/2 (a name under which a standing proposition was derived again).

%% Not acting

% Silence on a matter exists where something is said of it.
_oat_matter(silence(Id, To)) :- effect(silence(Id, To), _, _, _, _).
_oat_matter(silence(Id, To)) :- effect(silence(Id, To), _, _, _, _, _).
_oat_matter(silence(Id, To)) :- veto(_, silence(Id, To)).
_oat_matter(silence(Id, To)) :- candidate(silence(Id, To)).
_oat_matter(silence(Id, To)) :- subordinate(silence(Id, To)).

%% Options

% Silence is always a candidate. The other ways of not acting follow from the bundle and are never chosen.
_oat_candidate(silence).
_oat_candidate(Action) :- candidate(Action), Action != idle, not _oat_matter(Action).
_oat_subordinate(Action) :- subordinate(Action), Action != idle, Action != silence, not _oat_matter(Action).
_oat_subordinate(Action) :-
    subordinate(Action, Primary), _oat_candidate(Primary),
    Action != idle, Action != silence, not _oat_matter(Action).

_oat_option(Action) :- _oat_candidate(Action).
_oat_option(Action) :- _oat_subordinate(Action).
_oat_speech(speak(To, Type, Content, Manner), To) :- _oat_option(speak(To, Type, Content, Manner)).

%% Grounding

% A percept of this cycle can be kept out of the subject stream. What is already in it stays.
_oat_kept_out(_oat_id(Slot)) :- unlifted(_oat_id(Slot)), _oat_first_percept(First), Slot >= First.

% An action rests only on lifted propositions.
_oat_about(Action, _oat_id(Slot)) :- about(Action, _oat_id(Slot)), not _oat_kept_out(_oat_id(Slot)).
_oat_about(Action, Name) :- about(Action, Name), _oat_named(Name), not unlifted(Name).
_oat_about(Action, Id) :- about(Action, Name), _oat_same(Name, Id).

% Replies, and speech about the decision, need chains from the whole stream. The cycle supplies those.
_oat_reply(Speech, Act) :- _oat_speech(Speech, _), in_response_to(Speech, Act), Act != none.
_oat_on_decision(Speech) :- _oat_speech(Speech, _), about(Speech, this_decision).

% A decision's reasons are what its primary is about, and the propositions named in its effects' Because.
_oat_because(Action, Because) :- _oat_on_decision(_), _oat_candidate(Action), effect(Action, _, _, _, Because).
_oat_because(Action, Because) :- _oat_on_decision(_), _oat_candidate(Action), effect(Action, _, _, _, Because, _).
_oat_because(Action, Id) :- _oat_on_decision(_), _oat_candidate(Action), _oat_about(Action, Id).
