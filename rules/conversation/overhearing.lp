% Conversations between two other parties, as a referee keeps them.
% The society gives it their moves one at a time, so moves never cross and its stream is the only ledger.
%
% Reads   overheard(Id, Speaker, Hearer, Move, Content); society_member(Name, person | program)
% Gives   the turns, commitments and trust of protocol.lp
% Lifts   refereed

#include "oat/protocol.lp".

#defined society_member/2.

proposition(overheard(speaker, hearer, type, content)).
proposition(refereed(kind, name)).
standing(refereed).
_oat_private(refereed).

%% Moves

% A move between two members is judged as one made to an agent would be.
_oat_heard(Act, thread(Protocol, Opener, Other, Task, Number), Move, Detail, Deadline, Led, Followed) :-
    overheard(Act, Speaker, Hearer, Move, move(Task, Detail, Deadline, Protocol, Opener, Number, Led, Followed, _)),
    (Opener, Other) = ((Speaker, Hearer); (Hearer, Speaker)), Number != none.

% An opening move starts a new conversation.
_oat_heard(Act, thread(Protocol, Speaker, Hearer, Task, Number), Move, Detail, Deadline, 0, 0) :-
    overheard(Act, Speaker, Hearer, Move, move(Task, Detail, Deadline, Protocol, _, none, _, _, _)),
    _oat_next_number(Number).

% The speaker opened the conversation, or else holds its other role.
_oat_speaker(Thread, Protocol, Speaker, Role) :-
    overheard(Act, Speaker, _, _, _), _oat_heard(Act, Thread, _, _, _, _, _),
    Thread = thread(Protocol, Opener, Other, _, _), _oat_roles(Protocol, First, Second),
    (Speaker, Role) = ((Opener, First); (Other, Second)).

%% What it referees

% The stream names the members and the moves, so that the society knows which speech is the referee's to judge.
_oat_to_referee(member, Name) :- society_member(Name, (person; program)).
_oat_to_referee(move, Move) :- transition(_, _, _, Move, _).
_oat_on_list(Id, Kind, Name) :- refereed(Id, Kind, Name).

#program act.

refereed(listed(Kind, Name), Kind, Name) :- _oat_to_referee(Kind, Name), not _oat_on_list(_, Kind, Name).
ended(Id) :- _oat_on_list(Id, Kind, Name), not _oat_to_referee(Kind, Name).
