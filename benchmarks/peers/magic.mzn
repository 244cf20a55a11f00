% The smallest magic square: depth-first search in reading order meets it first.
include "alldifferent.mzn";
include "global_cardinality.mzn";

int: n;
array[int] of int: numbers;
array[int] of int: clue_cells;  % counted from 1, row by row
array[int] of int: clue_values;
string: rule;
bool: pandiagonal;
bool: associative;
bool: any_square;  % then the search may take any order, and start again when it is stuck

set of int: N = 1..n;
array[int] of int: values = set2array(array2set(numbers));
int: total = sum(numbers);
array[N, N] of var array2set(numbers): x;

constraint
  if length(values) = n * n then alldifferent(array1d(x))
  else global_cardinality(array1d(x), values, [sum(each in numbers)(each = v) | v in values]) endif;
constraint total mod n = 0;
constraint forall(r in N)(sum(x[r, ..]) = total div n);
constraint forall(c in N)(sum(x[.., c]) = total div n);
constraint sum(i in N)(x[i, i]) = total div n;
constraint sum(i in N)(x[i, n + 1 - i]) = total div n;
constraint forall(i in index_set(clue_cells))(array1d(x)[clue_cells[i]] = clue_values[i]);

function var int: at(int: r, int: c) = x[(r - 1) mod n + 1, (c - 1) mod n + 1];
constraint if pandiagonal then forall(c in N)(
  sum(r in N)(at(r, c + r)) = total div n /\ sum(r in N)(at(r, c + n - r)) = total div n) endif;
constraint if associative then forall(r, c in N)(
  n * n * (x[r, c] + x[n + 1 - r, n + 1 - c]) = 2 * total) endif;
constraint if rule = "low_corner" then x[1, 1] > 1 endif;
constraint if rule = "product" then x[1, 1] * x[1, 2] >= 12 endif;
constraint if rule = "rises" then
  sum(i in 1..n * n - 1)(array1d(x)[i] < array1d(x)[i + 1]) >= n * n div 2 - 1 endif;
constraint if rule = "corner" then x[1, 1] >= 6 endif;
constraint if rule = "most_perfect" then forall(r, c in N)(
  sum(a, b in 0..1)(at(r + a, c + b)) = 2 * (n * n + 1) /\
  at(r, c) + at(r + n div 2, c + n div 2) = n * n + 1) endif;

solve
  :: if any_square then int_search(array1d(x), dom_w_deg, indomain_random)
     else int_search(array1d(x), input_order, indomain_min) endif
  :: if any_square then restart_luby(250) else restart_none endif
  satisfy;
output ["\(total div n)\n"] ++ [join(" ", [show(x[r, c]) | c in N]) ++ "\n" | r in N];
