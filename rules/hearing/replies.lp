% Which of the agent's questions are open to a speaker, and which one their words answer.
% It is solved on its own when words are heard, so that the cycle's speech_act arrives with its in_response_to.
%
% Reads   spoke(Speech, Cycle, Type, Content, Words)   what the agent said to this speaker, numbered in order
%         responded(Speech), named(Speech)             it has had a response; the words came as a response to it
%         need_of(Speech, Status)                      it is about a need, which is `standing` or `met`
%         clarifying(Speech)                           it asks what earlier words meant
%         bare(Force)                                  the words make sense only as a reply
%         mild                                         they are a mere "okay" or "great"
% Gives   clarifies(Speech), pending(Speech), answers(Speech), reacts_to(Speech), rival(Speech), unsure

%% Open questions

asking(question; request; offer; proposal; propose; counter; ask).

% A response to speech also settles the same content said earlier.
settled(Speech) :- spoke(Speech, _, _, Content, _), spoke(Later, _, _, Content, _), responded(Later), Speech <= Later.

% Speech waits for as long as a need that it is about stands, or else until it is settled.
waiting(Speech) :- need_of(Speech, standing), not named(_).
waiting(Speech) :- spoke(Speech, _, _, _, _), not need_of(Speech, _), not settled(Speech), not named(_).
waiting(Speech) :- named(Speech).
open(Speech) :- waiting(Speech), spoke(Speech, _, Type, _, _), asking(Type).

% If the agent last asked what was meant, the words are first tried as the answer to that.
clarifies(Speech) :- open(Speech), clarifying(Speech), Speech >= Other : open(Other).

% Otherwise they are heard against its latest question of substance.
question(Speech) :- open(Speech), not clarifying(Speech).
pending(Speech) :- question(Speech), Speech >= Other : question(Other).

%% Which one is answered

% Different questions that were asked in one cycle are equally open, so the speaker must say which they answer.
together(Speech, Words) :- pending(Last), spoke(Last, Cycle, _, _, _), question(Speech), spoke(Speech, Cycle, _, _, Words).
rival(Speech) :- replying, together(Speech, Words), together(_, Other), Words != Other.

replying :- bare(Force), Force != thanks.
answers(Speech) :- replying, pending(Speech), not rival(_).

% With no question open, a yes, a no or thanks reacts to whatever the agent last said.
reacts_to(Speech) :- bare((accept; decline; thanks)), not pending(_), waiting(Speech), Speech >= Other : waiting(Other).

% Once the agent has gone on to say something else, a mere "okay" may be meant for that.
unsure :-
    mild, answers(Speech), spoke(Speech, Asked, _, _, _), spoke(Other, Since, _, _, _), Since > Asked,
    not named(Speech).

#show clarifies/1. #show pending/1. #show answers/1. #show reacts_to/1. #show rival/1. #show unsure/0.
