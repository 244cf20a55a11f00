// A solver for UVa 12107 with the bug that its argument names. "none" gives the right program.
#include <cstring>
#include <iostream>
#include <map>
#include <set>
#include <string>
#include <vector>
using namespace std;

using Products = vector<const string*>;  // each is the digits of x, y and z, joined

string bug;
string given;           // the puzzle's characters, without spaces
size_t x_length, y_length;
set<string> seen;

int power_of_ten(size_t exponent) { return exponent ? 10 * power_of_ten(exponent - 1) : 1; }

// Return every multiplication whose numbers have the lengths of the puzzle's.
const vector<string>& products() {
    static map<size_t, vector<string>> tables;
    size_t key = 100 * given.size() + 10 * x_length + y_length;
    if (bug == "table-by-length") key = given.size();
    vector<string>& table = tables[key];
    if (!table.empty()) return table;
    int x_end = power_of_ten(x_length), y_end = power_of_ten(y_length);
    if (bug == "no-99" && y_end == 100) y_end = 99;
    for (int x = power_of_ten(x_length - 1); x < x_end; x++)
        for (int y = power_of_ten(y_length - 1); y < y_end; y++) {
            string digits = to_string(x) + to_string(y) + to_string(x * y);
            if (digits.size() == given.size()) table.push_back(digits);
        }
    return table;
}

bool is_unique(const string& candidate, const Products& fitting) {
    if (bug == "seen-kept" && !seen.insert(to_string(x_length) + candidate).second) return false;
    if (bug == "swap-is-same" && fitting.size() == 2 && x_length == y_length) {
        return fitting[0]->substr(0, x_length) == fitting[1]->substr(x_length, y_length) &&
               fitting[1]->substr(0, x_length) == fitting[0]->substr(x_length, y_length);
    }
    return fitting.size() == 1;
}

// Return the first repair that starts with `done` and makes at most this many more edits.
string search(const string& done, const Products& fitting, int edits) {
    size_t i = done.size();
    if (fitting.empty()) return "";
    if (i == given.size()) return is_unique(done, fitting) ? done : "";
    for (char symbol : string("*0123456789")) {
        bool is_edit = symbol != given[i];
        if (is_edit && edits == 0) continue;
        if (is_edit && bug == "never-writes-0" && symbol == '0') continue;
        if (is_edit && bug == "seven-places" && i == 7) continue;
        char never_hidden = bug == "blank-never-0" ? '0' : ' ';
        Products still_fitting;
        for (const string* product : fitting) {
            char digit = (*product)[i];
            if (symbol == '*' ? digit != never_hidden : digit == symbol)
                still_fitting.push_back(product);
        }
        string found = search(done + symbol, still_fitting, edits - is_edit);
        if (!found.empty()) return found;
    }
    return "";
}

string repair() {
    static int edits = 0;
    if (bug != "depth-kept") edits = 0;
    int most_edits = bug == "depth-3" ? 3 : bug == "depth-4" ? 4 : 8;
    Products all;
    for (const string& product : products()) all.push_back(&product);
    for (; edits <= most_edits; edits++) {
        string found = search("", all, edits);
        if (!found.empty()) return found;
    }
    return given;
}

int main(int, char** arguments) {
    bug = arguments[1];
    map<string, string> repairs, printed;
    string output, x, y, z;
    static char buffer[8];  // it has no room for the final zero
    for (int number = 1; cin >> x >> y >> z; number++) {
        given = x + y + z;
        if (bug == "short-buffer") strcpy(buffer, given.c_str());  // short-buffer
        x_length = x.size();
        y_length = y.size();
        string puzzle = x + " " + y + " " + z;
        string key = bug == "joined-memo" ? given : puzzle;
        if (!repairs.count(key) || bug == "seen-kept") repairs[key] = repair();
        string found = repairs[key];
        found.insert(x_length + y_length, " ").insert(x_length, " ");

        string label = bug == "one-character" ? string(1, '0' + number) : to_string(number);
        string text = "Case " + label + ": " + found + "\n";
        if (bug == "old-number") text = printed.emplace(puzzle, text).first->second;
        output += text;
    }
    cout << (bug == "small-buffer" ? output.substr(0, 1024) : output);
}
