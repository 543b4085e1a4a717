% The one way for a library to offer speech, and to give it words that an author can replace.
% It adds no effects. dialogue/voice.lp builds scored messages on it.
%
% Reads   speech_offer(Speech, Ground)             may go along with any primary action, and is about Ground
%         primary_speech_offer(Speech, Ground)     may be the primary action
%         default_phrase(Type, Manner, Template)   words to use unless the author has a phrase of their own
%         withheld(Id, Hearer)                     a proposition that an explanation to this hearer leaves out
% Gives   subordinate, candidate, about and phrase

#defined speech_offer/2.
#defined primary_speech_offer/2.
#defined default_phrase/3.
#defined withheld/2.
#defined phrase/3.

%% Offers

subordinate(Speech) :- speech_offer(Speech, _).
about(Speech, Ground) :- speech_offer(Speech, Ground).

candidate(Speech) :- primary_speech_offer(Speech, _).
about(Speech, Ground) :- primary_speech_offer(Speech, Ground).

%% Words

% The author's phrases are all known before Act, which adds the defaults.
_oat_author_has_phrase(Type, Manner) :- phrase(Type, Manner, _).

#program act.

phrase(Type, Manner, Template) :-
    do(speak(_, _, _, _)), default_phrase(Type, Manner, Template), not _oat_author_has_phrase(Type, Manner).
