% Courtesies: an expressive is returned in kind. The speech rests on one percept, which is thin but valid.
%
% Reads   courtesy(HeardType, ReplyType, Content)   further customs

#include "oat/dialogue/turns.lp".

#const courtesy_worth = 10.

courtesy(greeting, greeting, hello).
courtesy(farewell, farewell, goodbye).
courtesy(thanks, acknowledgment, welcome).
courtesy(apology, acknowledgment, no_harm).

% A courtesy is returned, unless it was itself the return of one.
_oat_courtesy_due(Reading, Speaker, Reply, Content) :-
    heard(Reading, Act, Speaker, Type, _), courtesy(Type, Reply, Content), speech_act(Act, _, _, _, Earlier),
    not did(Earlier, speak(Speaker, Type, Content, _)).

message(Speaker, Reply, Content, Reading) :- _oat_courtesy_due(Reading, Speaker, Reply, Content).
stake(Reading, Speaker, courtesy_worth) :- _oat_courtesy_due(Reading, Speaker, _, _).

default_phrase(hello, plain, "Hello.").
default_phrase(goodbye, plain, "Goodbye.").
default_phrase(welcome, plain, "You're welcome.").
default_phrase(no_harm, plain, "No harm done.").
