% Answers "why did you say that?" and "why did you do that?" from the action's own chain.
%
% Reads   the questions of reasons.words; attachment(Asker, Horizon, Weight); phrase(Type, reason, Template)
%         withheld(Id, Asker), to leave a proposition out; disclosed(Act, Asker), to let another person's words in
% Gives   an answer that names what the action was about, and the percepts that this goes back to

#include "oat/hearing.lp".

#defined withheld/2.
#defined disclosed/2.

% Hearing fills in the action that is meant, and brings its chain back to mind.
proposition(why_said(action)).
proposition(why_did(action)).
proposition(reason_for(action, verb, set(grounds), set(origins))).
proposition(no_reason_for(action, verb)).
proposition(private_reason_for(action, verb)).
proposition(your_words(act)).

%% The chain

_oat_reason_asked(Act, Asker, Action, said) :- speech_act(Act, Asker, question, why_said(Action), _).
_oat_reason_asked(Act, Asker, Action, did) :- speech_act(Act, Asker, question, why_did(Action), _).

% A chain runs through every reference but the one that makes speech a reply.
_oat_reason_step(Action, Ground) :- _oat_reason_asked(_, _, Action, _), refers(Action, about, Ground).
_oat_reason_step(Ground, Further) :-
    _oat_reason_step(_, Ground), refers(Ground, Role, Further), Role != in_response_to.
_oat_reason_reaches(Action, Ground) :- _oat_reason_asked(_, _, Action, _), _oat_reason_step(Action, Ground).
_oat_reason_reaches(Action, Further) :- _oat_reason_reaches(Action, Ground), _oat_reason_step(Ground, Further).

% What another person said is private, but for the moves of shared work. So is all that rests on something private.
_oat_reason_private(Asker, Id) :- _oat_reason_asked(_, Asker, _, _), withheld(Id, Asker).
_oat_reason_private(Asker, Id) :-
    _oat_reason_asked(_, Asker, Action, _), _oat_reason_reaches(Action, Id), past(speech_act(Id, Speaker, _, _, _), _),
    Speaker != Asker, Speaker != "Self", not _oat_reason_shared_work(Id), not disclosed(Id, Asker).
_oat_reason_shared_work(Id) :-
    _oat_reason_reaches(_, Id), past(speech_act(Id, _, _, move(_, _, _, _, Opener, _, _, _, _), _), _), Opener = "Self".
_oat_reason_private(Asker, Id) :- _oat_reason_step(Id, Further), _oat_reason_private(Asker, Further).

% Its origins are where it ends. The grounds are the other things that the action was directly about.
_oat_reason_names(Act, origins(Act), Id) :-
    _oat_reason_asked(Act, Asker, Action, _), _oat_reason_reaches(Action, Id), not _oat_reason_step(Id, _),
    not _oat_reason_private(Asker, Id).
_oat_reason_names(Act, grounds(Act), Id) :-
    _oat_reason_asked(Act, Asker, Action, _), _oat_reason_step(Action, Id), _oat_reason_step(Id, _),
    not _oat_reason_private(Asker, Id).

% The asker's own words are quoted back to them.
_oat_reason_quotes(Act, Id) :-
    _oat_reason_names(Act, _, Id), _oat_reason_asked(Act, Asker, _, _), past(speech_act(Id, Asker, _, _, _), _).
member(Part, your_words(Id)) :- _oat_reason_names(Act, Part, Id), _oat_reason_quotes(Act, Id).
member(Part, Id) :- _oat_reason_names(Act, Part, Id), not _oat_reason_quotes(Act, Id).

%% The answer

% A short chain has only origins, and an action that was about nothing has no chain.
_oat_reason_content(Act, reason_for(Action, Verb, grounds(Act), origins(Act))) :-
    _oat_reason_asked(Act, _, Action, Verb), _oat_reason_names(Act, grounds(Act), _).
_oat_reason_content(Act, reason_for(Action, Verb, origins(Act), none)) :-
    _oat_reason_asked(Act, _, Action, Verb), _oat_reason_names(Act, origins(Act), _),
    not _oat_reason_names(Act, grounds(Act), _).
_oat_reason_content(Act, private_reason_for(Action, Verb)) :-
    _oat_reason_asked(Act, _, Action, Verb), _oat_reason_step(Action, _), not _oat_reason_names(Act, _, _).
_oat_reason_content(Act, no_reason_for(Action, Verb)) :-
    _oat_reason_asked(Act, _, Action, Verb), not _oat_reason_step(Action, _).

% The answer rests on the question, whose chain takes in the action's.
_oat_reason_answer(speak(Asker, answer, Content, reason), Asker, Act) :-
    _oat_reason_asked(Act, Asker, _, _), _oat_reason_content(Act, Content).
subordinate(Answer) :- _oat_reason_answer(Answer, _, _).
about(Answer, Act) :- _oat_reason_answer(Answer, _, Act).
in_response_to(Answer, Act) :- _oat_reason_answer(Answer, _, Act).

% An explanation is worth something to the asker, so the agent gives it as far as it cares for them.
effect(Answer, Asker, Horizon, 10, explanation) :- _oat_reason_answer(Answer, Asker, _), attachment(Asker, Horizon, _).

%% Words

% Give your own types a phrase in the manner `reason`, to follow the word "because".
phrase(reason_for, reason, "I {verb} that because {grounds}{?, which goes back to this: {origins}}.").
phrase(no_reason_for, reason, "I {verb} that because nothing else scored higher.") :-
    _oat_reason_asked(_, _, Action, _), Action != none.
phrase(no_reason_for, reason, "There is nothing yet that I {verb}.") :- _oat_reason_asked(_, _, none, _).
phrase(private_reason_for, reason, "I {verb} that for a reason that concerns someone else.").
phrase(your_words, reason, "you said{? \"{act.utterance}\"}").
phrase(speech_act, reason, "{speaker} spoke to me{?: \"{utterance}\"}").
phrase(speak, reason, "I had said \"{utterance}\"").
phrase(interpretation, reason, "I was acting on the {type:words} that I had heard").
phrase(time_said, reason, "a time was set ({words})").
phrase(need, reason, "I needed {content}").
phrase(clarification, reason, "to be sure what was meant").
phrase((why_said; why_did), reason, "a reason").
phrase(action_result, reason, "{action} {status}").
phrase(decision, reason, "it was the choice that scored highest").
