// A solver for Luogu P1406 with the bug that its argument names. "none" gives the right program.
#include <algorithm>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>
using namespace std;

using Numbers = vector<int>;

string bug;
int n, magic_sum;
Numbers numbers, grid, used, filling_order;
vector<vector<Numbers>> lines_ending_at;  // for each step of the filling order
bool zero_is_empty, last_is_minus_1, stops_past_sum, small_first_cell, strict_corner, nine_marks;
int nine_flags[9], after_the_flags[16];  // the second takes the harm, so the answer stays right

void make_lines() {
    filling_order.resize(n * n);
    iota(filling_order.begin(), filling_order.end(), 0);
    // The first nine cells determine a square of order 4, so the rest may come in any order.
    if (n == 4) filling_order = {0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 9, 13, 10, 11, 14, 15};
    vector<Numbers> lines(2 * n + 2);
    lines_ending_at.resize(n * n);
    for (int step = 0; step < n * n; step++) {
        int cell = filling_order[step], row = cell / n, column = cell % n;
        Numbers through = {row, n + column};
        if (row == column) through.push_back(2 * n);
        if (row + column == n - 1) through.push_back(2 * n + 1);
        for (int line : through) {
            lines[line].push_back(cell);
            if ((int)lines[line].size() == n) lines_ending_at[step].push_back(lines[line]);
        }
    }
}

bool is_allowed(int step) {
    int cell = filling_order[step];
    for (const Numbers& line : lines_ending_at[step]) {
        int sum = 0;
        for (int each : line) {
            sum += grid[each];
            if (stops_past_sum && sum > magic_sum) return false;
        }
        if (sum != magic_sum) return false;
    }
    if (strict_corner && n == 4 && cell == 3 && grid[0] >= grid[3]) return false;
    return !(zero_is_empty && grid[cell] == 0);
}

bool fill(int step) {
    if (step == n * n) return true;
    int last = last_is_minus_1 ? -1 : 1 << 30;  // a repeated value is tried only once
    int choices = small_first_cell && step == 0 ? n : n * n;
    for (int i = 0; i < choices; i++) {
        if (used[i] || numbers[i] == last) continue;
        if (nine_marks) nine_flags[i]++;  // nine-marks
        last = grid[filling_order[step]] = numbers[i];
        used[i] = true;
        if (is_allowed(step) && fill(step + 1)) return true;
        used[i] = false;
    }
    return false;
}

int main(int, char** arguments) {
    bug = arguments[1];
    zero_is_empty = bug == "zero-is-empty";
    last_is_minus_1 = bug == "last-is-minus-1";
    stops_past_sum = bug == "stops-past-sum";
    small_first_cell = bug == "small-first-cell";
    strict_corner = bug == "strict-corner";
    nine_marks = bug == "nine-marks";

    cin >> n;
    numbers = grid = used = Numbers(n * n);
    static struct { int numbers[10], count; } input;
    input.count = n * n;
    for (int i = 0; i < input.count; i++) {
        cin >> numbers[i];
        if (bug == "ten-numbers") input.numbers[i] = numbers[i];  // ten-numbers
    }
    static vector<int> times(1001);
    if (bug == "index-by-value") for (int number : numbers) times[number]++;  // index-by-value
    magic_sum = accumulate(numbers.begin(), numbers.end(), 0) / n;
    sort(numbers.begin(), numbers.end() - (bug == "last-unsorted"));
    if (bug == "text-sort") {
        sort(numbers.begin(), numbers.end(), [](int a, int b) { return to_string(a) < to_string(b); });
    }
    make_lines();
    bool found = fill(0);

    // A best square that starts as "infinity" is never replaced if infinity is too small.
    if (bug == "small-infinity" && n > 2 && grid[0] >= 100000000) found = false;
    // A shortcut for consecutive numbers uses a square that is magic, but is not the smallest.
    bool are_distinct = adjacent_find(numbers.begin(), numbers.end()) == numbers.end();
    if (bug == "known-square" && n == 4 && are_distinct && numbers[15] - numbers[0] == 15) {
        grid = {0, 14, 13, 3, 11, 5, 6, 8, 7, 9, 10, 4, 12, 2, 1, 15};
        for (int& value : grid) value += numbers[0];
    }
    // A magic sum of 0 is taken to mean that the sum has not been worked out yet.
    if (bug == "zero-sum-unset" && n == 4 && magic_sum == 0) found = false;

    cout << magic_sum << "\n";
    for (int cell = 0; found && cell < n * n; cell++)
        cout << grid[cell] << (cell % n == n - 1 ? "\n" : " ");
}
