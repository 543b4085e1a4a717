% Beliefs that change: a standing proposition's new value, worked out from its old one.
%
% Reads   standing(Type, Key)   the role, or the tuple of roles, by which a newer one ends the older
% Gives   was(Atom)             a standing proposition as it stood when the cycle began
%         latest(Atom)          one that holds, and that nothing derived in this cycle replaces
%
% The rules for latest/1 differ for each type, so solver/identity.py writes them.

was(Atom) :- _oat_stands(Atom).

#defined latest/1.
