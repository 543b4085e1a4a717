%%% A choice that no search can prove within 50 ms: twelve of sixty loads, to fill three holds as far as they go.

proposition(reading(number(sensor), number(level))).
attachment(self, near, 10).
subordinate_limit(12).

% Each load takes room in every hold, and is worth about as much as the room that it takes.
subordinate(Load) :- reading(_, Load, _), Load < 60.
room(Load, Hold, 100 + Level) :- subordinate(Load), Hold = 1..3, reading(_, Load + 60 * Hold, Level).
effect(Load, self, near, Room, Hold) :- room(Load, Hold, Room).

% No hold takes more than 1,500, and a load whose own sensor is above 90 is unsafe.
:- Hold = 1..3, #sum { Room, Load : do(Load), room(Load, Hold, Room) } > 1500.
veto(unsafe, Load) :- reading(_, Load, Level), Level > 90.
