% What the partner probably values, judged from their offers alone.
%
% A guess gives each contested good a number of parts of the partner's stake. The partner is expected to
% concede at the agent's own pace, so a good guess makes each of their soundings worth about what it would
% ask itself.
%
% Reads: good/2, _oat_deal_asks/2, _oat_deal_soundings/1, _oat_deal_left(Round, Good, Units),
%        _oat_deal_place/2, _oat_deal_places/1, _oat_deal_stake/1.
% Gives: _oat_deal_prized(Good, PerMille), _oat_deal_misplaced(Mine, Theirs, Percent).

%% Guesses

% The stake is cut in twenty parts, or in fewer when that would make too many guesses.
_oat_deal_parts(20) :- _oat_deal_places(1..3).
_oat_deal_parts(12) :- _oat_deal_places(4..5).
_oat_deal_parts(Places + 3) :- _oat_deal_places(Places), Places > 5.

% Guessing begins once the agent's own soundings are over. Each good in turn gets at least one part.
_oat_deal_partial(0, nothing, Parts) :- _oat_deal_parts(Parts), not _oat_deal_sounding.
_oat_deal_partial(Place, (Good, Share, Guess), Left - Share) :-
    _oat_deal_partial(Place - 1, Guess, Left), _oat_deal_place(Good, Place), _oat_deal_places(Places),
    Place < Places,
    Share = 1..Left - Places + Place.

% The last good gets the parts that are left.
_oat_deal_guess((Good, Left, Guess)) :-
    _oat_deal_partial(Places - 1, Guess, Left), _oat_deal_places(Places), _oat_deal_place(Good, Places).

% A guess is a list of shares, which is unrolled here.
_oat_deal_tail(Guess, Guess) :- _oat_deal_guess(Guess).
_oat_deal_tail(Guess, Tail) :- _oat_deal_tail(Guess, (_, _, Tail)).
_oat_deal_share(Guess, Good, Share) :- _oat_deal_tail(Guess, (Good, Share, _)).

%% Evidence

% Each sounding after the first claimed some thousandths of each contested good.
_oat_deal_claimed(Round, Good, 1000 * (Count - Units) / Count) :-
    _oat_deal_left(Round, Good, Units), _oat_deal_soundings(Last), 1 < Round, Round <= Last,
    _oat_deal_contested(Good), good(Good, Count).

% Under a guess, a sounding claimed more or less than was expected in its round.
_oat_deal_surprise(Guess, Round, Claim / Parts - 10 * Percent) :-
    _oat_deal_guess(Guess), _oat_deal_parts(Parts), _oat_deal_asks(Round, Percent),
    _oat_deal_claimed(Round, First, _), _oat_deal_place(First, 1),
    Claim = #sum { Share * Claimed, Good :
                   _oat_deal_share(Guess, Good, Share), _oat_deal_claimed(Round, Good, Claimed) }.

% Claiming less counts heavily against the guess. Claiming more counts lightly, since units don't divide.
_oat_deal_misfit(Guess, Misfit) :-
    _oat_deal_guess(Guess),
    Misfit = #sum { -10 * Surprise, Round : _oat_deal_surprise(Guess, Round, Surprise), Surprise < 0;
                    3 * Surprise, Round : _oat_deal_surprise(Guess, Round, Surprise), Surprise > 0 }.

% The plausible guesses fit nearly as well as the best.
_oat_deal_best_fit(Best) :- _oat_deal_partial(0, _, _), Best = #min { Misfit : _oat_deal_misfit(_, Misfit) }.
_oat_deal_plausible(Guess) :- _oat_deal_misfit(Guess, Misfit), _oat_deal_best_fit(Best), Misfit <= Best + 100.
_oat_deal_plausibles(Number) :- _oat_deal_best_fit(_), Number = #count { Guess : _oat_deal_plausible(Guess) }.

%% Conclusions

% The partner prizes a good at its mean share over the plausible guesses.
_oat_deal_prized(Good, 1000 * Shares / (Parts * Number)) :-
    _oat_deal_contested(Good), _oat_deal_parts(Parts), _oat_deal_plausibles(Number),
    Shares = #sum { Share, Guess : _oat_deal_plausible(Guess), _oat_deal_share(Guess, Good, Share) }.

% The agent's own share of a good is scaled down where it could overflow.
_oat_deal_own_share(Good, Count * Worth / (Stake / 1000000 + 1)) :-
    _oat_deal_wanted(Good, Count, Worth), _oat_deal_contested(Good), _oat_deal_stake(Stake).

% Under this percentage of plausible guesses, both gain if the agent trades some of Mine for some of Theirs.
_oat_deal_misplaced(Mine, Theirs, 100 * Gains / Number) :-
    _oat_deal_own_share(Mine, Given), _oat_deal_own_share(Theirs, Got), Mine != Theirs,
    _oat_deal_plausibles(Number),
    Gains = #count { Guess : _oat_deal_plausible(Guess), _oat_deal_share(Guess, Mine, TheyGet),
                             _oat_deal_share(Guess, Theirs, TheyGive), Given * TheyGive < Got * TheyGet }.
