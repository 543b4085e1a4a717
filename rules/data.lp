% Data as it comes: nested JSON, text, times and CSV tables.
%
% Reads   table(File, Type)          a CSV file beside the rules, loaded as facts of that type
% Gives   field(Object, Key, Value)  item(List, Place, Value)  now(Time)
%         and the tests of solver/functions.py, such as starts_with(Text, Prefix)
%
% With this library, an object in a role is a handle, and a list keeps its order and its repeats.

_oat_extension(data).

#defined table/2.

field(Object, Key, Value) :- _oat_field(Object, Key, Value).
item(List, Place, Value) :- _oat_item(List, Place, Value).
now(Time) :- _oat_clock(Time).
