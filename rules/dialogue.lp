% Explicit dialogue structure at the propositional layer.
% Each part states what it reads and gives, and can be included alone.

#include "oat/dialogue/classes.lp".
#include "oat/dialogue/voice.lp".
#include "oat/dialogue/turns.lp".
#include "oat/dialogue/needs.lp".
#include "oat/dialogue/assertions.lp".
#include "oat/dialogue/directives.lp".
#include "oat/dialogue/promises.lp".
#include "oat/dialogue/courtesies.lp".
