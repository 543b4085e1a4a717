% Digests: many things to say become a few messages, each about all that it covers.
%
% Reads   digest_item(Topic, Item, Kind, Content)   Item could be told as Content. Only items of one Topic merge.
%         digest_label(Item, Label)                 what Item may have in common with others
%         digest_from(N)                            how many things make a digest; 4 by default
%         single_digest(Topic)                      Topic is always one message
% Gives   grouped(Topic, Group, Content)            one message. The Group of an item that is alone is the item.
%         in_group(Topic, Group, Item)              each item of a Topic is in one Group
%         speech about every item of its group, where the Topic is speech(To, Type, Manner)

#include "oat/voice.lp".

#defined digest_item/4.
#defined digest_label/2.
#defined digest_from/1.
#defined single_digest/1.

proposition(several(number(count), kind, set(shared), example, set(others))).
proposition(digest(number(count), set(shared), set(lines))).
proposition(several_of(number(count), kind)).

_oat_digest_from(Least) :- digest_from(Least).
_oat_digest_from(4) :- not digest_from(_).

%% Lines: many items of one kind are told as one

_oat_digest_kind(Topic, Kind) :- digest_item(Topic, _, Kind, _).
_oat_digest_batch(Topic, Kind, Count) :-
    _oat_digest_kind(Topic, Kind), Count = #count { Item : digest_item(Topic, Item, Kind, _) },
    _oat_digest_from(Least), Count >= Least.
_oat_digest_alone(Topic, Item, Kind, Content) :-
    digest_item(Topic, Item, Kind, Content), not _oat_digest_batch(Topic, Kind, _).

_oat_digest_in_line(Topic, Item, Item) :- _oat_digest_alone(Topic, Item, _, _).
_oat_digest_in_line(Topic, kind(Kind), Item) :- _oat_digest_batch(Topic, Kind, _), digest_item(Topic, Item, Kind, _).
_oat_digest_line(Topic, Line) :- _oat_digest_in_line(Topic, Line, _).

% The first item of a batch is its example, and its labels are those that all of its items have.
_oat_digest_example(Topic, Kind, First) :-
    _oat_digest_batch(Topic, Kind, _), First = #min { Item : digest_item(Topic, Item, Kind, _) }.
_oat_digest_shared(Topic, kind(Kind), Label) :-
    _oat_digest_example(Topic, Kind, First), digest_label(First, Label), _oat_digest_batch(Topic, Kind, Count),
    #count { Item : digest_item(Topic, Item, Kind, _), digest_label(Item, Label) } = Count.

% Up to 50 items are also told apart, by their other labels.
_oat_digest_other(Topic, Kind, Label) :-
    _oat_digest_batch(Topic, Kind, Count), Count <= 50, _oat_digest_example(Topic, Kind, First),
    digest_item(Topic, Item, Kind, _), digest_label(Item, Label), not digest_label(First, Label).
_oat_digest_others(Topic, Kind, _oat_digest_other_labels(Topic, Kind)) :- _oat_digest_other(Topic, Kind, _).
_oat_digest_others(Topic, Kind, none) :- _oat_digest_batch(Topic, Kind, _), not _oat_digest_other(Topic, Kind, _).

%% Merging: many lines are told as one

_oat_digest_topic(Topic) :- _oat_digest_kind(Topic, _).
_oat_digest_lines(Topic, Count) :- _oat_digest_topic(Topic), Count = #count { Line : _oat_digest_line(Topic, Line) }.
_oat_digest_crowded(Topic, Count) :-
    _oat_digest_lines(Topic, Count), _oat_digest_from(Least), Count >= Least.

_oat_digest_line_label(Topic, Item, Label) :-
    _oat_digest_crowded(Topic, _), _oat_digest_alone(Topic, Item, _, _), digest_label(Item, Label).
_oat_digest_line_label(Topic, Line, Label) :- _oat_digest_crowded(Topic, _), _oat_digest_shared(Topic, Line, Label).
_oat_digest_label(Topic, Label) :- _oat_digest_line_label(Topic, _, Label).
_oat_digest_spread(Topic, Label, Count) :-
    _oat_digest_label(Topic, Label), Count = #count { Line : _oat_digest_line_label(Topic, Line, Label) }.

% A label sets lines apart if a fifth of them have it, but not all. A line goes with its most common such label.
_oat_digest_telling(Topic, Line, (Count, Label)) :-
    _oat_digest_spread(Topic, Label, Count), _oat_digest_crowded(Topic, All), All <= 5 * Count, Count < All,
    _oat_digest_line_label(Topic, Line, Label), not single_digest(Topic).
_oat_digest_labelled(Topic, Line) :- _oat_digest_telling(Topic, Line, _).
_oat_digest_best(Topic, Line, Best) :-
    _oat_digest_labelled(Topic, Line), Best = #max { Rank : _oat_digest_telling(Topic, Line, Rank) }.
_oat_digest_chosen(Topic, Best) :- _oat_digest_best(Topic, _, Best).
_oat_digest_large(Topic, Best) :-
    _oat_digest_chosen(Topic, Best), _oat_digest_from(Least),
    #count { Line : _oat_digest_best(Topic, Line, Best) } >= Least.
_oat_digest_by_label(Topic, Line, sharing(Label)) :-
    _oat_digest_best(Topic, Line, (Count, Label)), _oat_digest_large(Topic, (Count, Label)).

% The lines that are left make one more digest, if there are enough of them.
_oat_digest_left(Topic, Line) :- _oat_digest_line(Topic, Line), not _oat_digest_by_label(Topic, Line, _).
_oat_digest_has_rest(Topic) :-
    _oat_digest_crowded(Topic, _), _oat_digest_from(Least), #count { Line : _oat_digest_left(Topic, Line) } >= Least.
_oat_digest_has_rest(Topic) :- single_digest(Topic), _oat_digest_lines(Topic, Count), Count > 1.

_oat_digest_merged(Topic, Line, Group) :- _oat_digest_by_label(Topic, Line, Group).
_oat_digest_merged(Topic, Line, rest) :- _oat_digest_has_rest(Topic), _oat_digest_left(Topic, Line).
_oat_digest_group(Topic, Group) :- _oat_digest_merged(Topic, _, Group).
_oat_digest_length(Topic, Group, Count) :-
    _oat_digest_group(Topic, Group), Count = #count { Line : _oat_digest_merged(Topic, Line, Group) }.
_oat_digest_common(Topic, Group, Label) :-
    _oat_digest_length(Topic, Group, Count), _oat_digest_spread(Topic, Label, Spread), Spread >= Count,
    #count { Line : _oat_digest_merged(Topic, Line, Group), _oat_digest_line_label(Topic, Line, Label) } = Count.

%% The messages

in_group(Topic, Group, Item) :- _oat_digest_merged(Topic, Line, Group), _oat_digest_in_line(Topic, Line, Item).
in_group(Topic, Line, Item) :- _oat_digest_in_line(Topic, Line, Item), not _oat_digest_merged(Topic, Line, _).

_oat_digest_has(Topic, Group, Label) :- _oat_digest_shared(Topic, Group, Label).
_oat_digest_has(Topic, Group, Label) :- _oat_digest_common(Topic, Group, Label).
_oat_digest_labels(Topic, Group, _oat_digest_shared_labels(Topic, Group)) :- _oat_digest_has(Topic, Group, _).
_oat_digest_labels(Topic, Group, none) :- _oat_digest_group(Topic, Group), not _oat_digest_has(Topic, Group, _).
_oat_digest_labels(Topic, kind(Kind), none) :-
    _oat_digest_batch(Topic, Kind, _), not _oat_digest_has(Topic, kind(Kind), _).

_oat_digest_wording(Topic, Item, Content) :- _oat_digest_alone(Topic, Item, _, Content).
_oat_digest_wording(Topic, kind(Kind), several(Count, Kind, Shared, Example, Others)) :-
    _oat_digest_batch(Topic, Kind, Count), _oat_digest_labels(Topic, kind(Kind), Shared),
    _oat_digest_example(Topic, Kind, First), digest_item(Topic, First, Kind, Example),
    _oat_digest_others(Topic, Kind, Others).

grouped(Topic, Line, Content) :- _oat_digest_wording(Topic, Line, Content), not _oat_digest_merged(Topic, Line, _).
grouped(Topic, Group, digest(Count, Shared, _oat_digest_line_set(Topic, Group))) :-
    _oat_digest_group(Topic, Group), _oat_digest_labels(Topic, Group, Shared),
    Count = #count { Item : in_group(Topic, Group, Item) }.

% A digest is about each of its items, so it ends the silence on each at the cost of one interruption.
speech_offer(speak(To, Type, Content, Manner), Item) :-
    grouped(speech(To, Type, Manner), Group, Content), in_group(speech(To, Type, Manner), Group, Item).

%% Words

default_phrase(several, plain, "{count} × {kind}{?, all with {shared}}. The first: {example}{?. The others: {others}}").
default_phrase(digest, plain, "{count} in all{?, with {shared}}: {lines}").
default_phrase(several_of, plain, "{count} × {kind}").

% The sets are filled after the choice, so that labels may themselves be read from sets.
#program act.

member(_oat_digest_shared_labels(Topic, Group), Label) :- _oat_digest_has(Topic, Group, Label).
member(_oat_digest_other_labels(Topic, Kind), Label) :- _oat_digest_other(Topic, Kind, Label).

% Up to 20 lines are told in full. A longer digest names their kinds.
member(_oat_digest_line_set(Topic, Group), Content) :-
    _oat_digest_length(Topic, Group, Count), Count <= 20,
    _oat_digest_merged(Topic, Line, Group), _oat_digest_wording(Topic, Line, Content).
member(_oat_digest_line_set(Topic, Group), Kind) :-
    _oat_digest_length(Topic, Group, Count), Count > 20,
    _oat_digest_merged(Topic, Item, Group), _oat_digest_alone(Topic, Item, Kind, _).
member(_oat_digest_line_set(Topic, Group), several_of(Items, Kind)) :-
    _oat_digest_length(Topic, Group, Count), Count > 20,
    _oat_digest_merged(Topic, kind(Kind), Group), _oat_digest_batch(Topic, Kind, Items).
