% Which of the protocol moves open to a speaker their everyday words make, and whether an assent approves.
% It is solved on its own when words are heard, so that the cycle's speech_act arrives as that move.
%
% Reads   open_move(Move), passes_gate(Move), opening(Move), only_by_name(Move)
%         named(Move)        the line begins with the move's own name
%         heading(Word)      the line is this word alone, or this word and a colon
%         shows(Rank, Cue)   a force or finer move that grammars/english.lark finds; the lowest Rank is most salient
%         whole(Frame)       this frame of grammars/coverage.toml accounts for every word
%         about(known)       the words name a matter that the agent has patterns for; about(other) if it is not the
%                            task in hand
%         bare_no, mild, stalls, unclear_order   the words are a mere "no" or "okay", put off a decision, or give
%                            an order that names nothing or follows a yes
%         answers_question, talked_since          the agent has another question open, or last spoke of other things
% Gives   makes(Move), or unconfirmed(Move), or either(Move, Other); nothing for ordinary talk

%% Kinds of move

assent(accept; approve; satisfy; award).
change(refine; rework; counter).

% The moves that each cue may stand for, nearest first.
may_mean(accept, (1, accept; 2, approve; 3, promise; 4, satisfy; 5, award; 6, resolve; 7, answer)).
may_mean(proceed, (1, approve; 2, accept; 3, satisfy; 4, award; 5, resolve; 6, answer)).
may_mean(satisfy, (1, satisfy; 2, approve; 3, accept)).
may_mean(thanks, (1, satisfy)).
may_mean(decline, (1, decline; 2, reject; 3, refuse; 4, rework; 5, answer; 6, resolve; 7, revoke; 8, fail)).
may_mean(reject, (1, reject; 2, decline; 3, refuse; 4, rework)).
may_mean(request, (1, answer; 2, resolve; 3, refine; 4, rework; 5, counter)).
may_mean((request; proceed), (7, commission; 8, request; 9, announce)).
may_mean(refine, (1, refine; 2, rework; 3, counter; 4, answer; 5, resolve)).
may_mean(counter, (1, counter; 2, refine; 3, bid; 4, answer; 5, resolve)).
may_mean(replan, (1, replan; 2, refine)).
may_mean(reframe, (1, reframe; 2, refine)).
may_mean(backtrack, (1, replan; 2, reframe; 3, refine)).
may_mean(question, (1, ask)).
may_mean((assertion; hesitant), (1, answer; 2, resolve)).
may_mean(report, (1, report; 2, submit; 3, deliver; 4, answer; 5, resolve)).
may_mean(promise, (1, promise; 2, bid; 3, answer; 4, resolve)).
may_mean(withdraw, (1, withdraw; 2, retract; 3, revoke)).
may_mean(revoke, (1, revoke; 2, retract; 3, fail; 4, withdraw)).

% An author's own words for a move, which have rank 0, mean that very move.
may_mean(Move, (0, Move)) :- shows(0, Move).
may_mean(escalate, (1, escalate)).

%% What the words suggest

nearest(Cue, Move) :-
    may_mean(Cue, (Order, Move)), open_move(Move), Order <= Other : may_mean(Cue, (Other, Rival)), open_move(Rival).
suggested(Rank, Move) :- shows(Rank, Cue), nearest(Cue, Move).
main(Cue) :- shows(Rank, Cue), Rank <= Other : shows(Other, _).
asked_change(Move) :- suggested(Rank, Move), change(Move), Rank <= Other : suggested(Other, Rival), change(Rival).

% The first of these that applies is what the speaker means.
% 1. A move's own name always means that move.
reading(1, move(Move)) :- named(Move).

% 2. Words that answer some other question of the agent's make no move.
reading(2, talk) :- answers_question.

% Nor does the name of a move that is not open begin a conversation about that name.
reading(2, talk) :- heading(Name), may_mean(_, (_, Name)), main(Cue), nearest(Cue, Move), opening(Move).

% A request stays one if the agent's rules hear requests themselves.
reading(2, talk) :- main(Cue), nearest(Cue, Move), only_by_name(Move).

% 3. To put off a decision makes no move, unless a change is asked for beside it.
reading(3, move(Move)) :- stalls, asked_change(Move), not shows(0, _).
reading(4, talk) :- stalls, not shows(0, _).

% 5. An assent beside a change, or beside an order that may be no change, may mean either. So may a bare no.
reading(5, either(Assent, Change)) :- main(Cue), nearest(Cue, Assent), assent(Assent), asked_change(Change), not whole(assent).
reading(5, either(Assent, Change)) :-
    unclear_order, main(Cue), nearest(Cue, Change), change(Change), shows(_, accept), nearest(accept, Assent),
    assent(Assent).
reading(5, either(refine, reject)) :- bare_no, open_move(refine), open_move(reject), not asked_change(_).

% 6. A no or a complaint that comes with a change asks for that change.
reading(6, move(Move)) :- main(decline), asked_change(Move).
reading(8, move(Move)) :- main((assertion; report; question)), asked_change(Move).

% 7. Otherwise the most salient cue decides.
reading(7, move(Move)) :- main(Cue), nearest(Cue, Move).

% 9. Failing that, an assent among other words is one to ask about.
reading(9, move(Move)) :- shows(_, accept), nearest(accept, Move), assent(Move), not main(question).

meant(Reading) :- reading(Order, Reading), Order <= Other : reading(Other, _).

%% Whether that is enough

% A move that lets work go on needs every word accounted for, and none of them about another task.
lets_work_go_on(Move) :- assent(Move).
lets_work_go_on(Move) :- passes_gate(Move).
partial(Move) :- lets_work_go_on(Move), not whole(assent).
partial(Move) :- lets_work_go_on(Move), about(other).

% Once the agent has gone on to say something else, a mere "okay" may be meant for that.
partial(Move) :- passes_gate(Move), mild, talked_since.

% So do a promise, and a request for a known task. A move that stops, refuses or asks takes any words.
partial(promise) :- not whole(promise), not named(promise).
partial(Move) :- opening(Move), about(known), not whole(request).

makes(Move) :- meant(move(Move)), not partial(Move).
unconfirmed(Move) :- meant(move(Move)), partial(Move).
either(Move, Other) :- meant(either(Move, Other)).

#show makes/1. #show unconfirmed/1. #show either/2. #show assent/1. #show change/1.
