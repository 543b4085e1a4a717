% The words for moves. A move's manner is its name, which picks its phrase.
%
% Reads   move_phrase(Move, Template)   the author's words, in place of the usual ones
% Gives   phrase(move, Move, Template)

#defined move_phrase/2.

%% Choosing the words

% The author's words come first. A move that has no phrase at all is said by its name.
default_phrase(move, Move, Template) :- move_phrase(Move, Template).
default_phrase(move, Move, Template) :-
    _oat_move(speak(_, Move, _, _), _), _oat_usual_phrase(Move, Template), not move_phrase(Move, _).
default_phrase(move, plain, "I {type:words} {task:words}{?: {detail:words}}{?, within {deadline:duration}}.").

% A person's own words are quoted.
default_phrase(words, plain, "\"{text}\"").
default_phrase(move_payload, plain, "{summary}").
default_phrase(agreed, plain, "{task:words}").

% For explanations.
default_phrase(turn, reason, "{made.mover} made the move {made.move} on {thread.task}").
default_phrase(conversation, reason, "the conversation{? with {arg4}}{? on {arg5}} stood{? at {arg6}}").
default_phrase(last_move, reason, "the last move{? of {arg2}} was{? {arg3}}{? ({arg4})}").

%% The usual words

% Opening.
_oat_usual_phrase(request, "Please do {task:words}{?, on these terms: {detail:words}}{?, within {deadline:duration}}.").
_oat_usual_phrase(commission, "I commission {task:words}{?: {detail:words}}{?, within {deadline:duration}}.").
_oat_usual_phrase(announce,
    "I invite bids for {task:words}{?, on these terms: {detail:words}}{?, within {deadline:duration}}.").

% Agreeing.
_oat_usual_phrase(promise, "I promise to do {task:words}{?: {detail:words}}.").
_oat_usual_phrase(counter,
    "For {task:words} I suggest other terms{?: {detail:words}}{?, with {deadline:duration} for the work}.").
_oat_usual_phrase(decline, "I decline {task:words}{?: {detail:words}}.").
_oat_usual_phrase(accept, "I accept your terms for {task:words}{?: {detail:words}}.").
_oat_usual_phrase(bid, "I bid for {task:words}{?: {detail:words}}{?, to be done within {deadline:duration}}.").
_oat_usual_phrase(refuse, "I will not bid for {task:words}{?: {detail:words}}.").
_oat_usual_phrase(award, "I award you {task:words}{?: {detail:words}}.").
_oat_usual_phrase(retract, "I take back my offer for {task:words}{?: {detail:words}}.").

% Questions, gates and backtracks.
_oat_usual_phrase(ask, "A question about {task:words}: {detail:words}").
_oat_usual_phrase(answer, "On {task:words}, my answer is: {detail:words}").
_oat_usual_phrase(escalate, "I need your decision on {task:words}: {detail:words}").
_oat_usual_phrase(resolve, "Go on with {task:words}{?: {detail:words}}.").
_oat_usual_phrase(propose, "For {task:words} I propose{? {detail:words}}{?, to be done within {deadline:duration}}.").
_oat_usual_phrase(approve, "I approve this for {task:words}{?: {detail:words}}.").
_oat_usual_phrase(refine, "Please refine this for {task:words}{?: {detail:words}}.").
_oat_usual_phrase(reject, "I reject this for {task:words}{?: {detail:words}}.").
_oat_usual_phrase(replan, "We must plan {task:words} again{?: {detail:words}}.").
_oat_usual_phrase(reframe, "We must rethink the aim of {task:words}{?: {detail:words}}.").

% Finishing.
_oat_usual_phrase((report; deliver; submit), "I have done {task:words}{?: {detail:words}}.").
_oat_usual_phrase(satisfy, "I am satisfied with {task:words}{?: {detail:words}}.").
_oat_usual_phrase(rework, "Please do {task:words} again{?: {detail:words}}.").
_oat_usual_phrase((revoke; fail), "I cannot do {task:words} after all{?: {detail:words}}.").
_oat_usual_phrase(withdraw, "I withdraw {task:words}{?: {detail:words}}.").
