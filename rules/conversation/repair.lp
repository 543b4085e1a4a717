% Moves that were heard and not taken. They change no state, and the agent may say why.
%
% Gives   repair(Speech, Party, Why)   a candidate; Why is illegal, duplicate, late, incomplete, ambiguous or
% unknown
% Lifts   misstep; early_move, for a move that overtook the one before it and is taken when that one comes

proposition(misstep(act, party, move, task, why, state)).
proposition(refused_move(move, task, why, state)).
proposition(early_move(act, thread, move, detail, optional(number(deadline)), number(led), number(followed))).
standing(early_move).
_oat_private(early_move; misstep).

%% Moves that have a position

% A fresh move that was not taken is compared with where its conversation now is.
_oat_untaken(Act, Thread, Led, Followed) :-
    _oat_heard(Act, Thread, _, _, _, Led, Followed), speech_act(Act, _, _, _, _),
    not _oat_took(Act, _, _, _, _, _, _).
_oat_compared(Act, Leads, Led - NowLed, Followed - NowFollowed) :-
    _oat_untaken(Act, Thread, Led, Followed), _oat_speaker(Thread, Protocol, _, Theirs),
    _oat_counts(Protocol, Theirs, Leads, _), _oat_reached(Thread, NowLed, NowFollowed, _).
_oat_reached(Thread, Led, Followed, State) :-
    _oat_speaker(Thread, _, _, _), _oat_at(Thread, Led, Followed, stage(State, _, _, _)).
_oat_reached(Thread, Led, Followed, State) :-
    _oat_speaker(Thread, _, _, _), _oat_latest(Thread, Led, Followed, stage(State, _, _, _)),
    not _oat_at(Thread, _, _, _).

% It is early if an earlier move of the speaker's, perhaps the opening, has yet to arrive.
_oat_early(Act) :- _oat_compared(Act, 1, Led, _), Led > 0.
_oat_early(Act) :- _oat_compared(Act, 0, 0, Followed), Followed > 0.
_oat_early(Act) :-
    _oat_untaken(Act, Thread, Led, Followed), Led + Followed > 0, not _oat_reached(Thread, _, _, _),
    _oat_speaker(Thread, Protocol, _, Theirs), _oat_opening(Protocol, Theirs, _), not _oat_unappointed(Thread).

% It is a duplicate if its place in the speaker's order has been filled.
_oat_cause(Act, 1, duplicate) :- _oat_compared(Act, 1, Led, _), Led < 0.
_oat_cause(Act, 1, duplicate) :- _oat_compared(Act, 0, _, Followed), Followed < 0.

% It is late if it crossed a move of the leader's, or came after the end.
_oat_cause(Act, 2, late) :- _oat_compared(Act, 0, Led, _), Led < 0.
_oat_cause(Act, 2, late) :-
    _oat_untaken(Act, Thread, _, _), _oat_reached(Thread, _, _, State), _oat_speaker(Thread, Protocol, _, _),
    final(Protocol, State).

% Otherwise it lacks something, or is not allowed, or belongs to no conversation that the agent knows.
_oat_cause(Act, 3, incomplete) :- _oat_untaken(Act, _, _, _), _oat_incomplete(Act).
_oat_cause(Act, 4, illegal) :- _oat_compared(Act, _, _, _).
_oat_cause(Act, 4, illegal) :- _oat_untaken(Act, Thread, 0, 0), _oat_speaker(Thread, _, _, _).
_oat_cause(Act, 5, unknown) :- _oat_untaken(Act, _, _, _).

%% Plain moves

% A plain move that fits nothing may repeat the speaker's last move, or be illegal, or come after the end.
_oat_unplaced(Act, Party, Move, Task) :- _oat_plain(Act, Party, Move, Task, _, _), not _oat_fits(Act, _, _, _).
_oat_cause(Act, 1, duplicate) :-
    _oat_unplaced(Act, Party, Move, _), _oat_may_mean(Act, Thread), last_move(Thread, Party, Move, _).
_oat_cause(Act, 1, duplicate) :- _oat_unplaced(Act, _, Move, _), _oat_may_mean(Act, _), _oat_opening(_, _, Move).
_oat_cause(Act, 0, late) :- _oat_unplaced(Act, _, _, _), _oat_answers_earlier_turn(Act, _).
_oat_cause(Act, 2, illegal) :- _oat_unplaced(Act, _, _, _), _oat_may_mean(Act, _).
_oat_cause(Act, 3, late) :-
    _oat_unplaced(Act, Party, Move, Task), _oat_sides(_, Protocol, Task, Party, _),
    transition(Protocol, _, _, Move, _).
_oat_cause(Act, 3, ambiguous) :- _oat_ambiguous(Act).

% Speech that is not written as a move and concerns no conversation is left to other rules.
_oat_cause(Act, 5, unknown) :- _oat_unplaced(Act, _, _, _), written_as_move(Act).

%% Saying why

% The first cause that applies is the reason.
_oat_why(Act, Why) :- _oat_cause(Act, Rank, Why), not _oat_early(Act), Rank <= Other : _oat_cause(Act, Other, _).

% The refusal names the task and, if one conversation is meant, its state.
_oat_meant(Act, Task, State) :-
    _oat_untaken(Act, thread(Protocol, Opener, Other, Task, Number), _, _),
    _oat_reached(thread(Protocol, Opener, Other, Task, Number), _, _, State).
_oat_meant(Act, Task, State) :-
    _oat_unplaced(Act, _, _, _), _oat_may_mean(Act, Thread), conversation(Thread, _, _, _, Task, State),
    Thread = Other : _oat_may_mean(Act, Other).
_oat_task_named(Act, Task) :- _oat_untaken(Act, thread(_, _, _, Task, _), _, _).
_oat_task_named(Act, Task) :- _oat_plain(Act, _, _, Task, _, _), not _oat_untaken(Act, _, _, _).
_oat_misstep(Act, Party, refused_move(Move, Task, Why, State)) :-
    _oat_why(Act, Why), speech_act(Act, Party, Move, _, _), _oat_meant(Act, Task, State).
_oat_misstep(Act, Party, refused_move(Move, Task, Why, none)) :-
    _oat_why(Act, Why), speech_act(Act, Party, Move, _, _), _oat_task_named(Act, Task), not _oat_meant(Act, _, _).
misstep(refused(Act), Act, Party, Move, Task, Why, State) :-
    _oat_misstep(Act, Party, refused_move(Move, Task, Why, State)).

% A repair is offered in reply. Whether it is worth saying is for the agent's attachments.
repair(speak(Party, repair, refused_move(Move, Task, Why, State), Why), Party, Why) :-
    _oat_misstep(_, Party, refused_move(Move, Task, Why, State)).
speech_offer(speak(Party, repair, Refusal, Why), refused(Act)) :-
    _oat_misstep(Act, Party, Refusal), _oat_why(Act, Why).
in_response_to(speak(Party, repair, Refusal, Why), Act) :-
    _oat_misstep(Act, Party, Refusal), _oat_why(Act, Why), Act <= Other : _oat_misstep(Other, Party, Refusal).

% The words for each reason.
default_phrase(refused_move, illegal, "You cannot {move:words}{? on {task:words}}{?, which stands at {state:words}}.").
default_phrase(refused_move, duplicate, "I already have your {move:words}{? on {task:words}}.").
default_phrase(refused_move, late, "Your {move:words}{? on {task:words}} came too late.").
default_phrase(refused_move, incomplete,
               "Your {move:words}{? on {task:words}} needs a detail, and no deadline below zero.").
default_phrase(refused_move, ambiguous, "Which task do you mean by {move:words}?").
default_phrase(refused_move, unknown, "I know of no conversation for your {move:words}{? on {task:words}}.").

%% Early moves

% An early move has had its chance once the conversation has come as far. It waits 1,000 cycles at most.
_oat_spent(Id) :-
    early_move(Id, _, Thread, _, _, _, Led, _), _oat_reached(Thread, NowLed, _, _), NowLed > Led.
_oat_spent(Id) :-
    early_move(Id, _, Thread, _, _, _, Led, Followed), _oat_reached(Thread, Led, NowFollowed, _),
    NowFollowed >= Followed.
_oat_spent(Id) :-
    past(early_move(Id, _, _, _, _, _, _, _), Cycles), early_move(Id, _, _, _, _, _, _, _), Cycles >= 1000.

#program act.

% It is kept until then.
ended(Id) :- _oat_spent(Id).
early_move(early(Act), Act, Thread, Move, Detail, Deadline, Led, Followed) :-
    _oat_early(Act), _oat_numbered(Act, Thread, Move, Detail, Deadline, Led, Followed).
