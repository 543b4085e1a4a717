% What the partner probably values, judged from their offers alone.
%
% A guess gives each contested good a number of parts of the partner's stake. The partner is expected to
% concede at the agent's own pace, so a good guess makes each of their soundings worth about what it would
% ask itself.
%
% Reads: good/2, _oat_percent_asked/2, _oat_sounding_rounds/1, _oat_partner_offer_leaves(Round, Good, Units),
%        _oat_contested_rank/2, _oat_contested_count/1, _oat_contested_points/1.
% Gives: _oat_partner_prizes(Good, PerMille), _oat_trade_would_gain(Mine, Theirs, Percent).

%% Guesses

% The stake is cut in twenty parts, or in fewer when that would make too many guesses.
_oat_stake_parts(20) :- _oat_contested_count(1..3).
_oat_stake_parts(12) :- _oat_contested_count(4..5).
_oat_stake_parts(Places + 3) :- _oat_contested_count(Places), Places > 5.

% Guessing begins once the agent's own soundings are over. Each good in turn gets at least one part.
_oat_partial_guess(0, nothing, Parts) :- _oat_stake_parts(Parts), not _oat_in_sounding_rounds.
_oat_partial_guess(Place, (Good, Share, Guess), Left - Share) :-
    _oat_partial_guess(Place - 1, Guess, Left), _oat_contested_rank(Good, Place), _oat_contested_count(Places),
    Place < Places,
    Share = 1..Left - Places + Place.

% The last good gets the parts that are left.
_oat_value_guess((Good, Left, Guess)) :-
    _oat_partial_guess(Places - 1, Guess, Left), _oat_contested_count(Places), _oat_contested_rank(Good, Places).

% A guess is a list of shares, which is unrolled here.
_oat_guess_tail(Guess, Guess) :- _oat_value_guess(Guess).
_oat_guess_tail(Guess, Tail) :- _oat_guess_tail(Guess, (_, _, Tail)).
_oat_guessed_share(Guess, Good, Share) :- _oat_guess_tail(Guess, (Good, Share, _)).

%% Evidence

% Each sounding after the first claimed some thousandths of each contested good.
_oat_sounding_claimed(Round, Good, 1000 * (Count - Units) / Count) :-
    _oat_partner_offer_leaves(Round, Good, Units), _oat_sounding_rounds(Last), 1 < Round, Round <= Last,
    _oat_good_contested(Good), good(Good, Count).

% Under a guess, a sounding claimed more or less than was expected in its round.
_oat_guess_error(Guess, Round, Claim / Parts - 10 * Percent) :-
    _oat_value_guess(Guess), _oat_stake_parts(Parts), _oat_percent_asked(Round, Percent),
    _oat_sounding_claimed(Round, First, _), _oat_contested_rank(First, 1),
    Claim = #sum { Share * Claimed, Good :
                   _oat_guessed_share(Guess, Good, Share), _oat_sounding_claimed(Round, Good, Claimed) }.

% Claiming less counts heavily against the guess. Claiming more counts lightly, since units don't divide.
_oat_guess_penalty(Guess, Misfit) :-
    _oat_value_guess(Guess),
    Misfit = #sum { -10 * Surprise, Round : _oat_guess_error(Guess, Round, Surprise), Surprise < 0;
                    3 * Surprise, Round : _oat_guess_error(Guess, Round, Surprise), Surprise > 0 }.

% The plausible guesses fit nearly as well as the best.
_oat_least_guess_penalty(Best) :- _oat_partial_guess(0, _, _), Best = #min { Misfit : _oat_guess_penalty(_, Misfit) }.
_oat_plausible_guess(Guess) :- _oat_guess_penalty(Guess, Misfit), _oat_least_guess_penalty(Best), Misfit <= Best + 100.
_oat_plausible_guess_count(Number) :-
    _oat_least_guess_penalty(_), Number = #count { Guess : _oat_plausible_guess(Guess) }.

%% Conclusions

% The partner prizes a good at its mean share over the plausible guesses.
_oat_partner_prizes(Good, 1000 * Shares / (Parts * Number)) :-
    _oat_good_contested(Good), _oat_stake_parts(Parts), _oat_plausible_guess_count(Number),
    Shares = #sum { Share, Guess : _oat_plausible_guess(Guess), _oat_guessed_share(Guess, Good, Share) }.

% The agent's own share of a good is scaled down where it could overflow.
_oat_own_share(Good, Count * Worth / (Stake / 1000000 + 1)) :-
    _oat_good_wanted(Good, Count, Worth), _oat_good_contested(Good), _oat_contested_points(Stake).

% Under this percentage of plausible guesses, both gain if the agent trades some of Mine for some of Theirs.
_oat_trade_would_gain(Mine, Theirs, 100 * Gains / Number) :-
    _oat_own_share(Mine, Given), _oat_own_share(Theirs, Got), Mine != Theirs,
    _oat_plausible_guess_count(Number),
    Gains = #count { Guess : _oat_plausible_guess(Guess), _oat_guessed_share(Guess, Mine, TheyGet),
                             _oat_guessed_share(Guess, Theirs, TheyGive), Given * TheyGive < Got * TheyGet }.
