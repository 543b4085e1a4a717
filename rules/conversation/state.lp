% Where each conversation stands, once this cycle's moves have been heard.
%
% Gives   conversation(Thread, Protocol, Role, Party, Task, State)   Role is the agent's own
%         concluded(Thread, State)           it is closed; shown for a cycle, or for as long as it is wanted
%         agreed_terms(Thread, Terms, Deadline), approved(Thread, Gate, Terms)
%         last_move(Thread, Mover, Move, Detail), waited(Thread, Seconds), latest_turn(Thread, Id)
%         delegated(Parent, Thread), orphan(Thread)

%% The present position

% A conversation is where the last move taken left it, or else where it was.
_oat_reached_by(Thread, Led, Followed, Stage, Made, Act) :-
    _oat_took(Act, Thread, _, Led, Followed, Stage, Made),
    Led + Followed >= OtherLed + OtherFollowed : _oat_took(_, Thread, _, OtherLed, OtherFollowed, _, _).
_oat_reached_by(Thread, Led, Followed, Stage, Made, Turn) :-
    _oat_latest(Thread, Led, Followed, Stage), _oat_turn(Turn, Thread, Led, Followed), _oat_turn_made(Turn, Made),
    not _oat_took(_, Thread, _, _, _, _, _).
_oat_at(Thread, Led, Followed, Stage) :- _oat_reached_by(Thread, Led, Followed, Stage, _, _).

% Each is shown from the agent's own side.
conversation(Thread, Protocol, Role, Party, Task, State) :-
    _oat_at(Thread, _, _, stage(State, _, _, _)),
    Thread = thread(Protocol, "Self", Party, Task, _), _oat_roles(Protocol, Role, _).
conversation(Thread, Protocol, Role, Party, Task, State) :-
    _oat_at(Thread, _, _, stage(State, _, _, _)),
    Thread = thread(Protocol, Party, "Self", Task, _), _oat_roles(Protocol, _, Role).
concluded(Thread, State) :-
    _oat_at(Thread, _, _, stage(State, _, _, _)), Thread = thread(Protocol, _, _, _, _), final(Protocol, State).

% The other party is rated.
needs_trust(Party) :- conversation(_, _, _, Party, _, _).

% The terms on the table, the last move, and the proposition that speech about the conversation rests on.
agreed_terms(Thread, Terms, Deadline) :- _oat_at(Thread, _, _, stage(_, Terms, Deadline, _)).
last_move(Thread, Mover, Move, Detail) :- _oat_reached_by(Thread, _, _, _, move_made(Mover, Move, Detail, _), _).
latest_turn(Thread, Id) :- _oat_reached_by(Thread, _, _, _, _, Id).

% The time since the last move.
waited(Thread, 0) :- _oat_took(_, Thread, _, _, _, _, _).
waited(Thread, Seconds) :- latest_turn(Thread, Turn), not _oat_took(_, Thread, _, _, _, _, _), age(Turn, Seconds).

%% Approvals

% Approvals hold until they are voided or the conversation is given up.
_oat_given_up(Thread) :-
    concluded(Thread, State), Thread = thread(Protocol, _, _, _, _), not success(Protocol, State).
_oat_approval(Thread, Approvals) :-
    _oat_at(Thread, _, _, stage(_, _, _, Approvals)), not _oat_given_up(Thread).
_oat_approval(Thread, Earlier) :- _oat_approval(Thread, approval(_, _, _, Earlier, _)).
approved(Thread, Gate, Terms) :- _oat_approval(Thread, approval(Gate, Terms, _, _, _)).

%% Delegation

% A delegated conversation rests on its parent's latest approval at the time, named by its turn, or on none.
_oat_mandate(Thread, mandate(Parent, Turn)) :- turn(_, Thread, _, _, _, mandate(Parent, Turn), _).
_oat_mandate(Thread, mandate(Parent, Turn)) :-
    _oat_took(_, Thread, _, _, _, _, _), _oat_closed_turn(Thread, _, _, _, mandate(Parent, Turn)).
_oat_in_force(mandate(Parent, 0)) :- _oat_approval(Parent, none), not concluded(Parent, _).
_oat_in_force(mandate(Parent, Turn)) :- _oat_approval(Parent, approval(_, _, Turn, _, _)), not concluded(Parent, _).

% It serves the parent until the parent closes or that approval is voided. If still open then, it is an orphan.
delegated(Parent, Thread) :- _oat_mandate(Thread, mandate(Parent, Turn)), _oat_in_force(mandate(Parent, Turn)).
orphan(Thread) :- _oat_mandate(Thread, Mandate), not _oat_in_force(Mandate), not concluded(Thread, _).

%% Staying in view

% An open conversation is in view. A closed one stays there while its parent needs it, so it is not held twice.
_oat_in_view(Thread) :- _oat_at(Thread, _, _, _), not concluded(Thread, _).
_oat_in_view(Thread) :- delegated(_, Thread).
