% Stories: keeping experience in a form that can be told, telling it, and learning from what others tell.
% A story only ever offers a lesson. Adopting it is an action, and only an adopted lesson changes anything.
%
% Reads   feature(Feature, Ground)                          what makes situations alike
%         action_sort(Action, Sort)                         what makes actions alike
%         turned_out(Sort, Entity, Horizon, Delta, Ground)  what came of the latest action of a sort
%         worth_telling(To, Kind, Subject)                  offers a story about a proposition
%         learning(Horizon), scepticism(Level)              adopting is worth trust less scepticism; 40 by default
%         likeness(Percent)                                 the share of a lesson's features that must hold; 100
%         disposition(Entity, Horizon, Weight)              an attachment that a story may change
% Gives   storytelling(Speech, To)                          offered speech; give it effects
% Lifts   conduct, outcome, fitted, lesson

#include "oat/trust.lp".
#include "oat/voice.lp".

#defined feature/2.
#defined action_sort/2.
#defined turned_out/5.
#defined worth_telling/3.
#defined learning/1.
#defined scepticism/1.
#defined likeness/1.
#defined disposition/3.
#defined _oat_story_root/2.

proposition(conduct(sort, set(features), set(because))).
proposition(outcome(conduct, entity, horizon, number(delta), because)).
proposition(generalisation(sort, set(features), entity, horizon, number(delta), number(support), number(exceptions))).
proposition(norm(entity, horizon, number(floor), number(penalty))).
proposition(alternative(action, verdict, set(stakes))).
proposition(stake(entity, horizon, number(delta))).
proposition(fitted(story, set(claims))).
proposition(lesson(story, source, teller, set(claims), set(features))).
proposition(adopt(story, source)).
standing(fitted; lesson).
_oat_private(conduct; outcome; fitted; lesson).
_oat_extension(stories).
_oat_report(_oat_story_stake, 6; _oat_story_weight, 3; _oat_story_pliable, 2).

%% One's own experience

% An outcome belongs to the latest conduct of its sort.
outcome(result(Sort, Entity, Horizon, Ground), Conduct, Entity, Horizon, Delta, Ground) :-
    turned_out(Sort, Entity, Horizon, Delta, Ground), past(conduct(_, Sort, _, _), _),
    Conduct = #max { Each : past(conduct(Each, Sort, _, _), _) }.

%% Telling

% A story that is worth telling is told once to each hearer.
storytelling(speak(To, story, tale(Kind, Subject), plain), To) :-
    worth_telling(To, Kind, Subject), not did(_, speak(To, story, tale(Kind, Subject), _)).
speech_offer(speak(To, story, tale(Kind, Subject), plain), Subject) :-
    storytelling(speak(To, story, tale(Kind, Subject), plain), _).

%% What a story offers

% A story within a story rests on the word of whoever told the outer one.
_oat_story_and_root(Story, Root) :- _oat_story_root(Story, Root).
_oat_story_and_root(Story, Story) :- told(Story, teller(_)), not _oat_story_root(Story, _).
acquaintance(Teller) :- _oat_story_and_root(Story, Story), told(Story, teller(Teller)).

% What befell the hero is taken as what would befall oneself.
_oat_story_entity(Story, Entity) :- told(Story, outcome(_, _, Entity, _, _, _)).
_oat_story_entity(Story, Entity) :- told(Story, generalisation(_, _, _, Entity, _, _, _, _)).
_oat_story_entity(Story, Entity) :- told(Story, norm(_, Entity, _, _, _)).
_oat_story_entity(Story, Entity) :- told(Story, alternative(_, _, _, Stakes)), member(Stakes, stake(Entity, _, _)).
_oat_story_entity_stands_for(Story, Hero, "Self") :- _oat_story_entity(Story, Hero), told(Story, hero(Hero)).
_oat_story_entity_stands_for(Story, Entity, Entity) :- _oat_story_entity(Story, Entity), not told(Story, hero(Entity)).

% An experience or a generalisation offers an expected effect, under the features of its situation.
_oat_story_result(Story, Source, Sort, Features, Entity, Horizon, Delta) :-
    told(Story, outcome(Source, Conduct, Entity, Horizon, Delta, _)), told(Story, conduct(Conduct, Sort, Features, _)).
_oat_story_result(Story, Source, Sort, Features, Entity, Horizon, Delta) :-
    told(Story, generalisation(Source, Sort, Features, Entity, Horizon, Delta, _, _)).
_oat_lesson_on_offer(Root, Source, expects(Sort, Who, Horizon, Held), Features) :-
    _oat_story_result(Story, Source, Sort, Features, Entity, Horizon, Delta), _oat_delta_in_range(Delta, Held),
    _oat_story_entity_stands_for(Story, Entity, Who), _oat_story_and_root(Story, Root).

% A result beyond the range of an effect counts as the worst or the best that there is.
_oat_delta_in_range(Delta, Delta) :- _oat_story_result(_, _, _, _, _, _, Delta), -1000 <= Delta <= 1000.
_oat_delta_in_range(Delta, -1000) :- _oat_story_result(_, _, _, _, _, _, Delta), Delta < -1000.
_oat_delta_in_range(Delta, 1000) :- _oat_story_result(_, _, _, _, _, _, Delta), Delta > 1000.

% A norm offers one more guardrail. Its penalty cannot be negative, so it never undoes another.
_oat_lesson_on_offer(Root, Source, guard(Who, Horizon, Floor, Penalty), none) :-
    told(Story, norm(Source, Entity, Horizon, Floor, Penalty)), _oat_story_entity_stands_for(Story, Entity, Who),
    _oat_story_and_root(Story, Root), 0 < Penalty <= 10000000, -1000000000 <= Floor <= 1000000000.

% Choices offer the weights that stories/fit.lp found for them.
_oat_lesson_on_offer(Story, Fit, Claim, none) :- fitted(Fit, Story, Claims), member(Claims, Claim).

%% Adopting

_oat_scepticism(Level) :- scepticism(Level).
_oat_scepticism(40) :- learning(_), not scepticism(_).

_oat_lesson_not_adopted(Story, Source, Teller) :-
    _oat_lesson_on_offer(Story, Source, _, _), told(Story, teller(Teller)), not lesson(_, Story, Source, _, _, _).
subordinate(adopt(Story, Source)) :- _oat_lesson_not_adopted(Story, Source, _).
about(adopt(Story, Source), Story) :- _oat_lesson_not_adopted(Story, Source, _).
effect(adopt(Story, Source), "Self", Horizon, Trust - Doubt, trust_in(Teller)) :-
    _oat_lesson_not_adopted(Story, Source, Teller), trust(Teller, Trust), _oat_scepticism(Doubt), learning(Horizon).

%% What adopted lessons do

_oat_lesson_claim(Lesson, Claim) :- lesson(Lesson, _, _, _, Claims, _), member(Claims, Claim).

% A situation is like the story's when enough of its features hold.
_oat_likeness_needed(Percent) :- likeness(Percent).
_oat_likeness_needed(100) :- lesson(_, _, _, _, _, _), not likeness(_).
_oat_lesson_applies(Lesson) :-
    lesson(Lesson, _, _, _, _, Features), _oat_likeness_needed(Percent),
    #sum { 100, Each : member(Features, Each), feature(Each, _); -Percent, all, Each : member(Features, Each) } >= 0.

% Of several lessons on one action and cell, the latest counts. Cells that the agent ignores stay ignored.
_oat_lesson_effect(Lesson, Action, Entity, Horizon, Delta) :-
    _oat_lesson_claim(Lesson, expects(Sort, Entity, Horizon, Delta)), _oat_lesson_applies(Lesson),
    action_sort(Action, Sort), attachment(Entity, Horizon, _).
effect(Action, Entity, Horizon, Delta, Lesson) :-
    _oat_lesson_effect(Lesson, Action, Entity, Horizon, Delta),
    Other <= Lesson : _oat_lesson_effect(Other, Action, Entity, Horizon, _).

guardrail(Entity, Horizon, Floor, Penalty) :-
    _oat_lesson_claim(_, guard(Entity, Horizon, Floor, Penalty)), wellbeing(Entity, Horizon, _).

% A disposition is an attachment until a lesson gives it another weight. No template applies to its cell.
individual(Entity, Horizon) :- disposition(Entity, Horizon, _).
_oat_lesson_weight(Lesson, Entity, Horizon, Weight) :-
    _oat_lesson_claim(Lesson, weight(Entity, Horizon, Weight)), disposition(Entity, Horizon, _).
attachment(Entity, Horizon, Weight) :-
    _oat_lesson_weight(Lesson, Entity, Horizon, Weight),
    Other <= Lesson : _oat_lesson_weight(Other, Entity, Horizon, _).
attachment(Entity, Horizon, Weight) :-
    disposition(Entity, Horizon, Weight), not _oat_lesson_weight(_, Entity, Horizon, _).

% A lesson that bears on the choice is among the reasons of whichever deed is chosen.
_oat_lesson_bears_on_choice(Lesson) :- _oat_lesson_effect(Lesson, _, _, _, _).
_oat_lesson_bears_on_choice(Lesson) :-
    _oat_lesson_claim(Lesson, guard(Entity, Horizon, _, _)), effect(_, Entity, Horizon, Delta, _), Delta < 0.
_oat_lesson_bears_on_choice(Lesson) :- _oat_lesson_weight(Lesson, Entity, Horizon, _), effect(_, Entity, Horizon, _, _).
_oat_speech_candidate(speak(To, Type, Content, Manner)) :-
    _oat_lesson_bears_on_choice(_), candidate(speak(To, Type, Content, Manner)).
about(Action, Lesson) :- _oat_lesson_bears_on_choice(Lesson), candidate(Action), not _oat_speech_candidate(Action).
about(silence, Lesson) :- _oat_lesson_effect(Lesson, _, _, _, _).

#program act.

%% What is recorded

% Conduct is an action of a known sort, with the features of its situation.
conduct(conduct_of(Sort), Sort, _oat_conduct_features_set(Sort), _oat_conduct_grounds_set(Sort)) :-
    do(Action), action_sort(Action, Sort).
member(_oat_conduct_features_set(Sort), Feature) :- conduct(_, Sort, _, _), feature(Feature, _).
member(_oat_conduct_grounds_set(Sort), Ground) :- conduct(_, Sort, _, _), feature(_, Ground).

lesson(learnt(Story, Source), Story, Source, Teller, _oat_lesson_claims_set(Source), _oat_lesson_features_set(Source)) :-
    do(adopt(Story, Source)), _oat_lesson_not_adopted(Story, Source, Teller).
member(_oat_lesson_claims_set(Source), Claim) :-
    do(adopt(Story, Source)), _oat_lesson_on_offer(Story, Source, Claim, _).
member(_oat_lesson_features_set(Source), Feature) :-
    do(adopt(Story, Source)), _oat_lesson_on_offer(Story, Source, _, Features), member(Features, Feature).
ended(Fit) :- do(adopt(Story, Fit)), fitted(Fit, Story, _).

% The choices in a story that has just been heard go to stories/fit.lp, with the agent's present weights.
_oat_story_option(Root, Scene, chosen(Option), Story, Stakes) :-
    _oat_story_and_root(Story, Root), _oat_story_just_heard(Root), told(Story, alternative(Option, _, chosen, Stakes)),
    told(Story, in(Option, Scene)).
_oat_story_option(Root, Scene, rejected(Option), Story, Stakes) :-
    _oat_story_and_root(Story, Root), _oat_story_just_heard(Root),
    told(Story, alternative(Option, _, rejected, Stakes)),
    told(Story, in(Option, Scene)).
_oat_story_just_heard(_oat_id(Slot)) :- _oat_story_and_root(_oat_id(Slot), _), _oat_first_percept(First), Slot >= First.
_oat_story_stake(Root, Scene, Option, none, none, 0) :-
    _oat_story_option(Root, Scene, Option, _, _), disposition(_, _, _).
_oat_story_stake(Root, Scene, Option, Who, Horizon, Delta) :-
    _oat_story_option(Root, Scene, Option, Story, Stakes), member(Stakes, stake(Entity, Horizon, Delta)),
    _oat_story_entity_stands_for(Story, Entity, Who), disposition(_, _, _), -100000 <= Delta <= 100000.
_oat_story_weight(Entity, Horizon, Weight) :- _oat_story_stake(_, _, _, _, _, _), attachment(Entity, Horizon, Weight).
_oat_story_pliable(Entity, Horizon) :- _oat_story_stake(_, _, _, _, _, _), disposition(Entity, Horizon, _).
