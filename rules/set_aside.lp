% Set-aside input: the agent perceives what it was sent and could not run, in its next cycle.
%
% Gives   input_set_aside(Id, Number, Sender, Cause)    Number is as `oat set-aside` lists it.
%                                                       Sender is the speaker, or none. Cause is a string.

proposition(input_set_aside(number(number), sender, text(cause))).
_oat_private(input_set_aside).
