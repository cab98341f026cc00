// An ordinary C++ program: containers, lambdas, local classes and exceptions give deep inline chains.
#include <algorithm>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <unordered_map>
#include <vector>

namespace text {
namespace {

struct Count {
    std::string word;
    unsigned times;
};

__attribute__((noinline)) std::string lowered(std::string word) {
    std::transform(word.begin(), word.end(), word.begin(), [](unsigned char c) { return std::tolower(c); });
    return word;
}

}

class Tally {
public:
    void add(const std::string &line) {
        std::istringstream words(line);
        for (std::string word; words >> word;) {
            counts[lowered(word)]++;
            byLength[word.size()].push_back(std::make_shared<std::string>(word));
        }
    }

    __attribute__((noinline)) void report(std::ostream &out, const std::function<bool(unsigned)> &wanted) const {
        std::vector<Count> rows;
        for (const auto &[word, times] : counts)
            if (wanted(times))
                rows.push_back({word, times});
        std::stable_sort(rows.begin(), rows.end(), [](const Count &a, const Count &b) { return a.times > b.times; });
        for (const Count &row : rows)
            out << row.times << ' ' << row.word << '\n';
    }

private:
    std::unordered_map<std::string, unsigned> counts;
    std::map<size_t, std::vector<std::shared_ptr<std::string>>> byLength;
};

}

int main(int count, char **) {
    text::Tally tally;
    for (std::string line; std::getline(std::cin, line);)
        tally.add(line);
    tally.report(std::cout, [count](unsigned times) { return times >= unsigned(count); });
}
