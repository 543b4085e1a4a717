% A hand like the others, who passes each mishap on to its pupils.

#include "mover.lp".
#defined pupil/1.

attachment(Pupil, craft, 40) :- pupil(Pupil).

worth_telling(Pupil, experience, Outcome) :- pupil(Pupil), outcome(Outcome, _, _, _, Delta, _), Delta < 0.
effect(Speech, Pupil, craft, 10, forewarned) :- storytelling(Speech, Pupil).
effect(Speech, "Self", shift, -2, takes_time) :- storytelling(Speech, _).
