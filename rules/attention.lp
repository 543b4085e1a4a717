% Attention and the selective lift: which percepts become propositions, and where the agent looks next.
%
% Reads   lift_budget(N)                    the most percepts to lift in a cycle; the lowest given counts
%         risky(Percept), active_goal(Id)   what threatens the agent, and what it is pursuing
%         salience(Percept, Points, Why)    any further claim to be lifted
%         salience_weight(Factor, Points)   in place of the default for risk, attention or relevance
%         worth_watching(Target, Ground)    offers the action focus(Target); give it effects
%         attention_span(N)                 how many targets at once; 1 by default
% Gives   focus_question(Speech, Target), focus_answer(Speech, Hearer)   offered speech; give it effects
% Lifts   attention, next, focus_reason

#include "oat/voice.lp".

#defined lift_budget/1.
#defined risky/1.
#defined active_goal/1.
#defined salience/3.
#defined salience_weight/2.
#defined worth_watching/2.
#defined attention_span/1.

proposition(focus(target)).
proposition(attention(agent, target, because)).
proposition(next(from, to)).
proposition(why_focus(target)).
proposition(focus_reason(question, focus, target, set(reasons))).
_oat_private(attention; next; focus_reason).

#program observe.

%% Attention is perceived one cycle after the focus

_oat_focused_last_cycle(Target, Focus, Before) :- did(Focus, focus(Target)), in(Focus, Before), _oat_previous(Before).
attention(attending(Target), "Self", Target, Focus) :- _oat_focused_last_cycle(Target, Focus, _).
next(leads_to(Before), Before, Now) :- _oat_focused_last_cycle(_, _, Before), _oat_now(Now).

#program base.

%% Focus is an action

subordinate(focus(Target)) :- worth_watching(Target, _).
about(focus(Target), Ground) :- worth_watching(Target, Ground).

% The beam is narrow.
_oat_attention_span(Span) :- attention_span(Span).
_oat_attention_span(1) :- worth_watching(_, _), not attention_span(_).
:- _oat_attention_span(Span), #count { Target : do(focus(Target)) } > Span.

%% Salience

% Speech is always lifted. Other percepts compete once there is a budget.
_oat_competes_for_lift(Percept) :- lift_budget(_), _oat_percept(Percept), not speech_act(Percept, _, _, _, _).

% A percept is salient if it is a risk, or mentions what is attended or what a goal mentions.
_oat_salient(Percept, risk) :- _oat_competes_for_lift(Percept), risky(Percept).
_oat_salient(Percept, attention) :-
    _oat_competes_for_lift(Percept), attention(_, _, Target, _), _oat_mentions(Percept, Target).
_oat_salient(Percept, relevance) :-
    _oat_competes_for_lift(Percept), active_goal(Goal), _oat_mentions(Goal, Thing), _oat_mentions(Percept, Thing),
    Thing != "Self".

% Risk outweighs the other two together, unless the author says otherwise.
_oat_default_salience_weight(risk, 100; attention, 60; relevance, 30).
_oat_salience_weight(Factor, Points) :- salience_weight(Factor, Points).
_oat_salience_weight(Factor, Points) :- _oat_default_salience_weight(Factor, Points), not salience_weight(Factor, _).

_oat_salience(Percept, Total) :-
    _oat_competes_for_lift(Percept),
    Total = #sum { Points, Factor : _oat_salient(Percept, Factor), _oat_salience_weight(Factor, Points);
                   Points, own, Why : salience(Percept, Points, Why) }.

%% The selective lift

% Room is what the budget leaves for percepts of a salience once the more salient are in.
_oat_lift_budget(Budget) :- lift_budget(_), Budget = #min { Each : lift_budget(Each) }.
_oat_salience_level(Level) :- _oat_salience(_, Level).
_oat_lift_room(Level, Budget - Above) :-
    _oat_salience_level(Level), _oat_lift_budget(Budget),
    Above = #count { Percept : _oat_salience(Percept, Higher), Higher > Level }.

% Among equals, the room goes to those that came first.
_oat_last_competing_slot(Last) :-
    _oat_competes_for_lift(_), Last = #max { Slot : _oat_competes_for_lift(_oat_id(Slot)) }.
_oat_lift_room_at_slot(Level, First, Room) :- _oat_lift_room(Level, Room), Room > 0, _oat_first_percept(First).
_oat_lift_room_at_slot(Level, Slot + 1, Room - 1) :-
    _oat_lift_room_at_slot(Level, Slot, Room), _oat_salience(_oat_id(Slot), Level), Room > 1.
_oat_lift_room_at_slot(Level, Slot + 1, Room) :-
    _oat_lift_room_at_slot(Level, Slot, Room), not _oat_salience(_oat_id(Slot), Level), _oat_last_competing_slot(Last),
    Slot < Last.

unlifted(_oat_id(Slot)) :- _oat_salience(_oat_id(Slot), Level), not _oat_lift_room_at_slot(Level, Slot, _).

%% Why did I focus on that?

% The agent may put the question to itself, once for a target within memory.
focus_question(speak("Self", question, why_focus(Target), plain), Target) :-
    attention(_, _, Target, _), not did(_, speak("Self", question, why_focus(Target), _)).
speech_offer(Question, Focus) :- focus_question(Question, Target), attention(_, _, Target, Focus).

% Its own question of the last cycle is open, as is another's of this one.
_oat_asked_why(Question, "Self", Target) :-
    did(Question, speak("Self", question, why_focus(Target), _)), in(Question, Before), _oat_previous(Before).
_oat_asked_why(Question, Asker, Target) :- speech_act(Question, Asker, question, why_focus(Target), _).

% The answer is read from the stream: what the latest focus on that target was about.
_oat_focus_in_question(Question, Focus, Target) :-
    _oat_asked_why(Question, _, Target), did(_, focus(Target)), Focus = #max { Each : did(Each, focus(Target)) }.
focus_reason(reason_for(Question), Question, Focus, Target, _oat_focus_reasons_set(Focus)) :-
    _oat_focus_in_question(Question, Focus, Target).
member(_oat_focus_reasons_set(Focus), Ground) :- _oat_focus_in_question(_, Focus, _), refers(Focus, about, Ground).

% Someone has asked why the agent attended to something.
focus_answer(speak(Asker, answer, Reason, plain), Asker) :-
    focus_reason(Reason, Question, _, _, _), _oat_asked_why(Question, Asker, _).
speech_offer(speak(Asker, answer, Reason, plain), Reason) :- focus_answer(speak(Asker, answer, Reason, plain), _).
in_response_to(speak(Asker, answer, Reason, plain), Question) :-
    focus_answer(speak(Asker, answer, Reason, plain), _), focus_reason(Reason, Question, _, _, _).

default_phrase(why_focus, plain, "Why did I focus on {target}?").
default_phrase(focus_reason, plain, "I focused on {target} because of {reasons}.").
