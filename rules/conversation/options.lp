% The agent's own moves. Each legal one is a candidate, and the effects that the author gives it decide.
%
% Reads   intends(Protocol, Party, Task, Ground), delegates(Parent, Protocol, Party, Task)
%         opening_terms(Party, Task, Terms, Deadline), parallel(Task)
%         detail(Thread, Move, Detail), detail(Thread, Move, Detail, Deadline)
%         gated(Action, Thread, Gate)
% Gives   opening(Speech, Protocol, Party, Task)
%         option(Speech, Thread, Move), option(Speech, Thread, Move, Detail)
%         the critics illegal_move, unnumbered_move and gate

#defined intends/4.
#defined delegates/4.
#defined opening_terms/4.
#defined parallel/1.
#defined detail/3.
#defined detail/4.
#defined gated/3.

%% Opening

% A conversation is wanted for the agent's own reasons, or for part of another under its latest approval.
_oat_wanted(Protocol, Party, Task, Ground, none) :- intends(Protocol, Party, Task, Ground).
_oat_wanted(Protocol, Party, Task, Ground, mandate(Parent, Turn)) :-
    delegates(Parent, Protocol, Party, Task), not concluded(Parent, _),
    _oat_at(Parent, _, _, stage(_, _, _, approval(_, _, Turn, _, _))), latest_turn(Parent, Ground).
_oat_wanted(Protocol, Party, Task, Ground, mandate(Parent, 0)) :-
    delegates(Parent, Protocol, Party, Task), not concluded(Parent, _),
    _oat_at(Parent, _, _, stage(_, _, _, none)), latest_turn(Parent, Ground).

% A closed conversation stays in view while its task is intended, so it is not held twice.
_oat_in_view(thread(Protocol, "Self", Party, Task, Number)) :-
    concluded(thread(Protocol, "Self", Party, Task, Number), _), intends(Protocol, _, Task, _),
    not _oat_mandate(thread(Protocol, "Self", Party, Task, Number), _).

% A task is put to one party at a time, and to the next only if that one comes to nothing.
_oat_asked(Party, Task) :- _oat_in_view(thread(_, "Self", Party, Task, _)).
_oat_placed(Task) :-
    _oat_in_view(Thread), Thread = thread(_, "Self", _, Task, _), not _oat_given_up(Thread), not parallel(Task).
_oat_openable(Protocol, Party, Task, Ground, Mandate) :-
    _oat_wanted(Protocol, Party, Task, Ground, Mandate), Party != "Self",
    not _oat_asked(Party, Task), not _oat_placed(Task).

% The opening move carries the author's terms, if there are any.
_oat_opening_terms(Party, Task, Terms, Deadline) :- opening_terms(Party, Task, Terms, Deadline).
_oat_opening_terms(Party, Task, none, none) :-
    _oat_openable(_, Party, Task, _, _), not opening_terms(Party, Task, _, _).
_oat_offered(speak(Party, Move, move(Task, Terms, Deadline, Protocol, "Self", Number, 0, 0, none), Move),
             thread(Protocol, "Self", Party, Task, Number)) :-
    _oat_openable(Protocol, Party, Task, _, _), _oat_opening(Protocol, _, Move), _oat_next_number(Number),
    _oat_opening_terms(Party, Task, Terms, Deadline), Deadline >= 0,
    (Terms, Deadline) != (none, none) : needs_detail(Protocol, Move).
opening(Speech, Protocol, Party, Task) :- _oat_offered(Speech, thread(Protocol, _, Party, Task, _)).
_oat_move_ground(Speech, Ground) :-
    opening(Speech, Protocol, Party, Task), _oat_openable(Protocol, Party, Task, Ground, _).

%% Going on

% A legal move is offered once for each detail that the author gives it, or bare if it needs none.
_oat_detail(Thread, Move, Detail, none) :- detail(Thread, Move, Detail).
_oat_detail(Thread, Move, Detail, Deadline) :- detail(Thread, Move, Detail, Deadline).
_oat_allowed(Thread, Protocol, Move) :-
    conversation(Thread, Protocol, Role, _, _, State), _oat_legal(Protocol, State, Role, Move, _).
_oat_worded(Thread, Move, Detail, Deadline) :-
    _oat_allowed(Thread, _, Move), _oat_detail(Thread, Move, Detail, Deadline),
    (Detail, Deadline) != (none, none), Deadline >= 0.
_oat_worded(Thread, Move, none, none) :-
    _oat_allowed(Thread, Protocol, Move), not needs_detail(Protocol, Move), not _oat_detail(Thread, Move, _, _).

% It names the position that it is made from, and says whether the agent has noticed a breach.
_oat_in_breach(Thread) :- _oat_thread_debt(Id, Thread, _, _, _, _), in_breach(Id).
_oat_breached(Thread, true) :- _oat_in_breach(Thread).
_oat_breached(Thread, none) :- conversation(Thread, _, _, _, _, _), not _oat_in_breach(Thread).
_oat_next_move(speak(Party, Move, Content, Move), Thread, Move, Detail) :-
    _oat_worded(Thread, Move, Detail, Deadline), not informal_conversation(Thread),
    conversation(Thread, Protocol, _, Party, Task, _),
    Thread = thread(_, Opener, _, _, Number), _oat_at(Thread, Led, Followed, _), _oat_breached(Thread, Breached),
    Content = move(Task, Detail, Deadline, Protocol, Opener, Number, Led, Followed, Breached).
option(Speech, Thread, Move, Detail) :- _oat_next_move(Speech, Thread, Move, Detail).
option(Speech, Thread, Move, none) :- move_in_words(Speech, Thread, Move).
option(Speech, Thread, Move) :- option(Speech, Thread, Move, _).

% It is about the conversation's latest turn, and answers the other party's move if that was the last.
_oat_move_ground(Speech, Turn) :- _oat_next_move(Speech, Thread, _, _), latest_turn(Thread, Turn).
in_response_to(Speech, Act) :-
    _oat_next_move(Speech, Thread, _, _), latest_turn(Thread, Act), _oat_took(Act, _, _, _, _, _, _).
in_response_to(Speech, Act) :-
    _oat_next_move(Speech, Thread, _, _), latest_turn(Thread, Turn),
    _oat_turn_made(Turn, move_made(_, _, _, Act)), Act != none.

%% Choosing

% A move may be the cycle's primary action or accompany another, so several conversations advance at once.
_oat_move(Speech, Thread) :- _oat_offered(Speech, Thread).
_oat_move(Speech, Thread) :- _oat_next_move(Speech, Thread, _, _).
primary_speech_offer(Speech, Ground) :- _oat_move_ground(Speech, Ground).
speech_offer(Speech, Ground) :- _oat_move_ground(Speech, Ground).

% A cycle opens a task with one party.
:- opening(_, _, _, Task), not parallel(Task), 2 { do(Speech) : opening(Speech, _, _, Task) }.

%% Critics

% Speech that the author wrote by hand, under the name of a move.
_oat_speech_on_offer(speak(To, Type, Content, Manner)) :- candidate(speak(To, Type, Content, Manner)).
_oat_speech_on_offer(speak(To, Type, Content, Manner)) :- subordinate(speak(To, Type, Content, Manner)).
_oat_speech_on_offer(speak(To, Type, Content, Manner)) :- subordinate(speak(To, Type, Content, Manner), _).
_oat_by_hand(Speech, Party, Move, Content) :-
    _oat_speech_on_offer(Speech), Speech = speak(Party, Move, Content, _), transition(_, _, _, Move, _),
    Party != "Self", not _oat_move(Speech, _).

% Its hearer would take it for a move if it is written as one, opens a conversation or names the task of one.
_oat_stray(Speech, Party, Move, Task) :- _oat_by_hand(Speech, Party, Move, move(Task, _, _, _, _, _, _, _, _)).
_oat_stray(Speech, Party, Move, Task) :- _oat_by_hand(Speech, Party, Move, Task), _oat_opening(_, _, Move).
_oat_stray(Speech, Party, Move, Task) :-
    _oat_by_hand(Speech, Party, Move, (Task; none)), conversation(_, Protocol, _, Party, Task, _),
    transition(Protocol, _, _, Move, _).

% Such speech is vetoed: as illegal, or because only the offered option carries the position that both sides need.
_oat_would_be_legal(Speech) :-
    _oat_stray(Speech, Party, Move, Task), conversation(Thread, _, _, Party, Task, _),
    _oat_allowed(Thread, _, Move).
_oat_would_be_legal(Speech) :-
    _oat_stray(Speech, Party, Move, Task), _oat_opening(_, _, Move), not conversation(_, _, _, Party, Task, _).
veto(illegal_move, Speech) :- _oat_stray(Speech, _, _, _), not _oat_would_be_legal(Speech).
veto(unnumbered_move, Speech) :- _oat_would_be_legal(Speech).

% No work runs before its gate is passed, or after the approval is voided.
veto(gate, Action) :- gated(Action, Thread, Gate), not approved(Thread, Gate, _).

% Nor does it run in the very cycle in which the agent voids that approval.
:- gated(Action, Thread, Gate), do(Action), option(Speech, Thread, Move), do(Speech),
   conversation(Thread, Protocol, _, _, _, _), _oat_voids(Protocol, Move, Gate).

#program act.

%% The choice

_oat_own_move(Thread, Move, Detail, Deadline) :-
    do(Speech), _oat_move(Speech, Thread), Speech = speak(_, Move, move(_, Detail, Deadline, _, _, _, _, _, _), _).

% A conversation that is wanted for several reasons is opened under one of them.
_oat_opened_under(Thread, Mandate) :-
    do(Speech), _oat_offered(Speech, Thread), Thread = thread(Protocol, _, Party, Task, _),
    _oat_openable(Protocol, Party, Task, _, Mandate), Mandate >= Other : _oat_openable(Protocol, Party, Task, _, Other).
