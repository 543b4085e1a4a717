% Smith's Contract Net: a manager announces a task to several contractors and awards it to one.
% The manager holds one conversation with each contractor.
%
% Reads   bidding_time(Task, Seconds)   how long to wait for every bid; 60 by default
% Gives   the protocol contract_net; the critics bidding_open and already_awarded
%         awarded(Task, Contractor), outbid(Thread)

#include "oat/protocol.lp".

#defined bidding_time/2.

%% Bidding

% A contractor answers an announcement with a bid, whose detail becomes the terms, or refuses.
transition(contract_net, start, manager, announce, announced).
transition(contract_net, announced, contractor, bid, tendered).
transition(contract_net, announced, contractor, refuse, refused).
sets_terms(contract_net, (announce; bid)).
needs_detail(contract_net, bid).

% The manager awards or rejects the bid, unless the contractor takes it back first.
transition(contract_net, tendered, manager, award, awarded).
transition(contract_net, tendered, manager, reject, rejected).
transition(contract_net, tendered, contractor, retract, retracted).

%% The contract

% The contractor delivers or fails, and the manager is satisfied or sends the work back.
transition(contract_net, awarded, contractor, deliver, delivered).
transition(contract_net, awarded, contractor, fail, failed).
transition(contract_net, delivered, manager, satisfy, done).
transition(contract_net, delivered, manager, rework, awarded).

% An award binds the contractor to its bid.
owes(contract_net, (awarded; delivered), contractor).
reviewing(contract_net, delivered).

% The manager may withdraw at any open point.
transition(contract_net, (announced; tendered; awarded; delivered), manager, withdraw, withdrawn).
success(contract_net, done).
final(contract_net, (refused; rejected; retracted; failed; withdrawn)).

%% One task, many contractors

% A task is announced to every contractor that the manager has in mind.
parallel(Task) :- intends(contract_net, _, Task, _).
parallel(Task) :- delegates(_, contract_net, _, Task).

% The task is taken while one contractor holds it or has done it, and the other bids have then lost.
awarded(Task, Party) :- conversation(_, contract_net, manager, Party, Task, (awarded; delivered; done)).
outbid(Thread) :- conversation(Thread, contract_net, manager, _, Task, (announced; tendered)), awarded(Task, _).

% Bidding is open while a contractor has time left to answer.
bidding_limit(Task, Seconds) :- bidding_time(Task, Seconds).
bidding_limit(Task, 60) :- conversation(_, contract_net, manager, _, Task, announced), not bidding_time(Task, _).
bidding_open(Task) :-
    conversation(Thread, contract_net, manager, _, Task, announced), waited(Thread, Seconds),
    bidding_limit(Task, Limit), Seconds < Limit.

% No award is made before the bids are in, and a task is awarded once.
award_option(Speech, Task) :- option(Speech, Thread, award), conversation(Thread, contract_net, _, _, Task, _).
veto(bidding_open, Speech) :- award_option(Speech, Task), bidding_open(Task).
veto(already_awarded, Speech) :- award_option(Speech, Task), awarded(Task, _).
:- award_option(_, Task), 2 { do(Speech) : award_option(Speech, Task) }.

% Nor is it made, or the task announced afresh, in a cycle that calls for more bids.
:- award_option(Speech, Task), do(Speech), opening(Call, contract_net, _, Task), do(Call).
veto(already_awarded, Call) :- opening(Call, contract_net, _, Task), awarded(Task, _).
