% Turns: what each incoming speech act means, and which of them still wait for a reply.
%
% Reads   speech_act, with or without an interpretation among the percepts
%         needs_no_reply(Act)
% Gives   heard(Interpretation, Act, Speaker, Type, Content)      heard in this cycle
%         to_answer(Interpretation, Act, Speaker, Type, Content)  heard in this cycle, or still unanswered
% Lifts   interpretation; unanswered, from the cycle after a directive until the reply or reply_lapse seconds

#include "oat/hearing.lp".
#include "oat/dialogue/classes.lp".
#include "oat/dialogue/voice.lp".

#const reply_lapse = 86400.

#defined needs_no_reply/1.

proposition(unanswered(speech_act, interpretation)).
standing(unanswered).

%% Interpretation

#program observe.

% Words that could mean several things are left to hearing.lp, which asks. Unknown words are heard as words(Text).
_oat_act_interpreted(Act) :- interpretation(_, Act, _, _, _).
_oat_reading_in_doubt(Reading) :- need(_, _, clarification(_, Problem, _, _), Reading), Problem != unknown.

#program base.

% An act that comes with its type is taken at its word.
interpretation(_oat_interpretation_id(Act), Act, Type, normal, Content) :-
    speech_act(Act, Speaker, Type, Content, _), Speaker != "Self", Type != none, not _oat_act_interpreted(Act).

heard(Reading, Act, Speaker, Type, Content) :-
    interpretation(Reading, Act, Type, _, Content), speech_act(Act, Speaker, _, _, _), Speaker != "Self",
    not _oat_reading_in_doubt(Reading).

%% Unanswered

_oat_act_replied_to(Act) :- did(Reply, speak(_, _, _, _)), refers(Reply, in_response_to, Act).

% A directive that got no reply in its own cycle is perceived as unanswered in the next.
unanswered(_oat_unanswered_id(Act), Act, Reading) :-
    past(interpretation(Reading, Act, Type, _, _), 1), speech_class(Type, directive),
    not _oat_act_replied_to(Act), not needs_no_reply(Act).

to_answer(Reading, Act, Speaker, Type, Content) :- heard(Reading, Act, Speaker, Type, Content).
to_answer(Reading, Act, Speaker, Type, Content) :-
    unanswered(_, Act, Reading), past(interpretation(Reading, _, Type, _, Content), _),
    past(speech_act(Act, Speaker, _, _, _), _), not _oat_reading_in_doubt(Reading).

% A message that rests on a turn replies to it, and a late reply also rests on the wait.
replies(Reading, Act) :- to_answer(Reading, Act, _, _, _).
reply_awaited(Act) :- unanswered(_, Act, _).
also_about(Ground, Wait) :- replies(Ground, Act), unanswered(Wait, Act, _).

% The wait lapses in the end.
ended(Wait) :- unanswered(Wait, _, _), age(Wait, Seconds), Seconds > reply_lapse.
ended(Wait) :- unanswered(Wait, Act, _), needs_no_reply(Act).

default_phrase(unanswered, reason, "you were waiting for an answer").

#program act.

% Any reply ends it.
ended(Wait) :- unanswered(Wait, Act, _), do(Reply), in_response_to(Reply, Act).
