% Needs: a gap in knowledge stands as a proposition, and becomes a question in whichever cycle asking is worth it.
%
% Reads   lacks(Property, Subject, From, Because)   holds while the gap lasts; one for each party who might know
%         need_worth(Property, Subject, Delta)      what the answer is worth to the agent; 25 by default
%         need_growth(Property, Subject, Delta)     how much that rises with each minute of going without
%         prompted_by(Because, Speaker, Act)        the question is asked in reply to this act
% Gives   answer_given(Property, Subject, Value, Act)   in the cycle of the answer
% Lifts   need, which ends with its `lacks`
%         learned(Id, Property, Subject, Value, Source), from the answer on, until ended(Id).
%             A bare acceptance gives the Value yes, and a refusal gives no. The Property `truth` takes only these.

#include "oat/dialogue/turns.lp".

#defined lacks/4.
#defined need_worth/3.
#defined need_growth/3.

proposition(information(property, subject, from)).
proposition(query(whom, property, subject)).
proposition(whether(whom, subject)).
proposition(learned(property, subject, value, source)).
standing(learned).

#program observe.

% The needs that this cycle began with.
_oat_need_at_cycle_start(Property, Subject, From) :- need(_, "Self", information(Property, Subject, From), _).

#program base.

%% Answers

% A reply to one of the agent's own questions.
_oat_reply_to_question(Property, Subject, Type, Content, Act) :-
    heard(_, Act, _, Type, Content), speech_act(Act, _, _, _, Question),
    did(Question, speak(_, question, query(_, Property, Subject), _)).
_oat_reply_to_question(truth, Subject, Type, Content, Act) :-
    heard(_, Act, _, Type, Content), speech_act(Act, _, _, _, Question),
    did(Question, speak(_, question, whether(_, Subject), _)).

answer_given(Property, Subject, Value, Act) :-
    _oat_reply_to_question(Property, Subject, Type, answer(Value), Act), speech_class(Type, assertive),
    Property != truth.
answer_given(truth, Subject, Value, Act) :-
    _oat_reply_to_question(truth, Subject, _, answer(Value), Act), Value = (yes; no).
answer_given(Property, Subject, yes, Act) :- _oat_reply_to_question(Property, Subject, accept, _, Act).
answer_given(Property, Subject, no, Act) :- _oat_reply_to_question(Property, Subject, decline, _, Act).

learned(_oat_learned_id(Property, Subject, Value, Act), Property, Subject, Value, Act) :-
    answer_given(Property, Subject, Value, Act).

% To state or deny the very thing that was asked is to answer too.
answer_given(truth, Subject, yes, Act) :-
    heard(_, Act, From, assertion, Subject), _oat_need_at_cycle_start(truth, Subject, From).
answer_given(truth, Subject, no, Act) :-
    heard(_, Act, From, assertion, negation(Subject)), _oat_need_at_cycle_start(truth, Subject, From).

% Where only yes or no will do, the agent says so.
message(Speaker, acknowledgment, yes_or_no, Reading) :-
    _oat_reply_to_question(truth, _, _, answer(_), Act), not answer_given(truth, _, _, Act),
    heard(Reading, Act, Speaker, _, _).

% A newer answer replaces an older one.
ended(Old) :- learned(Old, Property, Subject, _, Source), answer_given(Property, Subject, _, Act), Source < Act.

%% The need

_oat_information_lacking(information(Property, Subject, From), Because) :-
    lacks(Property, Subject, From, Because), not learned(_, Property, Subject, _, _).
need(_oat_need_id(Content, Because), "Self", Content, Because) :- _oat_information_lacking(Content, Because).

_oat_need_open(Need, Property, Subject, From, Because) :-
    need(Need, "Self", information(Property, Subject, From), Because),
    _oat_information_lacking(information(Property, Subject, From), Because).
ended(Need) :- need(Need, "Self", information(_, _, _), _), not _oat_need_open(Need, _, _, _, _).

%% The question

% The agent needs to know something, and may ask for it for as long as the need stands.
message(From, question, query(From, Property, Subject), Need) :-
    _oat_need_open(Need, Property, Subject, From, _), Property != truth.
message(From, question, whether(From, Subject), Need) :- _oat_need_open(Need, truth, Subject, From, _).
presses(Need) :- _oat_need_open(Need, _, _, _, _).

% A need that a turn gave rise to is asked in reply to it.
replies(Need, Act) :- _oat_need_open(Need, _, _, From, Because), prompted_by(Because, From, Act).
prompted_by(Reading, Speaker, Act) :- to_answer(Reading, Act, Speaker, _, _).

% The answer is worth more the longer the agent goes without it.
_oat_need_worth(Need, Delta) :- _oat_need_open(Need, Property, Subject, _, _), need_worth(Property, Subject, Delta).
_oat_need_worth(Need, 25) :- _oat_need_open(Need, Property, Subject, _, _), not need_worth(Property, Subject, _).
_oat_need_growth(Need, Rate * (Seconds / 60) + Rate * (Seconds \ 60) / 60) :-
    _oat_need_open(Need, Property, Subject, _, _), need_growth(Property, Subject, Rate), age(Need, Seconds).
stake(Need, "Self", Delta + Rise) :- _oat_need_worth(Need, Delta), _oat_need_growth(Need, Rise).
stake(Need, "Self", Delta) :- _oat_need_worth(Need, Delta), not _oat_need_growth(Need, _).

default_phrase(query, plain, "What is the {property:words}{? for {subject:words}}?").
default_phrase(whether, plain, "Is it true that {subject:words}?").
default_phrase(yes_or_no, plain, "I need a yes or a no, when you have one.").
default_phrase(information, reason, "to know the {property:words}").
default_phrase(learned, reason, "I was given the {property:words}").
