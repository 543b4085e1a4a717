% What the agent makes of words, and how it asks about those that it cannot make out.
%
% Reads   understood(Id), your word that an act or its interpretation needs no clarifying;
%         safe_on_a_guess(Action), your word that an action, such as a stop, needs no confirming;
%         attachment(Speaker, Horizon, Weight)
% Gives   interpretation(Id, Of, Type, Urgency, Content), time_said(Id, Of, Seconds, Words),
%         start_said(Id, Of, Seconds, Words), value_said(Id, Of, Role, Value),
%         partial_reading(Id, Of, Type, Content, Leftover), need(Id, Agent, Content, Because),
%         unclear(Act), unconfirmed(Act), by_model(Act), the critic `unconfirmed`,
%         and a question for each need of clarification
%
% hearing/replies.lp and hearing/moves.lp decide, before the cycle, what the words answer and which move they make.

#defined understood/1.
#defined safe_on_a_guess/1.
#defined _oat_hearing_model/1.
#defined _oat_hearing_stall/1.

_oat_extension(hearing).

%% What hearing lifts

% An utterance has an interpretation, and a time if it names one. Seconds count from when it was heard.
proposition(interpretation(of, type, urgency, content)).
proposition(time_said(of, number(seconds), text(words))).

% It may also say when work is to begin, and a short answer or a correction gives values for roles.
proposition(start_said(of, number(seconds), text(words))).
proposition(value_said(of, role, value)).

% A reading that leaves words over is only a guess.
proposition(partial_reading(of, type, content, text(leftover))).

% Besides your own types, content is unknown words, a bare answer, or the denial of other content.
proposition(words(text(text))).
proposition(answer(value)).
proposition(negation(content)).

% What is not understood is a need, which stands until it is met.
proposition(need(agent, content, because)).
proposition(clarification(from, problem, text(said), text(question))).
standing(need).

% A language model's reading is marked, so that rules can trust it less than the grammar's.
by_model(Act) :- _oat_hearing_model(Act).

%% Needs of clarification

% Each such need goes back to one act.
_oat_hearing_gap(Need, Act) :-
    need(Need, _, clarification(_, _, _, _), Interpretation), interpretation(Interpretation, Act, _, _, _).

% An act is unclear unless the agent has its own use for words that it does not know.
_oat_hearing_taken(Act) :- interpretation(Interpretation, Act, _, _, _), understood((Act; Interpretation)).
unclear(Act) :- _oat_hearing_gap(_, Act), not _oat_hearing_taken(Act).
_oat_hearing_met(Need) :- _oat_hearing_gap(Need, Act), _oat_hearing_taken(Act).

% The speaker's next words meet the need, or change the subject. Asking for a reason, or for time, does neither.
_oat_hearing_met(Need) :-
    past(need(Need, _, clarification(Speaker, _, _, _), _), _), speech_act(Act, Speaker, _, _, _),
    not speech_act(Act, _, _, why_said(_), _), not _oat_hearing_stall(Act).

% After an hour the words are stale.
_oat_hearing_met(Need) :- need(Need, _, clarification(_, _, _, _), _), age(Need, Seconds), Seconds > 3600.
ended(Need) :- _oat_hearing_met(Need).

%% Asking

% The agent may ask once.
_oat_hearing_asked(Need) :-
    need(Need, _, Content, _), Content = clarification(_, _, _, _),
    did(Question, speak(_, question, clarification(_, _, _, _), _)), refers(Question, about, Need).
_oat_hearing_question(speak(Speaker, question, Content, plain), Speaker, Need) :-
    need(Need, _, Content, _), Content = clarification(Speaker, _, _, _),
    not _oat_hearing_asked(Need), not _oat_hearing_met(Need).
subordinate(Question) :- _oat_hearing_question(Question, _, _).
about(Question, Need) :- _oat_hearing_question(Question, _, Need).
in_response_to(Question, Act) :- _oat_hearing_question(Question, _, Need), _oat_hearing_gap(Need, Act).

% Being understood is worth something to the speaker, so the agent asks as far as it cares for them.
effect(Question, Speaker, Horizon, 10, being_understood) :-
    _oat_hearing_question(Question, Speaker, _), attachment(Speaker, Horizon, _).

%% The confirmation critic

% An act that was understood only in part arrives as `unclear`. A plain yes brings it again, whole.
unconfirmed(Act) :- partial_reading(_, Act, _, _, _), speech_act(Act, _, unclear, _, _).

% The guess is no ground for action. Nor are the words, unless the agent has its own use for them.
_oat_hearing_guess(Guess) :- partial_reading(Guess, Act, _, _, _), unconfirmed(Act).
_oat_hearing_guess((Act; Interpretation)) :-
    unconfirmed(Act), interpretation(Interpretation, Act, _, _, _), not _oat_hearing_taken(Act).

% A guess stays one in later cycles, since a yes brings a new act.
_oat_hearing_guess(Guess) :-
    past(partial_reading(Guess, Act, _, _, _), _), Type = unclear : past(speech_act(Act, _, Type, _, _), _).

% Whatever rests on a guess is no better, however long the chain.
_oat_hearing_ground(Ground) :- about(_, Ground), _oat_hearing_guess(_).
_oat_hearing_rests(Ground, Further) :-
    _oat_hearing_ground(Ground), refers(Ground, Role, Further), Role != in_response_to.
_oat_hearing_ground(Further) :- _oat_hearing_rests(_, Further).
_oat_hearing_doubtful(Guess) :- _oat_hearing_guess(Guess).
_oat_hearing_doubtful(Ground) :- _oat_hearing_rests(Ground, Further), _oat_hearing_doubtful(Further).

% Speech may rest on it if it only asks, refuses or informs.
_oat_hearing_binding(promise; accept; offer; counter; bid; approve; award; satisfy; declaration).
_oat_hearing_binding(request; order; directive; commission; announce).
_oat_hearing_harmless(speak(To, Type, Content, Manner)) :-
    _oat_hearing_doubtful(Guess), about(speak(To, Type, Content, Manner), Guess), not _oat_hearing_binding(Type).

% The words were understood only in part, and their speaker has not confirmed what they meant.
veto(unconfirmed, Action) :-
    _oat_hearing_doubtful(Guess), about(Action, Guess), not _oat_hearing_harmless(Action), not safe_on_a_guess(Action).

% The speaker said no when asked whether that was what they meant.
_oat_hearing_dropped(speak(Speaker, acknowledgment, guess_dropped, plain), Speaker, Act) :-
    speech_act(Act, Speaker, decline, clarification(_, _, _, _), _).
subordinate(Reply) :- _oat_hearing_dropped(Reply, _, _).
about(Reply, Act) :- _oat_hearing_dropped(Reply, _, Act).
effect(Reply, Speaker, Horizon, 10, being_understood) :-
    _oat_hearing_dropped(Reply, Speaker, _), attachment(Speaker, Horizon, _).

%% Words

phrase(guess_dropped, plain, "All right, I won't act on that.").
phrase(clarification, plain, "{question}").
phrase(words, plain, "\"{text}\"").
phrase(answer, plain, "{value}").
phrase(negation, plain, "not {content}").
