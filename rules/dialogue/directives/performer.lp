% Requests that are written as moves, which an agent hears if it includes protocols/cfa.lp too.
% The same policy weighs them, and its answers are the protocol's own options.
%
% Reads   option(Speech, Thread, Move), written_as_move(Act)
% Lifts   directive, marked by_protocol; result_to_report

#defined option/3.
#defined written_as_move/1.

proposition(by_protocol(directive)).
proposition(result_to_report(thread, move)).
standing(by_protocol; result_to_report).

%% Asking

% Another party asks for a task that the agent can do, or sends its work back.
_oat_asked_by_move(_oat_directive_id(Reading, Task), Speaker, Task, Act, Reading) :-
    conversation(Thread, cfa, performer, Speaker, Task, _), last_move(Thread, Speaker, (request; rework), _),
    latest_turn(Thread, Act), written_as_move(Act), heard(Reading, Act, _, _, _), able(Task).
directive(Directive, Speaker, Task, Urgency, Act, Reading) :-
    _oat_asked_by_move(Directive, Speaker, Task, Act, Reading), _oat_request_urgency(Reading, Urgency).
by_protocol(_oat_by_protocol_id(Directive), Directive) :- _oat_asked_by_move(Directive, _, _, _, _).

% Unless the author has a better answer, it is fair to say no to a task that the agent cannot do.
effect(Speech, Speaker, interest_horizon, 1, candour) :-
    option(Speech, Thread, decline), conversation(Thread, cfa, performer, Speaker, Task, _), not able(Task),
    not move_in_words(_, Thread, _).

% The requester's own move may close the conversation.
_oat_still_open(Speaker, Task) :- conversation(Thread, cfa, performer, Speaker, Task, _), not concluded(Thread, _).
directive_withdrawn(Directive) :-
    directive(Directive, Speaker, Task, _, _, _), conversation(Thread, cfa, performer, Speaker, Task, withdrawn),
    latest_turn(Thread, Act), taken_as_move(Act), not _oat_still_open(Speaker, Task).

%% Reporting

% The requester is waiting to hear how the task ended.
effect(Speech, Speaker, interest_horizon, 60, informed) :-
    result_to_report(_, Thread, Move), option(Speech, Thread, Move), conversation(Thread, _, _, Speaker, _, _).

#program act.

result_to_report(_oat_result_id(Thread), Thread, Move) :-
    _oat_directive_result(Directive, Move), _oat_directive_in(Directive, Thread, promised), by_protocol(_, Directive),
    not moved_to(Thread, _).
ended(Result) :- result_to_report(Result, Thread, _), moved_to(Thread, _).
ended(Mark) :- by_protocol(Mark, Directive), _oat_directive_gone(Directive).
